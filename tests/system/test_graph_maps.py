"""Graphs as maps: in the store, in events, and at full size."""

import json

from event_stream import EventStream
from furnished import GRAPH, LANES, export_of, furnish_graph
from harness import SANITIZED, DaemonTest
from test_openapi import SPEC, validate

SCHEMAS = SPEC["components"]["schemas"]


class GraphMapTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()

    def assert_survives_a_kill(self) -> None:
        before = self.client.ok("GET", LANES), export_of(self.client, LANES)
        self.server.kill()
        self.server.start()
        self.client = self.server.client()
        self.assertEqual((self.client.ok("GET", LANES), export_of(self.client, LANES)), before)

    def test_it_survives_before_and_after_each_replacement(self) -> None:
        furnish_graph(self.client)
        reordered = {"nodes": GRAPH["nodes"][::-1], "edges": GRAPH["edges"][::-1]}
        for upload in (None, GRAPH, reordered, reordered):
            if upload:
                self.client.ok("PUT", LANES, upload)
            self.assert_survives_a_kill()
            export = self.client.ok("GET", f"{LANES}/export")
            counts = {key: len(export[key]) for key in ("zones", "stations", "sources", "changes", "areas")}
            self.assertEqual(
                counts, {"zones": 3, "stations": 1, "sources": 2, "changes": 2, "areas": 4 if upload else 5}
            )
            validate(export, SCHEMAS["Graph"])
            validate(self.client.ok("GET", LANES), SCHEMAS["Summary"])

    def test_events_name_nodes_edges_and_areas(self) -> None:
        self.client.ok("PUT", LANES, GRAPH)
        spill = {"cell": {"x": 2, "y": 0}, "blocked": True}
        changes = [{"node": 'Süd "2"', "blocked": True}, {"edge": "bend", "blocked": True}, spill]
        with EventStream(self.server.port, "lanes") as stream:
            stream.until_map()
            self.client.ok("POST", f"{LANES}/deltas", {"changes": changes, "ttl_s": 0.05})
            told, expired = next(stream).data, next(stream).data
            self.client.ok("PUT", f"{LANES}/stations/a%22b", {"places": [7]})
            self.client.ok("DELETE", f"{LANES}/stations/a%22b")
            added, removed = next(stream).data, next(stream).data
        self.assertEqual(told["changes"], changes)
        self.assertEqual([area["cell"] for area in told["areas"]], [spill["cell"]])
        freed = [{"node": 'Süd "2"', "blocked": False}, {"edge": ['Süd "2"', "c"], "blocked": False}]
        self.assertEqual((expired["changes"], expired["areas_removed"]), (freed, [told["areas"][0]["area"]]))
        self.assertEqual(added["stations"], [{"station": 'a"b', "places": ["7"]}])
        self.assertEqual(removed["stations_removed"], ['a"b'])
        for data in (told, expired, added, removed):
            validate(data, SCHEMAS["MapEvent"])

    def test_a_large_one_fits_the_default_limits(self) -> None:
        side = 60 if SANITIZED else 317
        nodes = [{"id": f"n{i}", "x": i % side * 1.5, "y": i // side * 1.5} for i in range(side * side)]
        lanes = [(i, i + 1) for i in range(side * side) if (i + 1) % side] + [
            (i, i + side) for i in range(side * side - side)
        ]
        edges = [{"from": f"n{a}", "to": f"n{b}", "max_speed": 1.5} for lane in lanes for a, b in (lane, lane[::-1])]
        summary = self.client.ok("PUT", LANES, json.dumps({"nodes": nodes, "edges": edges}).encode())
        self.assertEqual((summary["nodes"], summary["edges"], summary["warnings"]), (len(nodes), len(edges), []))
        self.assertEqual(
            self.client.ok("POST", f"{LANES}/deltas", {"changes": [{"lane": ["n1", "n2"], "blocked": True}]})[
                "changed"
            ],
            2,
        )
        self.assertEqual(self.client.call("GET", f"{LANES}/picture.png").status, 200)
        self.assert_survives_a_kill()
