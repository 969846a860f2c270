"""Ten minutes of mixed load, over whose second half neither memory nor the store may grow."""

import itertools
import random
import statistics
import time
import unittest

from event_stream import EventStream
from harness import LONG, SANITIZED, Daemon, DaemonTest
from workload import any_cell, any_write, repeating, rough_rows, send, store_bytes

SIDE = 128
SESSIONS = 200
HALF_S = 300
SAMPLED_S = 30


class Load:
    """Each method is one client's step, with a connection and dice of its own."""

    def __init__(self, daemon: Daemon) -> None:
        self.port = daemon.port
        self.clients = [daemon.client() for _ in range(4)]
        self.dice = [random.Random(seed) for seed in range(5)]
        self.serials = itertools.count()
        self.rows = rough_rows(self.dice[0], SIDE)
        self.last_id: int | None = None
        self.clients[0].ok("PUT", "/v1/maps/hall", {"rows": self.rows})
        for number in range(SESSIONS):
            self.clients[0].ok("PUT", f"/v1/maps/hall/sessions/v{number}", self.any_trip(self.dice[0]))

    @staticmethod
    def any_trip(dice: random.Random) -> dict[str, list[int]]:
        return {"start": any_cell(dice, SIDE), "goal": any_cell(dice, SIDE)}

    def write(self) -> None:
        send(self.clients[0], any_write(self.dice[0], "hall", SIDE, SESSIONS))

    def drive(self) -> None:
        routes = self.clients[1].ok("GET", "/v1/maps/hall/sessions?path=cells")["routes"]
        reports = [{"session": route["session"], "position": route["path"][1]} for route in routes if route["path"][1:]]
        self.clients[1].ok("POST", "/v1/maps/hall/positions?path=none", {"reports": reports})
        time.sleep(1)

    def visit(self) -> None:
        path = f"/v1/maps/hall/sessions/visitor-{next(self.serials)}"
        self.clients[2].ok("PUT", path, self.any_trip(self.dice[2]))
        self.clients[2].ok("DELETE", path)

    def upload(self) -> None:
        client, dice = self.clients[3], self.dice[3]
        self.rows[dice.randrange(SIDE)] = rough_rows(dice, SIDE)[0]
        client.ok("PUT", "/v1/maps/hall?path=none", {"rows": self.rows})
        annex = f"annex-{next(self.serials)}"
        client.ok("PUT", f"/v1/maps/{annex}", {"rows": rough_rows(dice, SIDE)})
        client.ok("PUT", f"/v1/maps/{annex}/sessions/v0", self.any_trip(dice))
        with EventStream(self.port, annex):
            client.ok("DELETE", f"/v1/maps/{annex}")
        time.sleep(3)

    def listen(self) -> None:
        dice = self.dice[4]
        with EventStream(self.port, "hall", dice.choice([None, self.last_id])) as stream:
            for event in itertools.islice(stream, dice.randrange(600)):
                self.last_id = event.id


def sizes_kb(daemon: Daemon) -> tuple[int, int]:
    return daemon.status_kb("VmRSS"), store_bytes(daemon) // 1024


def sizes_after_half(daemon: Daemon) -> list[float]:
    """The medians of its last seconds."""
    time.sleep(HALF_S - SAMPLED_S)
    samples = []
    for _ in range(SAMPLED_S):
        time.sleep(1)
        samples.append(sizes_kb(daemon))
    return [statistics.median(series) for series in zip(*samples)]


@unittest.skipUnless(LONG, "takes ten minutes; set FLEETPATH_TEST_LONG=1")
@unittest.skipIf(SANITIZED, "a sanitizer keeps freed memory")
class SoakTest(DaemonTest):
    def test_memory_and_store_level_off(self) -> None:
        daemon = self.daemon()
        load = Load(daemon)
        # The listener stops first, since it would wait for ever for events that nobody causes.
        with repeating(load.write, load.drive, load.visit, load.upload, pause_s=0.05):
            with repeating(load.listen, pause_s=0.05):
                halfway = sizes_after_half(daemon)
                end = sizes_after_half(daemon)
            print(f"\nsoak: {daemon.metric('fleetpath_requests_total'):.0f} requests")
        for name, before, after in zip(("resident memory", "store"), halfway, end):
            print(f"soak: {name} {before:.0f} kB at minute 5, {after:.0f} kB at minute 10 ({after / before - 1:+.1%})")
            with self.subTest(name):
                self.assertLess(after, before * 1.05)
