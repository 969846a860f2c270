"""Looks for one order of concurrent calls that respects real time and explains every reply.

The search is that of Wing and Gong, "Testing and Verifying Concurrent Objects" (1993), and skips states already seen.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from dijkstra import Floor, is_cheapest
from workload import Call, omit


@dataclass(frozen=True, eq=False)
class Exchange:
    call: Call
    reply: Any  # None without a body, or for a session that is not open
    status: int
    sent_ns: int
    answered_ns: int


@dataclass(frozen=True)
class Session:
    moves: int
    route: dict[str, Any]  # the last that was handed out
    is_open: bool = True


@dataclass(frozen=True)
class Model:
    floor: Floor
    version: int
    sessions: dict[str, Session]

    def open_sessions(self) -> dict[str, Session]:
        return {name: session for name, session in self.sessions.items() if session.is_open}

    def key(self) -> object:
        held = (
            (name, s.is_open, s.moves, s.route["revision"], *s.route["position"]) for name, s in self.sessions.items()
        )
        return self.floor, self.version, frozenset(held)

    def handing_out(self, route: dict[str, Any], moves: int) -> "Model | None":
        """A revision never falls, and stays only while the way ahead does."""
        old = self.sessions.get(route["session"])
        if old and route["revision"] <= old.route["revision"]:
            drives_on = not route["path"] or route["path"] == old.route["path"][-len(route["path"]) :]
            same = all(route[key] == old.route[key] for key in ("revision", "status", "goal"))
            if not (old.is_open and same and drives_on):
                return None
        if route["map_version"] != self.version or not is_cheapest(self.floor, route, moves):
            return None
        return replace(self, sessions={**self.sessions, route["session"]: Session(moves, route)})


def after_map_change(model: Model, floor: Floor, version: int, reply: Any) -> Model | None:
    """The reply holds the routes that changed, and all others must still be right."""
    news = {route["session"]: route for route in reply["routes"]}
    sessions = model.open_sessions()
    if reply["version"] != version or not news.keys() <= sessions.keys():
        return None
    after: Model | None = replace(model, floor=floor, version=version)
    for name, session in sessions.items():
        old, new = session.route, news.get(name)
        if after is None or (not new and not is_cheapest(floor, old, session.moves)):
            return None
        if new:
            is_news = any(new.get(key) != old.get(key) for key in ("path", "cost", "status", "reason"))
            same_trip = all(new[key] == old[key] for key in ("position", "goal"))
            fits = is_news and same_trip and new["revision"] > old["revision"]
            after = after.handing_out(new, session.moves) if fits else None
    return after


def after_read(model: Model, routes: list[Any], sessions: Iterable[Session]) -> Model | None:
    held = {session.route["session"]: {**session.route, "map_version": model.version} for session in sessions}
    return model if {route["session"]: route for route in routes} == held else None


def after_session_call(model: Model, exchange: Exchange) -> Model | None:
    call, route = exchange.call, exchange.reply
    session = model.open_sessions().get(call.session)
    if call.kind == "open":
        fits = (exchange.status, route["position"], route["goal"]) == (
            200 if session else 201,
            call.body["start"],
            call.body["goal"],
        )
        return model.handing_out(route, call.body["vehicle"]["moves"]) if fits else None
    if not session or exchange.status == 404:
        return model if not session and exchange.status == 404 else None
    if call.kind == "close":
        return replace(model, sessions={**model.sessions, call.session: replace(session, is_open=False)})
    if call.kind == "look":
        return after_read(model, [route], [session])
    expected = {**session.route, **call.body}
    fits = all(route[key] == expected[key] for key in ("position", "goal"))
    return model.handing_out(route, session.moves) if fits else None


def after(model: Model, exchange: Exchange) -> Model | None:
    """The model once this call has taken effect, or None if it could not have given that reply."""
    call, reply = exchange.call, exchange.reply
    if call.session:
        return after_session_call(model, exchange)
    if call.kind == "list":
        is_current = reply["version"] == model.version
        return after_read(model, reply["routes"], model.open_sessions().values()) if is_current else None
    if call.kind == "replace":
        return after_map_change(model, replace(model.floor, rows=tuple(call.body["rows"])), model.version + 1, reply)
    floor = model.floor.changed(call.body["changes"])
    return after_map_change(model, floor, model.version + (floor != model.floor), reply)


def unexplained(start: Model, clients: list[list[Exchange]]) -> list[str]:
    """Empty if there is an order. Otherwise the calls that the longest order could not go on with."""
    stack = [((0,) * len(clients), start)]
    seen = set()
    longest, stuck = -1, []
    while stack:
        done, model = stack.pop()
        waiting = {index: calls[done[index]] for index, calls in enumerate(clients) if done[index] < len(calls)}
        if not waiting:
            return []
        first_answer_ns = min(exchange.answered_ns for exchange in waiting.values())
        ready = {index: exchange for index, exchange in waiting.items() if exchange.sent_ns <= first_answer_ns}
        if sum(done) > longest:
            longest, stuck = sum(done), list(ready.values())
        for index, exchange in sorted(ready.items(), key=lambda item: -item[1].answered_ns):
            advanced = done[:index] + (done[index] + 1,) + done[index + 1 :]
            if (following := after(model, exchange)) and (advanced, following.key()) not in seen:
                seen.add((advanced, following.key()))
                stack.append((advanced, following))
    return [f"after {longest} calls: {e.call} gave {e.status} {omit(e.reply or {}, 'path')}"[:600] for e in stuck]
