"""The event stream: what it says, how it resumes, and what a slow reader costs."""

import itertools
import random
from functools import partial
from typing import Any

from dijkstra import Floor, is_cheapest
from event_stream import Event, EventStream, Follower
from harness import BLOCK, HALL, ROWS, TRIP, DaemonTest, wait_for
from workload import any_cell, any_change, any_write, omit, repeating, rough_rows, routes_of, send

RESERVED = "fleetpath_memory_reserved_bytes"


def kinds(events: list[Event]) -> list[str]:
    return [event.kind for event in events]


class StreamTest(DaemonTest):
    def begin(self, *flags: str, rows: list[str] = ROWS) -> None:
        self.server = self.daemon(*flags)
        self.client = self.server.client()
        self.client.ok("PUT", HALL, {"rows": rows})

    def stream(self, last_id: int | str | None = None, narrow: bool = False) -> EventStream:
        return self.enterContext(EventStream(self.server.port, "hall", last_id, narrow))

    def open_session(self, name: str = "a") -> Any:
        return self.client.ok("PUT", f"{HALL}/sessions/{name}?path=cells", TRIP)

    def report(self, count: int) -> None:
        """Makes this many position events."""
        self.client.ok(
            "POST", f"{HALL}/positions?path=none", {"reports": [{"session": "a", "position": [0, 0]}] * count}
        )

    def place(self) -> int:
        with EventStream(self.server.port, "hall") as stream:
            return stream.until_map()[-1].id


class KindsTest(StreamTest):
    def setUp(self) -> None:
        self.begin()
        self.route = self.open_session()
        self.events = self.stream()
        self.snapshot = self.events.until_map()

    def test_a_new_reader_gets_every_route_and_then_the_version(self) -> None:
        self.assertEqual(self.events.response.headers["Content-Type"], "text/event-stream")
        route, version = self.snapshot
        self.assertEqual(route, Event(0, "route", self.route))
        self.assertEqual(version.data, {"version": 1, "changes": None})

    def test_each_kind_comes_in_order_with_the_next_id(self) -> None:
        opened = self.open_session("b")
        self.client.ok("DELETE", f"{HALL}/sessions/b")
        driven = self.client.ok("POST", f"{HALL}/sessions/a/position", {"position": [1, 0], "seq": 7})
        rerouted = self.client.ok("POST", f"{HALL}/deltas?path=cells", {"changes": [BLOCK]})["routes"][0]
        parked = self.client.ok("POST", f"{HALL}/sessions/a/goal", {"goal": None})
        expected = [
            ("route", opened),
            ("removed", {"session": "b"}),
            ("position", omit(driven, "status", "goal", "path")),
            ("map", {"version": 2, "changes": [BLOCK]}),
            ("route", rerouted),
            ("route", parked),
        ]
        for id, (kind, data) in enumerate(expected, self.snapshot[-1].id + 1):
            self.assertEqual(next(self.events), Event(id, kind, data))

    def test_readers_of_one_event_each_get_their_own_style(self) -> None:
        paths = ("waypoints", "waypoints", "none", "cells")
        streams = [self.enterContext(EventStream(self.server.port, "hall", path=path)) for path in paths]
        for stream in streams:
            stream.until_map()
        for name in "bc":
            self.open_session(name)
            for path, stream in zip(paths, streams):
                self.assertEqual(next(stream).data, self.client.ok("GET", f"{HALL}/sessions/{name}?path={path}"))

    def test_what_changes_nothing_is_no_event(self) -> None:
        self.client.ok("POST", f"{HALL}/sessions/a/position", {"position": [1, 0], "seq": 7})
        self.client.ok("POST", f"{HALL}/sessions/a/position", {"position": [0, 2], "seq": 6})
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [{**BLOCK, "blocked": False}]})
        self.assertEqual(self.client.call("POST", f"{HALL}/sessions/a/goal", {"goal": [9, 9]}).status, 422)
        self.client.ok("PUT", "/v1/maps/annex", {"rows": ROWS})
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})
        self.assertEqual(kinds(self.events.until_map()), ["position", "map"])

    def test_a_long_delta_is_told_without_its_changes(self) -> None:
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK] * 1001})
        self.assertEqual(next(self.events).data, {"version": 2, "changes": None})

    def test_a_replacement_is_a_version_and_the_routes_that_changed(self) -> None:
        reply = self.client.ok("PUT", f"{HALL}?path=cells", {"rows": ["..#..", *ROWS[1:]]})
        self.assertEqual(next(self.events).data, {"version": 2, "changes": None})
        self.assertEqual([next(self.events).data], reply["routes"])

    def test_a_deletion_ends_the_stream_and_a_new_map_needs_a_resync(self) -> None:
        self.client.ok("DELETE", HALL)
        (last,) = self.events
        self.assertEqual((last.kind, last.data), ("removed", {"map": "hall"}))
        self.assertEqual(self.stream(last.id).response.status, 404)
        self.client.ok("PUT", HALL, {"rows": ROWS})
        events = self.stream(last.id).until_map()
        self.assertEqual(kinds(events), ["resync", "map"])
        self.assertGreater(events[-1].id, last.id)

    def test_stopping_ends_the_stream(self) -> None:
        self.server.stop()
        self.assertEqual(list(self.events), [])

    def test_a_reader_that_leaves_is_noticed_without_an_event(self) -> None:
        self.events.__exit__()
        wait_for(lambda: self.server.metric("fleetpath_event_streams") == 0, "the stream to be closed")


class ResumeTest(StreamTest):
    def test_a_thousand_events_are_replayed_from_any_place(self) -> None:
        self.begin()
        self.open_session()
        live = self.stream()
        start = live.until_map()[-1].id
        self.report(999)
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [{"cell": [2, 2], "cost": 3}]})
        events = live.until_map()
        self.assertEqual([event.id for event in events], list(range(start + 1, start + 1001)))
        for seen in (0, 1, 500, 999):
            self.assertEqual(self.stream(start + seen).until_map(), events[seen:])

    def test_a_thousand_events_are_kept_however_large(self) -> None:
        self.begin(rows=["." * 40] * 40)
        start = self.place()
        cells = [[x, y] for x in range(40) for y in range(25)]
        changes = [[{"rect": [*cell, 39, 39], "cost": cost} for cell in cells[-400:]] for cost in (2, 3)]
        for number in range(1000):
            self.client.ok("POST", f"{HALL}/deltas", {"changes": changes[number % 2]})
        self.assertGreater(self.server.metric(RESERVED), 8 << 20)
        first = next(self.stream(start))
        self.assertEqual((first.id, first.data), (start + 1, {"version": 2, "changes": changes[0]}))

    def test_a_place_that_is_lost_or_never_was_gets_a_resync(self) -> None:
        self.begin()
        route = self.open_session()
        start = self.place()
        self.report(20000)
        for last_id in (start, start + 20001, 0, "yesterday", 2**64 - 1, 2**70):
            with self.subTest(last_id=last_id):
                events = self.stream(last_id).until_map()
                self.assertEqual(events[:2], [Event(0, "resync", {}), Event(0, "route", route)])
                self.assertEqual([event.id for event in events[2:]], [start + 20000])


class ClientTest(StreamTest):
    def follow_to_end(self, follower: Follower) -> None:
        """The replacement is a last event to wait for: its rows are the same, so it changes no route."""
        version = self.client.ok("PUT", HALL, {"rows": self.rows})["version"]
        for event in self.stream(follower.last_id).until_map(version):
            follower.take(event)
        held = {name: omit(route, "map_version") for name, route in follower.routes.items()}
        self.assertEqual(held, routes_of(self.client, "hall", "map_version"))

    def test_the_stream_alone_gives_the_routes_through_disconnects_and_restarts(self) -> None:
        dice = random.Random(1)
        self.rows = rough_rows(dice, 40)
        self.begin(rows=self.rows)
        follower = Follower()

        def write(client: Any, dice: random.Random) -> None:
            _, reply = send(client, any_write(dice, "hall", 40, 12))
            for cell in (reply or {}).get("path", [])[1:3]:
                client.call("POST", f"{HALL}/sessions/{reply['session']}/position", {"position": cell})

        for end in (self.server.kill, self.server.stop, self.server.kill):
            writers = [partial(write, self.server.client(), random.Random(dice.random())) for _ in range(2)]
            with repeating(*writers):
                for _ in range(15):
                    with EventStream(self.server.port, "hall", follower.last_id) as stream:
                        for event in itertools.islice(stream, dice.choice([1, 3, 40])):
                            follower.take(event)
            self.follow_to_end(follower)
            self.assertTrue(follower.routes)
            end()
            self.server.start()
            self.client = self.server.client()
        self.follow_to_end(follower)

    def test_its_own_replies_alone_never_leave_a_client_with_a_blocked_route(self) -> None:
        """On an open floor many ways tie, so a restart picks others than the client holds."""
        dice = random.Random(2)
        floor = Floor(("." * 16,) * 16)
        self.begin(rows=list(floor.rows))
        held = {}
        for name in map(str, range(20)):
            trip = {"start": any_cell(dice, 16), "goal": any_cell(dice, 16), "vehicle": {"moves": 4}}
            held[name] = self.client.ok("PUT", f"{HALL}/sessions/{name}?path=cells", trip)
        for step in range(1, 61):
            if step % 10 == 0:
                self.server.kill()
                self.server.start()
                self.client = self.server.client()
                routes_of(self.client, "hall")  # somebody else's read must not use the news up
            changes = [{"rect": [0, 0, 15, 15], "blocked": False}] * (step % 10 == 9) + [any_change(dice, 16)]
            floor = floor.changed(changes)
            for route in self.client.ok("POST", f"{HALL}/deltas?path=cells", {"changes": changes})["routes"]:
                self.assertGreater(route["revision"], held[route["session"]]["revision"])
                held[route["session"]] = route
            self.assertEqual([route for route in held.values() if not is_cheapest(floor, route, 4)], [])


class SlowReaderTest(StreamTest):
    def open_many(self, count: int) -> None:
        """With long ids and paths, so that their snapshot is more than the sockets hold."""
        self.client.ok("PUT", HALL, {"width": 600, "height": 1})
        for number in range(count):
            self.client.ok("PUT", f"{HALL}/sessions/{number:064}?path=none", {"start": [0, 0], "goal": [599, 0]})

    def test_it_costs_bounded_memory_holds_nobody_up_and_then_resyncs(self) -> None:
        self.begin()
        self.open_session()
        slow, quick = self.stream(narrow=True), self.stream()
        slow.until_map()
        last_id = quick.until_map()[-1].id
        reserved = []
        for _ in range(6):
            self.report(10000)
            self.assertEqual(kinds(list(itertools.islice(quick, 10000))), ["position"] * 10000)
            reserved.append(self.server.metric(RESERVED))
        self.assertEqual(reserved[-1], reserved[2])
        *heard, _ = slow.until(lambda event: event.kind == "resync")
        self.assertEqual([event.id for event in heard], list(range(last_id + 1, last_id + 1 + len(heard))))
        self.assertEqual(kinds(slow.until_map()), ["route", "map"])

    def test_one_that_stops_in_its_snapshot_keeps_no_session_of_a_deleted_map(self) -> None:
        self.begin("--max-sessions", "500")
        self.open_many(500)
        self.assertEqual(next(self.stream(narrow=True)).kind, "route")
        self.client.ok("DELETE", HALL)
        self.client.ok("PUT", HALL, {"rows": ROWS})
        self.assertEqual(self.open_session()["status"], "ok")

    def test_many_that_stop_in_their_snapshots_leave_memory_for_the_fleet(self) -> None:
        self.begin("--memory-mb", "8")
        self.open_many(500)
        firsts = [next(self.stream(narrow=True), None) for _ in range(60)]
        self.assertIsNotNone(firsts[0])
        self.assertIsNone(firsts[-1])
        self.assertLess(self.server.metric(RESERVED), 4 << 20)
        self.assertEqual(self.open_session()["status"], "ok")
