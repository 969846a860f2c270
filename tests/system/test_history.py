"""Concurrent clients get the replies that one order of their requests would give."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from dijkstra import Floor
from event_stream import EventStream
from harness import LONG, Client, DaemonTest
from history import Exchange, Model, unexplained
from workload import Call, any_write, repeating, rough_rows, send

CLIENTS = 6
SESSIONS = 4


def any_call(dice: random.Random, side: int) -> Call:
    session = f"v{dice.randrange(SESSIONS)}"
    calls = [
        any_write(dice, "hall", side, SESSIONS),
        Call("look", "GET", f"/v1/maps/hall/sessions/{session}", None, session),
        Call("list", "GET", "/v1/maps/hall/sessions"),
        Call("replace", "PUT", "/v1/maps/hall", {"rows": rough_rows(dice, side)}),
    ]
    return dice.choices(calls, weights=[24, 3, 2, 1])[0]


def perform(client: Client, calls: list[Call]) -> list[Exchange]:
    exchanges = []
    for call in calls:
        sent_ns = time.monotonic_ns()
        status, reply = send(client, call)
        exchanges.append(Exchange(call, reply, status, sent_ns, time.monotonic_ns()))
    return exchanges


class HistoryTest(DaemonTest):
    def record(self, seed: int, side: int, calls_each: int, threads: int) -> tuple[Model, list[list[Exchange]]]:
        dice = random.Random(seed)
        daemon = self.daemon("--threads", str(threads))
        rows = rough_rows(dice, side)
        version = daemon.client().ok("PUT", "/v1/maps/hall", {"rows": rows})["version"]
        scripts = [[any_call(dice, side) for _ in range(calls_each)] for _ in range(CLIENTS)]

        def listen() -> None:
            with EventStream(daemon.port, "hall") as stream:
                stream.until_map()

        with repeating(listen, pause_s=0.01), ThreadPoolExecutor(CLIENTS) as pool:
            clients = list(pool.map(perform, [daemon.client() for _ in scripts], scripts))
        daemon.stop()
        return Model(Floor(tuple(rows)), version, {}), clients

    def test_a_small_map_where_most_changes_meet_a_route(self) -> None:
        for seed in range(40 if LONG else 3):
            with self.subTest(seed=seed):
                self.assertEqual(unexplained(*self.record(seed, 12, 150, threads=1 + seed % 4)), [])

    def test_a_map_whose_searches_run_on_the_pool(self) -> None:
        for seed in range(10 if LONG else 1):
            with self.subTest(seed=seed):
                self.assertEqual(unexplained(*self.record(seed, 100, 20, threads=4)), [])

    def test_the_judge_refuses_a_reply_from_the_past(self) -> None:
        start, clients = self.record(0, 12, 40, threads=2)
        reads = [exchange for calls in clients for exchange in calls if exchange.call.kind == "list"]
        first = min(reads, key=lambda exchange: exchange.reply["version"])
        now_ns = time.monotonic_ns()
        self.assertEqual(unexplained(start, [*clients, [first]]), [])
        self.assertNotEqual(unexplained(start, [*clients, [replace(first, sent_ns=now_ns, answered_ns=now_ns)]]), [])
