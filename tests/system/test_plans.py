"""Plans and matrices, beside sessions and an independent search."""

import itertools
import json
import math
import random
from typing import Any

from dijkstra import Floor, is_cheapest, least_cost, path_cost
from harness import HALL, LONG, ROWS, SANITIZED, TRIP, DaemonTest
from lane_judge import Json
from test_graph_properties import random_network

EXACT = ["astar", "dijkstra", "dstar_lite", "lpa_star"]
HEURISTICS = ["zero", "manhattan", "euclidean", "octile", "chebyshev", "blend", "landmarks"]
SEEDS = 100 if LONG else 6

# Its changes open a better way out of the margin for a pose.
LEAD_MOVING_SEED = 67


def random_rows(dice: random.Random, width: int, height: int, letters: str) -> list[str]:
    return ["".join(dice.choices(letters, k=width)) for _ in range(height)]


def random_changes(dice: random.Random, side: int) -> list[Json]:
    corners = [(dice.randrange(side - 3), dice.randrange(side - 3)) for _ in range(4)]
    whats: list[Json] = [{"blocked": True}, {"blocked": False}, {"cost": 1}, {"cost": 4}]
    return [{"rect": [x, y, x + dice.randrange(3), y + dice.randrange(3)], **dice.choice(whats)} for x, y in corners]


class PlanTest(DaemonTest):
    def setUp(self) -> None:
        self.client = self.daemon().client()

    def upload(self, body: Any) -> None:
        self.client.call("DELETE", HALL)
        self.client.ok("PUT", HALL, body)

    def plan(self, query: str = "", **body: Any) -> Any:
        return self.client.ok("POST", f"{HALL}/plan{query}", body)

    def test_every_planner_and_heuristic_is_exact_or_says_that_it_is_not(self) -> None:
        for seed in range(SEEDS):
            dice = random.Random(seed)
            floor = Floor(tuple(random_rows(dice, 24, 24, "..........##3")))
            self.upload({"rows": floor.rows})
            standing = random_changes(dice, 24)
            self.client.ok("POST", f"{HALL}/deltas", {"changes": standing})
            for algorithm, heuristic in itertools.product(["astar", "dstar_lite", "lpa_star"], HEURISTICS):
                moves, weight = dice.choice([4, 8]), dice.choice([1, 1, 2.5])
                changes = dice.choice([[], random_changes(dice, 24), [{"rect": [0, 0, 23, 23], "blocked": False}]])
                ends = {end: [dice.randrange(24), dice.randrange(24)] for end in ("start", "goal")}
                body = {"algorithm": algorithm, "heuristic": heuristic, "weight": weight, "changes": changes, **ends}
                route = self.plan("?path=cells", **body, vehicle={"moves": moves})
                after = floor.changed(standing + changes)
                exact = heuristic == "zero" or (weight == 1 and (moves == 4 or heuristic not in ("manhattan", "blend")))
                self.assertEqual(route["optimal"], exact, (seed, body))
                if exact or not route["path"]:
                    self.assertTrue(is_cheapest(after, route, moves), (seed, body, route))
                else:
                    self.assertAlmostEqual(path_cost(after, list(map(tuple, route["path"])), moves), route["cost"], 4)

    def check_against_sessions(self, places: list[Any], vehicle: Json, changes: list[Json]) -> set[str]:
        """Plans, what-if plans and both shapes of matrix give what sessions do. Returns the statuses met."""
        trips = list(itertools.product(places[:3], places[1:]))
        supposed = [
            [self.plan(start=a, goal=b, vehicle=vehicle, changes=changes, algorithm=name) for name in EXACT]
            for a, b in trips
        ]
        self.client.ok("POST", f"{HALL}/deltas", {"changes": changes})
        costs = {}
        for (start, goal), plans in zip(trips, supposed):
            trip = {"start": start, "goal": goal, "vehicle": vehicle}
            self.client.call("DELETE", f"{HALL}/sessions/a")
            route = self.client.ok("PUT", f"{HALL}/sessions/a", trip)
            costs[str((start, goal))] = route["cost"]
            for plan in [*plans, self.plan(**trip), self.plan(**trip, heuristic="landmarks")]:
                self.assertEqual((plan["status"], plan["optimal"]), (route["status"], True), (trip, plan))
                self.assertAlmostEqual(plan["cost"] or 0, route["cost"] or 0, 4, (trip, plan, route))
        for sources, targets in ((places[:3], places[1:]), (places[:3], places[1:3])):
            body = {"sources": sources, "targets": targets, "vehicle": vehicle}
            for source, row in zip(sources, self.client.ok("POST", f"{HALL}/matrix", body)["costs"], strict=True):
                for target, cost in zip(targets, row, strict=True):
                    wanted = costs[str((source, target))]
                    self.assertAlmostEqual(-1 if cost is None else cost, -1 if wanted is None else wanted, 4, body)
        return {plans[0]["status"] for plans in supposed}

    def test_they_agree_with_sessions_on_floors_with_bodies_and_zones(self) -> None:
        statuses: set[str] = set()
        for seed in (*range(SEEDS), LEAD_MOVING_SEED):
            dice = random.Random(seed)
            floors = [random_rows(dice, 20, 20, "." * 40 + "#2") for _ in range(2)]
            lift = {"places": [[9, 9, 0], [dice.choice([9, 4]), 9, 1]], "cost": dice.choice([0.1, 700])}
            zones = {"z": {"rect": [3, 0, 6, 15], "one_way": [0, 1]}, "y": {"rect": [12, 4, 15, 19], "cost": 3}}
            self.upload({"floors": floors, "lifts": [lift], "zones": zones, "resolution": 1})
            places = [[dice.randrange(20), dice.randrange(20), dice.choice([0, 0, 1])] for _ in range(5)]
            if seed % 4 > 1:
                places = [{"x": x + dice.random(), "y": y + dice.random(), "floor": floor} for x, y, floor in places]
            vehicle = {"radius": [0, 0.6][seed % 2], "turn_cost": [0, 0, 0, 0, 2][seed % 5]}
            statuses |= self.check_against_sessions(places, vehicle, random_changes(dice, 20))
        self.assertEqual(statuses, {"ok", "arrived", "no_path"})

    def test_they_agree_with_sessions_on_graphs(self) -> None:
        for seed in range(SEEDS):
            dice = random.Random(seed)
            network = random_network(dice, seed)
            self.upload({"nodes": list(network.nodes.values()), "edges": list(network.edges.values())})
            edges = dice.choices(list(network.edges), k=6)
            self.client.ok(
                "POST", f"{HALL}/deltas", {"changes": [{"edge": edge, "blocked": True} for edge in edges[:3]]}
            )
            changes = [{"edge": edge, "blocked": i > 2} for i, edge in enumerate(edges)]
            vehicle = {"type": "tug", "loaded": False, "turn_cost": seed % 3}
            self.assertIn("arrived", self.check_against_sessions(dice.sample(list(network.nodes), 5), vehicle, changes))

    def test_a_matrix_holds_the_least_costs(self) -> None:
        dice = random.Random(1)
        floor = Floor(tuple(random_rows(dice, 70, 60, "......##9")))
        self.upload({"rows": floor.rows})
        for shape, moves in (((12, 5), 8), ((3, 11), 4), ((1, 8), 8), ((3, 2), 8), ((0, 2), 8), ((2, 0), 8)):
            sources, targets = ([(dice.randrange(70), dice.randrange(60)) for _ in range(count)] for count in shape)
            body = {"sources": sources, "targets": targets, "vehicle": {"moves": moves}}
            costs = self.client.ok("POST", f"{HALL}/matrix", body)["costs"]
            for source, row in zip(sources, costs, strict=True):
                for target, cost in zip(targets, row, strict=True):
                    self.assertAlmostEqual(
                        math.inf if cost is None else cost, least_cost(floor, source, target, moves), 4
                    )

    def test_what_if_leaves_the_map_and_its_sessions_and_tells_the_repair_s_work(self) -> None:
        self.upload({"rows": ROWS})
        self.client.ok("PUT", f"{HALL}/sessions/a", TRIP)
        before = [self.client.ok("GET", f"{HALL}/{part}") for part in ("sessions", "export")]
        for algorithm in EXACT:
            route = self.plan(**TRIP, algorithm=algorithm, changes=[{"cell": [2, 0], "blocked": True}])
            parts = [route["stats"][part]["expanded"] for part in ("first", "repair") if part in route["stats"]]
            self.assertEqual((route["cost"], len(parts)), (8, 2 * (algorithm in EXACT[2:])))
            self.assertTrue(not parts or (all(parts) and sum(parts) == route["stats"]["expanded"]), route)
        self.assertEqual([self.client.ok("GET", f"{HALL}/{part}") for part in ("sessions", "export")], before)

    def test_shortcuts_give_a_whole_way_or_a_part_and_never_a_false_no(self) -> None:
        statuses = set()
        for seed in range(SEEDS * 3):
            dice = random.Random(seed)
            floor = Floor(tuple(random_rows(dice, 30, 30, "...#")))
            self.upload({"rows": floor.rows})
            for limit in ({"window": 6}, {"window": 40}, {"queue_cap": 2}, {"queue_cap": 30}):
                start, goal = ((dice.randrange(30), dice.randrange(30)) for _ in range(2))
                route = self.plan("?path=cells", start=start, goal=goal, **limit)
                path = [(x, y) for x, y in route["path"]]
                statuses.add(route["status"])
                self.assertEqual((route["optimal"], route["goal"]), (False, list(goal)))
                if route["status"] == "no_path":
                    self.assertEqual(least_cost(floor, start, goal, 8), math.inf)
                    continue
                self.assertEqual((path[0], path[-1] == goal), (start, route["status"] != "partial"))
                self.assertAlmostEqual(path_cost(floor, path, 8), route["cost"], 4)
                reach = max(abs(a - b) for cell in path for a, b in zip(cell, start))
                self.assertLessEqual(reach, limit.get("window", 30))
        self.assertLessEqual({"ok", "partial", "no_path"}, statuses)

    def test_a_what_if_from_a_session_spares_its_body(self) -> None:
        self.upload({"rows": ROWS})
        self.client.ok("PUT", f"{HALL}/sessions/a", TRIP)
        changes = [{"cell": TRIP["start"], "blocked": True}]
        self.assertEqual([self.plan(**TRIP, changes=changes, source=name)["cost"] for name in "ab"], [4, None])

    def test_short_plans_get_through_a_survey_together(self) -> None:
        self.upload({"width": 500, "height": 500})
        plans = (self.plan(**TRIP, heuristic="landmarks", budget_ms=5) for _ in range(5000))
        self.assertEqual(next(plans)["status"], "timeout")
        self.assertIn(4, (route["cost"] for route in plans))

    def test_sampling_refuses_what_it_would_ignore(self) -> None:
        self.upload({"floors": [ROWS, ROWS], "lifts": [{"places": [[0, 0, 0], [0, 0, 1]], "cost": 1}]})
        for more, pointer in (({"goal": [4, 0, 1]}, "/algorithm"), ({"vehicle": {"moves": 4}}, "/vehicle/moves")):
            reply = self.client.call("POST", f"{HALL}/plan", {**TRIP, "algorithm": "rrt", **more})
            self.assertEqual((reply.status, reply.json["pointer"]), (422, pointer))

    def test_stopping_ends_sampling_with_its_best_path(self) -> None:
        daemon = self.daemon()
        daemon.client().ok("PUT", HALL, {"rows": ROWS})
        body = json.dumps({"start": [0, 1], "goal": [4, 1], "algorithm": "astar_then_rrt_star", "budget_ms": 60000})
        wire = self.wire(daemon).head(f"POST {HALL}/plan", f"Content-Length: {len(body)}").send(body)
        daemon.client().ok("GET", HALL)
        daemon.stop()
        route = wire.reply().json
        self.assertEqual(route["status"], "ok")
        self.assertLess(route["stats"]["time_us"], 30e6)

    def test_out_of_time_is_a_timeout(self) -> None:
        side = 1000 if SANITIZED else 3000
        self.upload({"width": side, "height": side, "walls": [[side // 2, y] for y in range(1, side)]})
        trip = {"start": [0, side - 1], "goal": [side - 1, side - 1]}
        for algorithm in EXACT:
            route = self.plan(**trip, algorithm=algorithm, budget_ms=1)
            self.assertEqual(
                [route[key] for key in ("status", "path", "cost", "optimal")], ["timeout", [], None, False]
            )
        self.assertEqual(self.plan(**trip, budget_ms=60000)["status"], "ok")
