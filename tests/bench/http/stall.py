"""Latency of position reports at rest and during first plans, always on 3,000 x 3,000 random costs."""

import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.http.trial import SITE, Cell, Trial, Trip, dispatch, p99, position_reports
from tests.system.harness import Client

SIDE = 3000
VEHICLES = 20
TRIP_CELLS = 50
PLANNERS = 2
PERIOD_S = 0.002


def short_trip(dice: random.Random) -> Trip:
    x, y = dice.randrange(SIDE - TRIP_CELLS), dice.randrange(SIDE)
    return (x, y), (x + TRIP_CELLS, y)


def report_latencies_ms(client: Client, routes: list[list[Cell]]) -> list[float]:
    """A report that an earlier one held up counts from when it was due, so a stall weighs as long as it lasts."""
    latencies = []
    due = time.perf_counter()
    for path, body in position_reports(routes):
        if (early_s := due - time.perf_counter()) > 0:
            time.sleep(early_s)
            due = time.perf_counter()
        route = client.ok("POST", path, body.encode())
        latencies.append((time.perf_counter() - due) * 1000)
        assert not route.get("ignored"), route
        due += PERIOD_S
    return latencies


def plan_across_until(enough: threading.Event, client: Client, session: str, dice: random.Random) -> int:
    plans = 0
    while not enough.is_set():
        trip = {"start": (0, dice.randrange(SIDE)), "goal": (SIDE - 1, dice.randrange(SIDE))}
        assert client.ok("PUT", f"{SITE}/sessions/{session}?path=none", trip)["status"] == "ok"
        client.ok("DELETE", f"{SITE}/sessions/{session}")
        plans += 1
    return plans


def run(trial: Trial) -> None:
    client, dice = trial.daemon.client(), trial.dice
    client.ok("PUT", SITE, {"rows": ["".join(dice.choices("123456789", k=SIDE)) for _ in range(SIDE)]})
    trips = [short_trip(dice) for _ in range(VEHICLES)]
    planners = [(trial.daemon.client(), f"far-{i}", random.Random(dice.random())) for i in range(PLANNERS)]
    resting: list[float] = []
    planning: list[float] = []
    plans = 0
    for _ in range(trial.rounds):
        resting += report_latencies_ms(client, dispatch(client, trips, VEHICLES))
        routes = dispatch(client, trips, VEHICLES)
        enough = threading.Event()
        with ThreadPoolExecutor(PLANNERS) as pool:
            counts = [pool.submit(plan_across_until, enough, *planner) for planner in planners]
            try:
                planning += report_latencies_ms(client, routes)
            finally:
                enough.set()
        plans += sum(count.result() for count in counts)
    print(f"  {'':10} {'reports':>8} {'median ms':>10} {'p99 ms':>8} {'worst ms':>9}")
    for label, taken in (("at rest", resting), ("planning", planning)):
        print(f"  {label:10} {len(taken):8} {statistics.median(taken):10.3f} {p99(taken):8.3f} {max(taken):9.3f}")
    print(f"  p99 ratio {p99(planning) / p99(resting):.2f}, during {plans} first plans, {PLANNERS} at a time")
