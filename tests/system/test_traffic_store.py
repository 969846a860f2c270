"""Releases through crashes, restored backups, exports and new maps."""

import http.client
import os
import random
import shutil
import signal
import subprocess
import threading
from dataclasses import dataclass, field
from typing import Any

from driving import Json, pose
from harness import LONG, PROGRAM
from traffic_site import CORRIDOR, SMALL, TWO_LANES, TrafficTest, by_session, cells, graph

KILLS = 40 if LONG else 4
RACKS = ["." * 16, *["...####.####...." if y % 3 else "." * 16 for y in range(1, 9)], "." * 16]
FLOOR = [[x, y] for y, row in enumerate(RACKS) for x, letter in enumerate(row) if letter == "."]
KEPT = ("status", "position", "released", "step", "hold", "seq", "gates", "waiting_at")


@dataclass
class Vehicle:
    """What the vehicle itself knows."""

    released: list[list[int]]
    cut: list[list[int]] = field(default_factory=list)
    goal: list[int] | None = None
    must_stop: bool = False
    stop_seq: int = 0

    def take(self, route: Json) -> None:
        """After a crash the route may begin a little behind the vehicle."""
        if route.get("seq", 0) < self.stop_seq:
            return
        released = route["released"]
        ahead = released[released.index(self.released[0]) :] if self.released[0] in released else []
        if route["status"] == "stop":
            self.cut += self.released + ahead
            self.released, self.must_stop = self.released[:1], True
        else:
            assert not self.must_stop, f"a stop was forgotten: {route}"
            assert ahead[: len(self.released)] == self.released, f"{self.released} was forgotten: {route}"
            self.released = ahead


class CrashTest(TrafficTest):
    def setUp(self) -> None:
        super().setUp()
        self.dice = random.Random(5)
        self.fleet: dict[str, Vehicle] = {}
        self.kills = self.goals = self.stops = 0

    def hear(self, reply: Json) -> None:
        self.assertFalse(reply.get("errors"))
        for name, route in by_session(reply).items():
            self.fleet[name].take(route)
        owners: dict[tuple[int, ...], str] = {}
        for name, vehicle in self.fleet.items():
            for cell in vehicle.released + vehicle.cut:
                self.assertEqual(owners.setdefault(tuple(cell), name), name, cell)

    def plan_kill(self) -> None:
        self.killer = threading.Timer(self.dice.uniform(0.01, 0.15), os.kill, (self.server.pid, signal.SIGKILL))
        if self.kills < KILLS:
            self.killer.start()

    def post(self, path: str, body: Json) -> None:
        """Repeats the call after a crash, once it has seen that the store kept every release."""
        try:
            reply = self.ok("POST", f"{path}?path=none", body)
        except (OSError, http.client.HTTPException):
            self.killer.join()
            self.kills += 1
            self.restart()
            stored = self.ok("GET", "/sessions?path=none")
            places = [tuple(cell) for route in stored["routes"] for cell in route["released"]]
            self.assertEqual((len(stored["routes"]), len(places)), (len(self.fleet), len(set(places))), stored)
            self.hear(stored)
            reply = self.ok("POST", f"{path}?path=none", body)
            self.plan_kill()
        self.hear(reply)

    def next_report(self, name: str, vehicle: Vehicle) -> Json:
        report: Json = {"session": name, "seq": next(self.seqs)}
        if vehicle.must_stop:
            vehicle.must_stop, vehicle.cut, vehicle.stop_seq = False, [], report["seq"]
            report["stopped"] = True
            self.stops += 1
        elif len(vehicle.released) > 1:
            del vehicle.released[0]
        if vehicle.goal in (None, vehicle.released[0]):
            self.goals += vehicle.goal is not None
            vehicle.goal = report["goal"] = self.dice.choice(FLOOR)
        return {**report, "position": vehicle.released[0]}

    def test_no_release_is_forgotten_or_given_twice(self) -> None:
        self.upload({"rows": RACKS})
        for i, start in enumerate(self.dice.sample(FLOOR, 20)):
            self.fleet[f"v{i}"] = Vehicle(self.open(f"v{i}", start)["released"])
        self.plan_kill()
        self.addCleanup(lambda: self.killer.cancel())
        while self.kills < KILLS or self.goals < 20 or self.stops < 3:
            obstacle = self.dice.choice(list(self.fleet.values())).released[1:][-1:]
            for blocked in True, False:
                if obstacle:
                    self.post("/deltas", {"changes": [{"cells": obstacle, "blocked": blocked}]})
                for _ in range(3):
                    reporters = self.dice.sample(list(self.fleet.items()), self.dice.choice((1, 10, 20)))
                    self.post("/positions", {"reports": [self.next_report(*pair) for pair in reporters]})
            self.assertLess(next(self.seqs), 20_000 * KILLS, "the fleet has jammed")


class RestartTest(TrafficTest):
    def kept(self) -> dict[str, Any]:
        return {name: [route.get(key) for key in KEPT] for name, route in self.routes().items()}

    def test_releases_stops_holds_and_gates_survive(self) -> None:
        self.upload({"rows": ["." * 10, "#" * 10] * 4}, release_ahead=4, stall_after_s=90)
        self.set_gate("door", "other", cell=[1, 6])
        for name, row in ("driving", 0), ("cut", 2), ("held", 4), ("gated", 6):
            self.open(name, [0, row], [9, row])
        self.report("driving", [2, 0])
        self.block(cell=[2, 2])
        self.ok("POST", "/sessions/held/hold", {"hold": True})
        before, settings = self.kept(), self.ok("GET", "/traffic")
        self.restart()
        self.assertEqual((self.kept(), self.ok("GET", "/traffic")), (before, settings))
        self.assertEqual(self.report("held", [2, 4], hold=False)["released"], cells(2, 4, 4))
        self.assertNotIn([4, 2], self.open("new", [5, 2], [3, 2])["released"])

    def test_may_yield_survives(self) -> None:
        self.upload(CORRIDOR)
        self.open("idle", [4, 0], may_yield=True)
        self.restart()
        self.open("a", [0, 0], [6, 0])
        self.assert_all_arrive()

    def test_a_release_from_between_nodes_survives(self) -> None:
        self.upload(graph({"a": (0, 0), "b": (6, 0), "c": (6, 6), "d": (0, 6)}, "a b c d"), release_ahead=2)
        self.open("one", pose(2, 0.1, last_node="a"), "d", vehicle=SMALL)
        before = self.kept()
        self.restart()
        self.assertEqual((self.kept(), self.route("one")["released"][1:3]), (before, ["b", "c"]))

    def restore_backup(self) -> None:
        """Of the store as it is now."""
        backup = self.folder() / "backup.db"
        subprocess.run(
            [PROGRAM, "--data-dir", self.server.data_dir, "--backup", backup], check=True, capture_output=True
        )
        self.server.stop()
        shutil.rmtree(self.server.data_dir)
        self.server.data_dir.mkdir()
        shutil.copy(backup, self.server.data_dir / "fleetpath.db")
        self.server.start()
        self.client = self.server.client()

    def test_after_a_backup_nothing_is_released_until_all_have_stopped_or_gone(self) -> None:
        self.upload(TWO_LANES)
        self.open("a", [0, 0], [9, 0])
        self.open("idle", [0, 1])
        self.open("gone", [9, 1])
        self.restore_backup()
        self.assertEqual([(r["status"], len(r["released"])) for r in self.routes().values()], [("stop", 1)] * 3)
        self.assertEqual(self.report("a", [5, 0])["status"], "stop")
        self.assert_route(self.report("a", [5, 0], stopped=True), status="ok", released=[[5, 0]])
        self.assertEqual(self.open("new", [4, 1], [2, 1])["released"], [[4, 1]])
        self.restart()
        self.assertEqual([self.route(name)["status"] for name in ("a", "idle")], ["ok", "stop"])
        self.report("idle", [0, 1], stopped=True)
        self.assertEqual(self.route("a")["released"], [[5, 0]])
        self.ok("DELETE", "/sessions/gone?force=true")
        self.assertEqual(len(self.route("a")["released"]), 4)


class MapTest(TrafficTest):
    def test_an_export_carries_the_settings_and_gates(self) -> None:
        self.upload({**CORRIDOR, "resolution": 1}, release_ahead=2, stall_after_s=9, pitch=1)
        self.set_gate("door", "a", cell=[4, 0])
        export, settings, zones = (self.ok("GET", path) for path in ("/export", "/traffic", "/zones"))
        self.assert_route(export["traffic"], enabled=True, release_ahead=2)
        self.ok("DELETE", "")
        self.ok("PUT", "", export)
        self.assertEqual((self.ok("GET", "/traffic"), self.ok("GET", "/zones")["zones"]), (settings, zones["zones"]))
        self.assertEqual(self.open("a", [0, 0], [9, 0])["released"], cells(0, 2))

    def test_a_new_map_keeps_the_settings_that_it_does_not_bring(self) -> None:
        self.upload(CORRIDOR, release_ahead=2)
        self.ok("PUT", "", TWO_LANES)
        self.assert_route(self.ok("GET", "/traffic"), enabled=True, release_ahead=2)
        self.ok("PUT", "", {**TWO_LANES, "traffic": {"enabled": True, "release_ahead": 5}})
        self.assert_route(self.ok("GET", "/traffic"), enabled=True, release_ahead=5)

    def test_other_places_wait_until_no_step_is_released(self) -> None:
        nodes = {"a": (0, 0), "b": (4, 0), "c": (8, 0)}
        metric = {**TWO_LANES, "resolution": 1}
        for layout, other, query, start, goal in (
            (metric, {"rows": ["." * 12] * 2, "resolution": 1}, "?same_frame=true", [0, 0], [9, 0]),
            (graph(nodes, "a b c"), graph({**nodes, "b": (4, 1)}, "a b c"), "", "a", "c"),
        ):
            self.upload(layout)
            released = self.open("one", start, goal, vehicle=SMALL)["released"]
            self.refused(409, "PUT", query, other)
            self.ok("PUT", "", layout)
            self.assertEqual(self.route("one")["released"], released)
            self.report("one", start, stopped=True, hold=True)
            self.ok("PUT", query, other)
            self.report("one", start, hold=False)
            self.assert_all_arrive()

    def test_an_upload_cannot_switch_traffic_off_under_a_release(self) -> None:
        self.upload(CORRIDOR)
        self.open("a", [0, 0], [9, 0])
        self.refused(409, "PUT", "", {**CORRIDOR, "traffic": {"enabled": False}})
