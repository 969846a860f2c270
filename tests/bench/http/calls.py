"""Each call at a usual size and at ten times that, beside moving its bytes. None should grow over 15 times."""

import random
import re
import statistics
import tempfile
from dataclasses import astuple
from pathlib import Path

from tests.bench.http import layouts, scenes
from tests.bench.http.meter import Meter, Spent
from tests.bench.http.scenes import Kind, Scene, floors, grid, lanes, warehouse
from tests.bench.http.trial import Trial
from tests.system.harness import Daemon

SCALE = 10
MOST_GROWTH = 15
# A smaller peak is the allocator's slack, and no base for a ratio.
LEAST_MB = 1.0

GRID_FORMATS = {
    "rows": lambda cells: layouts.encode({"rows": layouts.rows(cells)}),
    "Moving AI": lambda cells: layouts.moving_ai(layouts.rows(cells)),
    "PGM": layouts.pgm,
    "PNG": layouts.png,
}
GRAPH_FORMATS = {
    "graph": layouts.graph,
    "LIF": layouts.lif,
    "Nav2": layouts.nav2,
    "RMF": layouts.rmf,
    "openTCS": layouts.opentcs,
}
KINDS = {
    "8 moves": Kind(),
    "4 moves": Kind(vehicle={"moves": 4}),
    "radius": Kind(vehicle={"radius": 4}),
    "turn_cost": Kind(vehicle={"turn_cost": 5}, size=50_000),
    "smooth": Kind(query="?path=smooth"),
    "floors": Kind(floors),
    "graph": Kind(lanes, size=5000),
}
SHAPES = {
    "rect": lambda side: {"rect": [0, 0, side - 1, side - 1]},
    "polygon": lambda side: {"polygon": [[0, 0], [side, 1], [side - 1, side], [1, side - 1]]},
    "cells": lambda side: {"cells": [[x, y] for y in range(side) for x in range(side)]},
}

# The name, the usual size, what that counts, and the scene.
CALLS: list[tuple[str, int, str, Scene]] = [
    *((f"upload {name}", 1_000_000, "cells", scenes.upload(write)) for name, write in GRID_FORMATS.items()),
    ("upload OccupancyGrid", 500_000, "cells", scenes.upload(layouts.occupancy_grid)),
    *((f"upload {name}", 5000, "nodes", scenes.upload(write)) for name, write in GRAPH_FORMATS.items()),
    *(
        (f"{verb} {name}", kind.size, "nodes" if kind.ground is lanes else "cells", scene)
        for name, kind in KINDS.items()
        for verb, scene in (("first plans", kind.first_plans), ("replans", kind.replans))
    ),
    *((f"delta {name}", 40_000, "cells", scenes.wide_delta(where)) for name, where in SHAPES.items()),
    ("zones", 200, "zones", scenes.entries("zones", lambda cell: {"cell": cell, "cost": 2})),
    ("stations", 200, "stations", scenes.entries("stations", lambda cell: {"places": [cell]})),
    ("expiry", 100, "sources", scenes.expiry),
    ("open sessions", 200, "vehicles", scenes.openings),
    ("report batches", 200, "vehicles", scenes.positions),
    ("traffic reports", 100, "vehicles", scenes.traffic(is_batched=False)),
    ("traffic batches", 100, "vehicles", scenes.traffic(is_batched=True)),
    ("matrix grid", 1000, "pairs", scenes.matrix(warehouse, 0)),
    ("matrix graph", 1000, "pairs", scenes.matrix(lanes, 5000)),
    ("events", 20, "readers", scenes.events),
    ("list sessions", 200, "vehicles", scenes.read("/sessions", warehouse)),
    *(
        (f"{name} {kind}", size, unit, scene)
        for kind, size, unit, ground in (("grid", 500_000, "cells", grid), ("graph", 5000, "nodes", lanes))
        for name, scene in (
            *((path, scenes.read(f"/{path}", ground)) for path in ("picture.png", "picture.txt", "export")),
            ("restart", scenes.on_site(scenes.restart, ground)),
        )
    ),
    ("restart fleet", 200, "vehicles", scenes.on_site(scenes.restart, warehouse)),
]


def play(trial: Trial, scene: Scene, size: int) -> Spent:
    with tempfile.TemporaryDirectory(dir=trial.folder) as folder:
        daemon = Daemon(Path(folder))
        try:
            daemon.start()
            meter = Meter(daemon)
            scene(meter, size, random.Random(trial.seed))
        finally:
            daemon.stop()
    return meter.spent


def growth_of(usual: Spent, large: Spent) -> tuple[float, float, float]:
    return large.cpu_ms / usual.cpu_ms, large.wall_ms / usual.wall_ms, large.peak_mb / max(usual.peak_mb, LEAST_MB)


def measure(trial: Trial, scene: Scene, size: int) -> list[Spent]:
    """At both sizes. One play is noisy, so a call that seems to grow too fast gets the medians of three."""

    def play_both() -> list[Spent]:
        return [play(trial, scene, size), play(trial, scene, size * SCALE)]

    first = play_both()
    if max(growth_of(*first)) <= MOST_GROWTH:
        return first
    return [Spent(*map(statistics.median, zip(*map(astuple, plays)))) for plays in zip(first, play_both(), play_both())]


def run(trial: Trial) -> None:
    figures = f"{'CPU ms':>8} {'wall ms':>8} {'peak MB':>8} {'bytes ms':>8}"
    print(f"  {'':42} {'at the usual size':>35} | {'at ten times that':>35} | {'growth':>17}")
    print(f"  {'call':24} {'usual size':17} {figures} | {figures} | {'CPU':>5} {'wall':>5} {'peak':>5}")
    for name, size, unit, scene in CALLS:
        if re.search(trial.calls, name):
            usual, large = measure(trial, scene, size)
            growth = growth_of(usual, large)
            columns = [" ".join(f"{figure:8.1f}" for figure in astuple(spent)) for spent in (usual, large)]
            columns.append(" ".join(f"{ratio:5.1f}" for ratio in growth) + " over" * (max(growth) > MOST_GROWTH))
            print(f"  {name:24} {f'{size:,} {unit}':17} {' | '.join(columns)}", flush=True)
