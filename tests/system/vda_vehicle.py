"""A vehicle that takes VDA 5050 orders, and rejects any that the standard lets it reject."""

import math

from driving import Json, point_of


def check_shape(order: Json) -> None:
    nodes, edges = order["nodes"], order["edges"]
    assert len(nodes) == len(edges) + 1, "nodes and edges alternate"
    parts = [part for pair in zip(nodes, edges) for part in pair] + nodes[-1:]
    first = nodes[0]["sequenceId"]
    assert [part["sequenceId"] for part in parts] == list(range(first, first + len(parts))), "one count for both"
    released = [part["released"] for part in parts]
    assert released[0] and released == sorted(released, reverse=True), "the base comes first"
    assert sum(released) % 2, "the base ends at a node"
    for before, edge, after in zip(nodes, edges, nodes[1:]):
        ends = (before["nodeId"], after["nodeId"]) if order["version"] < "3" else (None, None)
        assert (edge.get("startNodeId"), edge.get("endNodeId")) == ends


class VdaVehicle:
    def __init__(self, point: tuple[float, float]) -> None:
        self.point = point
        self.order_id: str | None = None
        self.update_id = 0
        self.base: list[Json] = []  # from the node that it is on
        self.horizon: list[Json] = []
        self.action_ids: set[str] = set()
        self.actions_done: list[str] = []

    def take(self, order: Json) -> None:
        check_shape(order)
        first, *others = order["nodes"]
        if order["orderId"] == self.order_id:
            assert order["orderUpdateId"] > self.update_id, "an update raises orderUpdateId"
            last = self.base[-1]
            stitch = [(node["nodeId"], node["sequenceId"], point_of(node)) for node in (first, last)]
            assert stitch[0] == stitch[1], f"an update begins with the last node of the base: {stitch}"
        else:
            assert len(self.base) <= 1 and not self.horizon, "a new order needs an idle vehicle"
            assert (order["orderUpdateId"], first["sequenceId"]) == (0, 0), "a new order counts from 0"
            assert math.dist(point_of(first), self.point) < 0.01, "a new order begins where the vehicle is"
            self.base, self.action_ids = [first], set()
        self.order_id, self.update_id = order["orderId"], order["orderUpdateId"]
        self.base += [node for node in others if node["released"]]
        self.horizon = [node for node in others if not node["released"]]

    def drive(self) -> None:
        """To the next node of the base, if there is one."""
        if len(self.base) > 1:
            del self.base[0]
            self.point = point_of(self.base[0])
            for action in self.base[0]["actions"]:
                assert action["actionId"] not in self.action_ids, "an action's id is its own"
                self.action_ids.add(action["actionId"])
                self.actions_done.append(action["actionType"])

    def cancel_order(self) -> None:
        self.base, self.horizon, self.order_id = self.base[:1], [], None
