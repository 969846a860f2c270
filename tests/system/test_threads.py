"""Long work on the pool changes no answer, and holds nobody up."""

import json
import random
import select

from harness import BLOCK, HALL, ROWS, SANITIZED, DaemonTest
from workload import any_write, rough_rows, send


class ThreadsTest(DaemonTest):
    def test_answers_are_the_same_for_any_number_of_threads(self) -> None:
        answers = []
        for threads in ("1", "2", "7"):
            dice = random.Random(1)
            client = self.daemon("--threads", threads).client()
            client.ok("PUT", HALL, {"rows": [row.replace("9", ".") for row in rough_rows(dice, 150)]})
            answers.append([send(client, any_write(dice, "hall", 150, 12)) for _ in range(100)])
            for x in range(20, 150, 20):
                wall = {"changes": [{"rect": [x, x % 40, x, 129 + x % 40], "blocked": True}]}
                answers[-1].append((200, client.ok("POST", f"{HALL}/deltas", wall)))
        self.assertGreater(sum(len(reply.get("routes", [])) for _, reply in answers[0] if reply), 10)
        self.assertTrue(answers[0] == answers[1] == answers[2])

    def test_calls_overtake_a_long_first_plan_which_then_catches_up(self) -> None:
        side = 700 if SANITIZED else 2000
        daemon = self.daemon("--threads", "1")
        client = daemon.client()
        client.ok("PUT", "/v1/maps/annex", {"rows": ROWS})
        client.ok("PUT", HALL, {"rows": ["89" * (side // 2)] * side})  # too uneven for jumps
        client.ok("PUT", f"{HALL}/sessions/near", {"start": [0, 9], "goal": [9, 9]})
        trip = json.dumps({"start": [0, 0], "goal": [side - 1, side - 1]})
        far = self.wire(daemon).head(f"PUT {HALL}/sessions/far?path=cells", f"Content-Length: {len(trip)}").send(trip)
        client.ok("POST", f"{HALL}/sessions/near/position", {"position": [1, 9]})
        client.ok("POST", "/v1/maps/annex/deltas", {"changes": [BLOCK]})
        client.ok("POST", f"{HALL}/deltas", {"changes": [{"cell": [1, 1], "blocked": True}]})
        self.assertEqual(select.select([far.socket], [], [], 0)[0], [], "they waited for the long plan")
        route = far.reply().json
        self.assertEqual((route["status"], route["map_version"]), ("ok", 2))
        self.assertNotIn([1, 1], route["path"])
