"""Server CPU for a position report, beside nginx's `return 200`. Needs wrk and nginx."""

import math
import shutil
import statistics
import subprocess
from pathlib import Path

from tests.bench.http.trial import SITE, Trial, cpu_ns, dispatch, position_reports, print_row
from tests.system.nginx import run_nginx

VEHICLES = 200
CONNECTIONS = 32
CANDIDATE_TRIPS = 10_000
SCRIPT = Path(__file__).with_name("replay.lua")


def constant_server(address: str) -> str:
    return f"keepalive_requests 100000000; server {{ listen {address}; return 200; }}"


def replay_cpu_us(pid: int, port: int, requests: Path, count: int) -> float:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", "-d120s", "--timeout", "60s", "-s", str(SCRIPT)]
    before_ns = cpu_ns(pid)
    output = subprocess.check_output([*command, f"http://127.0.0.1:{port}", "--", str(requests)], text=True)
    spent_ns = cpu_ns(pid) - before_ns
    assert f"good replies: {count}\n" in output, f"not all of {count} reports were taken:\n{output}"
    return spent_ns / count / 1000


def run(trial: Trial) -> None:
    if missing := [program for program in ("wrk", "nginx") if not shutil.which(program)]:
        raise SystemExit(f"This workload needs {' and '.join(missing)} on the PATH.")
    daemon, client = trial.daemon, trial.daemon.client()
    free = trial.upload_floor(client)
    trips = [(trial.dice.choice(free), trial.dice.choice(free)) for _ in range(CANDIDATE_TRIPS)]
    trips.sort(key=lambda trip: -math.dist(*trip))
    requests = trial.folder / "requests"
    rows = []
    print(f"  {'round':8} {'fleetpathd us':>14} {'nginx us':>10} {'ratio':>8}")
    with run_nginx(trial.folder, constant_server) as nginx:
        for number in range(1, trial.rounds + 1):
            routes = dispatch(client, trips, VEHICLES)
            lines = [f"{path} {body}\n" for path, body in position_reports(routes)]
            requests.write_text("".join(lines))
            plans = daemon.metric("fleetpath_replans_total")
            ours_us = replay_cpu_us(daemon.pid, daemon.port, requests, len(lines))
            theirs_us = replay_cpu_us(nginx.pid, nginx.port, requests, len(lines))
            assert daemon.metric("fleetpath_replans_total") == plans, "a vehicle left its route"
            reached = {route["session"]: route["position"] for route in client.ok("GET", f"{SITE}/sessions")["routes"]}
            steps = len(lines) // VEHICLES
            assert reached == {
                f"agv-{i}": list(route[steps]) for i, route in enumerate(routes)
            }, "a vehicle fell behind"
            rows.append((ours_us, theirs_us, ours_us / theirs_us))
            print_row(number, *rows[-1])
    print_row("median", *map(statistics.median, zip(*rows)))
    print(f"  {len(lines)} reports a round, from {VEHICLES} vehicles over {CONNECTIONS} connections")
