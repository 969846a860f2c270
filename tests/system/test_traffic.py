"""Traffic control as the API promises it: settings, releases, stops and holds."""

import math
import time
from typing import Any

from driving import Json, pose
from harness import wait_for
from traffic_site import BAY, CORRIDOR, RING, SMALL, TWO_LANES, TrafficTest, by_session, cells, graph

CROSSING = graph({"w": (0, 4), "e": (8, 4), "s": (4, 0), "n": (4, 8)}, "w e", "s n")
FINE_HALL = {"rows": ["." * 80] * 40, "resolution": 0.1}
ROS_HALL = {
    "info": {"resolution": 0.1, "width": 80, "height": 40, "origin": {"position": pose(0, 0), "orientation": {"w": 1}}},
    "data": [0] * 3200,
}


def points(places: list[Json]) -> list[tuple[float, float]]:
    return [(place["x"], place["y"]) for place in places]


class SettingsTest(TrafficTest):
    def test_they_are_read_back_with_their_defaults(self) -> None:
        self.ok("PUT", "", FINE_HALL)
        self.assertFalse(self.ok("GET", "/traffic")["enabled"])
        self.set_traffic()
        self.assert_route(self.ok("GET", "/traffic"), enabled=True, release_ahead=3, stall_after_s=35, hold=False)
        settings = {"release_ahead": 5, "stall_after_s": 2.5, "hold": True, "pitch": 0.5}
        self.set_traffic(**settings)
        self.assert_route(self.ok("GET", "/traffic"), enabled=True, **settings)

    def test_wrong_ones_are_refused(self) -> None:
        self.upload(FINE_HALL)
        wrong = {"release_ahead": 0, "stall_after_s": -1, "hold": "yes", "pitch": -1, "enabled": 1, "ahead": 3}
        for key, value in wrong.items():
            with self.subTest(key):
                self.assertEqual(
                    self.refused(422, "PUT", "/traffic", {"enabled": True, key: value})["pointer"], f"/{key}"
                )

    def test_a_ros_map_needs_a_pitch(self) -> None:
        self.ok("PUT", "", ROS_HALL)
        self.assertIn("pitch", self.refused(422, "PUT", "/traffic", {"enabled": True})["detail"])
        self.set_traffic(pitch=0.5)

    def test_a_vehicle_on_a_graph_needs_a_radius(self) -> None:
        self.upload(CROSSING)
        self.assertIn("radius", self.refused(422, "PUT", "/sessions/a", {"start": "w"})["detail"])

    def test_without_traffic_vehicles_do_not_see_each_other(self) -> None:
        self.ok("PUT", "", CORRIDOR)
        self.open("a", [4, 0])
        self.assert_route(
            self.open("b", [0, 0], [9, 0]), status="ok", path=cells(0, 9), released=None, waiting_for=None
        )

    def test_switching_on_takes_in_the_vehicles_that_are_there(self) -> None:
        self.ok("PUT", "", BAY)
        self.open("a", [0, 0], [9, 0])
        self.open("b", [9, 0], [0, 0])
        self.set_traffic()
        self.assert_all_arrive()

    def test_maps_do_not_share_their_traffic(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [1, 0])
        self.client.ok("PUT", "/v1/maps/other", {**CORRIDOR, "traffic": {"enabled": True}})
        route = self.client.ok("PUT", "/v1/maps/other/sessions/b", {"start": [0, 0], "goal": [9, 0]})
        self.assertEqual(route["released"], cells(0, 3))

    def test_ending_things_needs_force_while_steps_are_released(self) -> None:
        for method, path, body in (
            ("DELETE", "/sessions/a", None),
            ("DELETE", "", None),
            ("PUT", "/traffic", {"enabled": False}),
        ):
            with self.subTest(path):
                self.upload(CORRIDOR)
                self.open("a", [0, 0], [9, 0])
                self.assertIn("force", self.refused(409, method, path, body)["detail"])
                self.ok(method, f"{path}?force=true", body)
                self.assertNotIn("released", self.call("GET", "/sessions/a").json)
                self.upload(CORRIDOR)
                self.open("a", [0, 0])
                self.ok(method, path, body)


class ReleaseTest(TrafficTest):
    def test_a_route_begins_with_its_release(self) -> None:
        for ahead in 1, 3, 6:
            self.upload(CORRIDOR, release_ahead=ahead)
            route = self.open("a", [0, 0], [9, 0])
            self.assert_route(route, status="ok", released=cells(0, ahead), path=cells(0, 9), step=0)
            self.assert_route(route, waiting_for=[], gates=[], silent=False, hold=False)
            self.assertIsNone(route["waiting_at"])

    def test_every_status_has_a_release(self) -> None:
        self.upload({"rows": ["...#."]})
        for x, goal, status in (0, None, "parked"), (1, [1, 0], "arrived"), (2, [4, 0], "no_path"):
            self.assert_route(self.open(status, [x, 0], goal), status=status, released=[[x, 0]], waiting_for=[])

    def test_steps_are_four_way(self) -> None:
        self.upload({"rows": ["....."] * 5}, release_ahead=8)
        route = self.open("a", [0, 0], [4, 4], vehicle={"moves": 8})
        self.assertEqual(route["released"], route["path"])
        self.assertEqual([math.dist(*step) for step in zip(route["path"], route["path"][1:])], [1] * 8)

    def test_it_grows_at_its_far_end_as_reports_come(self) -> None:
        self.upload(CORRIDOR)
        first = self.open("a", [0, 0], [5, 0])
        second = self.report("a", [2, 0])
        self.assert_route(second, released=cells(2, 5), step=2)
        self.assertGreater(second["revision"], first["revision"])
        self.assert_route(self.report("a", [3, 0]), released=cells(3, 5), step=3, revision=second["revision"])
        self.assert_route(self.report("a", [5, 0]), status="arrived", released=[[5, 0]], step=5)

    def test_a_new_goal_takes_nothing_back(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [3, 0], [9, 0])
        route = self.ok("POST", "/sessions/a/goal?path=cells", {"goal": [0, 0]})
        self.assert_route(route, released=cells(3, 6), path=cells(3, 6) + cells(5, 0))
        self.assert_route(self.ok("POST", "/sessions/a/goal", {"goal": None}), released=cells(3, 6))
        self.ok("POST", "/sessions/a/goal", {"goal": [0, 0]})
        self.assert_all_arrive()

    def test_a_put_frees_nothing(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.assertEqual(self.open("a", [0, 0])["released"], cells(0, 3))
        self.refused(422, "PUT", "/sessions/a", {"start": [0, 0], "stopped": True})
        self.open("a", [9, 0])
        self.assertNotIn([3, 0], self.open("b", [5, 0], [2, 0])["released"])

    def test_a_follower_waits_for_reports(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [1, 0], [9, 0])
        self.assert_route(self.open("b", [0, 0], [8, 0]), status="ok", released=[[0, 0]], waiting_for=["a"])
        routes = self.report_all(a=[3, 0])
        self.assert_route(routes["b"], released=cells(0, 2), waiting_for=[])
        self.assertEqual(list(self.report_all(b=[0, 0])), ["b"])
        self.assertEqual(self.report("a", [4, 0])["session"], "a")
        self.assertEqual(self.route("b")["released"], cells(0, 3))

    def test_reports_need_a_seq(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.assertIn("seq", self.refused(422, "POST", "/sessions/a/position", {"position": [1, 0]})["detail"])
        reports = [{"session": "a", "position": [2, 0]}, {"session": "a", "position": [1, 0], "seq": 1}]
        reply = self.ok("POST", "/positions", {"reports": reports})
        self.assertEqual([(error["index"], error["status"]) for error in reply["errors"]], [(0, 422)])
        self.assertEqual(by_session(reply)["a"]["released"], cells(1, 4))

    def test_an_old_report_changes_nothing(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.report("a", [2, 0], seq=5)
        for seq in 4, 5:
            late = self.report("a", [1, 0], seq=seq, stopped=True, hold=True)
            self.assert_route(late, ignored=True, seq=5, released=cells(2, 5), hold=False)

    def test_a_batch_may_hold_a_vehicle_twice(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        reports = [{"session": "a", "position": [x, 0], "seq": x} for x in (1, 3, 2)]
        self.assertEqual(self.ok("POST", "/positions", {"reports": reports})["errors"], [])
        self.assert_route(self.route("a"), seq=3, released=cells(3, 6), step=3)

    def test_time_frees_nothing_and_a_silent_vehicle_is_planned_round(self) -> None:
        self.upload(RING, stall_after_s=0.2)
        self.assert_route(self.open("late", [2, 0], [5, 0]), silent=False)
        self.open("idle", [6, 0])
        wait_for(lambda: self.route("late")["silent"], "silence")
        self.assert_route(self.route("late"), status="silent", released=cells(2, 5))
        self.assertFalse(self.route("idle")["silent"])
        self.ok("DELETE", "/sessions/idle")
        self.assertEqual(self.open("b", [0, 0], [6, 0])["released"], [[0, 0], [0, 1], [0, 2], [1, 2]])
        self.assert_route(self.report("late", [3, 0]), status="ok", silent=False, released=cells(3, 5))

    def test_a_vehicle_that_waits_is_not_silent(self) -> None:
        self.upload(CORRIDOR, stall_after_s=0.05)
        self.open("a", [1, 0], [4, 0])
        self.open("b", [0, 0], [3, 0])
        wait_for(lambda: self.route("a")["silent"], "silence")
        time.sleep(0.1)
        self.assert_route(self.route("b"), status="stuck", reason="silent_vehicle", waiting_for=["a"], silent=False)

    def test_a_release_reaches_the_braking_distance(self) -> None:
        self.upload({**CORRIDOR, "resolution": 0.5}, release_ahead=1)
        self.assertEqual(self.open("a", [0, 0], [9, 0], vehicle={"braking_distance": 2.2})["released"], cells(0, 5))
        self.open("b", [8, 0])
        self.assertNotIn([8, 0], self.report("a", [4, 0])["released"])

    def test_one_way_zones_are_kept(self) -> None:
        self.upload(RING, release_ahead=20)
        self.ok("PUT", "/zones/east", {"rect": [1, 0, 5, 0], "one_way": [1, 0]})
        self.assertEqual(self.open("a", [6, 0], [0, 0])["released"], [[6, 0], [6, 1], *cells(6, 0, 2), [0, 1], [0, 0]])

    def test_questions_reserve_nothing(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [4, 0])
        self.assert_route(
            self.ok("POST", "/plan", {"start": [0, 0], "goal": [9, 0]}), status="ok", cost=9, released=None
        )
        self.assertEqual(self.open("b", [0, 0], [3, 0])["released"], cells(0, 3))

    def test_a_dry_run_stops_nobody(self) -> None:
        self.upload(CORRIDOR)
        before = self.open("a", [0, 0], [9, 0])
        reply = self.ok("POST", "/deltas?dry_run=true", {"changes": [{"cell": [2, 0], "blocked": True}]})
        self.assert_route(by_session(reply)["a"], status="stop")
        self.assertEqual(self.route("a"), before)


class StopTest(TrafficTest):
    def test_a_block_cuts_the_release_and_the_rest_stays_reserved(self) -> None:
        self.upload(TWO_LANES)
        self.open("a", [0, 0], [3, 0])
        self.assert_route(self.block(cell=[2, 0])["a"], status="stop", released=cells(0, 1))
        self.assert_route(self.open("b", [4, 0], [3, 0]), released=[[4, 0]], waiting_for=["a"])
        self.block(False, cell=[2, 0])
        self.assert_route(self.report("a", [1, 0]), status="stop", released=[[1, 0]])
        self.assertEqual(self.route("b")["released"], [[4, 0]])
        self.assert_route(self.report("a", [1, 0], stopped=True, goal=None), status="parked", released=[[1, 0]])
        self.assertEqual(self.route("b")["released"], cells(4, 3))

    def test_it_outranks_other_statuses(self) -> None:
        self.upload(CORRIDOR, stall_after_s=0.05)
        self.open("a", [0, 0], [9, 0])
        self.assertEqual(self.block(cell=[3, 0])["a"]["status"], "stop")
        wait_for(lambda: self.route("a")["silent"], "silence")
        self.assertEqual(self.route("a")["status"], "stop")
        self.assertEqual(self.ok("POST", "/sessions/a/goal", {"goal": None})["status"], "stop")
        self.assert_route(self.report("a", [0, 0], stopped=True, goal=[9, 0]), status="no_path", reason="unreachable")

    def test_walls_and_closed_zones_stop_too(self) -> None:
        for method, path, body in (
            ("POST", "/deltas", {"changes": [{"cell": [3, 0], "wall": True}]}),
            ("PUT", "/zones/spill", {"cell": [3, 0], "blocked": True}),
            ("PUT", "", {"rows": ["...#......", "." * 10]}),
        ):
            self.upload(TWO_LANES)
            self.open("a", [0, 0], [3, 0])
            self.assert_route(by_session(self.ok(method, path, body))["a"], status="stop", released=cells(0, 2))

    def test_a_block_in_the_forecast_only_reroutes(self) -> None:
        self.upload(RING, release_ahead=1)
        self.open("a", [0, 0], [6, 0])
        self.assert_route(self.block(cell=[4, 0])["a"], status="ok", released=cells(0, 1))
        self.assert_all_arrive()

    def test_a_vehicle_may_overrun_into_the_cut_part(self) -> None:
        self.upload(TWO_LANES)
        self.open("a", [0, 0], [3, 0])
        self.block(cell=[1, 0])
        self.assert_route(self.report("a", [2, 0]), status="stop", released=[[2, 0]])
        self.assert_route(self.report("a", [2, 0], stopped=True), status="ok", released=cells(2, 3))

    def test_a_vehicle_is_believed_wherever_it_reports_itself(self) -> None:
        for appear in self.open, self.report:
            self.upload(TWO_LANES)
            self.open("a", [0, 0], [3, 0])
            self.open("b", [9, 1])
            self.assert_route(appear("b", [2, 0]), position=[2, 0], released=[[2, 0]])
            self.assert_route(self.route("a"), status="stop", released=cells(0, 1))
            self.assertNotIn([2, 0], self.report("a", [0, 0], stopped=True)["released"])
            self.assert_all_arrive()

    def test_leaving_the_release_is_a_stop(self) -> None:
        self.upload(TWO_LANES)
        self.open("a", [0, 0], [3, 0])
        self.assert_route(self.report("a", [1, 1]), status="stop", released=[[1, 1]])
        self.assertEqual(self.open("b", [4, 0], [3, 0])["released"], [[4, 0]])
        self.assertEqual(self.report("a", [1, 1], stopped=True, goal=[0, 1])["released"], [[1, 1], [0, 1]])
        self.assertEqual(self.route("b")["released"], cells(4, 3))

    def test_stopping_hands_back_the_release(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [3, 0], [9, 0])
        self.assert_route(self.report("a", [4, 0], stopped=True, goal=[0, 0]), status="ok", released=cells(4, 1))

    def test_a_closed_lane_stops_who_is_released_onto_it(self) -> None:
        self.upload(CROSSING)
        self.open("a", "w", "e", vehicle=SMALL)
        self.assert_route(self.block(lane=["w", "e"])["a"], status="stop", released=["w"])


class HoldTest(TrafficTest):
    def hold(self, name: str, hold: bool, **more: Any) -> Any:
        return self.ok("POST", f"/sessions/{name}/hold", {"hold": hold, **more})

    def test_a_held_vehicle_is_released_no_further_until_it_says_so(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.assert_route(self.report("a", [1, 0], hold=True), released=cells(1, 3), hold=True)
        self.assert_route(self.report("a", [3, 0]), released=[[3, 0]], hold=True)
        self.assert_route(self.report("a", [3, 0], hold=False), released=cells(3, 6), hold=False)

    def test_others_go_round_it(self) -> None:
        self.upload(RING)
        self.open("a", [3, 0], [3, 2], hold=True, may_yield=True)
        self.open("b", [1, 0], [5, 0])
        routes = self.drive()
        self.assertEqual((routes["a"]["position"], routes["b"]["status"]), ([3, 0], "arrived"))

    def test_with_no_way_round_they_are_stuck(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [3, 0], [9, 0], hold=True)
        self.open("b", [0, 0], [8, 0])
        self.assert_route(self.drive()["b"], status="stuck", reason="held_vehicle", waiting_for=["a"])
        self.report("a", [3, 0], hold=False)
        self.assert_all_arrive()

    def test_no_report_lifts_an_operators_hold(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.assert_route(self.hold("a", True), released=cells(0, 3), hold=True)
        self.assert_route(self.report("a", [3, 0], hold=False), released=[[3, 0]], hold=True)
        self.assert_route(self.open("a", [3, 0], [8, 0]), released=[[3, 0]], hold=True)
        self.assert_route(self.hold("a", False), released=cells(3, 6), hold=False)

    def test_an_operator_does_not_lift_a_vehicles_own(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0], hold=True)
        self.assert_route(self.hold("a", False), released=[[0, 0]], hold=True)

    def test_an_operator_says_where_a_dead_vehicle_is(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0], seq=7)
        self.open("b", [4, 0], [2, 0], hold=True)
        self.refused(422, "POST", "/sessions/a/hold", {"hold": True, "stopped": True})
        self.refused(404, "POST", "/sessions/nobody/hold", {"hold": True})
        self.assert_route(self.hold("a", True, stopped=True, position=[1, 0]), released=[[1, 0]], seq=7)
        self.assertEqual(self.report("b", [4, 0], hold=False)["released"], cells(4, 2))

    def test_the_whole_site_can_be_held(self) -> None:
        self.upload(TWO_LANES)
        self.open("a", [0, 0], [3, 0])
        self.set_traffic(hold=True)
        self.assertEqual(self.report("a", [1, 0], goal=[9, 0])["released"], cells(1, 3))
        self.assertEqual(self.open("b", [0, 1], [9, 1])["released"], [[0, 1]])
        self.set_traffic(hold=False)
        self.assertEqual([len(route["released"]) for route in self.routes().values()], [4, 4])


class JamTest(TrafficTest):
    def test_one_gives_way_when_two_meet_head_on(self) -> None:
        siding = graph({**{str(x): (2 * x, 0) for x in range(6)}, "bay": (8, 2)}, "0 1 2 3 4 5", "4 bay")
        for layout, west, east, vehicle in (BAY, [0, 0], [9, 0], {}), (siding, "0", "5", SMALL):
            self.upload(layout)
            self.open("a", west, east, vehicle=vehicle)
            self.open("b", east, west, vehicle=vehicle)
            self.assert_all_arrive()

    def test_with_no_room_to_pass_they_are_stuck_and_the_rest_work_on(self) -> None:
        self.upload({"rows": ["." * 10, "#" * 10, "." * 10]})
        self.open("a", [0, 0], [9, 0])
        self.open("b", [9, 0], [0, 0])
        self.open("c", [0, 2], [9, 2])
        routes = self.drive()
        self.assert_route(routes["a"], status="stuck", reason="no_room", waiting_for=["b"])
        self.assert_route(routes["b"], status="stuck", reason="no_room", waiting_for=["a"])
        self.assertEqual(routes["c"]["status"], "arrived")
        self.ok("DELETE", "/sessions/b")
        self.assert_all_arrive()

    def test_an_idle_vehicle_is_moved_only_if_it_may_yield(self) -> None:
        for what, idle_at, idle_goal in ("aisle", [5, 0], None), ("goal", [9, 0], None), ("arrived", [5, 0], [5, 0]):
            with self.subTest(what):
                self.upload(BAY)
                self.open("idle", idle_at, idle_goal)
                self.open("a", [0, 0], [9, 0])
                routes = self.drive(lambda routes: self.assertEqual(routes["idle"]["released"], [idle_at]))
                self.assert_route(routes["a"], status="stuck", reason="parked_vehicle", waiting_for=["idle"])
                self.report("idle", idle_at, may_yield=True)
                self.assert_all_arrive()

    def test_may_yield_can_be_taken_back(self) -> None:
        self.upload(BAY)
        self.open("idle", [5, 0], may_yield=True)
        self.report("idle", [5, 0], may_yield=False)
        self.open("a", [0, 0], [9, 0])
        self.assert_route(self.drive()["idle"], position=[5, 0])

    def test_a_parked_vehicle_is_driven_round(self) -> None:
        self.upload(RING)
        self.open("idle", [3, 0])
        self.open("a", [1, 0], [5, 0])
        self.assert_all_arrive()

    def turn_circle(self, rows: list[str]) -> None:
        """Each of four in a square has the next one's place as its goal."""
        self.upload({"rows": rows}, hold=True)
        corners = [[0, 0], [1, 0], [1, 1], [0, 1]]
        for i, corner in enumerate(corners):
            self.open(f"v{i}", corner, corners[(i + 1) % 4], may_yield=True)
        self.set_traffic(hold=False)

    def test_four_in_a_circle_all_arrive(self) -> None:
        self.turn_circle(["...", "..."])
        self.assert_all_arrive()

    def test_a_circle_that_cannot_turn_comes_to_rest_as_stuck(self) -> None:
        self.turn_circle(["...", "..#"])
        self.assert_route(self.drive()["v1"], status="stuck", reason="no_room")

    def test_the_deepest_in_a_dead_end_gets_out(self) -> None:
        self.upload({"rows": [".......", "...####", "...####"]}, hold=True)
        self.open("inner", [6, 0], [0, 2])
        self.open("middle", [5, 0], may_yield=True)
        self.open("outer", [4, 0], [6, 0])
        self.set_traffic(hold=False)
        self.assert_all_arrive()


class BodyTest(TrafficTest):
    def test_vehicles_drive_on_the_lattice_and_end_at_their_goal(self) -> None:
        self.upload(ROS_HALL, pitch=0.5, release_ahead=30)
        route = self.open("a", pose(1.07, 1.13), pose(6.91, 2.87), vehicle=SMALL)
        first, *lattice, last = points(route["released"])
        self.assertEqual((first, last), ((1.07, 1.13), (6.91, 2.87)))
        for one, other in zip(lattice, lattice[1:]):
            self.assertEqual(sorted(round(abs(b - a), 6) for a, b in zip(one, other)), [0, 0.5])
        self.assertGreater(len(lattice), 10)

    def test_two_sizes_keep_their_bodies_apart(self) -> None:
        def watch(routes: dict[str, Json]) -> None:
            gaps = [math.dist(a, b) for a in points(routes["a"]["released"]) for b in points(routes["b"]["released"])]
            self.assertGreater(min(gaps), 0.2 + 0.6 + 2 * 0.25 - 1e-6)

        self.upload(FINE_HALL, pitch=0.5)
        self.open("a", pose(1, 2), pose(7, 2), vehicle={"radius": 0.2})
        self.open("b", pose(7, 2), pose(1, 2), vehicle={"radius": 0.6})
        self.assert_all_arrive(watch)

    def test_a_pose_near_the_release_is_on_it(self) -> None:
        self.upload(FINE_HALL, pitch=0.5)
        _, _, (x, y), (next_x, next_y) = points(self.open("a", pose(1, 2), pose(7, 2), vehicle=SMALL)["released"])[:4]
        aside = pose(x + (next_y - y) * 0.4, y + (next_x - x) * 0.4)
        route = self.report("a", aside)
        self.assertEqual((route["status"], route["released"][0]), ("ok", aside))
        self.assertIn((next_x, next_y), points(route["released"]))
        self.assertEqual(self.report("a", pose(1, 3.2))["status"], "stop")

    def test_lanes_that_cross_exclude_each_other_until_the_body_is_clear(self) -> None:
        self.upload(CROSSING)
        self.assertEqual(self.open("a", "w", "e", vehicle=SMALL)["released"], ["w", "e"])
        self.assert_route(self.open("b", "s", "n", vehicle=SMALL), released=["s"], waiting_for=["a"])
        self.assertEqual(self.report("a", pose(4.5, 4, last_node="w"))["released"][1:], ["e"])
        self.assertEqual(self.route("b")["released"], ["s"])
        self.assertEqual(self.report_all(a="e")["b"]["released"], ["s", "n"])

    def test_lanes_side_by_side_exclude_each_other_by_radius_and_tolerance(self) -> None:
        for vehicle, steps in ({"radius": 0.7}, 1), ({"radius": 0.8}, 0), ({"radius": 0.8, "tolerance": 0.1}, 1):
            self.upload(graph({"a": (0, 0), "b": (9, 0), "c": (12, 2), "d": (3, 2)}, "a b", "c d"))
            self.open("one", "a", "b", vehicle=vehicle)
            self.assertEqual(len(self.open("other", "c", "d", vehicle=vehicle)["released"]) - 1, steps, vehicle)

    def test_a_pose_on_the_way_out_frees_nothing_of_the_way_back(self) -> None:
        self.upload(CROSSING)
        self.open("a", "w", "e", vehicle=SMALL)
        self.assertEqual(self.report("a", pose(2, 4, last_node="w"), goal="w")["released"][1], "e")
        for x in 3, 2.9, 5, 7:
            self.assertEqual(self.report("a", pose(x, 4.1, last_node="w"))["released"][1], "e")

    def test_a_curve_counts_where_it_runs(self) -> None:
        bulge = {"degree": 2, "knotVector": [0, 0, 0, 1, 1, 1], "controlPoints": [pose(0, 0), pose(5, 8), pose(10, 0)]}
        nodes = {"a": (0, 0), "b": (10, 0), "apex": (5, 4.5), "chord": (5, 0), "far": (5, 9)}
        for idle_at, released in ("apex", ["a"]), ("chord", ["a", "b"]):
            self.upload(graph(nodes, [{"from": "a", "to": "b", "trajectory": bulge}], "apex far"))
            self.open("idle", idle_at, vehicle=SMALL)
            self.assertEqual(self.open("one", "a", "b", vehicle=SMALL)["released"], released)

    def test_a_vehicle_that_grows_must_fit(self) -> None:
        self.upload(graph({"a": (0, 0), "b": (9, 0), "c": (5, 2)}, "a b", "b c"))
        self.open("idle", "c", vehicle=SMALL)
        self.open("one", "a", "b", vehicle=SMALL)
        self.refused(409, "POST", "/sessions/one/position", {"position": "a", "seq": 1, "vehicle": {"radius": 1.5}})
        self.refused(409, "PUT", "/sessions/one", {"start": "a", "goal": "b", "vehicle": {"radius": 1.5}})
        self.assert_route(self.report("one", "a", vehicle={"radius": 1.1}), status="ok", released=["a", "b"])

    def test_vehicles_that_overlap_are_only_released_apart(self) -> None:
        self.upload(graph({"w": (-4, 0), "a": (0, 0), "b": (0.8, 0), "e": (5, 0)}, "w a b e"), hold=True)
        self.open("one", "a", "e", vehicle=SMALL)
        self.open("other", "b", vehicle=SMALL)
        self.set_traffic(hold=False)
        self.assertNotIn("b", self.route("one")["released"])
        self.assertEqual(self.report("one", "a", goal="w", stopped=True)["released"], ["a", "w"])
