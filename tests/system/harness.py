"""Starts real daemons on loopback, and talks to them."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("FLEETPATH_TEST_DAEMON", ROOT / "build/fleetpathd")).resolve()
SANITIZED = PROGRAM.parent.name in ("asan", "tsan")
LONG = bool(os.environ.get("FLEETPATH_TEST_LONG"))
PATIENCE_S = 60.0

# The map that most tests use: two aisles round a rack, and a trip along the upper one.
HALL = "/v1/maps/hall"
ROWS = [".....", ".###.", "....."]
TRIP = {"start": [0, 0], "goal": [4, 0]}
BLOCK = {"cell": [2, 0], "blocked": True}

T = TypeVar("T")


def wait_for(probe: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return found


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    """One kept-alive connection."""

    def __init__(self, port: int, token: str | None = None) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def call(self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Reply:
        """A body that is not bytes is sent as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, path, data, {**self.headers, **(headers or {})})
        response = self.connection.getresponse()
        return Reply(response.status, response.headers, response.read())

    def ok(self, method: str, path: str, body: Any = None) -> Any:
        """The JSON of a call that must succeed."""
        reply = self.call(method, path, body)
        assert reply.status < 300, f"{method} {path} answered {reply.status}: {reply.body!r}"
        return reply.json if reply.body else None

    def close(self) -> None:
        self.connection.close()


class Wire:
    """One connection, for bytes that a well-behaved client would not send."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_S)

    def send(self, text: str | bytes) -> "Wire":
        self.socket.sendall(text.encode() if isinstance(text, str) else text)
        return self

    def head(self, line: str, *headers: str) -> "Wire":
        return self.send("\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""]))

    def reply(self) -> Reply:
        with http.client.HTTPResponse(self.socket) as response:
            response.begin()
            return Reply(response.status, response.headers, response.read())

    def close(self) -> None:
        self.socket.close()


class Daemon:
    """A daemon with its data directory and log in `folder`. It can be stopped and started again."""

    def __init__(self, folder: Path, *flags: str) -> None:
        self.data_dir = folder / "data"
        self.log_path = folder / "log"
        self.flags = list(flags)
        self.port = 0
        self.process: subprocess.Popen[bytes] | None = None
        self.clients: list[Client] = []

    def command(self) -> list[str]:
        return [str(PROGRAM), "--listen", f"127.0.0.1:{self.port}", "--data-dir", str(self.data_dir), *self.flags]

    def start(self, prefix: tuple[str, ...] = ()) -> None:
        """`prefix` is a program that runs it, such as prlimit. A restart keeps the port."""
        with self.log_path.open("wb") as log:
            process = self.process = subprocess.Popen([*prefix, *self.command()], stderr=log)

        def listening() -> re.Match[str] | None:
            assert process.poll() is None, f"the daemon did not start:\n{self.log()}"
            return re.search(r"listening on \S+:(\d+),", self.log())

        self.port = int(wait_for(listening, "the daemon to listen")[1])

    def refusal(self) -> tuple[int, str]:
        """The exit status and the log of a start that must fail."""
        ended = subprocess.run(self.command(), stderr=subprocess.PIPE, text=True, timeout=PATIENCE_S)
        return ended.returncode, ended.stderr

    @property
    def pid(self) -> int:
        assert self.process
        return self.process.pid

    def status_kb(self, name: str) -> int:
        return int(re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0])

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def client(self, token: str | None = None) -> Client:
        self.clients.append(Client(self.port, token))
        return self.clients[-1]

    def metric(self, name: str, token: str | None = None) -> float:
        client = Client(self.port, token)
        text = client.call("GET", "/metrics").body.decode()
        client.close()
        return sum(float(value) for value in re.findall(rf"^{name}(?:{{.*}})? (\S+)$", text, re.M))

    def end(self, signal_number: int) -> int | None:
        process, self.process = self.process, None
        if process:
            process.send_signal(signal_number)
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()
        while self.clients:
            self.clients.pop().close()
        return process.returncode if process else None

    def stop(self) -> None:
        """A sanitizer's report fails here, through the exit status."""
        status = self.end(signal.SIGTERM)
        assert not status, f"the daemon exited with {status}:\n{self.log()[-6000:]}"

    def kill(self) -> None:
        status = self.end(signal.SIGKILL)
        assert status == -signal.SIGKILL, f"the daemon had exited with {status}:\n{self.log()[-6000:]}"


class DaemonTest(unittest.TestCase):
    def folder(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory(prefix="fleetpath-")))

    def daemon(self, *flags: str, start: bool = True) -> Daemon:
        daemon = Daemon(self.folder(), *flags)
        self.addCleanup(daemon.stop)
        if start:
            daemon.start()
        return daemon

    def wire(self, daemon: Daemon) -> Wire:
        wire = Wire(daemon.port)
        self.addCleanup(wire.close)
        return wire

    def assert_problem(self, reply: Reply, status: int, code: str, words: str = "") -> None:
        self.assertEqual(reply.headers["Content-Type"], "application/problem+json", reply.body[:500])
        self.assertEqual((reply.status, reply.json["status"], reply.json["code"]), (status, status, code), reply.json)
        self.assertIn(words, reply.json["detail"])
