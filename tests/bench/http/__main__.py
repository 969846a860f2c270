"""Benchmarks of build/fleetpathd through HTTP. To add one, write a module with `run` and list it in WORKLOADS."""

import argparse
import tempfile
from pathlib import Path

from tests.bench.http import calls, fleets, goals, questions, reports, stall, upload
from tests.bench.http.trial import Trial
from tests.system.harness import PROGRAM, Daemon

WORKLOADS = {
    "reports": reports,
    "stall": stall,
    "pallet": fleets.pallets,
    "zoned": fleets.zoned,
    "lanes": fleets.lanes,
    "watched": fleets.watched,
    "upload": upload,
    "questions": questions,
    "goals": goals,
    "calls": calls,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -B -m tests.bench.http",
        description="\n".join(f"{name}: {workload.__doc__}" for name, workload in WORKLOADS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("workload", nargs="?", choices=WORKLOADS, help="all, if none is named")
    parser.add_argument("--map", type=Path, metavar="FILE", help="a Moving AI map, in place of the generated warehouse")
    parser.add_argument("--ros", type=Path, metavar="FILE", help="the YAML of a ROS map, likewise, for the pallets")
    parser.add_argument("--nodes", type=int, metavar="N", help="the size of the network of lanes, in place of 100,000")
    parser.add_argument(
        "--lane-peer", type=Path, action="append", default=[], metavar="LIBRARY", help="another baseline for the lanes"
    )
    parser.add_argument("--calls", default="", metavar="PATTERN", help="only the rows of calls whose names match")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for file in [arguments.map, *arguments.lane_peer]:
        if file and not file.is_file():
            parser.error(f"there is no file {file}")
    if not PROGRAM.is_file() or not PROGRAM.with_name("bench").is_file():
        parser.error("run make all build/bench first")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    for name in [arguments.workload] if arguments.workload else WORKLOADS:
        print(f"{name}: {WORKLOADS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="fleetpath-") as folder:
            daemon = Daemon(Path(folder))
            try:
                daemon.start()
                trial = Trial(
                    daemon,
                    Path(folder),
                    arguments.map,
                    arguments.ros,
                    arguments.nodes,
                    arguments.lane_peer,
                    arguments.calls,
                    arguments.rounds,
                    arguments.seed,
                )
                WORKLOADS[name].run(trial)
            finally:
                daemon.stop()


main()
