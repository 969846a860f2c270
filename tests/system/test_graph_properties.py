"""Random graphs under random changes, with vehicles that drive, jump and change their loads."""

import math
import random
from collections.abc import Iterable
from typing import Any

from harness import LONG, SANITIZED, DaemonTest
from lane_judge import Json, Judge, Network, Stance, Vehicle, distance_to_line

SITE = "/v1/maps/lanes"
TYPES = ["tug", "fork"]
SEEDS = 600 if LONG else 6 if SANITIZED else 18
ROUNDS = 80
VEHICLES = 6
SIDE_M = 30

# plain: loops, and edges of no length. turns: turns cost. bars: turns may be barred.
FLAVOURS = ["plain", "turns", "bars"]


def random_nodes(dice: random.Random, count: int) -> Network:
    """On a lattice many routes tie."""
    spots = dice.sample([(x, y) for x in range(0, SIDE_M, 3) for y in range(0, SIDE_M, 3)], count)
    return Network({f"n{i}": {"id": f"n{i}", "x": x, "y": y} for i, (x, y) in enumerate(spots)}, {})


def by_distance(network: Network, name: str, others: Iterable[str]) -> list[str]:
    return sorted(others, key=lambda other: math.dist(network.point(name), network.point(other)))


def add_edge(network: Network, ends: tuple[str, str], dice: random.Random, flavour: str, chance: float) -> None:
    """`chance` is that of each of its extras."""
    edge: Json = {"id": f"e{len(network.edges)}", "from": ends[0], "to": ends[1]}
    extras = {
        "length": dice.choice([0, 1, round(dice.uniform(0, 20), 3)]),
        "cost": dice.choice([1.5, 4]),
        "types": [dice.choice(TYPES)],
        "loaded": dice.random() < 0.5,
    }
    if flavour == "bars":
        extras |= {f"rotation_at_{end}": dice.choice(["none", "cw", "ccw"]) for end in ("start", "end")}
    network.edges[edge["id"]] = edge | {key: extras[key] for key in extras if dice.random() < chance}


def random_mesh(dice: random.Random, flavour: str) -> Network:
    network = random_nodes(dice, dice.choice([5, 12, 40, 90]))
    for name, node in network.nodes.items():
        if dice.random() < 0.05:
            node["types"] = [dice.choice(TYPES)]
        near = by_distance(network, name, network.nodes)
        for other in dice.choices(near[flavour != "plain" : 6], k=dice.randint(1, 3)):
            for ends in [(name, other), (other, name)][: dice.randint(1, 2)]:
                add_edge(network, ends, dice, flavour, 0.12)
    return network


def random_aisles(dice: random.Random, flavour: str) -> Network:
    """Long aisles between few junctions, side by side or back to where they began; dead ends; or only a ring."""
    count, junction_count = dice.choice([(7, 1), (14, 2), (30, 3), (50, 4), (70, 7)])
    network = random_nodes(dice, count)
    junctions, free = list(network.nodes)[:junction_count], list(network.nodes)[junction_count:]
    ring = list(zip(junctions, junctions[1:] + junctions[:1]))
    while free:
        first, last = ring.pop() if ring else dice.choices(junctions, k=2)
        chain = [first]
        for _ in range(min(len(free), dice.choice([1, 2, 4, 7]) if junction_count > 1 else count)):
            chain.append(dice.choice(by_distance(network, chain[-1], free)[:3]))
            free.remove(chain[-1])
        is_two_way = dice.random() < 0.5
        chain += [] if is_two_way and dice.random() < 0.25 else [last]
        for a, b in zip(chain, chain[1:]):
            for ends in [(a, b), (b, a)][: 1 + (is_two_way != (dice.random() < 0.03))] * (1 + (dice.random() < 0.03)):
                add_edge(network, ends, dice, flavour, 0.03)
    for node in network.nodes.values():
        if dice.random() < 0.02:
            node["types"] = [dice.choice(TYPES)]
    for edge in network.edges.values():
        if flavour == "bars" and dice.random() < 0.9:
            edge["orientation"] = dice.choice([0, 0, 0, math.pi])
    return network


def random_network(dice: random.Random, seed: int) -> Network:
    """Any six seeds in a row give each flavour in each shape."""
    return (random_aisles if seed % 2 else random_mesh)(dice, FLAVOURS[seed % len(FLAVOURS)])


def spread_out(network: Network, dice: random.Random) -> Json:
    """Its layout among far nodes with a loop each, so that an aisle's elements lie in several of the map's tiles."""
    far = [{"id": f"far{i}", "x": -50 - i, "y": 0} for i in range(dice.choice([0, 0, 1200]))]
    nodes = [*network.nodes.values(), *far]
    edges = [*network.edges.values(), *({"from": node["id"], "to": node["id"]} for node in far)]
    return {"nodes": dice.sample(nodes, len(nodes)), "edges": dice.sample(edges, len(edges))}


def stances_of(route: Json) -> list[Stance]:
    return [(segment["edge"], math.pi if segment.get("orientation") else 0) for segment in route.get("segments", [])]


def essence(route: Json) -> Any:
    return [route.get(key) for key in ("status", "reason", "cost", "path", "segments")]


class GraphPropertyTest(DaemonTest):
    def test_costs_are_a_fresh_search_s_and_replies_hold_what_changed(self) -> None:
        self.client = self.daemon().client()
        self.outcomes: set[str] = set()
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.play(seed)
        self.assertEqual(self.outcomes, {"ok", "arrived", "start_blocked", "goal_blocked", "unreachable"})

    def play(self, seed: int) -> None:
        dice = self.dice = random.Random(seed)
        self.flavour = FLAVOURS[seed % len(FLAVOURS)]
        network = self.network = random_network(dice, seed)
        self.dock = dice.sample(list(network.nodes), 3)
        self.vehicles: dict[str, Vehicle] = {}
        self.routes: dict[str, Json] = {}
        self.client.call("DELETE", SITE)
        self.client.ok(
            "PUT", SITE, spread_out(network, dice) | {"stations": [{"station": "dock", "places": self.dock}]}
        )
        for number in range(VEHICLES):
            self.open(f"v{number}")
        for _ in range(ROUNDS):
            if dice.random() < 0.55:
                self.check_change(dice.choices([self.post_delta, self.edit_zone], [3, 1])[0]())
            else:
                moves = [self.drive, self.jump, self.send, self.reload, self.open, self.ask]
                dice.choices(moves, [8, 2, 2, 1, 1, 1])[0](dice.choice(list(self.vehicles)))

    def take(self, route: Json) -> None:
        vehicle = self.vehicles[route["session"]]
        judge = Judge(self.network, vehicle)
        least = judge.cheapest()
        self.routes[route["session"]] = route
        self.outcomes.add(route.get("reason", route["status"]))
        context = (vehicle, route)
        if isinstance(least, str):
            self.assertEqual(essence(route), ["no_path", least, None, [], None], context)
            return
        self.assertIn(route["path"][-1:], [[goal] for goal in vehicle.goals], context)
        edges = [self.network.edges[name] for name, _ in stances_of(route)]
        self.assertEqual(route["path"], [vehicle.node] * (not vehicle.lane) + [edge["to"] for edge in edges])
        self.assertAlmostEqual(route["cost"], judge.drive(stances_of(route)), delta=2e-3, msg=context)
        self.assertLessEqual(route["cost"] * (1 - vehicle.traits.get("switch_margin", 0)), least + 2e-3, context)

    def check_change(self, reply: Json) -> None:
        before = dict(self.routes)
        for route in self.client.ok("GET", f"{SITE}/sessions")["routes"]:
            self.take(route)
        changed = {name for name, route in self.routes.items() if essence(route) != essence(before[name])}
        self.assertEqual({route["session"]: route for route in reply["routes"]}, {n: self.routes[n] for n in changed})
        for name, route in self.routes.items():
            old = before[name]
            self.assertEqual(route["revision"], old["revision"] + (name in changed))
            if route["path"] and old["path"] and stances_of(route) != stances_of(old):
                held = Judge(self.network, self.vehicles[name]).drive(stances_of(old))
                self.assertGreater(held, route["cost"] - 1e-4, "a route gave way to a dearer one")

    def pick_edge(self) -> Json:
        driven = [name for route in self.routes.values() for name, _ in stances_of(route)]
        return self.network.edges[
            self.dice.choice(driven if driven and self.dice.random() < 0.6 else list(self.network.edges))
        ]

    def pick_where(self) -> tuple[Json, list[str]]:
        edge = self.pick_edge()
        ends = [edge["from"], edge["to"]]
        pairs = {name: [other["from"], other["to"]] for name, other in self.network.edges.items()}
        return self.dice.choice(
            [
                ({"node": ends[1]}, ends[1:]),
                ({"edge": edge["id"]}, [edge["id"]]),
                ({"edge": ends}, [name for name, pair in pairs.items() if pair == ends]),
                ({"lane": ends}, [name for name, pair in pairs.items() if pair in (ends, ends[::-1])]),
            ]
        )

    def post_delta(self) -> Any:
        network, dice = self.network, self.dice
        source = dice.choice("ab")
        changes = []
        for _ in range(dice.choice([1, 1, 1, 4])):
            where, parts = self.pick_where()
            held = sorted(part for part, owner in network.blocks if owner == source)
            if held and dice.random() < 0.5:
                part = dice.choice(held)
                changes.append({"node" if part in network.nodes else "edge": part, "blocked": False})
                network.blocks.remove((part, source))
            elif dice.random() < 0.6:
                changes.append(where | {"blocked": True})
                network.blocks |= {(part, source) for part in parts}
            else:
                what = dice.choice([{"cost": 1}, {"cost": 1}, {"cost": 2.5}, {"wall": False}, {"wall": True}])
                changes.append(where | what)
                for part in parts:
                    (network.edges.get(part) or network.nodes[part]).update(what)
        return self.client.ok("POST", f"{SITE}/deltas", {"source": source, "changes": changes})

    def edit_zone(self) -> Any:
        dice, zones = self.dice, self.network.zones
        name = dice.choice(["spill", "works"])
        if name in zones and dice.random() < 0.7:
            del zones[name]
            return self.client.ok("DELETE", f"{SITE}/zones/{name}")
        x, y = dice.uniform(0, SIDE_M), dice.uniform(0, SIDE_M)
        rect = [{"x": x, "y": y}, {"x": x + dice.uniform(0, 4), "y": y + dice.uniform(0, 4)}]
        where = {"rect": rect} if dice.random() < 0.8 else {"node": self.pick_edge()["to"]}
        zones[name] = where | dice.choice([{"blocked": True}, {"cost": 3}, {"max_speed": 0.5}])
        return self.client.ok("PUT", f"{SITE}/zones/{name}", zones[name])

    def pick_goal(self) -> tuple[str, list[str]]:
        goal = self.dice.choice(list(self.network.nodes))
        return ("dock", self.dock) if self.dice.random() < 0.3 else (goal, [goal])

    def open(self, name: str) -> None:
        dice = self.dice
        traits = {"type": dice.choice(TYPES), "loaded": dice.random() < 0.5, "radius": dice.choice([0, 0.4, 1.3])}
        if self.flavour != "plain":
            traits["turn_cost"] = dice.choice([0, 0.5, 6])
        if dice.random() < 0.2:
            traits["switch_margin"] = 0.2
        goal, goals = self.pick_goal()
        vehicle = self.vehicles[name] = Vehicle(traits, goals, dice.choice(list(self.network.nodes)))
        self.client.call("DELETE", f"{SITE}/sessions/{name}")
        body = {"start": vehicle.node, "goal": goal, "vehicle": traits}
        self.take(self.client.ok("PUT", f"{SITE}/sessions/{name}", body))

    def report(self, name: str, **more: Any) -> None:
        vehicle = self.vehicles[name]
        position: str | Json = vehicle.node
        if vehicle.lane:
            a, b = complex(*self.network.point(vehicle.node)), complex(*self.network.point(vehicle.lane[0]))
            at = a + (b - a) * vehicle.lane[1]
            position = {"x": at.real, "y": at.imag, "last_node": vehicle.node, "yaw": vehicle.yaw}
        self.take(self.client.ok("POST", f"{SITE}/sessions/{name}/position", {"position": position, **more}))

    def stand_on(self, vehicle: Vehicle, edge: Json, share: float) -> None:
        """Between its nodes, unless that could mean another lane; otherwise at its end."""
        network = self.network
        a, b = network.point(edge["from"]), network.point(edge["to"])
        at = (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)
        rivals = {other["to"] for other in network.edges.values() if other["from"] == edge["from"]} - {edge["to"]}
        is_plain = self.flavour != "bars" and a != b and share < 1 and "types" not in edge
        if is_plain and all(distance_to_line(at, a, network.point(rival)) > 0.4 for rival in rivals):
            vehicle.node, vehicle.lane = edge["from"], (edge["to"], share)
            vehicle.yaw = self.dice.choice([None, self.dice.uniform(-3, 3)])
        else:
            vehicle.node, vehicle.lane, vehicle.yaw = edge["to"], None, None

    def drive(self, name: str) -> None:
        vehicle, old = self.vehicles[name], self.routes[name]
        if stances := stances_of(old):
            was_on_node = not vehicle.lane
            self.stand_on(vehicle, self.network.edges[stances[0][0]], self.dice.choice([0.2, 0.5, 0.8, 1, 1]))
            vehicle.arrival = stances[0] if self.flavour == "bars" else None
            self.report(name)
            if was_on_node and len(stances) > 1 and not {"turn_cost", "switch_margin"} & vehicle.traits.keys():
                self.assertEqual(self.routes[name]["revision"], old["revision"], (old, self.routes[name]))

    def jump(self, name: str) -> None:
        if self.flavour != "bars":
            self.stand_on(self.vehicles[name], self.pick_edge(), self.dice.choice([0.3, 0.7, 1]))
            self.report(name)

    def send(self, name: str) -> None:
        goal, self.vehicles[name].goals = self.pick_goal()
        self.take(self.client.ok("POST", f"{SITE}/sessions/{name}/goal", {"goal": goal}))

    def ask(self, name: str) -> None:
        """With a window, a plan visits every node of an aisle."""
        goal, goals = self.pick_goal()
        traits, start = self.vehicles[name].traits, self.dice.choice(list(self.network.nodes))
        least = Judge(self.network, Vehicle(traits, goals, start)).cheapest()
        for how in ({"algorithm": "astar"}, {"algorithm": "dijkstra", "window": 1000}):
            plan = self.client.ok("POST", f"{SITE}/plan", {"start": start, "goal": goal, "vehicle": traits, **how})
            if isinstance(least, str):
                self.assertEqual(plan.get("reason"), least, (how, plan))
            else:
                self.assertAlmostEqual(plan["cost"], least, delta=2e-3, msg=(how, plan))

    def reload(self, name: str) -> None:
        traits = self.vehicles[name].traits
        change = {"loaded": not traits["loaded"], "radius": self.dice.choice([0, 0.4, 1.3])}
        traits |= change
        self.report(name, vehicle=change)
