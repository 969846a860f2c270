"""Seeded maps and calls, and threads to send them from."""

import http.client
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from harness import Client, Daemon

# What a call raises when its daemon dies.
CUT_OFF = (ConnectionError, http.client.HTTPException)


def rough_rows(dice: random.Random, side: int) -> list[str]:
    """Random costs and a few walls: hard to search, and hard to compress."""
    return ["".join(dice.choices("#.23456789", k=side)) for _ in range(side)]


def any_cell(dice: random.Random, side: int) -> list[int]:
    return [dice.randrange(side), dice.randrange(side)]


def any_change(dice: random.Random, side: int) -> dict[str, Any]:
    x, y = any_cell(dice, side - 3)
    what = dice.choice([{"blocked": True}, {"blocked": False}, {"blocked": False}, {"cost": dice.randint(1, 9)}])
    return {"rect": [x, y, x + dice.randrange(4), y + dice.randrange(4)], **what}


@dataclass(frozen=True)
class Call:
    kind: str
    method: str
    path: str
    body: Any = None
    session: str = ""


def any_write(dice: random.Random, map_id: str, side: int, sessions: int) -> Call:
    """A delta, or a call about one of the sessions v0, v1 and so on, which may not be open."""
    session = f"v{dice.randrange(sessions)}"
    path = f"/v1/maps/{map_id}/sessions/{session}"
    place, goal = any_cell(dice, side), any_cell(dice, side)
    calls = [
        Call("delta", "POST", f"/v1/maps/{map_id}/deltas", {"changes": [any_change(dice, side) for _ in range(3)]}),
        Call("position", "POST", f"{path}/position", {"position": place}, session),
        Call("goal", "POST", f"{path}/goal", {"goal": goal if dice.randrange(8) else None}, session),
        Call("open", "PUT", path, {"start": place, "goal": goal, "vehicle": {"moves": dice.choice([4, 8])}}, session),
        Call("close", "DELETE", path, None, session),
    ]
    return dice.choices(calls, weights=[3, 4, 2, 3, 1])[0]


def send(client: Client, call: Call) -> tuple[int, Any]:
    """The status and the JSON, with paths as cells. That is None without a body, or if the session is not open."""
    reply = client.call(call.method, call.path + ("" if call.method == "DELETE" else "?path=cells"), call.body)
    assert reply.status < 300 or (call.session and reply.status == 404), f"{call}: {reply.status} {reply.body!r}"
    return reply.status, reply.json if reply.status in (200, 201) else None


def routes_of(client: Client, map_id: str, *without: str) -> dict[str, Any]:
    routes = client.ok("GET", f"/v1/maps/{map_id}/sessions?path=cells")["routes"]
    return {route["session"]: omit(route, *without) for route in routes}


def omit(route: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in route.items() if key not in keys}


@contextmanager
def repeating(*steps: Callable[[], object], pause_s: float = 0) -> Iterator[None]:
    """Repeats each step on a thread of its own until the block ends. What a step raises is raised then."""
    over = threading.Event()

    def repeat(step: Callable[[], object]) -> None:
        while not over.wait(pause_s):
            step()

    with ThreadPoolExecutor(len(steps)) as pool:
        runs = [pool.submit(repeat, step) for step in steps]
        try:
            yield
        finally:
            over.set()
            for run in runs:
                run.result()


def store_bytes(daemon: Daemon) -> int:
    return sum(file.stat().st_size for file in daemon.data_dir.iterdir())
