"""The calls that a user makes. Each scene sets up a site of some size, and then times its calls."""

import math
import random
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

from tests.bench.http import layouts
from tests.bench.http.meter import CHUNK_BYTES, Meter
from tests.bench.http.trial import SITE, warehouse_rows
from tests.system.harness import Wire, wait_for

FEW_VEHICLES = 20
FLEET = 200
FLOORS = 3
STEPS = 3
TTL_S = 0.5

Scene = Callable[[Meter, int, random.Random], None]
# Uploads a map of some size, and returns places to drive between.
Ground = Callable[[Meter, int], list[Any]]


def open_cells(rows: list[str], stride: int) -> list[Any]:
    """Every so many cells, those with open floor for `stride - 1` cells round them."""
    near = range(1 - stride, stride, max(1, stride - 1))
    along = [range(stride - 1, side - stride + 1, stride) for side in (len(rows[0]), len(rows))]
    return [[x, y] for y in along[1] for x in along[0] if all(rows[y + v][x + u] == "." for v in near for u in near)]


def grid(meter: Meter, cells: int) -> list[Any]:
    rows = layouts.rows(cells)
    meter.call("PUT", "", {"rows": rows})
    return open_cells(rows, max(7, len(rows) // 100))


def floors(meter: Meter, cells: int) -> list[Any]:
    rows = layouts.rows(cells // FLOORS)
    lifts = [{"places": [[at, at, floor] for floor in range(FLOORS)], "cost": 30} for at in (1, len(rows) - 2)]
    meter.call("PUT", "", {"floors": [{"rows": rows}] * FLOORS, "lifts": lifts})
    return [[*cell, floor] for cell in open_cells(rows, 7) for floor in range(FLOORS)]


def lanes(meter: Meter, nodes: int) -> list[Any]:
    meter.call("PUT", "", layouts.graph(nodes))
    return [f"n{i}" for i in range(math.isqrt(nodes) ** 2)]


def warehouse(meter: Meter, _: int = 0) -> list[Any]:
    meter.call("PUT", "", {"rows": warehouse_rows()})
    return open_cells(warehouse_rows(), 1)


def dispatch(
    meter: Meter, places: list[Any], count: int, dice: random.Random, query: str = "", **more: Any
) -> list[Any]:
    """Opens sessions at different places, and returns their routes."""
    trips = zip(dice.sample(places, count), dice.sample(places, count))
    bodies = [{"start": start, "goal": goal, "seq": 0} | more for start, goal in trips]
    return [meter.call("PUT", f"/sessions/agv-{i}{query}", body).json for i, body in enumerate(bodies)]


def report_all(meter: Meter, reports: list[Any]) -> list[Any]:
    reply = meter.call("POST", "/positions", {"reports": reports}).json
    assert not reply["errors"], reply["errors"][0]
    return list(reply["routes"])


def upload(write: Callable[[int], bytes]) -> Scene:
    def scene(meter: Meter, size: int, _: random.Random) -> None:
        body = write(size)
        with meter.timing():
            meter.call("PUT", "", body)

    return scene


@dataclass
class Kind:
    ground: Ground = grid
    vehicle: dict[str, float] = field(default_factory=dict)
    query: str = ""
    size: int = 200_000

    def first_plans(self, meter: Meter, size: int, dice: random.Random) -> None:
        places = self.ground(meter, size)
        with meter.timing():
            dispatch(meter, places, FEW_VEHICLES, dice, self.query, vehicle=self.vehicle)

    def replans(self, meter: Meter, size: int, dice: random.Random) -> None:
        """The middle of each route is blocked and cleared."""
        dispatch(meter, self.ground(meter, size), FEW_VEHICLES, dice, self.query, vehicle=self.vehicle)
        paths = [route["path"] for route in meter.call("GET", "/sessions?path=cells").json["routes"]]
        key = "node" if self.ground is lanes else "cell"
        changes = [{key: path[len(path) // 2], "blocked": lands} for path in paths for lands in (True, False)]
        with meter.timing():
            for change in changes:
                meter.call("POST", f"/deltas{self.query}", {"changes": [change]})


def wide_delta(where: Callable[[int], dict[str, Any]]) -> Scene:
    """A square of so many cells, in a map of twice its side, becomes dear and plain again."""

    def scene(meter: Meter, cells: int, dice: random.Random) -> None:
        dispatch(meter, grid(meter, 4 * cells), FEW_VEHICLES, dice)
        with meter.timing():
            for cost in (3, 1):
                meter.call("POST", "/deltas", {"changes": [where(math.isqrt(cells)) | {"cost": cost}]})

    return scene


def entries(roster: str, body: Callable[[Any], Any]) -> Scene:
    def scene(meter: Meter, count: int, dice: random.Random) -> None:
        places = warehouse(meter)
        dispatch(meter, places, FEW_VEHICLES, dice)
        with meter.timing():
            for i, place in enumerate(dice.sample(places, count)):
                meter.call("PUT", f"/{roster}/e{i}", body(place))
            meter.call("GET", f"/{roster}")

    return scene


def expiry(meter: Meter, count: int, dice: random.Random) -> None:
    """Each source sets a block, and all end by themselves."""
    places = warehouse(meter)
    dispatch(meter, places, FEW_VEHICLES, dice)
    cells = meter.call("GET", "").json["cells"]
    with meter.timing():
        for i, cell in enumerate(dice.sample(places, count)):
            meter.call(
                "POST", "/deltas", {"source": f"s{i}", "ttl_s": TTL_S, "changes": [{"cell": cell, "blocked": True}]}
            )
        time.sleep(TTL_S)
        wait_for(lambda: meter.call("GET", "").json["cells"] == cells, "the blocks to end")


def openings(meter: Meter, count: int, dice: random.Random) -> None:
    places = warehouse(meter)
    with meter.timing():
        dispatch(meter, places, count, dice)


def positions(meter: Meter, count: int, dice: random.Random) -> None:
    routes = dispatch(meter, warehouse(meter), count, dice, "?path=cells")
    with meter.timing():
        for step in range(1, STEPS + 1):
            places = {route["session"]: route["path"][: step + 1][-1] for route in routes}
            report_all(meter, [{"session": name, "position": place, "seq": step} for name, place in places.items()])


def traffic(is_batched: bool) -> Scene:
    def scene(meter: Meter, count: int, dice: random.Random) -> None:
        places = warehouse(meter)
        dispatch(meter, places, count, dice)
        routes = {route["session"]: route for route in meter.call("PUT", "/traffic", {"enabled": True}).json["routes"]}
        assert len(routes) == count
        with meter.timing():
            for seq in range(1, STEPS + 1):
                reports = {name: {"position": route["released"][:2][-1], "seq": seq} for name, route in routes.items()}
                if is_batched:
                    news = report_all(meter, [report | {"session": name} for name, report in reports.items()])
                else:
                    news = [meter.call("POST", f"/sessions/{name}/position", reports[name]).json for name in reports]
                routes |= {route["session"]: route for route in news}

    return scene


def matrix(ground: Ground, size: int) -> Scene:
    def scene(meter: Meter, pairs: int, dice: random.Random) -> None:
        places = ground(meter, size)
        with meter.timing():
            meter.call(
                "POST", "/matrix", {end: dice.sample(places, math.isqrt(pairs)) for end in ("sources", "targets")}
            )

    return scene


def events(meter: Meter, count: int, dice: random.Random) -> None:
    """So many readers take a snapshot of the fleet, and then each round of its new goals."""

    def hear(readers: list[Wire], version: int) -> None:
        mark = b'data: {"version":%d,' % version
        for reader in readers:
            heard = bytearray()
            with meter.waiting():
                while mark not in heard:
                    heard += reader.socket.recv(CHUNK_BYTES)
            meter.exchanges.append((1, len(heard)))

    places = warehouse(meter)
    routes = dispatch(meter, places, FLEET, dice, vehicle={"moves": 4})
    with ExitStack() as stack, meter.timing():
        readers = [stack.enter_context(closing(Wire(meter.daemon.port))) for _ in range(count)]
        for reader in readers:
            reader.send(f"GET {SITE}/events HTTP/1.0\r\nHost: localhost\r\n\r\n")
        hear(readers, 1)
        for step in range(STEPS):
            stands = [{"session": route["session"], "position": route["position"]} for route in routes]
            report_all(meter, [stand | {"goal": dice.choice(places)} for stand in stands])
            hear(readers, meter.call("POST", "/deltas", {"changes": [{"cell": [step, 0], "cost": 2}]}).json["version"])


def on_site(act: Callable[[Meter], Any], ground: Ground) -> Scene:
    """The size is that of the fleet on the warehouse, and otherwise that of the map."""

    def scene(meter: Meter, size: int, dice: random.Random) -> None:
        dispatch(meter, ground(meter, size), size if ground is warehouse else FEW_VEHICLES, dice)
        with meter.timing():
            act(meter)

    return scene


def read(path: str, ground: Ground) -> Scene:
    return on_site(lambda meter: meter.call("GET", path), ground)


def restart(meter: Meter) -> None:
    """Until every route is planned again."""
    meter.daemon.stop()
    with meter.waiting():
        meter.daemon.start()
    meter.client = meter.daemon.client()
    meter.call("GET", "/sessions")
