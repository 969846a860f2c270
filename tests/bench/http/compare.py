"""Plans the same random trips on a map with every planner and heuristic, and prints the means."""

import argparse
import json
import random
import statistics
import tempfile
from pathlib import Path
from typing import Any

import yaml

from tests.bench.http.trial import SITE
from tests.bench.http.upload import FORM_HEADERS, form
from tests.system.harness import Client, Daemon

Json = dict[str, Any]

HEURISTICS = ["euclidean", "octile", "chebyshev", "manhattan", "blend", "landmarks"]
SEARCHES: list[Json] = [
    {},
    *({"algorithm": name} for name in ("dijkstra", "astar", "dstar_lite", "lpa_star")),
    *({"algorithm": "astar", "heuristic": name} for name in HEURISTICS),
    {"algorithm": "astar", "weight": 2},
    {"algorithm": "astar", "queue_cap": 100},
]
SAMPLERS = ["rrt", "rrt_then_astar", "rrt_star", "astar_then_rrt_star"]
TRIES_PER_TRIP = 200
ROS_RADIUS_M = 0.3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/compare.sh", description=__doc__)
    parser.add_argument("map", type=Path, help="any file that can be uploaded; of a ROS map, the YAML")
    parser.add_argument("--trips", type=int, default=20)
    parser.add_argument("--vehicle", type=json.loads, default={}, metavar="JSON", help='such as {"radius": 0.4}')
    parser.add_argument("--budget-ms", type=float, default=100, help="for each plan that samples")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.trips < 1 or not isinstance(arguments.vehicle, dict):
        parser.error("--trips must be at least 1, and --vehicle an object")
    return arguments


def upload(client: Client, path: Path) -> tuple[Json, Json]:
    """Returns the summary, and what a vehicle must say of itself on this map."""
    text = path.read_bytes()
    keys = yaml.safe_load(text) if path.suffix in (".yaml", ".yml") else None
    if isinstance(keys, dict) and "image" in keys:
        reply = client.call(
            "PUT", SITE, form(yaml=text, image=(path.parent / keys["image"]).read_bytes()), FORM_HEADERS
        )
        vehicle: Json = {"radius": ROS_RADIUS_M}
    else:
        reply = client.call("PUT", SITE, text)
        vehicle = {"loaded": False, "type": (reply.json.get("types") or [None])[0]}
    if reply.status != 201:
        raise SystemExit(f"{path}: {reply.json['detail']}")
    return reply.json, vehicle


def plan(client: Client, body: Json) -> Json:
    """A refusal has a `detail` and no `stats`."""
    answer: Json = client.call("POST", f"{SITE}/plan?units=cells&path=none", body).json
    return answer


def pick_trips(client: Client, summary: Json, vehicle: Json, count: int, dice: random.Random) -> list[Json]:
    nodes = client.ok("GET", f"{SITE}/export")["nodes"] if summary["kind"] == "graph" else []

    def place() -> Any:
        return dice.choice(nodes)["id"] if nodes else [dice.randrange(summary[side]) for side in ("width", "height")]

    trips = []
    for _ in range(count * TRIES_PER_TRIP):
        trip = {"start": place(), "goal": place(), "vehicle": vehicle}
        route = plan(client, trip)
        if route.get("pointer", "").startswith("/vehicle"):
            raise SystemExit(route["detail"])
        trips += [trip] * bool(route.get("cost"))
        if len(trips) == count:
            break
    if not trips:
        raise SystemExit("No trip has a way for this vehicle. Try another --vehicle.")
    return trips


def print_row(choice: Json, routes: list[Json], least: list[float]) -> None:
    name = ", ".join(value if isinstance(value, str) else f"{key} {value:g}" for key, value in choice.items())
    if "detail" in routes[0]:
        print(f"| {name} | refused: {routes[0]['detail']} | | | | | |")
        return
    whole = [(route, cost) for route, cost in zip(routes, least) if route["status"] in ("ok", "arrived")]
    cells = [
        name or "(default)",
        f"{len(whole)}/{len(routes)}",
        f"{statistics.mean(route['cost'] for route, _ in whole):.2f}" if whole else "",
        f"{statistics.mean(route['cost'] / cost for route, cost in whole):.3f}" if whole else "",
        "yes" if all(route["optimal"] for route in routes) else "no",
        f"{statistics.mean(route['stats']['expanded'] for route in routes):,.0f}",
        f"{statistics.mean(route['stats']['time_us'] for route in routes) / 1000:.2f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def compare(client: Client, arguments: argparse.Namespace) -> None:
    summary, vehicle = upload(client, arguments.map)
    trips = pick_trips(client, summary, vehicle | arguments.vehicle, arguments.trips, random.Random(arguments.seed))
    least = [plan(client, trip)["cost"] for trip in trips]
    samplers = [{"algorithm": name, "budget_ms": arguments.budget_ms} for name in SAMPLERS]
    print("| Planner | Solved | Cost | Over the default's | Optimal | Nodes expanded | Time, ms |\n" + "|---" * 7 + "|")
    for choice in SEARCHES + samplers * (summary["kind"] == "grid"):
        plan(client, trips[0] | choice)  # Landmarks are worked out once, on first use.
        print_row(choice, [plan(client, trip | choice | {"seed": arguments.seed}) for trip in trips], least)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="fleetpath-") as folder:
        daemon = Daemon(Path(folder))
        try:
            daemon.start()
            compare(daemon.client(), arguments)
        except (OSError, yaml.YAMLError) as error:
            raise SystemExit(error) from None
        finally:
            daemon.stop()


main()
