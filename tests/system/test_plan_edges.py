"""Plans and matrices at their edges: refusals, published optima, metres, and a map that goes away."""

import json
import math
from itertools import pairwise, product
from typing import Any

from driving import MAPS, Json, needs_maps, pose
from harness import BLOCK, HALL, LONG, ROWS, TRIP, DaemonTest, Reply

PLAN = f"{HALL}/plan"
MATRIX = f"{HALL}/matrix"
EXACT = ["astar", "dijkstra", "dstar_lite", "lpa_star"]
SAMPLING = ["rrt", "rrt_star", "rrt_then_astar", "astar_then_rrt_star"]
LANE = {"nodes": [{"id": "a", "x": 0, "y": 0}, {"id": "b", "x": 3, "y": 4}], "edges": [{"from": "a", "to": "b"}]}


class QuestionTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()
        self.upload({"rows": ROWS})

    def upload(self, body: Any) -> None:
        self.client.call("DELETE", HALL)
        self.client.ok("PUT", HALL, body)

    def plan(self, query: str = "", **body: Any) -> Any:
        return self.client.ok("POST", PLAN + query, body)

    def costs(self, sources: list[Any], targets: list[Any], **more: Any) -> Any:
        return self.client.ok("POST", MATRIX, {"sources": sources, "targets": targets, **more})["costs"]

    def assert_refusals(self, path: str, good: Json, cases: list[tuple[Json, str, str]]) -> None:
        """Each case is the keys that spoil a good body, the problem's code and its pointer."""
        for keys, code, pointer in cases:
            with self.subTest(str(keys)[:100]):
                reply = self.client.call("POST", path, {**good, **keys})
                self.assert_problem(reply, 413 if code == "too_large" else 422, code, pointer.split("/")[1])
                self.assertEqual(reply.json["pointer"], pointer)


class RefusalTest(QuestionTest):
    def test_a_plan_names_the_value_that_is_wrong(self) -> None:
        wrong: dict[str, list[Any]] = {
            "algorithm": ["a_star", "", "astar, dijkstra", 1],
            "heuristic": ["taxicab", ["zero"]],
            "weight": [0.9, 101],
            "window": [0, -1],
            "queue_cap": [0, 10001],
            "budget_ms": [-1, 60001],
            "seed": [-1],
            "max_samples": [0],
        }
        cases = [({key: value}, "bad_value", f"/{key}") for key, values in wrong.items() for value in values]
        self.assert_refusals(PLAN, TRIP, cases)

    def test_a_plan_refuses_a_key_that_its_algorithm_would_ignore(self) -> None:
        unused = [
            ("heuristic", "octile", ["dijkstra", *SAMPLING]),
            ("weight", 2, ["dijkstra", *SAMPLING]),
            ("window", 3, EXACT[2:] + SAMPLING),
            ("queue_cap", 3, EXACT[2:] + SAMPLING),
            ("max_samples", 3, [None, *EXACT]),
        ]
        cases = [({"algorithm": a, key: value}, "bad_value", f"/{key}") for key, value, names in unused for a in names]
        cases += [({"algorithm": a, "vehicle": {"turn_cost": 1}}, "bad_value", "/vehicle/turn_cost") for a in SAMPLING]
        self.assert_refusals(PLAN, TRIP, cases)

    def test_a_plan_names_the_bad_place_or_change(self) -> None:
        cases: list[tuple[Json, str, str]] = [
            ({"start": None}, "bad_value", "/start"),
            ({"goal": None}, "missing_key", "/goal"),
            ({"seq": 1}, "unknown_key", "/seq"),
            ({"start": [5, 0]}, "off_map", "/start"),
            ({"goal": [0, 3]}, "off_map", "/goal"),
            ({"goal": "dock"}, "unknown_station", "/goal"),
            ({"goal": pose(1, 1)}, "wrong_units", "/goal"),
            ({"vehicle": {"moves": 6}}, "bad_value", "/vehicle/moves"),
            ({"changes": BLOCK}, "bad_value", "/changes"),
            ({"changes": [BLOCK, {"cell": [9, 9], "blocked": True}]}, "off_map", "/changes/1/cell"),
            ({"changes": [{"cell": [0, 0], "blokced": True}]}, "unknown_key", "/changes/0/blokced"),
            ({"changes": [{"cell": [0, 0], "cost": 0}]}, "bad_value", "/changes/0/cost"),
            ({"changes": [BLOCK], "source": "*"}, "bad_value", "/source"),
        ]
        self.assert_refusals(PLAN, TRIP, cases)

    def test_a_matrix_names_the_bad_place(self) -> None:
        cases: list[tuple[Json, str, str]] = [
            ({"sources": None}, "bad_value", "/sources"),
            ({"targets": "dock"}, "bad_value", "/targets"),
            ({"algorithm": "astar"}, "unknown_key", "/algorithm"),
            ({"vehicle": {"radius": -1}}, "bad_value", "/vehicle/radius"),
            ({"sources": [[0, 0]] * 1001, "targets": [[0, 0]] * 1000}, "too_large", "/targets"),
        ]
        for key in ("sources", "targets"):
            cases += [
                ({key: [[0, 0], [5, 0]]}, "off_map", f"/{key}/1"),
                ({key: ["dock"]}, "unknown_station", f"/{key}/0"),
                ({key: [[0, 0], [0, 0], None]}, "bad_value", f"/{key}/2"),
                ({key: [pose(0, 0)]}, "wrong_units", f"/{key}/0"),
                ({key: [[0, 0]] * 2001}, "too_large", f"/{key}"),
            ]
        self.assert_refusals(MATRIX, {"sources": [[0, 0]], "targets": [[4, 0]]}, cases)

    def test_a_ros_map_needs_a_radius_and_to_be_told_of_cells(self) -> None:
        self.upload({"rows": ROWS, "resolution": 1, "ros": True})
        spot, vehicle = pose(0.5, 0.5), {"radius": 0.1}
        no_radius: tuple[Json, str, str] = ({"vehicle": {}}, "missing_key", "/vehicle/radius")
        trip = {"start": spot, "goal": spot, "vehicle": vehicle}
        self.assert_refusals(PLAN, trip, [no_radius, ({"goal": [4, 0]}, "wrong_units", "/goal")])
        table = {"sources": [spot], "targets": [[4, 0]], "vehicle": vehicle}
        self.assert_refusals(MATRIX, table, [no_radius, ({}, "wrong_units", "/targets/0")])
        self.assertEqual(self.client.ok("POST", f"{MATRIX}?units=cells", table)["costs"], [[4]])

    def test_a_graph_is_not_sampled(self) -> None:
        self.upload(LANE)
        cases = [({"algorithm": name}, "bad_value", "/algorithm") for name in SAMPLING]
        cases.append(({"changes": [{"node": "c", "blocked": True}]}, "unknown_node", "/changes/0/node"))
        self.assert_refusals(PLAN, {"start": "a", "goal": "b"}, cases)
        self.assertEqual(self.costs(["a", "b"], ["a", "b"]), [[0, 5], [None, 0]])

    def test_limits_on_landmarks_and_changes(self) -> None:
        self.client = self.daemon("--max-delta-cells", "100").client()
        self.upload({"width": 2049, "height": 1024})
        self.assert_refusals(PLAN, TRIP, [({"heuristic": "landmarks"}, "too_large", "/heuristic")])
        reply = self.client.call("POST", PLAN, {**TRIP, "changes": [{"rect": [5, 5, 15, 15], "blocked": True}]})
        self.assert_problem(reply, 413, "too_large", "max_delta_cells")


class ExactTest(QuestionTest):
    @needs_maps
    def test_they_match_the_published_optima(self) -> None:
        scenarios = sorted((MAPS / "movingai").glob("*.scen"))
        self.assertTrue(scenarios)
        for scenario in scenarios:
            self.upload(scenario.with_suffix(".map").read_bytes())
            lines = scenario.read_text().splitlines()[1:]
            rows = sorted((line.split()[2:] for line in lines if line), key=lambda row: float(row[-1]))
            count = 2 if int(rows[0][0]) > 500 else 8
            for *_, x0, y0, x1, y1, optimum in rows if LONG else rows[len(rows) // 9 :: len(rows) // count]:
                trip = {"start": [int(x0), int(y0)], "goal": [int(x1), int(y1)]}
                for algorithm in EXACT:
                    route = self.plan("?path=none", **trip, algorithm=algorithm)
                    self.assertTrue(route["optimal"])
                    self.assertTrue(math.isclose(route["cost"], float(optimum), rel_tol=1e-5), (scenario, route))

    def test_stations_and_poses_in_metres_give_what_a_session_gets(self) -> None:
        stations = {"dock": {"places": [pose(12.25, 20.25), pose(10.25, 21.25)]}, "home": {"places": [[4, 2]]}}
        self.upload({"rows": ROWS, "resolution": 0.5, "origin": [10, 20, 0], "stations": stations})
        sources = [pose(10.25, 20.25), pose(11.75, 20.25), "home"]
        targets = ["dock", pose(11.25, 21.25), {"station": "home"}, pose(11.25, 20.75)]
        for source, row in zip(sources, self.costs(sources, targets), strict=True):
            for target, cost in zip(targets, row, strict=True):
                trip = {"start": source, "goal": target, "vehicle": {"speed": 2}}
                self.client.call("DELETE", f"{HALL}/sessions/a")
                route = self.client.ok("PUT", f"{HALL}/sessions/a", trip)
                self.assertEqual(cost, route["cost"], trip)
                keys = ("status", "position", "cost", "length", "eta_s", "station")
                for algorithm in EXACT:
                    plan = self.plan(**trip, algorithm=algorithm)
                    self.assertEqual([plan.get(key) for key in keys], [route.get(key) for key in keys], trip)
        aside = pose(11.8, 20.2)
        self.assertEqual(self.plan(start=aside, goal="dock")["path"], [aside, pose(12.25, 20.25)])
        self.assertEqual(self.costs([aside], ["dock"]), [[0.5]])

    def test_a_smooth_path_is_straight_but_for_what_is_supposed(self) -> None:
        self.upload({"width": 12, "height": 6})
        trip = {"start": [0, 0], "goal": [11, 4]}
        wall = {"rect": [5, 0, 5, 4], "blocked": True}
        for algorithm in EXACT:
            self.assertEqual(self.plan("?path=smooth", **trip, algorithm=algorithm)["path"], [[0, 0], [11, 4]])
            path = self.plan("?path=smooth", **trip, algorithm=algorithm, changes=[wall])["path"]
            self.assertGreaterEqual(max(y for _, y in path), 4.5, path)


class SamplingTest(QuestionTest):
    ACROSS = {"start": [2, 2], "goal": [27, 2]}

    def setUp(self) -> None:
        super().setUp()
        self.rack = {"width": 30, "height": 20, "walls": [[15, y] for y in range(14)]}
        self.upload(self.rack)

    def sample(self, algorithm: str, query: str = "", **body: Any) -> Any:
        return self.plan(query, **{**self.ACROSS, "algorithm": algorithm, "max_samples": 1500, **body})

    def assert_passes_above(self, path: list[Any], column: float, row: float) -> None:
        crossings = [(a, b) for a, b in pairwise(path) if (a[0] < column) != (b[0] < column)]
        self.assertTrue(crossings, path)
        for (x0, y0), (x1, y1) in crossings:
            self.assertGreaterEqual(y0 + (y1 - y0) * (column - x0) / (x1 - x0), row - 1e-5, path)

    def test_a_seed_repeats_exactly(self) -> None:
        for algorithm in SAMPLING:
            routes = [self.sample(algorithm, seed=seed) for seed in (1, 2, 1)]
            first, other, again = ((route["path"], route["cost"], route["stats"]["samples"]) for route in routes)
            self.assertEqual(first, again)
            self.assertNotEqual(first, other)

    def test_a_path_clears_the_rack_and_costs_no_more_than_the_first(self) -> None:
        exact = self.plan(**self.ACROSS)["cost"]
        for algorithm, seed in product(SAMPLING, range(4)):
            route = self.sample(algorithm, seed=seed)
            path = route["path"]
            self.assertEqual((route["status"], route["optimal"], path[0], path[-1]), ("ok", False, [2, 2], [27, 2]))
            self.assert_passes_above(path, 15, 13.5)
            self.assertAlmostEqual(route["cost"], sum(math.dist(a, b) for a, b in pairwise(path)), 3)
            self.assertLessEqual(route["cost"], route["stats"]["first_cost"])
            if algorithm == "astar_then_rrt_star":
                self.assertEqual(route["stats"]["first_cost"], exact)

    def test_a_body_clears_what_is_supposed(self) -> None:
        longer = [{"rect": [15, 14, 15, 15], "blocked": True}]
        for algorithm in SAMPLING:
            self.assert_passes_above(self.sample(algorithm, changes=longer, vehicle={"radius": 1})["path"], 15, 16.5)

    def test_no_path_in_time_is_a_timeout(self) -> None:
        shut = [{"rect": [15, 14, 15, 19], "blocked": True}]
        for algorithm, limit in product(SAMPLING[:3], ({"max_samples": 50}, {"max_samples": None, "budget_ms": 5})):
            route = self.sample(algorithm, changes=shut, **limit)
            self.assertEqual([route[key] for key in ("status", "path", "cost")], ["timeout", [], None])
        self.assertEqual(self.sample("astar_then_rrt_star", changes=shut)["reason"], "unreachable")
        for algorithm in SAMPLING:
            self.assertEqual(self.sample(algorithm, goal=[15, 0])["reason"], "goal_blocked")

    def test_near_the_goal_is_arrived_unless_a_wall_is_between(self) -> None:
        self.upload({**self.rack, "resolution": 0.1})
        trips = [
            ([2, 2], [2, 2], "arrived"),
            (pose(0.2, 0.2), pose(0.4, 0.2), "arrived"),
            (pose(0.2, 0.2), pose(0.5, 0.2), "ok"),
            (pose(1.45, 0.2), pose(1.65, 0.2), "ok"),
        ]
        for algorithm, (start, goal, status) in product(SAMPLING, trips):
            self.assertEqual(self.sample(algorithm, start=start, goal=goal)["status"], status, (algorithm, start, goal))

    def test_the_end_of_the_budget_gives_the_best_so_far(self) -> None:
        route = self.sample("astar_then_rrt_star", max_samples=None, budget_ms=300)
        self.assertEqual((route["status"], route["optimal"]), ("ok", False))
        self.assertLessEqual(route["cost"], route["stats"]["first_cost"])

    def test_metres_stations_and_speed_limits(self) -> None:
        start, dock = pose(101.3, 1.1), pose(113.6, 1.4)
        zones = {"slow": {"rect": [10, 0, 19, 19], "max_speed": 0.5}}
        frame = {"resolution": 0.5, "origin": [100, 0, 0]}
        self.upload({**self.rack, **frame, "zones": zones, "stations": {"dock": {"places": [dock]}}})
        for algorithm in SAMPLING:
            route = self.sample(algorithm, start=start, goal="dock", vehicle={"speed": 2})
            self.assertEqual((route["path"][0], route["path"][-1], route["station"]), (start, dock, "dock"))
            length = time_s = 0.0
            for segment in route["segments"]:
                a, b = ((segment[end]["x"], segment[end]["y"]) for end in ("from", "to"))
                if max(a[0], b[0]) > 105.001 and min(a[0], b[0]) < 109.999:
                    self.assertEqual(segment.get("max_speed"), 0.5, (algorithm, segment))
                length += math.dist(a, b)
                time_s += math.dist(a, b) / segment.get("max_speed", 2)
            for key, wanted in (("cost", length), ("length", length), ("eta_s", time_s)):
                self.assertAlmostEqual(route[key], wanted, 3, (algorithm, key))


class VanishingMapTest(QuestionTest):
    SIDE = 700
    HALVED = {"width": SIDE, "height": SIDE, "walls": [[350, y] for y in range(1, SIDE)]}
    START, GOAL = [0, SIDE - 1], [SIDE - 1, SIDE - 1]
    QUESTIONS = [
        (PLAN, {"start": START, "goal": GOAL, "algorithm": "dijkstra"}),
        (PLAN, {"start": START, "goal": GOAL, "algorithm": "lpa_star", "changes": [BLOCK]}),
        (MATRIX, {"sources": [START] * 3, "targets": [GOAL] * 3}),
    ]

    def interrupted(self, method: str, body: Any = None) -> list[Reply]:
        """The answers to questions that were sent just before that call on their map."""
        self.upload(self.HALVED)
        self.first_version = self.client.ok("GET", HALL)["version"]
        askers = [self.server.client().connection for _ in self.QUESTIONS]
        for asker in askers:
            asker.request("GET", "/healthz")
            asker.getresponse().read()
        for asker, (path, question) in zip(askers, self.QUESTIONS):
            asker.request("POST", path, json.dumps(question))
        self.client.ok("GET", HALL)
        self.client.ok(method, HALL, body)
        return [Reply(r.status, r.headers, r.read()) for r in (asker.getresponse() for asker in askers)]

    def assert_of_one_version(self, reply: Reply) -> None:
        answer = reply.json
        costs = sum(answer["costs"], []) if "costs" in answer else [answer["cost"]]
        halved = answer.get("version", answer.get("map_version")) == self.first_version
        for cost in costs:
            self.assertAlmostEqual(cost, 2097 - 697 * (2 - math.sqrt(2)) if halved else 699 / 2, 2, answer)

    def test_deleting_it_gives_an_answer_or_404(self) -> None:
        for reply in self.interrupted("DELETE"):
            if reply.status == 200:
                self.assert_of_one_version(reply)
            else:
                self.assert_problem(reply, 404, "map_not_found")

    def test_replacing_it_gives_an_answer_in_the_units_of_one_version(self) -> None:
        for reply in self.interrupted("PUT", {"width": self.SIDE, "height": self.SIDE, "resolution": 0.5}):
            self.assert_of_one_version(reply)
