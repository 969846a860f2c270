"""Logs, metrics and readiness."""

import json
import random
import re
import subprocess

from harness import BLOCK, HALL, ROWS, TRIP, DaemonTest, wait_for
from workload import rough_rows


class LogTest(DaemonTest):
    def test_a_search_can_be_followed_node_by_node_only_when_asked(self) -> None:
        logs = []
        for level in ("trace", "debug"):
            daemon = self.daemon("--log-level", level)
            client = daemon.client()
            client.ok("PUT", HALL, {"rows": ["1211"]})
            client.ok("PUT", f"{HALL}/sessions/a", {"start": [0, 0], "goal": [3, 0]})
            logs.append(re.findall(r"a expands (.*)", daemon.log()))
        steps = [
            "[0, 0] g=inf rhs=0 key=[3, 0]",
            "[1, 0] g=inf rhs=1.5 key=[3.5, 1.5]",
            "[2, 0] g=inf rhs=3 key=[4, 3]",
            "[3, 0] g=inf rhs=4 key=[4, 4]",
        ]
        self.assertEqual(logs, [steps, []])

    def test_a_request_is_one_line_with_its_id_whatever_it_holds(self) -> None:
        for form in ("text", "json"):
            with self.subTest(form):
                daemon = self.daemon("--log-level", "debug", "--log-format", form)
                named = self.wire(daemon).head("GET /v1", "X-Request-Id: job-7").reply()
                unruly = self.wire(daemon).head('GET /a"\x1b[2J\u2028%0Aforged', 'X-Request-Id: "} x').reply()
                ids = [reply.headers["X-Request-Id"] for reply in (named, unruly)]
                self.assertRegex(" ".join(ids), r"^job-7 \d+$")
                lines = daemon.log().splitlines()[1:]
                self.assertTrue(all(line.isprintable() for line in lines))
                found = [json.loads(line)["request"] if form == "json" else line.split()[2][1:-1] for line in lines]
                self.assertEqual(found, ids)


class MetricsTest(DaemonTest):
    def test_they_count_what_happened_and_promtool_takes_them(self) -> None:
        daemon = self.daemon()
        client = daemon.client()
        client.ok("PUT", HALL, {"rows": ROWS})
        routes = [client.ok("PUT", f"{HALL}/sessions/a?stats=true", TRIP)]
        routes += client.ok("POST", f"{HALL}/deltas?stats=true", {"changes": [BLOCK]})["routes"]
        client.call("GET", "/nowhere")
        text = client.call("GET", "/metrics").body.decode()
        checked = subprocess.run(["promtool", "check", "metrics"], input=text, text=True, capture_output=True)
        self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, ""))
        for line in (
            'fleetpath_requests_total{method="POST",route="/v1/maps/{map}/deltas",status="200"} 1',
            'fleetpath_requests_total{method="other",route="other",status="404"} 1',
            'fleetpath_request_duration_seconds_count{method="PUT",route="/v1/maps/{map}"} 1',
            "fleetpath_replans_total 2",
            f"fleetpath_nodes_expanded_total {sum(route['stats']['expanded'] for route in routes)}",
            "fleetpath_sessions 1",
            "fleetpath_commit_failures_total 0",
        ):
            self.assertIn(line, text.splitlines())
        self.assertGreaterEqual(daemon.metric("fleetpath_commits_total"), 3)


class ReadinessTest(DaemonTest):
    def test_it_is_not_ready_until_its_stored_sessions_are_planned(self) -> None:
        daemon = self.daemon("--threads", "1")
        client = daemon.client()
        client.ok("PUT", HALL, {"rows": rough_rows(random.Random(1), 60)})
        for number in range(10):
            client.ok("PUT", f"{HALL}/sessions/{number}", {"start": [number, 0], "goal": [59, 59]})
        daemon.stop()
        # The trace fills a pipe that nobody reads, which holds the plans until the test lets them go.
        command = [*daemon.command(), "--log-level", "trace"]
        daemon.process = subprocess.Popen(command, stderr=subprocess.PIPE)
        assert daemon.process.stderr
        log = self.enterContext(daemon.process.stderr)
        while b"listening" not in log.readline():
            pass
        wire = self.wire(daemon).head("GET /readyz")
        while b"/readyz" not in log.readline():
            pass
        drain = subprocess.Popen(["cat"], stdin=log, stdout=subprocess.DEVNULL)
        self.assert_problem(wire.reply(), 503, "unavailable", "stored sessions")
        wait_for(lambda: daemon.client().call("GET", "/readyz").status == 200, "readiness")
        daemon.stop()
        drain.wait()
