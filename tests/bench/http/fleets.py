"""Deltas to a whole fleet: the workloads of build/bench, played to the daemon straight after their baselines."""

import json
import math
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from tests.bench.http.trial import SITE, Trial, p99
from tests.system.harness import PROGRAM, wait_for


@contextmanager
def event_reader(trial: Trial) -> Iterator[None]:
    """Another process follows the site's events as the console does. It must hear of every change, with no resync."""
    heard = trial.folder / "events"
    url = f"http://127.0.0.1:{trial.daemon.port}{SITE}/events?vehicle=true"

    def has_heard(version: int) -> bool:
        return f'data: {{"version":{version},'.encode() in heard.read_bytes()

    with heard.open("wb") as out, subprocess.Popen(["curl", "-sN", "--noproxy", "*", url], stdout=out) as reader:
        try:
            wait_for(lambda: has_heard(1), "the snapshot")
            yield
            version = trial.daemon.client().ok("GET", SITE)["version"]
            wait_for(lambda: has_heard(version), "the last event")
        finally:
            reader.terminate()
    assert heard.read_bytes().count(b"event: map") == version, "the reader fell behind"
    print(f"  a reader of the events got {heard.stat().st_size / 1e6:.1f} MB")


@dataclass
class Replay:
    workload: str
    __doc__: str
    is_watched: bool = False

    def run(self, trial: Trial) -> None:
        transcript = trial.folder / "transcript"
        command = [PROGRAM.with_name("bench"), "--only", self.workload, "--transcript", transcript]
        command += ["--seed", str(trial.seed), *(["--ros", trial.ros_file] if trial.ros_file else [])]
        command += ["--nodes", str(trial.nodes)] if trial.nodes is not None else []
        command += [f"--lane-peer={peer.resolve()}" for peer in trial.lane_peers]
        command += [trial.map_file] if trial.map_file and self.workload == "fleet" else []
        subprocess.run(command, check=True)
        *lines, (_, costs) = map(json.loads, transcript.read_text().splitlines())
        baselines_us = dict(line[1:] for line in lines if line[0] == "baseline")
        calls = [(*line[:3], json.dumps(line[3]).encode()) for line in lines if line[0] != "baseline"]
        client = trial.daemon.client()
        times_ms: dict[str, list[float]] = {"upload": [], "setup": [], "timed": []}
        reply_bytes = 0
        with ExitStack() as readers:
            for role, method, path, data in calls:
                if self.is_watched and role == "timed" and not times_ms[role]:
                    readers.enter_context(event_reader(trial))
                start = time.perf_counter()
                reply = client.call(method, SITE + path, data)
                times_ms[role].append((time.perf_counter() - start) * 1000)
                reply_bytes += len(reply.body) if role == "timed" else 0
                assert reply.status < 300, f"{method} {SITE + path}: {reply.body!r}"
        routes = client.ok("GET", f"{SITE}/sessions?path=none")["routes"]
        assert math.isclose(sum(route["cost"] or 0 for route in routes), costs, rel_tol=1e-6), "the costs differ"
        deltas_ms = times_ms["timed"]
        mean_ms = statistics.mean(deltas_ms)
        print(
            f"  over HTTP: mean {mean_ms:.2f} ms, median {statistics.median(deltas_ms):.2f} ms, p99 {p99(deltas_ms):.2f} ms,"
            f" replies of {reply_bytes / len(deltas_ms) / 1000:.0f} kB;\n"
            f"    the upload takes {sum(times_ms['upload']):.0f} ms, and a first plan {statistics.mean(times_ms['setup']):.2f} ms"
        )
        for name, baseline_us in baselines_us.items():
            print(f"    {name} for all takes {baseline_us / 1000 / mean_ms:.0f} times as long as a delta")


pallets = Replay("pallet", "A pallet lands or is lifted among 200 vehicles with bodies, beside A* for all of them.")
zoned = Replay("zoned", "The same with a tenth of the floor under cost zones.")
lanes = Replay("lanes", "An edge closes or reopens among 1,000 vehicles on lanes, beside A* for all of them.")
watched = Replay("fleet", "A block lands or is lifted among 1,000 vehicles, with a reader on the event stream.", True)
