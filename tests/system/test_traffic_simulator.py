"""fleetpath-sim, as its users run it."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import HALL, PATIENCE_S, PROGRAM, ROWS, DaemonTest, wait_for
from traffic_site import graph, lane

SIMULATOR = PROGRAM.parent / "fleetpath-sim"
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "FLEETPATH_TOKEN"} | {"no_proxy": "*"}
# Two halls, joined at [4, 2] alone.
HALLS = {"rows": ["....#....", "....#....", ".........", "....#....", "....#...."]}
FAULTS = "--vehicles 6 --parked 2 --steps 150 --stalls 0.01 --breakdowns 0.002 --repair-steps 20 --deltas 0.1".split()


def figure(report: str, name: str) -> float:
    return float(re.findall(rf"^{name} +([\d.]+)", report, re.M)[0])


class SimulatorTest(DaemonTest):
    def file(self, content: Any, name: str = "map.json") -> Path:
        path = self.folder() / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def simulate(self, *arguments: Any, status: int = 0) -> str:
        """What it prints: the report, or else the error."""
        command = [SIMULATOR, *map(str, arguments)]
        ended = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, timeout=PATIENCE_S)
        self.assertEqual(ended.returncode, status, ended.stdout + ended.stderr)
        self.assertFalse(ended.stdout and ended.stderr, ended.stderr)
        return ended.stdout + ended.stderr

    def start(self, *arguments: Any, **streams: Any) -> "subprocess.Popen[str]":
        command = [SIMULATOR, self.file(HALLS), "--vehicles", "4", "--pace", "0.01", *arguments]
        process = self.enterContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT, **streams)
        )
        self.addCleanup(process.kill)
        return process

    def test_a_seed_gives_one_run_here_and_on_a_daemon(self) -> None:
        halls, daemon = self.file(HALLS), self.daemon("--token", "secret")
        report = self.simulate(halls, *FAULTS)
        self.assertGreater(min(figure(report, name) for name in ("Goals reached", "Stalled", "Obstacles")), 0)
        self.assertEqual(figure(report, "Starved"), 0)
        self.assertNotEqual(self.simulate(halls, *FAULTS, "--seed", 2), report)
        remote = self.simulate(halls, *FAULTS, "--url", f"http://127.0.0.1:{daemon.port}/", "--token", "secret")
        self.assertEqual(remote.split("\n", 1)[1], report)
        self.assertEqual(daemon.client("secret").ok("GET", "/v1/maps")["maps"], [])

    def test_a_lone_vehicle_reaches_a_goal_at_each_step_or_at_its_speed(self) -> None:
        pair = self.file(graph({"a": (0, 0), "b": (4, 0)}, "a b"))
        for speed, goals in (0, 100), (1, 25):
            report = self.simulate(pair, "--vehicles", 1, "--steps", 101, "--stalls", 0, "--speed", speed)
            self.assertEqual(figure(report, "Goals reached"), goals)

    def test_the_bottleneck_is_at_the_gap(self) -> None:
        report = self.simulate(self.file(HALLS), "--steps", 300, "--stalls", 0)
        self.assertRegex(report, r"Bottlenecks +\d+ steps lost at cell \[[2-6], [1-3]\]")

    def test_it_opens_doors(self) -> None:
        doors = self.file(graph({"a": (0, 0), "b": (4, 0)}, lane("a", "b", door="front")))
        report = self.simulate(doors, "--vehicles", 1, "--steps", 60, "--stalls", 0)
        self.assertGreater(figure(report, "Goals reached"), 15)

    def test_it_takes_a_ros_map_with_two_sizes(self) -> None:
        yaml = self.file(b"resolution: 0.1\norigin: [-2, 1, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n")
        image = self.file(b"P5 90 70 255\n" + b"\xfe" * 6300)
        self.assertIn("--pitch", self.simulate(yaml, image, status=1))
        report = self.simulate(yaml, image, "--pitch", 0.5, "--radius", "0.2,0.4", "--vehicles", 4, "--steps", 100)
        self.assertGreater(figure(report, "Goals reached"), 8)

    def test_vehicles_that_cannot_pass_starve(self) -> None:
        report = self.simulate(self.file({"rows": ["." * 8]}), "--vehicles", 3, "--steps", 200, status=3)
        self.assertRegex(report, r"Stuck .* steps for no_room")
        self.assertRegex(report, r"Starved +[1-3]\n +agv-\d at \[\d, 0\]: stuck, no_room")

    def test_bad_input_is_explained(self) -> None:
        halls = self.file(HALLS)
        for status, words, *arguments in (
            (2, "give one map"),
            (2, "--help", halls, "--trucks", 3),
            (2, "--vehicles must be a whole number", halls, "--vehicles", 2.5),
            (2, "--stalls must be a number from 0 to 1", halls, "--stalls", "nan"),
            (2, "--radius must be", halls, "--radius", "0.2,"),
            (2, "--vehicle must be a JSON object", halls, "--vehicle", "tug"),
            (1, "cannot be read: No such file", halls.with_name("absent")),
            (1, "cannot be read: Is a directory", halls.parent),
            (1, "answered with 400", self.file(b"no map")),
            (1, "room for only 41 vehicles", halls, "--vehicles", 42),
            (1, "no two places", halls, "--radius", 9),
            (1, "colour", halls, "--vehicle", '{"colour": "red"}'),
        ):
            with self.subTest(words):
                self.assertIn(words, self.simulate(*arguments, status=status))

    def test_a_daemon_that_refuses_or_has_gone_is_explained(self) -> None:
        daemon = self.daemon("--token", "secret")
        arguments = (self.file(HALLS), "--url", f"http://127.0.0.1:{daemon.port}")
        self.assertIn("401", self.simulate(*arguments, "--token", "wrong", status=1))
        daemon.stop()
        self.assertIn("does not answer", self.simulate(*arguments, status=1))

    def test_a_signal_ends_it_and_deletes_its_map_alone(self) -> None:
        daemon = self.daemon()
        client = daemon.client()
        client.ok("PUT", HALL, {"rows": ROWS})
        before = client.ok("GET", "/v1/maps")
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start("--steps", "0", "--url", f"http://127.0.0.1:{daemon.port}")
            assert process.stdout
            sessions = f"/v1/maps/{process.stdout.readline().split('/')[-1].strip()}/sessions"
            wait_for(lambda: any(route["step"] for route in client.ok("GET", sessions)["routes"]), "a vehicle to move")
            process.send_signal(number)
            self.assertIn("Goals reached", process.stdout.read())
            self.assertEqual((process.wait(PATIENCE_S), client.ok("GET", "/v1/maps")), (0, before))

    def test_only_a_terminal_gets_a_progress_bar(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        piped = self.start("--steps", "110", stderr=subprocess.PIPE)
        watched = self.start("--steps", "110", stderr=terminal)
        os.close(terminal)
        self.assertRegex(os.read(screen, 1000).decode(), r"\[#* *\] \d+ of 110 steps")
        self.assertEqual(piped.communicate(timeout=PATIENCE_S), (watched.communicate(timeout=PATIENCE_S)[0], ""))
