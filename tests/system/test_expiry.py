"""Blocks and zones that end by themselves."""

from event_stream import EventStream
from harness import BLOCK, HALL, ROWS, TRIP, DaemonTest, wait_for


class ExpiryTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()
        self.client.ok("PUT", HALL, {"rows": ROWS})
        self.client.ok("PUT", f"{HALL}/sessions/a", TRIP)

    def cost(self) -> float:
        return float(self.client.ok("GET", f"{HALL}/sessions/a")["cost"])

    def test_it_replans_and_publishes_like_a_delta(self) -> None:
        stream = self.enterContext(EventStream(self.server.port, "hall"))
        stream.until_map()
        zone = {"zone": "spill", **BLOCK}
        for method, path, body, told, ending in (
            (
                "POST",
                "deltas",
                {"source": "lidar", "changes": [BLOCK]},
                "changes",
                {"changes": [{**BLOCK, "blocked": False}]},
            ),
            ("PUT", "zones/spill", zone, "zones", {"changes": [], "zones_removed": ["spill"]}),
        ):
            with self.subTest(path):
                reply = self.client.ok(method, f"{HALL}/{path}", {**body, "ttl_s": 0.3})
                version, (detour,) = reply["version"], reply["routes"]
                events = stream.until(lambda event: event.kind == "route" and event.data["cost"] == 4)
                self.assertEqual([event.kind for event in events], ["map", "route"] * 2)
                self.assertEqual(events[0].data[told][0]["cell"], [2, 0])
                self.assertEqual(events[2].data, {"version": version + 1, "expired": True, **ending})
                self.assertEqual((detour["cost"], events[3].data["revision"]), (8, detour["revision"] + 1))
                self.assertEqual(len(self.client.ok("GET", f"{HALL}/sessions?since={version + 1}")["routes"]), 1)

    def test_a_longer_life_is_stored_though_the_version_stays(self) -> None:
        version = self.client.ok("POST", f"{HALL}/deltas", {"ttl_s": 100, "changes": [BLOCK]})["version"]
        reply = self.client.ok("POST", f"{HALL}/deltas", {"ttl_s": 5000, "changes": [BLOCK]})
        self.assertEqual(reply, {"version": version, "changed": 0, "routes": []})
        self.server.kill()
        self.server.start()
        (source,) = self.server.client().ok("GET", f"{HALL}/export")["sources"]
        self.assertAlmostEqual(max(filter(None, source["ttls_s"])), 4950, delta=50)

    def test_it_survives_a_restart_and_ends_only_what_is_due(self) -> None:
        self.client.ok("POST", f"{HALL}/deltas", {"ttl_s": 1, "changes": [BLOCK]})
        self.client.ok("PUT", f"{HALL}/zones/short", {"cell": [1, 0], "blocked": True, "ttl_s": 1.2})
        self.client.ok("PUT", f"{HALL}/zones/long", {"cell": [3, 0], "cost": 2, "ttl_s": 5000})
        self.server.kill()
        self.server.start()
        self.client = self.server.client()
        wait_for(lambda: self.cost() == 5, "the block and the zone to end")
        self.assertEqual([zone["zone"] for zone in self.client.ok("GET", f"{HALL}/zones")["zones"]], ["long"])


class SmoothStreamTest(DaemonTest):
    def test_a_stream_gets_smooth_paths_that_no_call_asked_for(self) -> None:
        server = self.daemon()
        client = server.client()
        client.ok("PUT", HALL, {"width": 9, "height": 9})
        client.ok("PUT", f"{HALL}/sessions/a", {"start": [0, 0], "goal": [4, 3]})
        stream = self.enterContext(EventStream(server.port, "hall", path="smooth"))
        self.assertEqual(stream.until_map()[0].data["path"], [[0, 0], [4, 3]])
        client.ok("POST", f"{HALL}/sessions/a/goal", {"goal": [8, 3]})
        self.assertEqual(next(stream).data["path"], [[0, 0], [8, 3]])
