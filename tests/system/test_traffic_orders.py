"""Releases as the bases of VDA 5050 orders, and as ROS paths."""

import copy
import itertools
import json
import math
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import jsonschema
from driving import HEADER, MAPS, SCHEMAS, VERSIONS, Json, job, needs_maps, point_of, pose
from traffic_site import CORRIDOR, SMALL, TrafficTest, graph
from vda_vehicle import VdaVehicle

SIDE = 5
POINTS = {f"n{x}{y}": (2.0 * x + 1, 2.0 * y + 1) for x in range(SIDE) for y in range(SIDE)}
STREETS = [" ".join(f"n{i}{k}" for k in range(SIDE)) for i in range(SIDE)]
AVENUES = [" ".join(f"n{k}{i}" for k in range(SIDE)) for i in range(SIDE)]
MESH = graph(POINTS, *STREETS, *AVENUES)
# Its cells' centres are the mesh's nodes.
HALL = {"rows": ["." * SIDE] * SIDE, "resolution": 2}
LINE = {**CORRIDOR, "resolution": 1, "origin": [-0.5, -0.5, 0]}


@dataclass
class Dispatch:
    """What master control keeps of one vehicle."""

    name: str
    vehicle: VdaVehicle
    order_id: int = 0
    update_id: int = 0
    from_step: int | None = None
    revision: int = 0


class OrderTest(TrafficTest):
    def order_path(self, name: str, version: str = VERSIONS[0], **query: Any) -> str:
        return f"/sessions/{name}?{urlencode({'as': 'vda5050', 'version': version, **HEADER, **query})}"

    def order(self, name: str, version: str = VERSIONS[0], **query: Any) -> Any:
        return self.ok("GET", self.order_path(name, version, **query))

    def send_order(self, dispatch: Dispatch, route: Json, version: str, place_of: Callable[[Json], Any]) -> Json:
        is_update = dispatch.from_step is not None
        dispatch.order_id += not is_update
        dispatch.update_id = dispatch.update_id + 1 if is_update else 0
        update = {"update_id": dispatch.update_id, "from_step": dispatch.from_step} if is_update else {}
        order = self.order(dispatch.name, version, order_id=f"job-{dispatch.order_id}", **update)
        dispatch.vehicle.take(order)
        dispatch.from_step, dispatch.revision = route["step"] + len(route["released"]) - 1, route["revision"]
        self.assertEqual([place_of(node) for node in dispatch.vehicle.base], route["released"])
        self.assertEqual(place_of((dispatch.vehicle.base + dispatch.vehicle.horizon)[-1]), route["goal"])
        return order

    def work(self, layout: Json, version: str, rounds: int) -> list[Json]:
        """Four vehicles get goal after goal while obstacles fall in their way. Returns every order."""

        def place_of(node: Json) -> Any:
            return node["nodeId"] if layout is MESH else pose(*point_of(node))

        self.upload(layout)
        dice, seen, orders = random.Random(rounds), Counter[str](), []
        places = [name if layout is MESH else pose(*point) for name, point in POINTS.items()]
        where = "node" if layout is MESH else "cell"
        fleet = []
        for i, point in list(enumerate(POINTS.values()))[::7]:
            self.open(f"v{i}", places[i], vehicle=SMALL)
            fleet.append(Dispatch(f"v{i}", VdaVehicle(point)))
        for dispatch in fleet:
            self.ok("POST", f"/sessions/{dispatch.name}/goal", {"goal": dice.choice(places)})
        for now in range(rounds):
            far_ends = [node for dispatch in fleet for node in dispatch.vehicle.base[1:] + dispatch.vehicle.horizon[:1]]
            obstacle = {where: place_of(dice.choice(far_ends))} if far_ends and now % 4 == 0 else None
            if obstacle:
                self.block(**obstacle)
            for dispatch in fleet:
                route, vehicle = self.route(dispatch.name), dispatch.vehicle
                if route["status"] == "stop":
                    vehicle.cancel_order()
                    dispatch.from_step = None
                    route = self.report(dispatch.name, route["position"], stopped=True)
                    seen["cancelled"] += 1
                if route["status"] == "ok" and route["revision"] != dispatch.revision:
                    forecast = [node["nodeId"] for node in vehicle.base + vehicle.horizon]
                    orders.append(self.send_order(dispatch, route, version, place_of))
                    seen["rerouted"] += dispatch.update_id and forecast != [
                        n["nodeId"] for n in vehicle.base + vehicle.horizon
                    ]
                if dice.random() < 0.8:
                    vehicle.drive()
                here = place_of(vehicle.base[0]) if vehicle.base else route["position"]
                arrived = here == route["goal"]
                seen["arrived"] += arrived
                new_goal = (
                    {"goal": dice.choice([p for p in places if p != here])} if arrived or dice.random() < 0.05 else {}
                )
                self.report(dispatch.name, here, **new_goal)
            if obstacle:
                self.block(False, **obstacle)
        self.assertGreater(min(seen[what] for what in ("cancelled", "rerouted", "arrived")), 2, seen)
        return orders

    def test_a_strict_vehicle_accepts_every_update(self) -> None:
        for layout, version in itertools.product((MESH, HALL), VERSIONS):
            with self.subTest(version=version, graph=layout is MESH):
                self.work(layout, version, 40)

    @needs_maps
    def test_updates_pass_the_official_schemas(self) -> None:
        for layout, version in itertools.product((MESH, HALL), VERSIONS):
            validator = jsonschema.Draft202012Validator(json.loads((MAPS / "vda5050" / SCHEMAS[version]).read_text()))
            for order in self.work(layout, version, 40)[::8]:
                validator.validate(order)

    def test_the_vehicle_rejects_what_does_not_stitch(self) -> None:
        self.upload(LINE)
        self.open("a", pose(0, 0), pose(9, 0))
        first = self.order("a")
        self.report("a", pose(1, 0))
        update = self.order("a", update_id=1, from_step=3)
        spoilers: dict[str, Callable[[Json], Any]] = {
            "raises orderUpdateId": lambda order: order.update(orderUpdateId=0),
            "last node of the base": lambda order: (order["nodes"].pop(0), order["edges"].pop(0)),
            "one count": lambda order: order["edges"][0].update(sequenceId=1),
            "base comes first": lambda order: order["nodes"][-1].update(released=True),
            "idle vehicle": lambda order: order.update(orderId="other"),
        }
        for words, spoil in spoilers.items():
            vehicle, spoilt = VdaVehicle((0, 0)), copy.deepcopy(update)
            vehicle.take(first)
            spoil(spoilt)
            self.assertRaisesRegex(AssertionError, words, vehicle.take, spoilt)
            vehicle.take(update)

    def test_the_base_is_the_release_and_the_horizon_the_forecast(self) -> None:
        self.upload(LINE)
        self.open("a", pose(0, 0), pose(9, 0))
        nodes = self.order("a")["nodes"]
        self.assertEqual([point_of(node) for node in nodes if node["released"]], [(x, 0) for x in range(4)])
        self.assertEqual((point_of(nodes[-1]), nodes[-1]["released"]), ((9, 0), False))

    def test_an_update_must_begin_in_the_release(self) -> None:
        self.upload(LINE)
        self.open("a", pose(0, 0), pose(9, 0))
        self.report("a", pose(2, 0))
        for from_step in 1, 6:
            self.refused(409, "GET", self.order_path("a", update_id=1, from_step=from_step))
        for half in {"update_id": 1}, {"from_step": 3}:
            self.refused(422, "GET", self.order_path("a", **half))
        first = self.order("a", update_id=4, from_step=5)["nodes"][0]
        self.assertEqual((first["sequenceId"], point_of(first)), (10, (5, 0)))

    def test_the_count_outlasts_a_restart_and_begins_anew_after_a_stop(self) -> None:
        self.upload(LINE)
        self.open("a", pose(0, 0), pose(9, 0))
        self.report("a", pose(2, 0))
        self.restart()
        self.assertEqual(self.order("a", update_id=1, from_step=3)["nodes"][0]["sequenceId"], 6)
        self.report("a", pose(3, 0), stopped=True)
        first = self.order("a")["nodes"][0]
        self.assertEqual((first["sequenceId"], point_of(first)), (0, (3, 0)))

    def test_a_vehicle_that_must_stop_gets_no_order(self) -> None:
        self.upload(LINE)
        self.open("a", pose(0, 0), pose(9, 0))
        self.block(cell=pose(2, 0))
        self.refused(409, "GET", self.order_path("a"))

    def test_the_goals_action_is_done_once_and_at_the_goal(self) -> None:
        nodes = [{**node, "actions": [{"action": "pick"}]} for node in MESH["nodes"]]
        self.upload({**MESH, "nodes": nodes}, release_ahead=2)
        route = self.open("a", "n00", job("n23", "pick"), vehicle=SMALL)
        work = Dispatch("a", VdaVehicle(POINTS["n00"]))
        while route["status"] == "ok":
            self.assertEqual(work.vehicle.actions_done, [])
            self.send_order(work, route, VERSIONS[1], lambda node: node["nodeId"])
            work.vehicle.drive()
            route = self.report("a", work.vehicle.base[0]["nodeId"])
        self.assertEqual((route["status"], work.vehicle.actions_done), ("arrived", ["pick"]))

    def test_a_vehicle_that_gives_way_gets_an_order_too(self) -> None:
        self.upload(MESH)
        self.open("idle", "n10", vehicle=SMALL, may_yield=True)
        self.open("a", "n00", "n10", vehicle=SMALL)
        vehicle = VdaVehicle(POINTS["n10"])
        vehicle.take(self.order("idle"))
        self.assertEqual([node["nodeId"] for node in vehicle.base], self.route("idle")["released"])
        self.assertGreater(len(vehicle.base), 1)

    def test_a_ros_path_ends_where_the_release_does(self) -> None:
        for layout, start, goal in (LINE, pose(0, 0), pose(9, 0)), (MESH, "n00", "n44"):
            self.upload(layout)
            end = self.open("a", start, goal, vehicle=SMALL)["released"][-1]
            poses = [p["pose"]["position"] for p in self.ok("GET", "/sessions/a?as=ros_path")["poses"]]
            expected = POINTS[end] if layout is MESH else (3, 0)
            self.assertLess(math.dist((poses[-1]["x"], poses[-1]["y"]), expected), 1e-6)
            self.assertGreaterEqual(len(poses), 60)
