"""A warehouse and a network of lanes at any size, in each format that an upload takes."""

import json
import math
import struct
import zlib
from typing import Any

from tests.bench.http.upload import YAML, form, warehouse_pgm

LETTERS = bytes.maketrans(b"\xfe\x00", b".#")
PITCH_M = 2

Nodes = list[tuple[int, int]]
Edges = list[tuple[int, int]]


def encode(body: Any) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def pixel_rows(cells: int) -> list[bytes]:
    side = math.isqrt(cells)
    pixels = warehouse_pgm(side)[-side * side :]
    return [pixels[at : at + side] for at in range(0, len(pixels), side)]


def rows(cells: int) -> list[str]:
    return [row.translate(LETTERS).decode() for row in pixel_rows(cells)]


def moving_ai(lines: list[str]) -> bytes:
    head = ["type octile", f"height {len(lines)}", f"width {len(lines[0])}", "map"]
    return "\n".join([*head, *lines, ""]).replace("#", "@").encode()


def pgm(cells: int) -> bytes:
    return form(yaml=YAML, image=warehouse_pgm(math.isqrt(cells)))


def png(cells: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    lines = pixel_rows(cells)
    head = struct.pack(">IIBBBBB", len(lines), len(lines), 8, 0, 0, 0, 0)
    chunks = [b"IHDR" + head, b"IDAT" + zlib.compress(b"\0" + b"\0".join(lines)), b"IEND"]
    return form(yaml=YAML, image=b"".join([b"\x89PNG\r\n\x1a\n", *map(chunk, chunks)]))


def occupancy_grid(cells: int) -> bytes:
    lines = pixel_rows(cells)
    origin = {"position": {"x": 0, "y": 0}, "orientation": {"w": 1}}
    info = {"resolution": 0.1, "width": len(lines), "height": len(lines), "origin": origin}
    return encode({"info": info, "data": [0 if pixel else 100 for line in lines for pixel in line]})


def network(count: int) -> tuple[Nodes, Edges]:
    """One-way aisles that alternate, and a two-way lane across them at each end and at every tenth node."""
    side = math.isqrt(count)
    nodes = [(x * PITCH_M, y * PITCH_M) for y in range(side) for x in range(side)]
    edges = []
    for at in range(len(nodes)):
        y, x = divmod(at, side)
        if x:
            edges.append((at, at - 1) if y % 2 else (at - 1, at))
        if y and (x % 10 == 0 or x == side - 1):
            edges += [(at - side, at), (at, at - side)]
    return nodes, edges


def graph(count: int) -> bytes:
    nodes, edges = network(count)
    return encode(
        {
            "nodes": [{"id": f"n{i}", "x": x, "y": y} for i, (x, y) in enumerate(nodes)],
            "edges": [{"from": f"n{a}", "to": f"n{b}", "max_speed": 1.5} for a, b in edges],
        }
    )


def lif(count: int) -> bytes:
    nodes, edges = network(count)
    on_node = {"mapId": "hall", "vehicleTypeNodeProperties": [{"vehicleTypeId": "tug"}]}
    on_edge = {"vehicleTypeEdgeProperties": [{"vehicleTypeId": "tug", "maxSpeed": 1.5, "rotationAllowed": True}]}
    layout = {
        "nodes": [{"nodeId": f"n{i}", "nodePosition": {"x": x, "y": y}} | on_node for i, (x, y) in enumerate(nodes)],
        "edges": [{"edgeId": f"{a}-{b}", "startNodeId": f"n{a}", "endNodeId": f"n{b}"} | on_edge for a, b in edges],
    }
    return encode({"layouts": [layout]})


def nav2(count: int) -> bytes:
    nodes, edges = network(count)
    points = [
        {"properties": {"id": i, "frame": "map"}, "geometry": {"type": "Point", "coordinates": node}}
        for i, node in enumerate(nodes)
    ]
    lines = [
        {"properties": {"id": i, "startid": a, "endid": b}, "geometry": {"type": "LineString"}}
        for i, (a, b) in enumerate(edges, len(nodes))
    ]
    return encode({"features": points + lines})


def rmf(count: int) -> bytes:
    nodes, edges = network(count)
    lanes = [f"    - [{a}, {b}, {{speed_limit: 1.5}}]" for a, b in edges]
    vertices = [f"    - [{x}, {y}, {{name: n{i}}}]" for i, (x, y) in enumerate(nodes)]
    return "\n".join(["levels:", "  L1:", "    lanes:", *lanes, "    vertices:", *vertices, ""]).encode()


def opentcs(count: int) -> bytes:
    nodes, edges = network(count)
    points = [f'<point name="n{i}" positionX="{x * 1000}" positionY="{y * 1000}"/>' for i, (x, y) in enumerate(nodes)]
    limits = f'length="{PITCH_M * 1000}" maxVelocity="1500" maxReverseVelocity="0"'
    paths = [f'<path name="{a}-{b}" sourcePoint="n{a}" destinationPoint="n{b}" {limits}/>' for a, b in edges]
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<model>", *points, *paths, "</model>"]).encode()
