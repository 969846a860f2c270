"""What is on disk: through crashes, a full disk, damage and backups."""

import json
import random
import resource
import shutil
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from event_stream import EventStream
from furnished import SITE, furnish, furnishings
from harness import BLOCK, HALL, LONG, PROGRAM, ROWS, TRIP, Client, Daemon, DaemonTest, wait_for
from workload import CUT_OFF, any_change, any_write, repeating, rough_rows, routes_of, send, store_bytes

STORES = Path(__file__).with_name("stores")
WRITE_BEHIND_S = 0.5


def state_of(client: Client, map_id: str = "hall") -> Any:
    """All that a restart must keep."""
    summary = client.ok("GET", f"/v1/maps/{map_id}")
    routes = routes_of(client, map_id, "revision", "path", "length")
    return summary, client.ok("GET", f"/v1/maps/{map_id}/export"), routes


def files_of(daemon: Daemon) -> dict[str, bytes]:
    """Without SQLite's index of its log, which holds no data."""
    return {file.name: file.read_bytes() for file in daemon.data_dir.iterdir() if not file.name.endswith("-shm")}


def run_sql(path: Path, script: str) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


class StoreTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon()
        self.client = self.server.client()
        self.file = self.server.data_dir / "fleetpath.db"
        self.client.ok("PUT", HALL, {"rows": ROWS})
        self.client.ok("PUT", f"{HALL}/sessions/a", TRIP)

    def restart(self) -> None:
        self.server.kill()
        self.server.start()
        self.client = self.server.client()


class CrashTest(StoreTest):
    def test_every_answered_write_survives(self) -> None:
        dice = random.Random(1)
        for _ in range(40 if LONG else 4):
            self.client.ok("DELETE", HALL)
            for _ in range(2):
                self.client.ok("PUT", HALL, {"rows": rough_rows(dice, 70)})
                calls = (any_write(dice, "hall", 70, 6) for _ in range(30))
                for call in (call for call in calls if call.kind != "position"):
                    send(self.client, call)
            before, revisions = state_of(self.client), routes_of(self.client, "hall")
            self.restart()
            self.assertEqual(state_of(self.client), before)
            for name, route in routes_of(self.client, "hall").items():
                self.assertGreater(route["revision"], revisions[name]["revision"])

    def test_a_kill_in_mid_write_keeps_whole_deltas_and_all_that_was_told(self) -> None:
        dice = random.Random(2)
        self.client.ok("PUT", "/v1/maps/line", {"width": 2000, "height": 40})
        for _ in range(40 if LONG else 4):
            told = [self.client.ok("GET", "/v1/maps/line")["version"]]
            stream = self.enterContext(EventStream(self.server.port, "line"))
            listener = threading.Thread(target=lambda: told.extend(event.data["version"] for event in stream))
            killer = threading.Timer(dice.uniform(0.01, 0.08), self.server.process and self.server.process.kill)
            listener.start()
            killer.start()
            with self.assertRaises(CUT_OFF):
                for version in range(told[0], 40000):
                    cells = [[version % 2000, y + version // 2000] for y in (0, 20)]
                    delta = {"changes": [{"cells": cells, "blocked": True}]}
                    told.append(self.client.ok("POST", "/v1/maps/line/deltas", delta)["version"])
            listener.join()
            self.restart()
            summary = self.client.ok("GET", "/v1/maps/line")
            self.assertGreaterEqual(summary["version"], max(told))
            self.assertEqual(summary["cells"]["blocked"], 2 * (summary["version"] - 1))

    def test_a_furnished_site_survives_before_and_after_a_new_survey(self) -> None:
        furnish(self.client)
        floors = [{"width": 100, "height": 100, "origin": [-1.5, -1.5, 0]}, {"width": 120, "height": 80}]
        survey = {"floors": floors, "resolution": 0.05, "lifts": [{"places": [[9, 9, 0], [9, 9, 1]], "cost": 1}]}
        for upload in (None, survey, survey):
            if upload:
                self.client.ok("PUT", f"{SITE}?same_frame=true", upload)
            before = furnishings(self.client)
            self.assertEqual([route["status"] for route in before["routes"].values()].count("ok"), 2)
            self.restart()
            self.assertEqual(furnishings(self.client), before)

    def test_a_plain_position_is_written_behind(self) -> None:
        commits = self.server.metric("fleetpath_commits_total")
        self.client.ok("POST", f"{HALL}/sessions/a/position", {"position": [2, 0]})
        wait_for(lambda: self.server.metric("fleetpath_commits_total") > commits, "a commit")
        self.restart()
        self.assertEqual(self.client.ok("GET", f"{HALL}/sessions/a")["position"], [2, 0])

    def test_a_batch_of_new_goals_is_one_commit_beside_those_of_the_timer(self) -> None:
        side, count = 200, 100
        self.client.ok("PUT", "/v1/maps/rough", {"rows": ["12" * (side // 2)] * side})
        reports = [{"session": f"v{i}", "position": [i, 0], "goal": [side - 1 - i, side - 1]} for i in range(count)]
        for report in reports:
            self.client.ok("PUT", f"/v1/maps/rough/sessions/{report['session']}", {"start": report["position"]})
        commits, start = self.server.metric("fleetpath_commits_total"), time.monotonic()
        self.client.ok("POST", "/v1/maps/rough/positions", {"reports": reports})
        commits = self.server.metric("fleetpath_commits_total") - commits
        self.assertLessEqual(commits, 2 + (time.monotonic() - start) / WRITE_BEHIND_S)
        before = state_of(self.client, "rough")
        self.restart()
        self.assertEqual(state_of(self.client, "rough"), before)

    def test_a_deleted_map_stays_so_and_its_versions_go_on(self) -> None:
        self.client.ok("DELETE", HALL)
        self.restart()
        self.assertEqual(self.client.ok("GET", "/v1/maps")["maps"], [])
        summary = self.client.ok("PUT", HALL, {"rows": ROWS})
        self.assertEqual((summary["version"], summary["sessions"]), (2, 0))

    def test_the_file_does_not_grow_with_the_number_of_writes(self) -> None:
        dice = random.Random(3)
        sizes = []
        for _ in range(3):
            for _ in range(5):
                self.client.ok("PUT", "/v1/maps/rough", {"rows": rough_rows(dice, 64)})
                for _ in range(100):
                    self.client.ok("POST", "/v1/maps/rough/deltas", {"changes": [any_change(dice, 16)]})
            self.server.stop()
            sizes.append(store_bytes(self.server))
            self.server.start()
            self.client = self.server.client()
        self.assertLessEqual(sizes[2], sizes[0] + 2 * 4096)


class FormatTest(DaemonTest):
    def test_each_format_opens_whole(self) -> None:
        """stores/ has a furnished site as each format kept it, and what that version answered about it."""
        dumps = sorted(STORES.glob("*.sql"))
        for dump in dumps:
            with self.subTest(dump.name):
                daemon = self.daemon(start=False)
                daemon.data_dir.mkdir()
                run_sql(daemon.data_dir / "fleetpath.db", dump.read_text())
                daemon.start()
                self.assertEqual(furnishings(daemon.client()), json.loads(dump.with_suffix(".json").read_text()))
        with closing(sqlite3.connect(self.daemon().data_dir / "fleetpath.db")) as database:
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (len(dumps),))


class RefusalTest(StoreTest):
    def assert_refused(self, words: str) -> None:
        before = files_of(self.server)
        status, log = self.server.refusal()
        self.assertEqual(status, 1)
        self.assertIn(words, log)
        self.assertTrue(files_of(self.server) == before, "the store was changed")

    def test_a_directory_that_another_daemon_holds(self) -> None:
        self.server.port, port = 0, self.server.port
        self.assert_refused("another fleetpathd holds it")
        self.server.port = port
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})

    def test_a_newer_format(self) -> None:
        self.server.stop()
        run_sql(self.file, "PRAGMA user_version = 999")
        self.assert_refused("it has format 999")

    def test_wrong_or_missing_rows(self) -> None:
        self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})
        self.client.ok("PUT", f"{HALL}/zones/z", BLOCK)
        self.server.stop()
        sound = self.file.read_bytes()
        for damage in (
            "DELETE FROM parts WHERE kind = 'zone'",
            "DELETE FROM parts WHERE kind = 'frame'",
            "UPDATE parts SET json = replace(json, '[2,0]', '[3,0]')",
            "DELETE FROM tiles WHERE layer = 1",
            "UPDATE tiles SET cells = substr(cells, 2)",
            "UPDATE maps SET version = 1",
            "UPDATE sessions SET id = 'b'",
            "DELETE FROM maps",
            "DELETE FROM clock",
        ):
            with self.subTest(damage):
                self.file.write_bytes(sound)
                run_sql(self.file, damage)
                self.assert_refused("it is damaged")

    def test_a_file_that_is_cut_short_overwritten_or_foreign(self) -> None:
        self.server.stop()
        sound = self.file.read_bytes()
        for damaged in (b"", sound[:-4096], sound[:4096] + b"\xa5" * 4096 + sound[8192:], b"not a database" * 100):
            with self.subTest(len(damaged)):
                self.file.write_bytes(damaged)
                self.assert_refused("left as it is")


class FullDiskTest(StoreTest):
    def set_room(self, size: int) -> None:
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def test_a_map_is_not_served_until_it_is_reloaded(self) -> None:
        self.client.ok("PUT", "/v1/maps/annex", {"rows": ROWS})
        before = state_of(self.client)
        revision = self.client.ok("GET", f"{HALL}/sessions/a")["revision"]
        stream = self.enterContext(EventStream(self.server.port, "hall"))
        stream.until_map()
        self.set_room(4096)
        self.assert_problem(self.client.call("POST", f"{HALL}/deltas", {"changes": [BLOCK]}), 503, "unavailable")
        self.assertEqual(list(stream), [])
        for path in (HALL, f"{HALL}/sessions/a", f"{HALL}/export", f"{HALL}/events"):
            self.assert_problem(self.client.call("GET", path), 503, "unavailable", "disk")
        self.assert_problem(self.client.call("PUT", "/v1/maps/new", {"rows": ROWS}), 503, "unavailable")
        self.client.ok("GET", "/v1/maps/annex")
        self.assertEqual(self.server.metric("fleetpath_maps_unavailable"), 1)
        self.set_room(resource.RLIM_INFINITY)
        wait_for(lambda: self.client.call("GET", HALL).status == 200, "the map to come back")
        self.assertEqual(state_of(self.client), before)
        (route,) = self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})["routes"]
        self.assertEqual(route["cost"], 8)
        self.assertGreater(route["revision"], revision)
        self.restart()
        self.assertEqual([summary["version"] for summary in self.client.ok("GET", "/v1/maps")["maps"]], [1, 2])

    def test_a_disk_that_comes_and_goes_under_load_loses_no_answered_write(self) -> None:
        self.client.ok("PUT", "/v1/maps/line", {"width": 10000, "height": 2})
        statuses: list[list[int]] = [[], []]
        clients = [self.server.client() for _ in statuses]

        def write(y: int) -> None:
            delta = {"changes": [{"cell": [len(statuses[y]), y], "wall": True}]}
            statuses[y].append(clients[y].call("POST", "/v1/maps/line/deltas", delta).status)

        with repeating(lambda: write(0), lambda: write(1), pause_s=0.002):
            for room, status in [(4096, 503), (resource.RLIM_INFINITY, 200)] * 2:
                self.set_room(room)
                wait_for(lambda: all(own[-3:] == [status] * 3 for own in statuses), f"replies of {status}")
        self.restart()
        for row, own in zip(self.client.ok("GET", "/v1/maps/line/export")["rows"], statuses):
            self.assertEqual(row[: len(own)], "".join({200: "#", 503: "."}[status] for status in own))


class BackupTest(StoreTest):
    def back_up(self, target: Path) -> int:
        command = [PROGRAM, "--data-dir", self.server.data_dir, "--backup", target]
        return subprocess.run(command, capture_output=True).returncode

    def test_one_taken_under_load_restores_with_no_number_falling(self) -> None:
        backup = self.folder() / "backup.db"
        writer, dice = self.server.client(), random.Random(4)
        writer.ok("PUT", "/v1/maps/rough", {"rows": rough_rows(dice, 40)})
        with repeating(lambda: send(writer, any_write(dice, "rough", 40, 5))):
            self.assertEqual(self.back_up(backup), 0)
        export = self.client.ok("GET", f"{HALL}/export")
        later = self.client.ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})
        with EventStream(self.server.port, "hall") as stream:
            last_id = stream.until_map()[-1].id
        self.server.stop()
        shutil.rmtree(self.server.data_dir)
        self.server.data_dir.mkdir()
        shutil.copy(backup, self.file)
        self.server.start()
        self.assertIn("restored backup", self.server.log())
        self.assertEqual(self.server.client().ok("GET", f"{HALL}/export"), export)
        resync, route, version = self.enterContext(EventStream(self.server.port, "hall", last_id)).until_map()
        self.assertEqual((resync.kind, route.data["cost"]), ("resync", 4))
        self.assertGreater(route.data["revision"], later["routes"][0]["revision"])
        self.assertGreater(version.data["version"], later["version"])
        self.assertGreater(version.id, last_id)

    def test_it_overwrites_nothing(self) -> None:
        target = self.folder() / "taken"
        target.write_text("precious")
        self.assertEqual((self.back_up(target), target.read_text()), (1, "precious"))

    def test_it_is_not_mixed_with_the_log_of_a_crashed_store(self) -> None:
        backup = self.folder() / "backup.db"
        self.assertEqual(self.back_up(backup), 0)
        self.server.kill()
        shutil.copy(backup, self.file)
        self.assertIn("fleetpath.db-wal", self.server.refusal()[1])
