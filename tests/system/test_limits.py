"""Input past each limit is refused, and what the defaults promise is held."""

import gzip
import json
import random
import resource
import unittest

from harness import BLOCK, HALL, LONG, ROWS, SANITIZED, TRIP, DaemonTest, wait_for
from workload import any_cell, omit, rough_rows

MB = 1 << 20


class LimitTest(DaemonTest):
    def test_each_limit_is_listed_admits_its_value_and_refuses_more(self) -> None:
        report = {"session": "a", "position": [0, 0]}
        empty = b'{"changes": []}'
        cases = [
            ("max_upload_bytes", 100, "PUT", "", b'{"rows": ["."]}'.ljust(100), b'{"rows": ["."]}'.ljust(101)),
            ("max_body_bytes", 100, "POST", "/deltas", empty.ljust(100), empty.ljust(101)),
            ("max_json_values", 7, "POST", "/deltas", {"changes": [BLOCK]}, {"changes": [{**BLOCK, "cost": 2}]}),
            ("max_json_depth", 6, "POST", "/positions", {"reports": [[[[[1]]]]]}, {"reports": [[[[[[1]]]]]]}),
            ("max_map_cells", 15, "PUT", "", {"width": 15, "height": 1}, {"width": 4, "height": 4}),
            ("max_delta_cells", 2, "POST", "/deltas", {"changes": [BLOCK] * 2}, {"changes": [BLOCK] * 3}),
            ("max_reports", 2, "POST", "/positions", {"reports": [report] * 2}, {"reports": [report] * 3}),
        ]
        for name, value, method, path, most, too_much in cases:
            with self.subTest(name):
                client = self.daemon(f"--{name}={value}").client()
                client.ok("PUT", HALL, {"rows": ROWS})
                self.assertEqual(client.ok("GET", "/v1")["limits"][name], value)
                self.assert_problem(client.call(method, HALL + path, too_much), 413, "too_large", name)
                self.assertEqual(client.ok("GET", HALL)["version"], 1)
                client.ok(method, HALL + path, most)

    def test_a_deletion_makes_room_for_a_map_or_a_session(self) -> None:
        client = self.daemon("--max-maps", "1", "--max-sessions", "1").client()
        client.ok("PUT", HALL, {"rows": ROWS})
        client.ok("PUT", f"{HALL}/sessions/a", TRIP)
        for name, old, new, body in (
            ("max_sessions", f"{HALL}/sessions/a", f"{HALL}/sessions/b", TRIP),
            ("max_maps", HALL, "/v1/maps/annex", {"rows": ROWS}),
        ):
            self.assert_problem(client.call("PUT", new, body), 429, "too_many", name)
            client.ok("PUT", old, body)
            client.ok("DELETE", old)
            client.ok("PUT", new, body)

    def test_kinds_of_vehicle_are_bounded(self) -> None:
        client = self.daemon("--max-kinds", "2").client()
        client.ok("PUT", HALL, {"rows": ROWS})
        for name, radius in (("a", 0.1), ("b", 0.2), ("c", 0.2)):
            client.ok("PUT", f"{HALL}/sessions/{name}", {**TRIP, "vehicle": {"radius": radius}})
        self.assert_problem(client.call("PUT", f"{HALL}/sessions/d", TRIP), 429, "too_many", "max_kinds")
        client.ok("DELETE", f"{HALL}/sessions/a")
        client.ok("PUT", f"{HALL}/sessions/d", TRIP)

    def test_a_freed_connection_is_taken_again(self) -> None:
        daemon = self.daemon("--max-connections", "3")
        held = [self.wire(daemon) for _ in range(3)]
        self.assertEqual([wire.head("GET /healthz").reply().status for wire in held], [200] * 3)
        self.assert_problem(self.wire(daemon).head("GET /v1").reply(), 503, "unavailable", "max_connections")
        crowd = [self.wire(daemon) for _ in range(100)]
        for wire in (*crowd, held[0]):
            wire.close()
        wait_for(lambda: self.wire(daemon).head("GET /healthz").reply().status == 200, "a free connection")

    def test_searches_over_the_budget_are_dropped_and_rebuilt(self) -> None:
        dice = random.Random(1)
        rows = rough_rows(dice, 200)
        tight, roomy = self.daemon("--memory-mb", "8"), self.daemon()
        trips = [{"start": any_cell(dice, 200), "goal": any_cell(dice, 200)} for _ in range(80)]
        answers = []
        for client in (tight.client(), roomy.client()):
            client.ok("PUT", HALL, {"rows": rows})
            for number, trip in enumerate(trips):
                client.ok("PUT", f"{HALL}/sessions/{number}", trip)
            client.ok("POST", f"{HALL}/deltas", {"changes": [{"rect": [100, 5, 100, 199], "blocked": True}]})
            answers.append([omit(route, "path", "length") for route in client.ok("GET", f"{HALL}/sessions")["routes"]])
        self.assertEqual(answers[0], answers[1])
        self.assertGreater(tight.metric("fleetpath_search_evictions_total"), 0)
        self.assertEqual(roomy.metric("fleetpath_search_evictions_total"), 0)
        self.assertLessEqual(tight.metric("fleetpath_memory_(?:search|reserved)_bytes"), 8 * MB)


@unittest.skipIf(SANITIZED, "a sanitizer needs memory of its own")
class ScaleTest(DaemonTest):
    def test_hostile_input_is_refused_within_the_budget(self) -> None:
        daemon = self.daemon("--memory-mb", "64")
        client = daemon.client()
        client.ok("PUT", HALL, {"rows": ROWS})
        whole_map = {"rect": [0, 0, 99999, 99999], "blocked": True}
        cases = [
            ("PUT", "/v1/maps/big", {"width": 100000, "height": 100000}, 413),
            ("PUT", "/v1/maps/big", b"type octile\nheight 99999\nwidth 99999\nmap\n", 413),
            ("PUT", "/v1/maps/big", b" " * 100 * MB, 503),
            (
                "PUT",
                "/v1/maps/big",
                {"width": 10000, "height": 10000, "changes": [{"rect": [0, 0, 9999, 9999], "cost": 2}]},
                503,
            ),
            ("PUT", "/v1/maps/big", {"rows": ["12" * 2500] * 5000}, 503),
            ("POST", f"{HALL}/deltas", b"[" * 10 * MB, 413),
            ("POST", f"{HALL}/deltas", b"[" + b"0," * 9_000_000, 413),
            ("POST", f"{HALL}/deltas", b"[" + b"{}," * 2_000_000, 503),
            ("POST", f"{HALL}/deltas", {"changes": [whole_map]}, 422),
            ("POST", f"{HALL}/deltas", gzip.compress(b" " * 100 * MB, 1), 503),
            ("POST", f"{HALL}/deltas", gzip.compress(b" " * 200 * MB, 1), 413),
            ("GET", f"{HALL}/picture.txt?scale=1e9", None, 422),
        ]
        for method, path, body, status in cases:
            with self.subTest(str(body)[:60]):
                self.assertEqual(daemon.client().call(method, path, body).status, status)
                self.assertLess(daemon.status_kb("VmHWM"), 2 * 64 * 1024)
        self.assertEqual(client.ok("PUT", f"{HALL}/sessions/a", TRIP)["status"], "ok")

    def test_ten_thousand_sessions_and_two_thousand_connections_are_held(self) -> None:
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        daemon = self.daemon(start=False)
        daemon.start(("prlimit", "--nofile=1024:"))
        client = daemon.client()
        client.ok("PUT", HALL, {"width": 100, "height": 100})
        wires = [self.wire(daemon) for _ in range(2000)]
        for lap in range(5):
            for number, wire in enumerate(wires):
                trip = json.dumps({"start": [0, number % 100], "goal": [99, number % 100]})
                wire.head(f"PUT {HALL}/sessions/{lap}-{number}", f"Content-Length: {len(trip)}").send(trip)
            self.assertEqual({wire.reply().status for wire in wires}, {201})
        self.assertGreater(daemon.metric("fleetpath_connections"), 2000)
        routes = client.ok("POST", f"{HALL}/deltas", {"changes": [{"rect": [50, 1, 50, 99], "blocked": True}]})[
            "routes"
        ]
        self.assertEqual((len(routes), {route["status"] for route in routes}), (9900, {"ok"}))
        reports = [{"session": route["session"], "position": [1, 1]} for route in routes]
        self.assertEqual(client.ok("POST", f"{HALL}/positions", {"reports": reports})["errors"], [])

    @unittest.skipUnless(LONG, "is large; set FLEETPATH_TEST_LONG=1")
    def test_the_defaults_admit_the_largest_map_its_export_and_a_delta_of_a_million_cells(self) -> None:
        client = self.daemon().client()
        client.ok("PUT", HALL, {"rows": ["." * 10000, "." * 10 + "#" * 9980 + "." * 10] * 5000})
        cells = [[x, y] for x in range(20, 2020, 2) for y in range(0, 2000, 2)]
        self.assertEqual(
            client.ok("POST", f"{HALL}/deltas", {"changes": [{"cells": cells, "cost": 3}]})["changed"], 10**6
        )
        export = client.call("GET", f"{HALL}/export").body
        client.ok("DELETE", HALL)
        client.ok("PUT", HALL, export)
        self.assertTrue(client.call("GET", f"{HALL}/export").body == export)
