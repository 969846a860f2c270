"""Routes on the layouts that Nav2, Open-RMF and openTCS ship. The right answers come from the files themselves."""

import heapq
import json
import math
from typing import Any
from xml.etree import ElementTree

import yaml
from driving import MAPS, SITE, DrivingTest, actions_of, job, legs, needs_maps

DOORS = ["coe_door", "hardware_door"]

Edge = tuple[str, str, float]


def least_costs(edges: list[Edge], start: str) -> dict[str, float]:
    costs: dict[str, float] = {}
    queue = [(0.0, start)]
    while queue:
        cost, node = heapq.heappop(queue)
        if node not in costs:
            costs[node] = cost
            for to, step in ((to, step) for source, to, step in edges if source == node):
                heapq.heappush(queue, (cost + step, to))
    return costs


@needs_maps
class RealLayoutsTest(DrivingTest):
    def assert_cheapest(self, edges: list[Edge], starts: list[str] | None = None) -> None:
        """From each start, by default each node, to each node. One vehicle waits for each goal."""
        goals = sorted({node for edge in edges for node in edge[:2]})
        steps = {(source, to): cost for source, to, cost in sorted(edges, reverse=True)}
        for number, goal in enumerate(goals):
            self.client.ok("PUT", f"{SITE}/sessions/{number}", {"start": goal, "goal": goal})
        for start in starts or goals:
            costs = least_costs(edges, start)
            reports = [{"session": str(number), "position": start} for number in range(len(goals))]
            routes = self.client.ok("POST", f"{SITE}/positions", {"reports": reports})["routes"]
            for goal, route in zip(goals, routes, strict=True):
                path = route["path"]
                self.assertEqual(path[:1] + path[-1:], [start, goal] if goal in costs else [], route)
                if path:
                    self.assertAlmostEqual(route["cost"], costs[goal], delta=1e-4, msg=route)
                    self.assertAlmostEqual(sum(steps[leg] for leg in zip(path, path[1:])), costs[goal], delta=1e-4)

    def test_nav2_costs_are_the_least(self) -> None:
        for name in ("depot", "warehouse"):
            path = MAPS / f"geojson/{name}_graph.geojson"
            features = [(f["properties"], f["geometry"]) for f in json.loads(path.read_text())["features"]]
            points = {str(own["id"]): shape["coordinates"] for own, shape in features if shape["type"] == "Point"}
            ends = [(str(own["startid"]), str(own["endid"])) for own, _ in features if "startid" in own]
            self.upload(path)
            self.assert_cheapest([(a, b, math.dist(points[a], points[b])) for a, b in ends], list(points)[::8])

    def test_nav2_a_fixed_cost_and_operations_bind(self) -> None:
        self.upload(MAPS / "geojson/sample_graph.geojson")
        self.assert_way(self.route(1, 0), "1 0", 1)
        self.assertEqual(actions_of(self.order()["nodes"][-1]), [("stop", {"wait_for": 5})])
        self.assert_way(self.route(0, 1, speed=1), "0 3 4 1", 3)
        (route,) = self.block(node="3")
        self.assert_way(route, "0 1", 10)
        self.assertEqual([name for name, _ in actions_of(self.order()["edges"][0])], ["open_door", "take_picture"])

    def test_rmf_costs_are_the_least(self) -> None:
        path = MAPS / "rmf/office_nav.yaml"
        level = yaml.safe_load(path.read_text())["levels"]["L1"]
        points = [vertex[:2] for vertex in level["vertices"]]
        ids = [vertex[2].get("name") or f"L1:{index}" for index, vertex in enumerate(level["vertices"])]
        self.upload(path)
        self.assert_cheapest([(ids[a], ids[b], math.dist(points[a], points[b])) for a, b, _ in level["lanes"]])
        self.assertEqual([door for door in legs(self.route("coe", "hardware_1"), "door") if door], DOORS)

    def test_rmf_a_vehicle_takes_the_other_lift_when_one_fails(self) -> None:
        def lifts(route: Any) -> list[str]:
            return [lift for lift in legs(route, "lift") if lift]

        cars = {"Lift1": "L2:15", "Lift2": "L2:16"}
        self.upload(MAPS / "rmf/hotel_nav_graph.yaml")
        first, again = lifts(self.route("lobby", "L3_master_suite"))
        (route,) = self.block(node=cars.pop(first))
        ((other, car),) = cars.items()
        self.assertEqual((again, lifts(route)), (first, [other, other]))
        self.assertIn("L3_door2", legs(route, "door"))
        levels = [node["nodePosition"]["mapId"] for node in self.order()["nodes"]]
        self.assertEqual((levels, levels.count("L2")), (sorted(levels), 1))
        self.assert_no_path(self.block(node=car)[0])

    def test_rmf_a_mutex_group_closes_nothing_and_shows(self) -> None:
        """No nav graph here has one, so the lanes through the office's doors get one."""
        layout = yaml.safe_load((MAPS / "rmf/office_nav.yaml").read_text())
        for _, _, options in layout["levels"]["L1"]["lanes"]:
            options["mutex"] = options.get("door_name", "")
        self.client.ok("PUT", SITE, yaml.safe_dump(layout).encode())
        groups = [names for names in legs(self.route("coe", "hardware_1"), "mutex") if names]
        self.assertEqual(groups, [[door] for door in DOORS])

    def test_opentcs_costs_are_the_least_though_paths_are_shorter_than_they_look(self) -> None:
        path = MAPS / "opentcs/Demo-01.v7.xml"
        edges = [
            (lane.attrib[source], lane.attrib[to], int(lane.attrib["length"]) / 1000)
            for lane in ElementTree.parse(path).iter("path")
            for source, to, speed in (
                ("sourcePoint", "destinationPoint", "maxVelocity"),
                ("destinationPoint", "sourcePoint", "maxReverseVelocity"),
            )
            if int(lane.attrib[speed]) and lane.attrib["locked"] == "false"
        ]
        self.assertEqual(self.upload(path)["edges"], len(edges))
        self.assert_cheapest(edges)

    def test_opentcs_locations_blocks_and_peripherals_show(self) -> None:
        self.upload(MAPS / "opentcs/Demo-01.v7.xml")
        self.assertEqual(self.route("Point-0002", job("Goods in north 01", "Load cargo"))["goal"], "Point-0026")
        self.assertEqual(actions_of(self.order()["nodes"][-1]), [("Load cargo", {})])
        self.assert_problem(self.ask("Point-0002", job("Recharge 02", "Load cargo")), 422, "unknown_action")
        self.assertEqual(legs(self.route("Point-0002", "Point-0004"), "max_speed"), [0.5])
        self.assertEqual(legs(self.route("Point-0045", "Point-0016"), "mutex"), [["Block-0004"]])
        (served,) = legs(self.route("Point-0057", "Point-0058"), "peripherals")
        self.assertEqual(served[0], {"location": "Fire door 01", "operation": "Open", "must_complete": True})

    def test_opentcs_a_locked_path_is_closed_both_ways(self) -> None:
        self.upload(MAPS / "opentcs/PlantModelV7.sample.xml")
        self.assert_way(self.route("Point-0001", "Point-0002"), "Point-0001 Point-0002", 7.071)
        self.assert_no_path(self.route("Point-0002", "Point-0001"))
        self.assert_no_path(self.route("Point-0013", "Point-0014"))
        self.assert_no_path(self.route("Point-0014", "Point-0013"))
