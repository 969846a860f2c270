"""What a daemon spends on some calls, and what a bare socket spends on their bytes."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.bench.http.layouts import encode
from tests.bench.http.trial import SITE, cpu_ns
from tests.system.harness import Daemon, Reply

HEAD_BYTES = 128
CHUNK_BYTES = 1 << 18
RESET_PEAK_MEMORY = "5"


@dataclass
class Spent:
    cpu_ms: float = 0
    wall_ms: float = 0
    peak_mb: float = 0
    bytes_ms: float = 0


def moving_ms(exchanges: list[tuple[int, int]]) -> float:
    """The CPU of a thread that only takes each request's bytes over loopback, and gives each reply's."""
    data = memoryview(bytes(max(map(max, exchanges), default=0)))
    spent_ms = []

    def receive(end: socket.socket, count: int, room: bytearray) -> None:
        while count:
            count -= end.recv_into(room, min(count, CHUNK_BYTES))

    def serve(end: socket.socket) -> None:
        room = bytearray(CHUNK_BYTES)
        start = time.thread_time()
        for request, reply in exchanges:
            receive(end, request, room)
            end.sendall(data[:reply])
        spent_ms.append((time.thread_time() - start) * 1000)

    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as near:
        with listener.accept()[0] as far:
            server, room = threading.Thread(target=serve, args=[far]), bytearray(CHUNK_BYTES)
            server.start()
            for request, reply in exchanges:
                near.sendall(data[:request])
                receive(near, reply, room)
            server.join()
    return spent_ms[0]


class Meter:
    """Calls to the site of a daemon that has just started. Only what happens within `timing` counts."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon, self.client = daemon, daemon.client()
        self.empty_kb = daemon.status_kb("VmRSS")
        self.spent = Spent()
        self.exchanges: list[tuple[int, int]] = []

    @contextmanager
    def waiting(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.spent.wall_ms += (time.perf_counter() - start) * 1000

    def call(self, method: str, path: str, body: Any = b"") -> Reply:
        data = body if isinstance(body, bytes) else encode(body)
        with self.waiting():
            reply = self.client.call(method, SITE + path, data)
        assert reply.status < 300, f"{method} {SITE + path}: {reply.body!r}"
        self.exchanges.append((HEAD_BYTES + len(data), HEAD_BYTES + len(reply.body)))
        return reply

    @contextmanager
    def timing(self) -> Iterator[None]:
        """If the daemon is started again meanwhile, the new process counts from its beginning."""
        pid = self.daemon.pid
        Path(f"/proc/{pid}/clear_refs").write_text(RESET_PEAK_MEMORY)
        self.spent, self.exchanges = Spent(), []
        before_ns = cpu_ns(pid)
        yield
        self.spent.cpu_ms = (cpu_ns(self.daemon.pid) - (before_ns if self.daemon.pid == pid else 0)) / 1e6
        self.spent.peak_mb = (self.daemon.status_kb("VmHWM") - self.empty_kb) / 1000
        self.spent.bytes_ms = moving_ms(self.exchanges)
