"""Uploads of ROS maps of 3,162 and 10,000 cells a side, each answered once it is in the store."""

import statistics
import time

from tests.bench.http.trial import SITE, Trial

SIDES = (3162, 10000)
YAML = b"image: site.pgm\nresolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
BOUNDARY = b"fleetpath-upload"
FREE, WALL = b"\xfe", b"\x00"

# The warehouse of racks.h, in cells of 10 cm.
LANE, RACK_LENGTH, CROSS_AISLE, RACK_DEPTH, AISLE = 40, 90, 40, 22, 33


def racks_along(side: int, rack: int, gap: int) -> list[bool]:
    return [LANE <= at < side - LANE and (at - LANE) % (rack + gap) < rack for at in range(side)]


def warehouse_pgm(side: int) -> bytes:
    racks = b"".join(WALL if covered else FREE for covered in racks_along(side, RACK_LENGTH, CROSS_AISLE))
    aisle = FREE * side
    rows = (racks if covered else aisle for covered in racks_along(side, RACK_DEPTH, AISLE))
    return b"".join([b"P5\n%d %d\n255\n" % (side, side), *rows])


def form(**parts: bytes) -> bytes:
    head = b'--%s\r\nContent-Disposition: form-data; name="%s"\r\n\r\n'
    pieces = [piece for name, data in parts.items() for piece in (head % (BOUNDARY, name.encode()), data, b"\r\n")]
    return b"".join([*pieces, b"--%s--\r\n" % BOUNDARY])


def run(trial: Trial) -> None:
    client = trial.daemon.client()
    headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY.decode()}"}
    print(f"  {'side':>6} {'body MB':>8} {'median ms':>10} {'worst ms':>9} {'peak memory MB':>15}")
    for side in SIDES:
        image = warehouse_pgm(side)
        body, walls = form(yaml=YAML, image=image), image.count(WALL)
        times_ms = []
        for _ in range(trial.rounds):
            start = time.perf_counter()
            reply = client.call("PUT", SITE, body, headers)
            times_ms.append((time.perf_counter() - start) * 1000)
            assert reply.status == 201, reply.body
            assert reply.json["cells"] == {"free": side * side - walls, "blocked": walls, "unknown": 0}, reply.body
            client.ok("DELETE", SITE)
        print(
            f"  {side:6} {len(body) / 1e6:8.0f} {statistics.median(times_ms):10.0f} {max(times_ms):9.0f}"
            f" {trial.daemon.status_kb('VmHWM') / 1000:15.0f}"
        )
