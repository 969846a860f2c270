"""A 100 x 100 matrix beside its trips planned one by one, reports meanwhile, and how late plans with a budget end."""

import statistics
import threading
import time
from typing import Any

from tests.bench.http.trial import SITE, Trial, dispatch, p99
from tests.bench.http.upload import FORM_HEADERS, YAML, form, warehouse_pgm
from tests.system.harness import Client

SIDE = 100
REPORTS = 2000
LARGEST_SIDE = 10000
BUDGETS_MS = (1, 20, 200)
PLANNERS = "astar dijkstra dstar_lite lpa_star rrt rrt_star rrt_then_astar astar_then_rrt_star".split()


def timed_ms(client: Client, path: str, body: Any) -> float:
    start = time.perf_counter()
    reply = client.call("POST", f"{SITE}/{path}", body)
    spent_ms = (time.perf_counter() - start) * 1000
    assert reply.status == 200, reply.body
    return spent_ms


def time_matrix(trial: Trial) -> None:
    client = trial.daemon.client()
    free = trial.upload_floor(client)
    body = {side: trial.dice.sample(free, SIDE) for side in ("sources", "targets")}
    matrix_ms = statistics.median(timed_ms(client, "matrix", body) for _ in range(trial.rounds))
    plans_ms = 0.0
    for start, costs in zip(body["sources"], client.ok("POST", f"{SITE}/matrix", body)["costs"]):
        for goal, cost in zip(body["targets"], costs):
            route = client.ok("POST", f"{SITE}/plan?path=none", {"start": start, "goal": goal, "algorithm": "astar"})
            assert route["cost"] == cost, (route, cost)
            plans_ms += route["stats"]["time_us"] / 1000
    print(
        f"  matrix {matrix_ms:.1f} ms; its trips take astar {plans_ms:.0f} ms, {plans_ms / matrix_ms:.0f} times as long"
    )

    report = {"position": dispatch(client, zip(body["sources"], body["targets"]), 1)[0][0]}
    at_rest = p99([timed_ms(client, "sessions/agv-0/position", report) for _ in range(REPORTS)])
    done = threading.Event()

    def keep_asking(other: Client) -> None:
        while not done.is_set():
            timed_ms(other, "matrix", body)

    asker = threading.Thread(target=keep_asking, args=[trial.daemon.client()])
    asker.start()
    busy = p99([timed_ms(client, "sessions/agv-0/position", report) for _ in range(REPORTS)])
    done.set()
    asker.join()
    print(f"  reports: p99 {busy:.2f} ms during matrices, {at_rest:.2f} ms at rest")
    client.ok("DELETE", SITE)


def time_budgets(trial: Trial) -> None:
    client = trial.daemon.client()
    assert client.call("PUT", SITE, form(yaml=YAML, image=warehouse_pgm(LARGEST_SIDE)), FORM_HEADERS).status == 201
    trip = {"start": {"x": 2, "y": 2}, "goal": {"x": 998, "y": 700}, "vehicle": {"radius": 0.5}}
    print(f"  ms past the budget on {LARGEST_SIDE:,} cells a side: median, worst")
    for planner in PLANNERS:
        bodies = [trip | {"algorithm": planner, "budget_ms": ms} for ms in BUDGETS_MS for _ in range(trial.rounds)]
        late_ms = [timed_ms(client, "plan", body) - ms for body, ms in zip(bodies, sorted(BUDGETS_MS * trial.rounds))]
        print(f"  {planner:20} {statistics.median(late_ms):6.1f} {max(late_ms):6.1f}", flush=True)


def run(trial: Trial) -> None:
    time_matrix(trial)
    time_budgets(trial)
