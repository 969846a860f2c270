"""Reads a map's Server-Sent Events, and keeps routes by them as a client would."""

import http.client
import json
import socket
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from harness import PATIENCE_S


@dataclass(frozen=True)
class Event:
    id: int
    kind: str
    data: Any


class EventStream:
    """One connection. Iterating ends when the daemon ends it or dies."""

    def __init__(
        self, port: int, map_id: str, last_id: int | str | None = None, narrow: bool = False, path: str = "cells"
    ) -> None:
        """A `narrow` socket holds few bytes, so the daemon soon notices when nobody reads."""
        self.socket = socket.socket()
        self.socket.settimeout(PATIENCE_S)
        if narrow:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1024)
        self.socket.connect(("127.0.0.1", port))
        resume = "" if last_id is None else f"Last-Event-ID: {last_id}\r\n"
        request = f"GET /v1/maps/{map_id}/events?path={path} HTTP/1.1\r\nHost: localhost\r\n{resume}\r\n"
        self.socket.sendall(request.encode())
        self.response = http.client.HTTPResponse(self.socket)
        self.response.begin()

    def __enter__(self) -> "EventStream":
        return self

    def __exit__(self, *_: object) -> None:
        self.response.close()
        self.socket.close()

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        assert self.response.status == 200, f"the stream was refused with {self.response.status}"
        fields: dict[str, str] = {}
        deadline = time.monotonic() + PATIENCE_S
        while (line := self.read_line()).endswith("\n"):
            assert time.monotonic() < deadline, "the stream sent only heartbeats"
            if line == "\n" and "data" in fields:
                return Event(int(fields["id"]), fields["event"], json.loads(fields["data"]))
            name, _, value = line.rstrip("\n").partition(": ")
            fields[name] = value
        raise StopIteration

    def read_line(self) -> str:
        try:
            return self.response.readline().decode()
        except (ConnectionError, http.client.IncompleteRead):
            return ""

    def until(self, is_last: Callable[[Event], bool]) -> list[Event]:
        events = []
        for event in self:
            events.append(event)
            if is_last(event):
                return events
        raise AssertionError(f"the stream ended early, after {events[-3:]}")

    def until_map(self, version: int = 0) -> list[Event]:
        """Up to the first map event of at least this version. A snapshot ends with one."""
        return self.until(lambda event: event.kind == "map" and event.data["version"] >= version)


class Follower:
    """The routes that the events so far add up to."""

    def __init__(self) -> None:
        self.routes: dict[str, Any] = {}
        self.last_id: int | None = None

    def take(self, event: Event) -> None:
        self.last_id = event.id
        data = event.data
        if event.kind == "resync" or (event.kind == "removed" and "map" in data):
            self.routes.clear()
        elif event.kind == "removed":
            self.routes.pop(data["session"], None)
        elif event.kind == "route":
            self.routes[data["session"]] = data
        elif event.kind == "position" and self.routes.get(data["session"], {}).get("revision") == data["revision"]:
            route = self.routes[data["session"]]
            path = route["path"]
            driven = path.index(data["position"]) if data["position"] in path else 0
            self.routes[data["session"]] = {**route, **data, "path": path[driven:]}
