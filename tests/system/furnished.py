"""A site that holds one of everything that the store keeps."""

import re
from typing import Any

from harness import Client
from workload import routes_of

SITE = "/v1/maps/furnished"
LANES = "/v1/maps/lanes"
FLOOR_TRAFFIC = "/v1/maps/floor-traffic"
LANE_TRAFFIC = "/v1/maps/lane-traffic"
MANY_YEARS_S = 3e9


CURVE = {
    "degree": 2,
    "knotVector": [0, 0, 0, 1, 1, 1],
    "controlPoints": [{"x": 4, "y": 0}, {"x": 8, "y": 0, "weight": 0.7}, {"x": 8, "y": 4}],
}
GRAPH = {
    "nodes": [
        {"id": "a", "x": 0.1 + 0.2, "y": 0, "level": "ground"},
        {
            "id": 'Süd "2"',
            "x": 4,
            "y": 0,
            "level": "ground",
            "actions": [{"action": "pick", "parameters": {"height": 0.5}}],
        },
        {"id": "c", "x": 8, "y": 4, "level": "ground", "lift": "up"},
        {"id": 7, "x": 8, "y": 4, "level": "first", "lift": "up"},
    ],
    "edges": [
        {"from": "a", "to": 'Süd "2"', "max_speed": 1.5, "wall": True},
        {"id": "bend", "from": 'Süd "2"', "to": "c", "trajectory": CURVE},
        {"from": "c", "to": 7, "fixed_cost": 10},
        {"from": 7, "to": "c", "fixed_cost": 10},
        {"from": "c", "to": "a", "types": ["tug"], "loaded": False},
    ],
}


def furnish_graph(client: Client) -> None:
    client.ok("PUT", LANES, GRAPH)
    client.ok("PUT", f"{LANES}/stations/Rampe%20%C3%A9%2F1", {"places": ['Süd "2"', 7]})
    corners = [{"x": 7, "y": 3, "floor": 1}, {"x": 9, "y": 5, "floor": 1}]
    for name, where in {"one": {"edge": "bend"}, "two": {"lane": ["c", 7]}, "three": {"rect": corners}}.items():
        client.ok("PUT", f"{LANES}/zones/{name}", {**where, "max_speed": 0.3, "types": ["Typ ü"]})
    for number, whose in enumerate([{}, {"source": "lidar"}, {"ttl_s": MANY_YEARS_S}]):
        changes = [{"edge": [7, "c"], "blocked": True}, {"cell": {"x": number, "y": 9}, "blocked": True}]
        client.ok("POST", f"{LANES}/deltas", {**whose, "changes": changes})
    changes = [
        {"edge": ["a", 'Süd "2"'], "wall": False},
        {"node": "c", "cost": 2, "blocked": True},
        {"rect": corners, "cost": 3, "wall": True},
    ]
    client.ok("POST", f"{LANES}/deltas", {"changes": changes})


def furnish_traffic(client: Client) -> None:
    """With releases, one of them cut, on a lattice and on a curve."""
    rules = {"enabled": True, "release_ahead": 4, "stall_after_s": 9000}
    client.ok("PUT", FLOOR_TRAFFIC, {"rows": ["." * 30] * 12, "resolution": 0.25, "traffic": {**rules, "pitch": 1}})
    client.ok("PUT", f"{FLOOR_TRAFFIC}/zones/door", {"rect": [20, 0, 20, 11], "gate": True, "open_for": ["cut"]})
    vehicle = {"radius": 0.2, "tolerance": 0.1, "braking_distance": 1}
    for name, y in {"cut": 0.625, "going": 2.6}.items():
        trip = {"start": {"x": 0.625, "y": y}, "goal": {"x": 6.9, "y": y}, "vehicle": vehicle, "may_yield": True}
        client.ok("PUT", f"{FLOOR_TRAFFIC}/sessions/{name}", trip)
    client.ok("POST", f"{FLOOR_TRAFFIC}/sessions/cut/position", {"position": {"x": 2, "y": 0.625}, "seq": 3})
    client.ok("POST", f"{FLOOR_TRAFFIC}/deltas", {"changes": [{"cell": [14, 2], "blocked": True}]})
    client.ok("POST", f"{FLOOR_TRAFFIC}/sessions/going/hold", {"hold": True})
    client.ok("PUT", LANE_TRAFFIC, {**GRAPH, "traffic": rules})
    client.ok("PUT", f"{LANE_TRAFFIC}/zones/lift:up", {"open_for": ["*"]})
    tug = {"radius": 0.4, "type": "tug", "loaded": False}
    client.ok("PUT", f"{LANE_TRAFFIC}/sessions/tug", {"start": 'Süd "2"', "goal": "7", "vehicle": tug})


def furnish(client: Client) -> None:
    furnish_graph(client)
    furnish_traffic(client)
    ground = {"rows": ["." * 40] * 30 + ["..3..?" + "#" * 34] * 10, "layers": {"keepout": "ByCpGD", "speeds": "lDE"}}
    upper = {"width": 35, "height": 12, "walls": [[20, 5]], "origin": [2, 1, 0.25]}
    lifts = [{"places": [[5, 5, 0], [5, 5, 1]], "cost": 2.5}]
    client.ok("PUT", SITE, {"floors": [ground, upper], "lifts": lifts, "resolution": 0.1, "origin": [-1, -1, 0]})
    client.ok("PUT", f"{SITE}/stations/dock", {"places": [[30, 6, 1], {"x": 3.51, "y": 2.03, "yaw": 1, "floor": 1}]})
    corners = [{"x": 0.1, "y": 0}, {"x": 1, "y": 0.1}, {"x": 0.5, "y": 1}]
    zones = {
        "keep": {"polygon": corners, "blocked": True, "allow_exit": True, "types": ["tug"], "loaded": True},
        "lane": {"rect": [[8, 0, 1], [15, 11, 1]], "one_way": [1, 0], "max_speed": 0.4, "cost": 1.5},
        "spill": {"cells": [[30, 20], [31, 20]], "blocked": True, "ttl_s": MANY_YEARS_S},
    }
    for name, zone in zones.items():
        client.ok("PUT", f"{SITE}/zones/{name}", zone)
    for number, whose in enumerate([{}, {"source": "lidar"}, {"ttl_s": MANY_YEARS_S}]):
        changes = [{"rect": [25 + number, 10, 33, 11], "blocked": True}, {"cell": [7, 7 + number], "cost": 2.25}]
        client.ok("POST", f"{SITE}/deltas", {**whose, "changes": changes})
    vehicle = {"radius": 0.15, "margin": 0.01, "tolerance": 0.1, "turn_cost": 0.3, "unknown": 4, "speed": 1.5}
    vehicle |= {"switch_margin": 0.05, "moves": 8}
    sessions = {
        "tug": {"start": {"x": 2.123456789012, "y": 1.5, "yaw": -2}, "goal": "dock", "seq": 7},
        "cart": {"start": [3, 3, 1], "goal": [20, 25, 0], "vehicle": {"moves": 4, "unknown": "blocked"}},
        "idle": {"start": [1, 1]},
    }
    for name, trip in sessions.items():
        client.ok("PUT", f"{SITE}/sessions/{name}", {"vehicle": {**vehicle, "type": name, "loaded": True}, **trip})


def export_of(client: Client, path: str) -> list[str]:
    """With ends as "later"."""
    export = client.call("GET", f"{path}/export").body
    return re.sub(rb'(?<!"numbering":)\b([12]\d{9}(\.\d+)?|3000000000)', b'"later"', export).decode().splitlines()


def furnishings(client: Client) -> Any:
    """All that it holds, without what may differ between equally cheap routes."""
    routes = routes_of(client, "furnished", "revision", "path", "length", "segments", "eta_s")
    graph = {"summary": client.ok("GET", LANES), "export": export_of(client, LANES)}
    told = ("session", "status", "released", "step", "gates", "hold")
    traffic = {
        path: [
            export_of(client, path),
            sorted(str([route[key] for key in told]) for route in client.ok("GET", f"{path}/sessions")["routes"]),
        ]
        for path in (FLOOR_TRAFFIC, LANE_TRAFFIC)
    }
    return {
        "summary": client.ok("GET", SITE),
        "export": export_of(client, SITE),
        "routes": routes,
        "graph": graph,
        "traffic": traffic,
    }
