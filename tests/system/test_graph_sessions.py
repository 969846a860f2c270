"""Vehicles on lanes."""

import math
import re
from typing import Any

from event_stream import EventStream
from harness import DaemonTest

YARD = "/v1/maps/yard"
AGV = f"{YARD}/sessions/agv"

# d <-> c      A one-way ring, but for its top; b to e is a spur, and f is apart.
# v     ^
# a --> b <-> e
SPOTS = {"a": (0, 0), "b": (10, 0), "c": (10, 10), "d": (0, 10), "e": (14, 0), "f": (30, 30)}
RING = ["ab", "bc", "cd", "dc", "da", "be", "eb"]


def layout(edges: list[str], spots: dict[str, tuple[Any, Any]] = SPOTS, **extras: dict[str, Any]) -> dict[str, Any]:
    """`extras` are more keys for the node or the edge of that name."""
    return {
        "nodes": [{"id": name, "x": x, "y": y, **extras.get(name, {})} for name, (x, y) in spots.items()],
        "edges": [{"id": name, "from": name[0], "to": name[1], **extras.get(name, {})} for name in edges],
    }


def pose(x: float, y: float, **more: Any) -> dict[str, Any]:
    return {"x": x, "y": y, **more}


def gist(route: dict[str, Any]) -> tuple[str, float | None]:
    return "".join(route["path"]) or route.get("reason", route["status"]), route["cost"]


class GraphSessionTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()
        self.client.ok("PUT", YARD, layout(RING))

    def open(self, start: Any, goal: Any, **vehicle: Any) -> Any:
        return self.client.ok("PUT", AGV, {"start": start, "goal": goal, "vehicle": vehicle})

    def report(self, position: Any) -> Any:
        return self.client.ok("POST", f"{AGV}/position", {"position": position})

    def change(self, **change: Any) -> list[tuple[str, float | None]]:
        return [gist(route) for route in self.client.ok("POST", f"{YARD}/deltas", {"changes": [change]})["routes"]]

    def test_a_one_way_lane_is_never_driven_backwards(self) -> None:
        self.assertEqual(gist(self.open(pose(1, 0.3), "a")), ("bcda", 39))
        self.assertEqual(gist(self.open(pose(1, 0.3, yaw=math.pi), "a")), ("bcda", 39))

    def test_a_two_way_lane_is_left_by_its_better_end(self) -> None:
        self.assertEqual(gist(self.open(pose(3, 10), "a")), ("da", 13))
        self.assertEqual(gist(self.open(pose(3, 10, last_node="d"), "a")), ("da", 13))
        self.assertEqual(gist(self.open(pose(3, 10), "c")), ("c", 7))

    def test_one_on_a_lane_that_closes_is_told_so(self) -> None:
        self.open(pose(3, 10), "a")
        self.assertEqual(self.change(lane=["c", "d"], blocked=True), [("start_blocked", None)])
        self.assertEqual(self.change(edge="dc", blocked=False), [("unreachable", None)])
        self.assertEqual(self.change(edge="cd", blocked=False), [("da", 13)])

    def test_a_closed_node_stops_only_those_before_it(self) -> None:
        self.open(pose(4, 0), "e")
        self.assertEqual(self.change(node="a", blocked=True), [])
        self.assertEqual(self.change(node="b", blocked=True), [("unreachable", None)])

    def test_far_from_every_lane_is_off_route(self) -> None:
        self.assertEqual(gist(self.open(pose(5, 1.2), "e")), ("off_route", None))
        self.assertEqual(self.change(lane=["a", "b"], cost=2), [])
        self.assertEqual(gist(self.report(pose(5, 0.9))), ("be", 14))
        self.assertEqual(gist(self.open(pose(5, 1.2), "e", tolerance=1.5)), ("be", 14))

    def test_a_route_between_parts_is_unreachable(self) -> None:
        self.assertEqual(gist(self.open("a", "f")), ("unreachable", None))

    def test_driving_on_keeps_the_revision_whatever_the_noise(self) -> None:
        first = self.open("a", "d")
        for x, y, cost in (
            (0.1, 0.1, 30),
            (4, -0.2, 26),
            (3.9, 0.1, 26.1),
            (9.8, 0, 20),
            (9.7, 0, 20.3),
            (10.1, 6, 14),
        ):
            route = self.report(pose(x, y))
            self.assertEqual((route["revision"], route["cost"]), (first["revision"], cost))
        self.assertEqual(self.report(pose(0.3, 10))["status"], "ok")
        self.assertEqual(self.report(pose(0.2, 10))["status"], "arrived")

    def test_where_lanes_cross_the_last_node_decides_and_then_the_route_and_the_yaw(self) -> None:
        self.client.ok("PUT", YARD, layout(["ac", "bd", "cd", "da", "ab"]))
        self.assertEqual(self.open(pose(5, 5, last_node="b"), "a")["path"], ["d", "a"])
        self.assertEqual(self.open(pose(5.1, 4.9, last_node="a"), "a")["path"], ["c", "d", "a"])
        self.assertEqual(self.report(pose(4.9, 5.1))["path"], ["c", "d", "a"])
        for yaw, node in ((0.8, "c"), (2.3, "d")):
            self.client.ok("DELETE", AGV)
            self.assertEqual(self.open(pose(5, 5, yaw=yaw), "a")["path"][0], node)

    def test_a_spill_beside_a_lane_closes_it_to_wide_vehicles(self) -> None:
        self.open("a", "e", radius=0.4)
        self.assertEqual(self.change(rect=[pose(4, 0.5), pose(5, 1)], blocked=True), [])
        self.assertEqual(gist(self.open("a", "e", radius=0.6)), ("unreachable", None))
        self.assertEqual(self.change(rect=[pose(4, 0.5), pose(5, 1)], blocked=False), [("abe", 14)])

    def test_a_zone_with_an_exit_lets_out_only_those_inside(self) -> None:
        zone = {"rect": [pose(4, -1), pose(6, 1)], "blocked": True, "allow_exit": True}
        self.client.ok("PUT", f"{YARD}/zones/z", zone)
        self.assertEqual(gist(self.open("a", "e")), ("unreachable", None))
        self.assertEqual(gist(self.report(pose(2, 0))), ("start_blocked", None))
        self.assertEqual(gist(self.report(pose(5, 0))), ("be", 9))
        self.assertEqual(gist(self.report(pose(2, 0))), ("start_blocked", None))
        self.assertEqual(gist(self.report(pose(8, 0))), ("be", 6))

    def test_a_vehicle_does_not_turn_where_the_edge_that_it_came_by_forbids_that(self) -> None:
        forwards = {"orientation": 0}
        self.client.ok("PUT", YARD, layout(RING, be={**forwards, "rotation_at_end": "none"}, eb=forwards))
        self.open("b", "e")
        self.assertEqual(self.report("e")["status"], "arrived")
        self.assertEqual(gist(self.client.ok("POST", f"{AGV}/goal", {"goal": "c"})), ("unreachable", None))
        self.server.kill()
        self.server.start()
        self.assertEqual(gist(self.server.client().ok("GET", AGV)), ("unreachable", None))

    def test_a_vehicle_turns_round_on_a_lane_only_if_it_may(self) -> None:
        for allowed, expected in ((False, ("ebc", 17)), (True, ("bc", 11))):
            rules = {"orientation": 0, "rotation_allowed": allowed}
            self.client.ok("PUT", YARD, layout(RING, be=rules, eb=rules))
            self.assertEqual(gist(self.open(pose(11, 0, yaw=0), "c")), expected)

    def test_one_that_may_not_turn_round_on_a_lane_does_so_on_the_next_node_of_its_aisle(self) -> None:
        line = {name: (10 * i, 0) for i, name in enumerate("abcde")}
        edges = ["ab", "bc", "cd", "de", "ba", "cb", "dc", "ed"]
        self.client.ok("PUT", YARD, layout(edges, line, **{edge: {"orientation": 0} for edge in edges}))
        self.assertEqual(gist(self.open(pose(11, 0, yaw=0), "a")), ("cba", 29))
        self.assertEqual(gist(self.open(pose(29, 0, yaw=math.pi), "e", turn_cost=1)), ("cde", 31))

    def test_a_vehicle_turns_back_inside_an_aisle_where_a_curve_spares_it_a_turn(self) -> None:
        spots = {"a": (-10, 0), "b": (0, 0), "c": (2, 0), "d": (12, 0), "e": (0, -10)}
        hook = [pose(2, 0), pose(2, 1), pose(0, 1), pose(0, 0)]
        curve = {"trajectory": {"knotVector": [0, 0, 0.3, 0.6, 1, 1], "controlPoints": hook}}
        sweep = {
            "trajectory": {
                "knotVector": [0, 0, 0.3, 0.6, 1, 1],
                "controlPoints": [pose(0, 0), pose(1, 0), pose(2, -1), pose(2, 0)],
            }
        }
        self.client.ok("PUT", YARD, layout(["ab", "bc", "cb", "cd", "dc", "be"], spots, cb=curve, bc=sweep))
        self.assertEqual(gist(self.open("a", "e", turn_cost=20))[0], "abcbe")

    def test_a_fall_wakes_only_those_that_it_held_up(self) -> None:
        def replans() -> int:
            return int(
                re.findall(r"\nfleetpath_replans_total (\d+)", self.client.call("GET", "/metrics").body.decode())[0]
            )

        # The way by c and d would be the shortest, but the search stops at the dear edge from d, and never sees cd.
        spots = {
            "a": (0, 0),
            "b": (0, 10),
            "c": (3, 0),
            "d": (6, 0),
            "e": (9, 0),
            "f": (6, -3),
            "g": (3, -3),
            "h": (0, -3),
        }
        self.client.ok("PUT", YARD, layout(["ab", "be", "ah", "hc", "hg", "gc", "cd", "cf", "fd", "de"], spots))
        self.change(edge="de", cost=20)
        self.change(edge="cd", cost=2)
        self.assertEqual(gist(self.open("a", "e"))[0], "abe")
        before = replans()
        self.assertEqual((self.change(edge="cd", cost=1), replans()), ([], before))
        self.assertEqual([path for path, _ in self.change(edge="de", cost=1)], ["ahcde"])

    def test_an_aisle_that_opens_beside_the_start_or_before_a_goal_is_taken(self) -> None:
        spots = {name: (10 * i, 0) for i, name in enumerate("abcde")} | {"y": (0, 31), "z": (0, 30)}
        self.client.ok(
            "PUT", YARD, layout(["ab", "bc", "cd", "de", "ba", "cb", "dc", "ed", "ae"], spots, ae={"length": 1})
        )
        self.change(edge="ba", blocked=True)
        self.assertEqual(gist(self.open("b", "e")), ("bcde", 30))
        self.assertEqual(self.change(edge="ba", blocked=False), [("bae", 11)])
        self.client.ok("DELETE", YARD)
        self.client.ok(
            "PUT", YARD, layout(["yz", "za", "ab", "bc", "ze", "ed"], spots) | {"stations": {"s": ["b", "e"]}}
        )
        self.change(edge="ab", blocked=True)
        self.assertEqual(gist(self.open("y", "s")), ("yze", 51))
        self.assertEqual(self.change(edge="ab", blocked=False), [("yzab", 41)])

    def test_a_vehicle_that_slips_back_pays_what_the_lane_behind_it_costs_now(self) -> None:
        self.open("a", "c")
        self.report("b")
        self.assertEqual(self.change(edge="ab", cost=3), [])
        self.assertEqual(gist(self.report(pose(9, 0))), ("bc", 13))

    def test_turns_cost_from_the_start_s_yaw_to_the_goal_s(self) -> None:
        route = self.open(pose(0, 0, yaw=math.pi / 2), pose(10, 10.4, yaw=0), turn_cost=2)
        self.assertEqual((gist(route), route["goal"]), (("abc", 26), "c"))

    def test_limits_give_the_time(self) -> None:
        self.client.ok("PUT", YARD, layout(RING, ab={"max_speed": 0.5}, be={"speed_percent": 50}))
        route = self.open(pose(4, 0), "e", speed=2)
        self.assertEqual((route["length"], route["eta_s"]), (10, 16))
        self.assertEqual(
            route["segments"],
            [
                {"from": pose(4, 0), "to": "b", "edge": "ab", "max_speed": 0.5},
                {"from": "b", "to": "e", "edge": "be", "max_speed": 1},
            ],
        )
        poses = self.client.ok("GET", f"{AGV}?as=ros_path")["poses"]
        self.assertEqual([len(poses), *(poses[i]["pose"]["position"]["x"] for i in (0, -1))], [201, 4, 14])

    def test_a_vehicle_must_say_what_its_lanes_depend_on(self) -> None:
        rules = {"ab": {"types": ["tug"], "load_sets": ["cage"]}, "bc": {"types": ["fork"]}}
        self.client.ok("PUT", YARD, layout(RING, **rules))
        vehicle: dict[str, Any] = {}
        for key, value in (("type", "tug"), ("loaded", True), ("load_set", "pallet")):
            reply = self.client.call("PUT", AGV, {"start": "a", "goal": "b", "vehicle": vehicle})
            self.assertEqual((reply.status, reply.json["pointer"]), (422, f"/vehicle/{key}"))
            vehicle[key] = value
        self.assertEqual(gist(self.open("a", "b", **vehicle)), ("unreachable", None))
        update = {"position": "a", "vehicle": {"load_set": "cage"}}
        self.assertEqual(gist(self.client.ok("POST", f"{AGV}/position", update)), ("ab", 10))

    def test_wrong_places_are_named(self) -> None:
        for body, pointer in (
            ({"start": "z"}, "/start"),
            ({"start": [0, 0]}, "/start"),
            ({"start": pose(1, 0, last_node="z")}, "/start"),
            ({"start": {"station": "a", "action": "pick"}}, "/start/action"),
            ({"start": "a", "goal": pose(5, 0)}, "/goal"),
            ({"start": "a", "goal": {"station": "b", "action": "pick"}}, "/goal"),
            ({"start": "a", "goal": {"station": "b", "parameters": {}}}, "/goal/action"),
        ):
            reply = self.client.call("PUT", AGV, body)
            self.assertEqual(reply.status, 422, body)
            self.assertTrue(reply.json["pointer"].startswith(pointer), reply.json)
        self.assertEqual(self.client.call("GET", AGV).status, 404)

    def test_a_session_outlasts_a_new_layout_and_a_crash(self) -> None:
        picks = {"actions": [{"action": "pick"}]}
        stations = {"stations": {'rack "ü"': ["c", "d"]}}
        self.client.ok("PUT", YARD, layout(RING, d=picks) | stations)
        goal = {"station": 'rack "ü"', "action": "pick", "parameters": {"height": 1.5}}
        self.assertEqual(gist(self.open(pose(4, 0, last_node="a"), goal)), ("bcd", 26))
        self.client.ok("PUT", f"{YARD}/sessions/tug", {"start": "e", "goal": "a"})
        self.assert_problem(
            self.client.call("PUT", YARD, layout(["ab"], {"a": (0, 0), "b": (10, 0)})), 409, "map_conflict"
        )
        with EventStream(self.server.port, "yard") as stream:
            stream.until_map()
            routes = self.client.ok("PUT", YARD, layout([*RING, "ba"], dict(reversed(SPOTS.items())), d=picks))[
                "routes"
            ]
            self.assertEqual([gist(route) for route in routes], [("bcd", 26), ("eba", 14)])
            told = stream.until(lambda event: event.kind == "route" and event.data["cost"] == 14)
            self.assertEqual(told[-1].data, routes[1])
        self.server.kill()
        self.server.start()
        restored = self.server.client().ok("GET", f"{YARD}/sessions")["routes"]
        self.assertEqual([route | {"revision": 0} for route in restored], [route | {"revision": 0} for route in routes])
        self.assertEqual({key: restored[0][key] for key in goal}, goal)
