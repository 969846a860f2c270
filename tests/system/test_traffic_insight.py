"""Traffic in metrics and events."""

from event_stream import EventStream
from harness import wait_for
from traffic_site import CORRIDOR, TrafficTest, cells

COUNTS = ("vehicles_waiting", "vehicles_stuck", "vehicles_silent", "goals_reached_total")


class MetricsTest(TrafficTest):
    def assert_counts(self, **expected: int) -> None:
        self.assertEqual({name: self.server.metric(f"fleetpath_{name}") for name in expected}, expected)

    def test_they_follow_the_fleet(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [1, 0], [4, 0])
        self.assert_counts(**dict.fromkeys(COUNTS, 0))
        self.open("b", [0, 0], [9, 0])
        self.assert_counts(vehicles_waiting=1, goals_reached_total=0)
        self.drive()
        self.assert_counts(vehicles_stuck=1, goals_reached_total=1)
        self.ok("DELETE", "/sessions/a")
        self.assert_counts(vehicles_waiting=0, vehicles_stuck=0, goals_reached_total=1)
        self.set_traffic(stall_after_s=0.05)
        wait_for(lambda: self.server.metric("fleetpath_vehicles_silent") == 1, "silence")
        self.set_traffic(stall_after_s=35)
        self.drive()
        self.assert_counts(vehicles_silent=0, goals_reached_total=2)

    def test_a_goal_counts_when_the_next_comes_with_the_report(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [2, 0])
        self.report("a", [1, 0], goal=[2, 0])
        self.report("a", [2, 0], goal=[9, 0])
        self.assert_counts(goals_reached_total=1)


class EventTest(TrafficTest):
    def follow(self) -> EventStream:
        stream = self.enterContext(EventStream(self.server.port, "site"))
        self.snapshot = stream.until_map()
        return stream

    def test_a_release_that_another_vehicle_frees_is_an_event(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [1, 0], [9, 0])
        waiting = self.open("b", [0, 0], [8, 0])
        stream = self.follow()
        self.assertIn(waiting, [event.data for event in self.snapshot])
        self.report("a", [2, 0])
        event = stream.until(lambda event: event.data.get("session") == "b")[-1]
        self.assertEqual((event.kind, event.data), ("route", self.route("b")))
        self.assertEqual(event.data["released"], cells(0, 1))
        since = self.ok("GET", f"/sessions?since={waiting['map_version']}")["routes"]
        self.assertIn(cells(0, 1), [route["released"] for route in since])

    def test_stops_and_silence_are_events(self) -> None:
        self.upload(CORRIDOR, stall_after_s=0.1)
        stream = self.follow()
        self.open("a", [0, 0], [9, 0])
        silent = stream.until(lambda event: event.data.get("silent"))[-1].data
        self.open("b", [2, 0])
        stop = stream.until(lambda event: event.data.get("status") == "stop")[-1].data
        self.assertEqual((silent["released"], stop["released"]), (cells(0, 3), cells(0, 1)))
        self.assertGreater(stop["revision"], silent["revision"])

    def test_a_block_that_ends_by_itself_lets_vehicles_go(self) -> None:
        self.upload(CORRIDOR)
        stream = self.follow()
        self.ok("POST", "/deltas", {"ttl_s": 0.2, "changes": [{"cell": [1, 0], "blocked": True}]})
        self.open("a", [0, 0], [9, 0])
        self.assertEqual(stream.until(lambda event: event.data.get("status") == "ok")[-1].data["released"], cells(0, 3))
