"""One map under traffic control, and its vehicles as a fleet manager drives them."""

import itertools
import json
from collections.abc import Callable
from typing import Any

from driving import SITE, Json, pose
from harness import DaemonTest, Reply

CORRIDOR = {"rows": ["." * 10]}
TWO_LANES = {"rows": ["." * 10] * 2}
# A corridor with one bay to give way in, at [6, 1].
BAY = {"rows": ["..........", "######.###"]}
RING = {"rows": [".......", ".#####.", "......."]}
SMALL = {"radius": 0.3}


def cells(first: int, last: int, row: int = 0) -> list[list[int]]:
    """Along a row, in either direction, with both ends."""
    step = 1 if last >= first else -1
    return [[x, row] for x in range(first, last + step, step)]


def lane(one: str, other: str, **more: Any) -> list[Json]:
    return [{"from": one, "to": other, **more}, {"from": other, "to": one, **more}]


def graph(nodes: dict[str, tuple[float, float]], *lanes: str | list[Json]) -> Json:
    """A lane is its edges, or names that are joined both ways, one after another."""
    edges: list[Json] = []
    for way in lanes:
        edges += [e for pair in itertools.pairwise(way.split()) for e in lane(*pair)] if isinstance(way, str) else way
    return {"nodes": [pose(x, y, id=name) for name, (x, y) in nodes.items()], "edges": edges}


def by_session(reply: Json) -> dict[str, Json]:
    return {route["session"]: route for route in reply["routes"]}


class TrafficTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()
        self.seqs = itertools.count(1)

    def call(self, method: str, path: str, body: Any = None) -> Reply:
        return self.client.call(method, SITE + path, body)

    def ok(self, method: str, path: str, body: Any = None) -> Any:
        return self.client.ok(method, SITE + path, body)

    def refused(self, status: int, method: str, path: str, body: Any = None) -> Any:
        """The problem. Nothing may have changed."""
        before = self.routes()
        reply = self.call(method, path, body)
        self.assertEqual((reply.status, self.routes()), (status, before), reply.body)
        return reply.json

    def upload(self, layout: Json | bytes, **traffic: Any) -> None:
        self.call("DELETE", "?force=true")
        self.ok("PUT", "", layout)
        self.set_traffic(**traffic)

    def set_traffic(self, **traffic: Any) -> None:
        self.ok("PUT", "/traffic", {"enabled": True, **traffic})

    def open(self, name: str, start: Any, goal: Any = None, **more: Any) -> Any:
        return self.ok("PUT", f"/sessions/{name}?path=cells", {"start": start, "goal": goal, **more})

    def report(self, name: str, position: Any, **more: Any) -> Any:
        body = {"position": position, "seq": next(self.seqs), **more}
        return self.ok("POST", f"/sessions/{name}/position?path=cells", body)

    def report_all(self, **positions: Any) -> dict[str, Json]:
        reports = [{"session": name, "position": at, "seq": next(self.seqs)} for name, at in positions.items()]
        reply = self.ok("POST", "/positions", {"reports": reports})
        self.assertEqual(reply["errors"], [])
        return by_session(reply)

    def route(self, name: str) -> Any:
        return self.ok("GET", f"/sessions/{name}?path=cells")

    def routes(self) -> dict[str, Json]:
        return by_session(self.ok("GET", "/sessions?path=none"))

    def block(self, blocked: bool = True, **where: Any) -> dict[str, Json]:
        return by_session(self.ok("POST", "/deltas", {"changes": [{**where, "blocked": blocked}]}))

    def set_gate(self, gate: str, *open_for: str, **where: Any) -> dict[str, Json]:
        return by_session(self.ok("PUT", f"/zones/{gate}", {"gate": True, "open_for": open_for, **where}))

    def restart(self) -> None:
        self.server.kill()
        self.server.start()
        self.client = self.server.client()

    def drive(self, watch: Callable[[dict[str, Json]], None] = lambda routes: None) -> dict[str, Json]:
        """All drive and report, until no step has been released for a while. No place may be released twice."""
        idle = 0
        for _ in range(300):
            routes = self.routes()
            places = [json.dumps(place) for route in routes.values() for place in route["released"]]
            self.assertEqual(len(places), len(set(places)), routes)
            watch(routes)
            idle = idle + 1 if len(places) == len(routes) else 0
            if idle > 3:
                return routes
            self.report_all(**{name: route["released"][:2][-1] for name, route in routes.items()})
        raise AssertionError(f"the vehicles never come to rest: {routes}")

    def assert_route(self, route: Json, **expected: Any) -> None:
        self.assertEqual({key: route.get(key) for key in expected}, expected, route)

    def assert_all_arrive(self, watch: Callable[[dict[str, Json]], None] = lambda routes: None) -> None:
        routes = self.drive(watch)
        self.assertEqual([r for r in routes.values() if r["status"] not in ("arrived", "parked")], [])
