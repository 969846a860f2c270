"""A floor, and a plain Dijkstra that judges routes on it. It shares nothing with the planner."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Cell = tuple[int, int]
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]


@dataclass(frozen=True)
class Floor:
    """Rows as uploaded, under the blocks and costs of deltas."""

    rows: tuple[str, ...]
    blocks: frozenset[Cell] = frozenset()
    costs: frozenset[tuple[Cell, float]] = frozenset()

    def changed(self, changes: list[dict[str, Any]]) -> "Floor":
        """Takes changes of `blocked` or `cost` in a `rect`."""
        blocks, costs = set(self.blocks), dict(self.costs)
        for change in changes:
            x0, y0, x1, y1 = change["rect"]
            cells = {(x, y) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)}
            if "cost" in change:
                costs = {cell: cost for cell, cost in costs.items() if cell not in cells}
                costs.update({cell: change["cost"] for cell in cells if change["cost"] != self.uploaded_cost(cell)})
            else:
                blocks = blocks | cells if change["blocked"] else blocks - cells
        return Floor(self.rows, frozenset(blocks), frozenset(costs.items()))

    def uploaded_cost(self, cell: Cell) -> float:
        letter = self.rows[cell[1]][cell[0]]
        return int(letter) if letter.isdigit() else 1


@lru_cache(maxsize=256)
def open_cells(floor: Floor) -> dict[Cell, float]:
    """Each with its cost."""
    costs = dict(floor.costs)
    cells = ((x, y) for y, row in enumerate(floor.rows) for x, letter in enumerate(row) if letter not in "#?")
    return {cell: costs.get(cell) or floor.uploaded_cost(cell) for cell in cells if cell not in floor.blocks}


def steps_from(cells: dict[Cell, float], cell: Cell, moves: int) -> Iterator[tuple[Cell, float]]:
    x, y = cell
    for dx, dy in STEPS[:moves]:
        to = (x + dx, y + dy)
        if to in cells and (x + dx, y) in cells and (x, y + dy) in cells:
            yield to, math.hypot(dx, dy) * (cells[cell] + cells[to]) / 2


@lru_cache(maxsize=4096)
def least_cost(floor: Floor, start: Cell, goal: Cell, moves: int) -> float:
    cells = open_cells(floor)
    best = {start: 0.0}
    queue = [(0.0, start)] if start in cells and goal in cells else []
    while queue:
        cost, cell = heapq.heappop(queue)
        if cell == goal:
            return cost
        if cost == best[cell]:
            for to, step in steps_from(cells, cell, moves):
                if cost + step < best.get(to, math.inf):
                    best[to] = cost + step
                    heapq.heappush(queue, (cost + step, to))
    return math.inf


def path_cost(floor: Floor, path: list[Cell], moves: int) -> float:
    """Infinite if it cannot be driven."""
    cells = open_cells(floor)
    if not path or any(cell not in cells for cell in path):
        return math.inf
    return sum(dict(steps_from(cells, a, moves)).get(b, math.inf) for a, b in zip(path, path[1:]))


def is_cheapest(floor: Floor, route: dict[str, Any], moves: int) -> bool:
    """Whether the route, with its path as cells, is a right answer for its own position and goal."""
    path = [(x, y) for x, y in route["path"]]
    if route["goal"] is None:
        return route["status"] == "parked" and not path
    start, goal = tuple(route["position"]), tuple(route["goal"])
    least = least_cost(floor, start, goal, moves)
    if least == math.inf:
        return route["status"] == "no_path" and not path
    return (
        route["status"] == ("arrived" if start == goal else "ok")
        and path[:1] + path[-1:] == [start, goal]
        and all(math.isclose(cost, least, rel_tol=1e-5) for cost in (route["cost"], path_cost(floor, path, moves)))
    )
