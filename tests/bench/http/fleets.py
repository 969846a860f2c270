"""Deltas to a whole fleet: the workloads of build/bench, played to the daemon straight after their baselines."""

import json
import math
import statistics
import subprocess
import time
from dataclasses import dataclass

from tests.bench.http.trial import SITE, Trial
from tests.system.harness import PROGRAM


@dataclass
class Replay:
    workload: str
    __doc__: str

    def run(self, trial: Trial) -> None:
        transcript = trial.folder / "transcript"
        command = [PROGRAM.with_name("bench"), "--only", self.workload, "--transcript", transcript]
        command += ["--seed", str(trial.seed), *(["--ros", trial.ros_file] if trial.ros_file else [])]
        subprocess.run(command, check=True)
        *calls, (_, baseline_us, costs) = map(json.loads, transcript.read_text().splitlines())
        client = trial.daemon.client()
        times_ms, reply_bytes = [], 0
        for role, method, path, body in calls:
            data = json.dumps(body).encode()
            start = time.perf_counter()
            reply = client.call(method, SITE + path, data)
            if role == "timed":
                times_ms.append((time.perf_counter() - start) * 1000)
                reply_bytes += len(reply.body)
            assert reply.status < 300, reply.body
        routes = client.ok("GET", f"{SITE}/sessions?path=none")["routes"]
        assert math.isclose(sum(route["cost"] or 0 for route in routes), costs, rel_tol=1e-6), "the costs differ"
        mean_ms = statistics.mean(times_ms)
        print(
            f"  over HTTP: mean {mean_ms:.2f} ms, median {statistics.median(times_ms):.2f} ms, replies of"
            f" {reply_bytes / len(times_ms) / 1000:.0f} kB; the baseline takes {baseline_us / 1000 / mean_ms:.0f} times as long"
        )


pallets = Replay("pallet", "A pallet lands or is lifted among 200 vehicles with bodies, beside A* for all of them.")
