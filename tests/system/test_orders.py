"""Routes as VDA 5050 orders, from graphs and from grids in metres."""

import json
import math
from typing import Any

import jsonschema
from driving import (
    AGV,
    HEADER,
    MAPS,
    SCHEMAS,
    SITE,
    VERSIONS,
    DrivingTest,
    Json,
    actions_of,
    job,
    needs_maps,
    point_of,
    pose,
)

SPEED = {"2.1.0": "maxSpeed", "3.0.0": "maximumSpeed"}

# Half a circle of 4 m about (10, 4), in two spans.
CORNER = math.sqrt(0.5)
BEND = {
    "degree": 2,
    "knotVector": [0, 0, 0, 1, 1, 2, 2, 2],
    "controlPoints": [pose(10, 0), pose(14, 0, weight=CORNER), pose(14, 4), pose(14, 8, weight=CORNER), pose(10, 8)],
}
PICK = {"action": "pick", "blocking": "SINGLE", "parameters": {"loadType": "EPAL", "height": 0.1, "lhd": "fork"}}
PLANT = {
    "nodes": [
        pose(0, 0, id="gate", level="ground"),
        pose(10, 0, id="bend", level="ground", actions=[{"action": "honk", "required": True, "blocking": "NONE"}]),
        pose(10, 8, id="front", level="ground", actions=[{"action": "drop"}]),
        pose(4, 8, id="back", level="ground", yaw=0, actions=[PICK, {"action": "scan", "required": True}]),
        pose(4, 8, id="loft", level="upper"),
    ],
    "edges": [
        {"from": "gate", "to": "bend", "id": "aisle", "max_speed": 1.5, "max_height": 2.2, "min_height": 0.1},
        {"from": "bend", "to": "front", "trajectory": BEND, "max_rotation_speed": 0.4},
        {"from": "front", "to": "back", "orientation": math.pi, "actions": [{"action": "blink", "required": True}]},
        {"from": "back", "to": "loft", "lift": "hoist", "fixed_cost": 20},
    ],
    "stations": [{"station": "rack", "places": ["front", "back"]}],
}
HALL = {"rows": ["......", ".####.", "......"], "resolution": 0.5, "origin": [-1, 2, 0]}


def ids_of(order: Json) -> list[str]:
    return [node["nodeId"] for node in order["nodes"]]


def maps_of(order: Json) -> list[str]:
    return [node["nodePosition"]["mapId"] for node in order["nodes"]]


def reach_of(order: Json) -> Any:
    """How far from the first node a vehicle may be."""
    reach = order["nodes"][0]["nodePosition"]["allowedDeviationXY"]
    return min(reach["a"], reach["b"]) if order["version"] >= "3" else reach


def curve_point(curve: Json, at: float) -> tuple[float, float]:
    """By the basis functions of Cox and de Boor, for 0 <= at < 1."""
    knots = curve["knotVector"]

    def basis(i: int, degree: int) -> float:
        if not degree:
            return float(knots[i] <= at < knots[i + 1])
        rising, falling = knots[i + degree] - knots[i], knots[i + degree + 1] - knots[i + 1]
        left = rising and (at - knots[i]) / rising * basis(i, degree - 1)
        return float(left + (falling and (knots[i + degree + 1] - at) / falling * basis(i + 1, degree - 1)))

    pulls = [(basis(i, curve["degree"]) * p.get("weight", 1), p) for i, p in enumerate(curve["controlPoints"])]
    total = sum(pull for pull, _ in pulls)
    return sum(pull * p["x"] for pull, p in pulls) / total, sum(pull * p["y"] for pull, p in pulls) / total


class OrdersTest(DrivingTest):
    def orders(self, **query: Any) -> list[Any]:
        return [self.order(version, **query) for version in VERSIONS]

    def test_the_header_is_the_clients(self) -> None:
        self.upload(PLANT)
        self.route("gate", "bend")
        for version, order in zip(VERSIONS, self.orders(manufacturer='Müller & "Söhne"', header_id=2**32 - 1)):
            header = [order[key] for key in ("version", "headerId", "manufacturer", "serialNumber", "orderId")]
            self.assertEqual(header, [version, 2**32 - 1, 'Müller & "Söhne"', "0042", "job-1"])
        self.assertEqual([self.order(version)["version"] for version in ("2.1", "3.0")], list(VERSIONS))

    def test_a_pick_ends_at_the_node_that_offers_it(self) -> None:
        self.upload(PLANT)
        self.assertEqual(self.route("gate", "rack")["goal"], "front")
        self.route("gate", job("rack", "pick", height=1.8, lhd=None, loadId="Ä-7", sides=[1, {"far": True}]))
        parameters = {"loadType": "EPAL", "height": 1.8, "loadId": "Ä-7", "sides": [1, {"far": True}]}
        for order, blocking in zip(self.orders(), ("HARD", "SINGLE")):
            self.assertEqual(ids_of(order), ["gate", "bend", "front", "back"])
            self.assertEqual(
                [actions_of(node) for node in order["nodes"]],
                [[], [("honk", {})], [], [("scan", {}), ("pick", parameters)]],
            )
            self.assertEqual([actions_of(edge) for edge in order["edges"]], [[], [], [("blink", {})]])
            self.assertEqual(order["nodes"][1]["actions"][0]["blockingType"], "NONE")
            self.assertEqual(order["nodes"][3]["actions"][1]["blockingType"], blocking)
            self.assertEqual(order["nodes"][3]["nodePosition"]["theta"], 0)

    def test_an_action_lasts_as_long_as_its_goal(self) -> None:
        self.upload(PLANT)
        self.route("gate", job("rack", "drop", height=2))
        self.report("bend")
        self.assertEqual(actions_of(self.order()["nodes"][-1]), [("drop", {"height": 2})])
        self.report("bend", goal="rack")
        self.assertEqual(actions_of(self.order()["nodes"][-1]), [])

    def test_each_version_has_its_own_names(self) -> None:
        self.upload(PLANT)
        self.route("gate", "back")
        common = ("sequenceId", "released", "actions", "startNodeId", "endNodeId", "trajectory")
        second, third = ([{k: e[k] for k in e if k not in common} for e in o["edges"]] for o in self.orders())
        aisle = {"edgeId": "aisle", "length": 10}
        bend = {"edgeId": "bend-front", "maxRotationSpeed": 0.4}
        reverse = {"edgeId": "front-back", "length": 6, "orientation": math.pi, "orientationType": "TANGENTIAL"}
        heights = {"maximumMobileRobotHeight": 2.2, "minimumLoadHandlingDeviceHeight": 0.1}
        self.assertEqual(second[0], {**aisle, "maxSpeed": 1.5, "maxHeight": 2.2, "minHeight": 0.1})
        self.assertEqual(third[0], {**aisle, "maximumSpeed": 1.5, **heights})
        for edges in (second, third):
            self.assertAlmostEqual(edges[1].pop("length"), 4 * math.pi, places=4)
        self.assertEqual((second[1], third[1]), (bend, {**bend, "maximumRotationSpeed": 0.4}))
        self.assertEqual(second[2], {**reverse, "rotationAllowed": False})
        self.assertEqual(third[2], {**reverse, "reachOrientationBeforeEntering": True})

    def test_angles_stay_within_half_a_turn(self) -> None:
        edge = {"from": "a", "to": "b", "orientation": 1.5 * math.pi, "orientation_type": "global"}
        self.upload({"nodes": [pose(0, 0, id="a"), pose(5, 0, id="b")], "edges": [edge]})
        self.route("a", pose(5, 0, yaw=7))
        for order in self.orders():
            self.assertAlmostEqual(order["edges"][0]["orientation"], -math.pi / 2)
            self.assertEqual(order["edges"][0]["orientationType"], "GLOBAL")
            self.assertAlmostEqual(order["nodes"][1]["nodePosition"]["theta"], 7 - 2 * math.pi)

    def test_the_first_node_is_within_the_vehicles_reach(self) -> None:
        self.upload(PLANT)
        for x, y, on_node in ((0.1, 0.1, True), (-0.8, 0, True), (4, 0, False), (4, 0.7, False), (14.6, 4, False)):
            self.route(pose(x, y), "front")
            for order in self.orders():
                self.assertEqual(ids_of(order)[0] == "gate", on_node)
                self.assertLess(math.dist(point_of(order["nodes"][0]), (x, y)), reach_of(order))

    def test_between_nodes_the_rest_of_the_edge_keeps_its_rules(self) -> None:
        self.upload(PLANT)
        self.route(pose(4, 0), "bend")
        for order in self.orders():
            (edge,) = order["edges"]
            self.assertEqual([point_of(node) for node in order["nodes"]], [(4, 0), (10, 0)])
            self.assertEqual((edge["edgeId"], edge["length"], edge[SPEED[order["version"]]]), ("aisle", 6, 1.5))
        self.route(pose(7, 8), "back")
        for order in self.orders():
            (edge,) = order["edges"]
            self.assertEqual((edge["orientation"], actions_of(edge)), (math.pi, [("blink", {})]))

    def test_on_a_curve_the_trajectory_is_what_is_left_of_it(self) -> None:
        self.upload(PLANT)
        for degrees, radius in ((-90, 4), (-60, 4), (-45, 4.2), (0, 4), (0.01, 3.5), (30, 4), (80, 4.1)):
            angle = math.radians(degrees)
            self.route(pose(10 + radius * math.cos(angle), 4 + radius * math.sin(angle)), "front")
            for order in self.orders():
                (edge,) = order["edges"]
                self.assertAlmostEqual(edge["length"], 4 * (math.pi / 2 - angle), delta=0.02)
                points = [curve_point(edge["trajectory"], step / 20) for step in range(20)]
                self.assertLess(math.dist(points[0], (10 + 4 * math.cos(angle), 4 + 4 * math.sin(angle))), 0.02)
                for point in points:
                    self.assertAlmostEqual(math.dist(point, (10, 4)), 4, places=6)

    def test_on_a_trajectory_of_straight_pieces_the_corner_stays(self) -> None:
        corner = {"knotVector": [0, 0, 0.5, 1, 1], "controlPoints": [pose(0, 0), pose(4, 0), pose(4, 4)]}
        edge = {"from": "a", "to": "b", "trajectory": corner}
        self.upload({"nodes": [pose(0, 0, id="a"), pose(4, 4, id="b")], "edges": [edge]})
        for start, rest in (((1, 0), [(4, 0), (4, 4)]), ((4, 0), [(4, 4)]), ((4, 1), [(4, 4)])):
            self.route(pose(*start), "b")
            for order in self.orders():
                points = order["edges"][0]["trajectory"]["controlPoints"]
                self.assertEqual([(point["x"], point["y"]) for point in points], [start, *rest])

    def test_at_the_goal_an_order_is_one_node_with_its_action(self) -> None:
        self.upload(PLANT)
        for start in ("front", pose(10.1, 8)):
            self.assertEqual(self.route(start, job("rack", "drop"))["status"], "arrived")
            for order in self.orders():
                self.assertEqual((ids_of(order), actions_of(order["nodes"][0])), (["front"], [("drop", {})]))

    def test_each_level_is_a_map(self) -> None:
        self.upload(PLANT)
        self.route("front", "loft")
        for order in self.orders():
            self.assertEqual(maps_of(order), ["ground", "ground", "upper"])
        self.assertEqual(maps_of(self.order(map_id="plant")), ["plant-0", "plant-0", "plant-1"])

    def test_a_limit_in_per_cent_is_never_dropped(self) -> None:
        edge = {"from": "a", "to": "b", "speed_percent": 40}
        self.upload({"nodes": [pose(0, 0, id="a"), pose(5, 0, id="b")], "edges": [edge]})
        self.route("a", "b")
        self.assert_problem(self.ask_order(), 422, "missing_key", "speed")
        self.report("a", vehicle={"speed": 2})
        for order in self.orders():
            self.assertEqual(order["edges"][0][SPEED[order["version"]]], 0.8)

    def test_on_a_grid_the_nodes_are_the_waypoints(self) -> None:
        self.upload({**HALL, "rows": ["......", ".###..", "......", "......"]})
        self.route(pose(-0.7, 2.3), pose(1.8, 3.7, yaw=1))
        for form in ("waypoints", "smooth"):
            route = self.client.ok("GET", f"{AGV}?path={form}")
            for order in self.orders(path=form):
                self.assertEqual([point_of(n) for n in order["nodes"]], [(p["x"], p["y"]) for p in route["path"]])
                self.assertAlmostEqual(sum(edge["length"] for edge in order["edges"]), route["length"], places=4)
                self.assertEqual([n["nodePosition"].get("theta") for n in order["nodes"]][-2:], [None, 1])
                self.assertEqual(set(maps_of(order)), {"site"})
        self.assertEqual(set(maps_of(self.order(map_id="hall 2"))), {"hall 2"})

    def test_on_a_grid_cells_become_metres(self) -> None:
        self.upload(HALL)
        for goal, points in (([5, 0], [(-0.75, 2.25), (1.75, 2.25)]), ([0, 0], [(-0.75, 2.25)])):
            self.route([0, 0], goal)
            for order in self.orders():
                self.assertEqual([point_of(node) for node in order["nodes"]], points)

    def test_on_a_grid_a_speed_limit_covers_its_zone(self) -> None:
        self.upload({"rows": ["." * 12], "resolution": 1})
        self.client.ok("PUT", f"{SITE}/zones/slow", {"rect": [4, 0, 7, 0], "max_speed": 0.3})
        self.route(pose(0.5, 0.5), pose(11.5, 0.5))
        for order in self.orders() + self.orders(path="smooth"):
            self.assertEqual([edge.get(SPEED[order["version"]]) for edge in order["edges"]], [None, 0.3, None])
            begins, ends = (point_of(node)[0] for node in order["nodes"][1:3])
            self.assertTrue(begins <= 4 and ends >= 8, (begins, ends))

    def test_on_a_grid_a_ride_changes_the_map(self) -> None:
        lift = {"places": [[2, 0, 0], [2, 0, 1]], "cost": 9}
        self.upload({"floors": [["..."], ["..."]], "resolution": 1, "lifts": [lift]})
        self.route(pose(0.5, 0.5), pose(0.5, 0.5, floor=1))
        for order in self.orders():
            self.assertEqual(maps_of(order), ["site-0", "site-0", "site-1", "site-1"])
            self.assertEqual(([edge["length"] for edge in order["edges"]], len(set(ids_of(order)))), ([2, 0, 2], 4))

    def test_on_a_grid_a_stations_action_is_on_the_last_node(self) -> None:
        self.upload({**HALL, "stations": [{"station": "dock", "places": [pose(1.7, 3.3, yaw=-1)]}]})
        for start in (pose(-0.7, 2.3), pose(1.7, 3.3)):
            self.route(start, job("dock", "pick", loadType="EPAL"))
            for order in self.orders():
                *others, last = order["nodes"]
                self.assertEqual((point_of(last), last["nodePosition"]["theta"]), ((1.7, 3.3), -1))
                self.assertEqual(actions_of(last), [("pick", {"loadType": "EPAL"})])
                self.assertFalse([node for node in others if node["actions"]])


@needs_maps
class OfficialSchemasTest(OrdersTest):
    """The same orders, held against the schemas of the standard too."""

    def order(self, version: str = VERSIONS[0], **query: Any) -> Any:
        order = super().order(version, **query)
        schema = json.loads((MAPS / "vda5050" / SCHEMAS[order["version"]]).read_text())
        jsonschema.Draft202012Validator(schema).validate(order)
        return order


class RefusalsTest(DrivingTest):
    def test_a_bad_query_is_named(self) -> None:
        self.upload(PLANT)
        self.route("gate", "bend")
        for name in HEADER:
            self.assert_problem(self.ask_order(**{name: None}), 422, "missing_key", f"?{name} is missing")
        self.assert_problem(self.ask_order(None), 422, "missing_key", "?version is missing")
        wrong: dict[str, list[Any]] = {
            "version": ["2.0.0", "2.10", "3", "3.0.", "3.0.x", ""],
            "header_id": [-1, 2**32, 1.5, ""],
            "order_id": ["", "x" * 200, b"\xff", "a\0b"],
            "map_id": [""],
            "as": ["vda"],
        }
        for name, values in wrong.items():
            for value in values:
                self.assert_problem(self.ask_order(**{name: value}), 422, "bad_value", f"?{name} is")
        self.assert_problem(self.ask_order(orderId="x"), 422, "unknown_key", "order_id")
        self.assert_problem(self.ask_order(update_id=1), 422, "missing_key", "from_step")
        self.assert_problem(self.ask_order(update_id=1, from_step=0), 409, "traffic_conflict", "all base")
        self.assert_problem(self.client.call("GET", f"{AGV}?order_id=x"), 422, "unknown_key", "as=vda5050")

    def test_no_route_is_no_order(self) -> None:
        self.upload(PLANT)
        self.assert_problem(self.ask_order(), 404, "session_not_found")
        for start, goal, why in (
            ("gate", None, "parked"),
            ("bend", "gate", "unreachable"),
            (pose(5, 4), "bend", "off_route"),
        ):
            self.route(start, goal)
            self.assert_problem(self.ask_order(), 409, "no_route", why)
        self.route(pose(4, 0), "bend")
        self.block(edge="aisle")
        self.assert_problem(self.ask_order(), 409, "no_route", "start_blocked")

    def test_a_grid_without_metres_has_no_orders(self) -> None:
        self.upload({"rows": ["..."]})
        self.route([0, 0], [2, 0])
        self.assert_problem(self.ask_order(), 422, "wrong_units", "resolution")
