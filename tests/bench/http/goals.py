"""Server CPU for a new goal, in batches to 1,000 vehicles, beside the tuned A* on the same trips."""

import ctypes
import math
import statistics
import subprocess
import time
from pathlib import Path

from tests.bench.http.layouts import moving_ai
from tests.bench.http.trial import SITE, Trial, Trip, cpu_ns, print_row, warehouse_rows
from tests.system.harness import ROOT

VEHICLES = 1000
MOST_DRAWS = 100 * VEHICLES
MOVES = 8
A_STAR_SOURCES = ("tests/bench/a_star.c", "tests/support/floor.c", "tests/support/frontier.c")


class Cell(ctypes.Structure):
    _fields_ = [("x", ctypes.c_int32), ("y", ctypes.c_int32)]


class Floor(ctypes.Structure):
    _fields_ = [("width", ctypes.c_int32), ("height", ctypes.c_int32), ("squares", ctypes.c_void_p)]


class Contender(ctypes.Structure):
    """The head of that in contender.h."""

    _fields_ = [
        ("name", ctypes.c_char_p),
        ("open", ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.POINTER(Floor))),
        ("first_plan", ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p, Cell, Cell, ctypes.POINTER(Cell))),
    ]


class AStar:
    """a_star.c, built as a shared library."""

    def __init__(self, folder: Path, map_file: Path) -> None:
        path = folder / "a_star.so"
        flags = "-std=c17 -D_GNU_SOURCE -I. -O3 -fPIC -shared".split()
        subprocess.run(["cc", *flags, *A_STAR_SOURCES, "-o", path], cwd=ROOT, check=True)
        self.library = ctypes.CDLL(str(path))
        self.library.floor_read_moving_ai.restype = Floor
        self.library.floor_drive.restype = ctypes.c_double
        self.floor = self.library.floor_read_moving_ai(bytes(map_file))
        self.contender = Contender.in_dll(self.library, "FRESH_A_STAR")
        self.planner = self.contender.open(self.floor)
        self.points = (Cell * (self.floor.width * self.floor.height))()

    def plan(self, trip: Trip) -> tuple[float, int] | None:
        """The cost and the nanoseconds of CPU, if there is a way."""
        plan, start, goal = self.contender.first_plan, Cell(*trip[0]), Cell(*trip[1])
        before_ns = time.thread_time_ns()
        count = plan(self.planner, start, goal, self.points)
        spent_ns = time.thread_time_ns() - before_ns
        cost = self.library.floor_drive(ctypes.byref(self.floor), self.points, ctypes.c_size_t(count), MOVES)
        return (cost, spent_ns) if count else None


def run(trial: Trial) -> None:
    client = trial.daemon.client()
    free = trial.upload_floor(client)
    generated = trial.folder / "warehouse.map"
    generated.write_bytes(moving_ai(warehouse_rows()))
    a_star = AStar(trial.folder, trial.map_file or generated)
    for vehicle in range(VEHICLES):
        client.ok("PUT", f"{SITE}/sessions/agv-{vehicle}", {"start": trial.dice.choice(free)})
    rows = []
    print(f"  {'round':8} {'fleetpathd us':>14} {'A* us':>10} {'A*/ours':>8}")
    for number in range(1, trial.rounds + 1):
        reports, plans = [], []
        for _ in range(MOST_DRAWS):
            start, goal = trial.dice.sample(free, 2)
            if plan := a_star.plan((start, goal)):
                reports.append({"session": f"agv-{len(plans)}", "position": start, "goal": goal, "seq": number})
                plans.append(plan)
            if len(plans) == VEHICLES:
                break
        else:
            raise SystemExit(f"The map has too few open ways for {VEHICLES} vehicles.")
        before_ns = cpu_ns(trial.daemon.pid)
        routes = client.ok("POST", f"{SITE}/positions", {"reports": reports})["routes"]
        ours_us = (cpu_ns(trial.daemon.pid) - before_ns) / VEHICLES / 1000
        for route, (cost, _) in zip(routes, plans, strict=True):
            assert math.isclose(route["cost"], cost, rel_tol=1e-4), (route, cost)
        theirs_us = statistics.mean(spent_ns for _, spent_ns in plans) / 1000
        rows.append((ours_us, theirs_us, theirs_us / ours_us))
        print_row(number, *rows[-1])
    print_row("median", *map(statistics.median, zip(*rows)))
