"""Drives one vehicle on one map, and judges its VDA 5050 orders."""

import math
import os
import unittest
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from harness import DaemonTest, Reply

MAPS = Path(os.environ.get("FLEETPATH_TEST_MAPS", ""))
needs_maps = unittest.skipUnless(os.environ.get("FLEETPATH_TEST_MAPS"), "FLEETPATH_TEST_MAPS is not set")

SITE = "/v1/maps/site"
AGV = f"{SITE}/sessions/agv"
VERSIONS = ("2.1.0", "3.0.0")
SCHEMAS = {"2.1.0": "order-2.1.0.schema.json", "3.0.0": "order-3.0.schema.json"}
HEADER = {"header_id": 7, "manufacturer": "Acme", "serial_number": "0042", "order_id": "job-1"}

Json = dict[str, Any]


def pose(x: float, y: float, **more: Any) -> Json:
    return {"x": x, "y": y, **more}


def job(station: str, action: str, **parameters: Any) -> Json:
    return {"station": station, "action": action, **({"parameters": parameters} if parameters else {})}


def legs(route: Json, key: str) -> list[Any]:
    return [segment.get(key) for segment in route["segments"]]


def actions_of(part: Json) -> list[tuple[str, Json]]:
    """Those of an order's node or edge, each with its parameters."""
    return [(a["actionType"], {p["key"]: p["value"] for p in a["actionParameters"]}) for a in part["actions"]]


def point_of(node: Json) -> tuple[float, float]:
    return node["nodePosition"]["x"], node["nodePosition"]["y"]


def check_sequence(order: Json) -> None:
    """The rules for a new order that its schemas do not state."""
    nodes, edges = order["nodes"], order["edges"]
    assert order["orderUpdateId"] == 0 and order["timestamp"].endswith("Z")
    datetime.fromisoformat(order["timestamp"])
    assert len(nodes) == len(edges) + 1, "nodes and edges alternate"
    assert [node["sequenceId"] for node in nodes] == list(range(0, 2 * len(nodes), 2))
    assert [edge["sequenceId"] for edge in edges] == list(range(1, 2 * len(edges), 2))
    assert all(part["released"] is True for part in nodes + edges), "all is base"
    ids = [action["actionId"] for part in nodes + edges for action in part["actions"]]
    assert len(ids) == len(set(ids)), "an action's id is its own"
    places: dict[str, tuple[float, float]] = {}
    for node in nodes:
        assert math.dist(places.setdefault(node["nodeId"], point_of(node)), point_of(node)) < 0.002, "one id, one place"
    for before, edge, after in zip(nodes, edges, nodes[1:]):
        ends = (before["nodeId"], after["nodeId"]) if order["version"] < "3" else (None, None)
        assert (edge.get("startNodeId"), edge.get("endNodeId")) == ends
        if curve := edge.get("trajectory"):
            knots, points, rank = curve["knotVector"], curve["controlPoints"], curve["degree"] + 1
            assert len(knots) == len(points) + rank and knots == sorted(knots)
            assert knots.count(0) == knots.count(1) == rank, "a trajectory is clamped"
            for end, node in ((points[0], before), (points[-1], after)):
                assert math.dist((end["x"], end["y"]), point_of(node)) < 1e-5, "a trajectory joins its nodes"


class DrivingTest(DaemonTest):
    def setUp(self) -> None:
        self.client = self.daemon().client()

    def upload(self, layout: Json | Path) -> Any:
        self.client.call("DELETE", SITE)
        return self.client.ok("PUT", SITE, layout.read_bytes() if isinstance(layout, Path) else layout)

    def ask(self, start: Any, goal: Any, **vehicle: Any) -> Reply:
        """For a new vehicle, of which the daemon remembers nothing."""
        self.client.call("DELETE", AGV)
        return self.client.call("PUT", AGV, {"start": start, "goal": goal, "vehicle": vehicle})

    def route(self, start: Any, goal: Any, **vehicle: Any) -> Any:
        reply = self.ask(start, goal, **vehicle)
        self.assertEqual(reply.status, 201, reply.body)
        return reply.json

    def report(self, position: Any, **more: Any) -> Any:
        return self.client.ok("POST", f"{AGV}/position", {"position": position, **more})

    def block(self, blocked: bool = True, **where: Any) -> Any:
        """The routes that changed."""
        return self.client.ok("POST", f"{SITE}/deltas", {"changes": [{**where, "blocked": blocked}]})["routes"]

    def ask_order(self, version: str | None = VERSIONS[0], **query: Any) -> Reply:
        """None leaves a parameter out."""
        given = {"as": "vda5050", "version": version, **HEADER, **query}
        return self.client.call("GET", f"{AGV}?{urlencode({k: v for k, v in given.items() if v is not None})}")

    def order(self, version: str = VERSIONS[0], **query: Any) -> Any:
        reply = self.ask_order(version, **query)
        self.assertEqual(reply.status, 200, reply.body)
        check_sequence(reply.json)
        return reply.json

    def assert_way(self, route: Json, path: str, cost: float | None = None) -> None:
        self.assertEqual((route["status"], route["path"]), ("ok", path.split()), route)
        if cost is not None:
            self.assertAlmostEqual(route["cost"], cost, delta=1e-4)

    def assert_no_path(self, route: Json, reason: str = "unreachable") -> None:
        self.assertEqual((route["status"], route.get("reason"), route["path"]), ("no_path", reason, []), route)
