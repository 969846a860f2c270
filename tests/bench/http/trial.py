"""What a workload is given, and the maps and vehicles that workloads share."""

import random
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.system.harness import Client, Daemon

SITE = "/v1/maps/site"

Cell = tuple[int, int]
Trip = tuple[Cell, Cell]


@dataclass
class Trial:
    daemon: Daemon
    folder: Path
    map_file: Path | None
    ros_file: Path | None
    nodes: int | None
    lane_peers: list[Path]
    calls: str
    rounds: int
    seed: int

    def __post_init__(self) -> None:
        self.dice = random.Random(self.seed)

    def upload_floor(self, client: Client) -> list[Cell]:
        """Uploads the given map or a warehouse, and returns its free cells."""
        client.ok("PUT", SITE, self.map_file.read_bytes() if self.map_file else {"rows": warehouse_rows()})
        rows = client.ok("GET", f"{SITE}/export")["rows"]
        return [(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter == "."]


def cpu_ns(pid: int) -> int:
    """User and system time of all its threads and children."""
    total = 0
    for thread in Path(f"/proc/{pid}/task").iterdir():
        total += int((thread / "schedstat").read_text().split()[0])
        total += sum(cpu_ns(int(child)) for child in (thread / "children").read_text().split())
    return total


def print_row(label: object, ours_us: float, theirs_us: float, ratio: float) -> None:
    print(f"  {label!s:8} {ours_us:14.2f} {theirs_us:10.2f} {ratio:8.2f}", flush=True)


def p99(latencies: list[float]) -> float:
    return statistics.quantiles(latencies, n=100)[-1]


def warehouse_rows() -> list[str]:
    """20 by 40 racks of 10 by 2 cells, with aisles of 2 cells and an open hall at each end."""
    racks = "." * 50 + "..".join(["#" * 10] * 20) + "." * 50
    aisle = ["." * len(racks)] * 2
    return (aisle + [racks] * 2) * 40 + aisle


def dispatch(client: Client, trips: Iterable[Trip], vehicles: int) -> list[list[Cell]]:
    """Puts each vehicle at the start of the next trip that has a way, and returns the cells of their routes."""
    routes: list[list[Cell]] = []
    for start, goal in trips:
        body = {"start": start, "goal": goal, "seq": 0}
        route = client.ok("PUT", f"{SITE}/sessions/agv-{len(routes)}?path=cells", body)
        if route["status"] == "ok":
            routes.append([(x, y) for x, y in route["path"]])
        if len(routes) == vehicles:
            return routes
    raise SystemExit(f"The map has too few open ways for {vehicles} vehicles.")


def position_reports(routes: list[list[Cell]]) -> Iterator[tuple[str, str]]:
    """The path and body of each report, as the vehicles step in turn until the first arrives."""
    for step in range(1, min(map(len, routes))):
        for vehicle, route in enumerate(routes):
            x, y = route[step]
            yield f"{SITE}/sessions/agv-{vehicle}/position", f'{{"position":[{x},{y}],"seq":{step}}}'
