"""Routes on a graph, worked out from its JSON with no code of the daemon's."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float]

# An edge's id, and 0 for forwards or pi for backwards.
Stance = tuple[str, float]

SLIGHT_TURN = math.radians(5)
BARRED = {"both": set(), "none": {"cw", "ccw"}, "cw": {"ccw"}, "ccw": {"cw"}}


def distance_to_line(point: Point, a: Point, b: Point) -> float:
    along, offset = complex(*b) - complex(*a), complex(*point) - complex(*a)
    return abs(offset - along * min(1, max(0, (offset / along).real))) if along else abs(offset)


def distance_to_rect(a: Point, b: Point, rect: list[Json]) -> float:
    """It is convex along the line, so a ternary search finds it."""

    def at(share: float) -> float:
        x, y = a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
        return math.hypot(max(rect[0]["x"] - x, 0, x - rect[1]["x"]), max(rect[0]["y"] - y, 0, y - rect[1]["y"]))

    low, high = 0.0, 1.0
    for _ in range(40):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if at(left) < at(right) else (left, high)
    return at(low)


@dataclass
class Vehicle:
    """What it has said. `arrival` is how it drove to its node, if it did."""

    traits: Json
    goals: list[str]
    node: str
    lane: tuple[str, float] | None = None  # between `node` and that one, so far along
    yaw: float | None = None
    arrival: Stance | None = None


@dataclass
class Network:
    nodes: dict[str, Json]
    edges: dict[str, Json]
    blocks: set[tuple[str, str]] = field(default_factory=set)  # a node's or an edge's id, and the source
    zones: dict[str, Json] = field(default_factory=dict)
    gaps: dict[tuple[str, str], float] = field(default_factory=dict)

    def point(self, node: str) -> Point:
        return self.nodes[node]["x"], self.nodes[node]["y"]

    def zones_on(self, part: str, traits: Json) -> Iterator[Json]:
        ends = (self.edges[part]["from"], self.edges[part]["to"]) if part in self.edges else (part, part)
        for zone in self.zones.values():
            if "rect" not in zone:
                if zone["node"] in ends:
                    yield zone
                continue
            key = (part, str(zone["rect"]))
            if key not in self.gaps:
                self.gaps[key] = distance_to_rect(self.point(ends[0]), self.point(ends[1]), zone["rect"])
            if self.gaps[key] < max(traits.get("radius", 0), 1e-5):
                yield zone

    def admits(self, part: str, traits: Json) -> bool:
        return traits["type"] in (self.edges.get(part) or self.nodes[part]).get("types", [traits["type"]])

    def is_open(self, part: str, traits: Json) -> bool:
        own = self.edges.get(part) or self.nodes[part]
        return (
            self.admits(part, traits)
            and own.get("loaded", traits["loaded"]) == traits["loaded"]
            and not own.get("wall")
            and not any((part, source) in self.blocks for source in "ab")
            and not any(zone.get("blocked") for zone in self.zones_on(part, traits))
        )

    def toll(self, name: str, traits: Json) -> float:
        edge = self.edges[name]
        ends = (self.nodes[edge["from"]].get("cost", 1) + self.nodes[edge["to"]].get("cost", 1)) / 2
        factor = max(edge.get("cost", 1), ends, *(zone.get("cost", 1) for zone in self.zones_on(name, traits)))
        return float(factor * edge.get("length", math.dist(self.point(edge["from"]), self.point(edge["to"]))))

    def facing(self, stance: Stance) -> float:
        a, b = (self.point(self.edges[stance[0]][end]) for end in ("from", "to"))
        return math.atan2(b[1] - a[1], b[0] - a[0]) + stance[1]

    def angle(self, before: Stance, after: Stance) -> float:
        barred = BARRED[self.edges[before[0]].get("rotation_at_end", "both")]
        barred = barred | BARRED[self.edges[after[0]].get("rotation_at_start", "both")]
        anticlockwise = (self.facing(after) - self.facing(before)) % math.tau
        ways = {"ccw": anticlockwise, "cw": math.tau - anticlockwise}
        if min(ways.values()) <= SLIGHT_TURN:
            return min(ways.values())
        return min((angle for way, angle in ways.items() if way not in barred), default=math.inf)


class Judge:
    """For one vehicle on the network as it is now."""

    def __init__(self, network: Network, vehicle: Vehicle) -> None:
        self.network, self.vehicle, self.traits = network, vehicle, vehicle.traits
        bars_turns = any(key.startswith("rotation_at") for edge in network.edges.values() for key in edge)
        choices = [0, math.pi] if bars_turns else [0]
        self.open = {part for part in (*network.nodes, *network.edges) if network.is_open(part, self.traits)}
        self.exits: dict[str, list[Stance]] = {node: [] for node in network.nodes}
        for name, edge in network.edges.items():
            if {name, edge["from"], edge["to"]} <= self.open:
                orientations = [edge["orientation"]] if "orientation" in edge else choices
                self.exits[edge["from"]] += [(name, orientation) for orientation in orientations]

    def turn(self, angle: float) -> float:
        return angle if angle == math.inf else angle / (math.pi / 2) * self.traits.get("turn_cost", 0)

    def lane_edges(self) -> dict[str, float]:
        """Those that the vehicle is on, with the share of each that is ahead."""
        assert self.vehicle.lane
        node, (other, share) = self.vehicle.node, self.vehicle.lane
        ahead = {(node, other): 1 - share, (other, node): share}
        ends = {name: (edge["from"], edge["to"]) for name, edge in self.network.edges.items()}
        return {name: ahead[pair] for name, pair in ends.items() if pair in ahead}

    def departures(self) -> dict[Stance, float]:
        network, vehicle = self.network, self.vehicle
        shares: dict[Stance, float] = {stance: 1 for stance in self.exits[vehicle.node]}
        if vehicle.lane:
            shares = {
                (name, 0): share
                for name, share in self.lane_edges().items()
                if {name, network.edges[name]["to"]} <= self.open
                and network.admits(network.edges[name]["from"], self.traits)
            }
        return {
            stance: share * network.toll(stance[0], self.traits)
            + (
                0
                if vehicle.yaw is None
                else self.turn(abs(math.remainder(network.facing(stance) - vehicle.yaw, math.tau)))
            )
            for stance, share in shares.items()
            if not vehicle.arrival or network.angle(vehicle.arrival, stance) < math.inf
        }

    def steps(self, before: Stance) -> dict[Stance, float]:
        return {
            after: self.turn(self.network.angle(before, after)) + self.network.toll(after[0], self.traits)
            for after in self.exits[self.network.edges[before[0]]["to"]]
        }

    def cheapest(self) -> float | str:
        """A cost, or why there is none."""
        vehicle = self.vehicle
        if not self.open & (self.lane_edges().keys() if vehicle.lane else {vehicle.node}):
            return "start_blocked"
        if not self.open & set(vehicle.goals):
            return "goal_blocked"
        if not vehicle.lane and vehicle.node in vehicle.goals:
            return 0
        queue = sorted((cost, stance) for stance, cost in self.departures().items())
        seen = set()
        while queue and queue[0][0] < math.inf:
            cost, stance = heapq.heappop(queue)
            if self.network.edges[stance[0]]["to"] in vehicle.goals:
                return cost
            if stance not in seen:
                seen.add(stance)
                for after, step in self.steps(stance).items():
                    heapq.heappush(queue, (cost + step, after))
        return "unreachable"

    def drive(self, stances: list[Stance]) -> float:
        """What those cost; infinite if the vehicle may not drive them."""
        choices = [self.departures(), *map(self.steps, stances)]
        return sum(choice.get(stance, math.inf) for choice, stance in zip(choices, stances))
