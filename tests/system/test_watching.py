"""The calls that a viewer needs: files, frames, cells and recorded searches."""

import random
from typing import Any

import yaml

from harness import BLOCK, HALL, ROOT, ROWS, TRIP, DaemonTest

SESSION = f"{HALL}/sessions/a"
WALL = {"rect": [0, 20, 30, 20], "blocked": True}
LINE = {
    "nodes": [{"id": name, "x": x, "y": 0} for x, name in enumerate("abc")],
    "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c", "cost": 2}],
}


def cells_of(trace: dict[str, Any]) -> set[tuple[int, int, int]]:
    return {(x + i, y, floor) for x, y, floor, count in trace["runs"] for i in range(count)}


def samples_of(reply: dict[str, Any]) -> list[tuple[int, ...]]:
    runs = reply["runs"]
    return [tuple(runs[at + 1 : at + 5]) for at in range(0, len(runs), 5) for _ in range(runs[at])]


class WatchingTest(DaemonTest):
    def setUp(self) -> None:
        self.client = self.daemon().client()

    def test_serves_every_file_of_the_console_and_no_other(self) -> None:
        folder = ROOT / "api/console"
        for path in (path for path in folder.rglob("*") if path.is_file()):
            target = f"/console/{path.relative_to(folder)}"
            reply = self.client.call("GET", target)
            self.assertEqual(reply.body, path.read_bytes())
            self.assertNotEqual(reply.headers.get_content_type(), "text/plain", target)
            self.assertIn("default-src 'none'", reply.headers["Content-Security-Policy"])
            again = self.client.call("GET", target, headers={"If-None-Match": f'"1", W/{reply.headers["ETag"]}'})
            self.assertEqual((again.status, again.body), (304, b""))
        self.assertEqual(self.client.call("GET", "/", headers={"If-None-Match": '"1"'}).status, 200)
        self.assert_problem(self.client.call("GET", "/console/../openapi.yaml"), 404, "not_found")

    def test_the_reference_is_the_same_as_json(self) -> None:
        reference = yaml.load((ROOT / "api/openapi.yaml").read_bytes(), yaml.CSafeLoader)
        self.assertEqual(self.client.ok("GET", "/openapi.json"), reference)

    def test_tells_a_token_whether_it_may_write(self) -> None:
        guarded = self.daemon("--token", "writer", "--read-token", "reader")
        clients = (self.client, guarded.client("writer"), guarded.client("reader"))
        self.assertEqual([client.ok("GET", "/v1")["may_write"] for client in clients], [True, True, False])

    def test_samples_sum_up_their_cells(self) -> None:
        dice = random.Random(1)
        rows = ["".join(dice.choice("....#?3") * 3 for _ in range(25)) for _ in range(70)]
        rows[40] = "." * 75
        self.client.ok("PUT", HALL, {"floors": [ROWS, rows], "changes": [{"cell": [33, 40, 1], "blocked": True}]})
        for step in (1, 2, 7, 64):
            expected = []
            for y in range(5, 70, step):
                for x in range(2, 75, step):
                    square = "".join(row[x : x + step] for row in rows[y : y + step])
                    shares = [-(-100 * square.count(letter) // len(square)) for letter in "#?"]
                    blocked = x <= 33 < x + step and y <= 40 < y + step
                    expected.append((*shares, 300 if "3" in square else 100, int(blocked)))
            reply = self.client.ok("GET", f"{HALL}/cells?floor=1&rect=2,5,99,99&scale={1 / step}")
            self.assertEqual(samples_of(reply), expected)
        sizes = [(floor["width"], floor["height"]) for floor in self.client.ok("GET", f"{HALL}/frame")["floors"]]
        self.assertEqual(sizes, [(5, 3), (75, 70)])
        self.assert_problem(self.client.call("GET", f"{HALL}/cells?floor=2"), 422, "off_map")

    def test_a_large_map_is_sampled_or_refused(self) -> None:
        self.client.ok("PUT", HALL, {"width": 3000, "height": 400, "walls": [[2999, 399]]})
        reply = self.client.ok("GET", f"{HALL}/cells")
        self.assertEqual((reply["step"], reply["width"], samples_of(reply)[-1]), (3, 1000, (34, 0, 100, 0)))
        self.assert_problem(self.client.call("GET", f"{HALL}/cells?scale=1"), 413, "too_large")

    def test_a_graph_has_a_sample_for_each_node_and_edge(self) -> None:
        self.client.ok("PUT", HALL, LINE)
        changes = [{"lane": ["a", "b"], "blocked": True}, {"cell": {"x": 9, "y": 9}, "blocked": True}]
        self.client.ok("POST", f"{HALL}/deltas", {"source": "lidar", "changes": changes})
        reply = self.client.ok("GET", f"{HALL}/cells")
        self.assertEqual(samples_of(reply), [(0, 0, 100, 0)] * 3 + [(0, 0, 100, 1), (0, 0, 200, 0)])
        self.assertEqual([area["cell"] for area in reply["areas"]], [{"x": 9, "y": 9}])

    def test_replans_are_recorded_only_while_they_are_watched(self) -> None:
        self.client.ok("PUT", HALL, {"rows": ROWS})
        self.client.ok("PUT", SESSION, TRIP)
        self.assertEqual(cells_of(self.client.ok("GET", f"{SESSION}/search")["held"]), {(0, 0, 0), (4, 0, 0)})
        self.client.ok("DELETE", SESSION)
        vehicle = {"turn_cost": 0.01, "speed": 2}
        self.client.ok("PUT", SESSION, {**TRIP, "seq": 1, "vehicle": vehicle})
        first = self.client.ok("GET", f"{SESSION}/search")
        self.assertIsNone(first["replan"])
        self.assertLessEqual({(x, 0, 0) for x in range(5)}, cells_of(first["held"]))
        route = self.client.ok("POST", f"{HALL}/deltas?stats=true", {"changes": [BLOCK]})["routes"][0]
        self.client.ok("POST", f"{SESSION}/position", {"position": [0, 1]})
        replan = self.client.ok("GET", f"{SESSION}/search")["replan"]
        self.assertEqual((replan["map_version"], replan["expanded"]), (2, route["stats"]["expanded"]))
        self.assertEqual(replan["trip"], {**TRIP, "vehicle": vehicle})
        self.assertEqual(route["stats"]["search"], "repair")
        self.assertIn((2, 2, 0), cells_of(replan["trace"]))
        for turn in range(101):
            self.client.ok("POST", f"{SESSION}/goal", {"goal": [4, turn % 2 + 1]})
        self.assertIsNone(self.client.ok("GET", f"{SESSION}/search")["replan"])

    def test_a_plan_shows_each_node_that_it_counts(self) -> None:
        self.client.ok("PUT", HALL, {"rows": ["." * 40] * 40})
        trip = {"start": [3, 3], "goal": [20, 36]}
        self.assertNotIn("trace", self.client.ok("POST", f"{HALL}/plan", trip))
        plan = self.client.ok("POST", f"{HALL}/plan?trace=true", {**trip, "algorithm": "astar"})
        self.assertEqual(len(cells_of(plan["trace"])), plan["stats"]["expanded"])
        plan = self.client.ok("POST", f"{HALL}/plan?trace=true", {**trip, "algorithm": "rrt", "changes": [WALL]})
        legs = plan["trace"]["tree"]
        self.assertEqual(len(legs), plan["stats"]["expanded"] - 1)
        self.assertEqual({tuple(leg[:2]) for leg in legs} - {tuple(leg[2:4]) for leg in legs}, {(3, 3)})
        self.client.ok("PUT", "/v1/maps/line", LINE)
        for how, nodes in (({"algorithm": "astar"}, ["a"]), ({"algorithm": "astar", "window": 1000}, ["a", "b"])):
            plan = self.client.ok("POST", "/v1/maps/line/plan?trace=true", {"start": "a", "goal": "c", **how})
            self.assertEqual(plan["trace"], {"nodes": nodes, "complete": True})
