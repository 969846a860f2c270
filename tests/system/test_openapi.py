"""Holds api/openapi.yaml against the running daemon.

Every operation is called with each of its examples. Before each call, whatever its path names is made afresh from the
first example of its PUT, so a new operation needs only examples that fit those.
"""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import jsonschema
import yaml

from harness import ROOT, DaemonTest, Reply

REFERENCE = (ROOT / "api/openapi.yaml").read_bytes()
SPEC = yaml.load(REFERENCE, yaml.CSafeLoader)
RESOLVER = jsonschema.RefResolver.from_schema(SPEC)
METHODS = {"GET", "PUT", "POST", "DELETE", "PATCH", "OPTIONS"}
TOKENS = {"token": "writer", "readToken": "reader"}
JSON = "application/json"
EVENTS = "text/event-stream"
MAP = "/v1/maps/{map}"
SESSION = MAP + "/sessions/{session}"
ORDER_QUERY = ("as", "version", "header_id", "manufacturer", "serial_number", "order_id")
ENTRIES = ("/zones/{zone}", "/stations/{station}")

Node = dict[str, Any]


def resolved(node: Node) -> Node:
    return resolved(RESOLVER.resolve(node["$ref"])[1]) if "$ref" in node else node


def validate(value: Any, schema: Node) -> None:
    jsonschema.Draft202012Validator(schema, resolver=RESOLVER).validate(value)


def fits(value: Any, schema: Node) -> bool:
    return bool(jsonschema.Draft202012Validator(schema, resolver=RESOLVER).is_valid(value))


def nodes_of(value: Any) -> Iterator[Node]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from nodes_of(child)


def described_objects(value: Any, schema: Node) -> Iterator[tuple[Node, Node]]:
    """The objects in a value, each with the schema that lists its keys."""
    schema = resolved(schema)
    if "properties" not in schema:
        choices = [resolved(choice) for choice in schema.get("anyOf", []) + schema.get("oneOf", [])]
        schema = next((choice for choice in choices if fits(value, choice)), schema)
    if isinstance(value, dict) and "properties" in schema:
        yield value, schema
        for key in list(value):
            yield from described_objects(value[key], schema["properties"][key])
    elif isinstance(value, list) and "items" in schema:
        for item in value:
            yield from described_objects(item, schema["items"])


def as_parameter(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(as_parameter, value))
    return value if isinstance(value, str) else json.dumps(value)


@dataclass
class Example:
    value: Any
    media_type: str
    schema: Node

    def body(self) -> bytes:
        return (json.dumps(self.value) if self.media_type == JSON else self.value).encode()


class Operation:
    def __init__(self, method: str, path: str) -> None:
        self.method, self.path = method, path
        self.node: Node = SPEC["paths"][path][method.lower()]
        listed = SPEC["paths"][path].get("parameters", []) + self.node.get("parameters", [])
        self.parameters = [resolved(parameter) for parameter in listed]
        self.ids = {p["name"]: p["example"] for p in self.parameters if p["in"] == "path"}
        self.schemes = {name for choice in self.node.get("security", SPEC["security"]) for name in choice}
        self.examples = [
            Example(example["value"], media_type, media["schema"])
            for media_type, media in resolved(self.node.get("requestBody", {})).get("content", {}).items()
            for example in media.get("examples", {}).values()
        ]

    def __repr__(self) -> str:
        return f"{self.method} {self.path}"

    def example_query(self, names: tuple[str, ...]) -> dict[str, str]:
        return {p["name"]: as_parameter(p["example"]) for p in self.parameters if p["name"] in names}

    def response(self, status: int) -> Node:
        responses = self.node["responses"]
        return resolved(responses.get(str(status)) or responses[f"{status // 100}XX"])


OPERATIONS = {
    (method, path): Operation(method, path)
    for path, item in SPEC["paths"].items()
    for method in sorted(METHODS)
    if method.lower() in item
}


class ReferenceTest(DaemonTest):
    def test_documents_every_endpoint(self) -> None:
        source = (ROOT / "api/endpoints.c").read_text()
        macros: dict[str, str] = {}

        def expanded(words: str) -> str:
            return "".join(text or macros[name] for text, name in re.findall(r'"([^"]+)"|(\w+)', words))

        for name, words in re.findall(r'^#define (\w+) (.*"/.*)$', source, re.M):
            macros[name] = expanded(words)
        rows = re.findall(r'\{"([A-Z]+)",\s*([^,]+),', source)
        self.assertCountEqual([(method, expanded(words)) for method, words in rows], OPERATIONS)

    def test_documents_every_problem_code(self) -> None:
        built = re.findall(r'X\(\w+,\s+(\d+),\s+"(\w+)"', (ROOT / "api/problem.h").read_text())
        kinds = [kind["properties"] for kind in SPEC["components"]["schemas"]["Problem"]["anyOf"]]
        documented = [(str(kind["status"]["const"]), code) for kind in kinds for code in kind["code"]["enum"]]
        self.assertCountEqual(built, documented)
        self.assertCountEqual(built, re.findall(r"^\| (\d+) \| `(\w+)` \|", (ROOT / "docs/api.md").read_text(), re.M))

    def test_schemas_are_strict(self) -> None:
        for schema in SPEC["components"]["schemas"].values():
            jsonschema.Draft202012Validator.check_schema(schema)
        for node in nodes_of(SPEC):
            if "properties" in node and "type" in node:
                self.assertIs(node.get("additionalProperties"), False, node)


class RunningDaemonTest(DaemonTest):
    def setUp(self) -> None:
        self.server = self.daemon("--token", TOKENS["token"], "--read-token", TOKENS["readToken"])
        self.client = self.server.client()

    def send(
        self,
        operation: Operation,
        body: bytes | None = None,
        ids: Mapping[str, str] = {},
        query: Mapping[str, str] = {},
        headers: Mapping[str, str] = {},
        token: str | None = TOKENS["token"],
    ) -> Reply:
        """Calls it, by default with its first example, and validates the reply. A stream is left unread."""
        if body is None and operation.examples:
            body = operation.examples[0].body()
        target = operation.path.format(**{**operation.ids, **ids}) + ("?" + urlencode(query) if query else "")
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        self.client.connection.request(operation.method, target, body, {**credentials, **headers})
        answer = self.client.connection.getresponse()
        streams = answer.headers.get_content_type() == EVENTS
        reply = Reply(answer.status, answer.headers, b"" if streams else answer.read())
        if streams:
            self.client.close()
            self.assertIn(EVENTS, operation.response(reply.status)["content"])
        else:
            self.check_reply(reply, operation.response(reply.status))
        return reply

    def check_reply(self, reply: Reply, response: Node) -> None:
        documented = response.get("headers", {})
        for name, header in documented.items():
            if name in reply.headers or resolved(header).get("required"):
                validate(reply.headers[name], resolved(header)["schema"])
        self.assertTrue("ETag" in documented or "ETag" not in reply.headers, "its ETag is not documented")
        if "content" not in response:
            self.assertEqual(reply.body, b"")
            return
        media_type = reply.headers.get_content_type()
        value = reply.json if media_type.endswith("json") else reply.body.decode(errors="replace")
        validate(value, response["content"][media_type].get("schema", {}))

    def prepare(self, path: str, including_itself: bool = True) -> None:
        """Makes a map, a session and whatever else the path names. The reference lists an owner before its parts."""
        if not path.startswith("/v1/maps"):
            return
        self.send(OPERATIONS["DELETE", MAP], query={"force": "true"})
        for (method, owner), operation in OPERATIONS.items():
            if method == "PUT" and owner == path and not including_itself:
                return
            if method == "PUT" and (owner in (MAP, SESSION, path) or path.startswith(owner + "/")):
                self.assertLess(self.send(operation).status, 300)

    def test_serves_the_file_of_the_repository(self) -> None:
        self.assertEqual(self.send(OPERATIONS["GET", "/openapi.yaml"]).body, REFERENCE)

    def test_examples_give_every_documented_success(self) -> None:
        for operation in OPERATIONS.values():
            with self.subTest(operation):
                for example in operation.examples:
                    validate(example.value, example.schema)
                statuses = set()
                for body in [example.body() for example in operation.examples] or [b""]:
                    self.prepare(operation.path, including_itself=operation.method != "PUT")
                    for _ in range(2 if operation.method == "PUT" else 1):
                        statuses.add(str(self.send(operation, body).status))
                self.assertEqual(statuses, {status for status in operation.node["responses"] if status < "300"})

    def test_takes_each_parameter(self) -> None:
        for operation in OPERATIONS.values():
            for parameter in (p for p in operation.parameters if p["in"] != "path"):
                with self.subTest(operation, parameter=parameter["name"]):
                    validate(parameter["example"], parameter["schema"])
                    for value in parameter["schema"].get("enum", [parameter["example"]]):
                        given = {parameter["name"]: as_parameter(value)}
                        query, headers = (given, {}) if parameter["in"] == "query" else ({}, given)
                        if parameter.get("description", "").startswith("For an order") or value == "vda5050":
                            query = {**operation.example_query(ORDER_QUERY), **given}
                        self.prepare(operation.path)
                        if parameter["name"] == "from_step":
                            self.send(OPERATIONS["PUT", MAP + "/traffic"], query={"force": "true"})
                            query["update_id"] = "1"
                        reply = self.send(operation, query=query, headers=headers)
                        self.assertLess(reply.status, 300, reply.body)

    def test_takes_no_other_parameter(self) -> None:
        for operation in OPERATIONS.values():
            with self.subTest(operation):
                reply = self.send(operation, query={"stranger": "1"})
                self.assert_problem(reply, 422, "unknown_key")
                taken = reply.json["detail"].partition("This call takes ")[2].rstrip(".").split(", ")
                documented = [p["name"] for p in operation.parameters if p["in"] == "query"]
                self.assertCountEqual(taken, documented or ["no parameters"])

    def test_takes_no_other_key(self) -> None:
        for operation in OPERATIONS.values():
            if operation.examples:
                self.prepare(operation.path)
            for example in copy.deepcopy(operation.examples):
                for part, schema in described_objects(example.value, example.schema):
                    with self.subTest(operation, part=str(part)):
                        part["stranger"] = 1
                        reply = self.send(operation, example.body())
                        del part["stranger"]
                        problem = reply.json.get("errors", [reply.json])[0]
                        taken = problem["detail"].partition("The keys here are: ")[2].rstrip(".").split(", ")
                        self.assertCountEqual(taken, schema["properties"])

    def test_routes_on_a_graph_use_every_key_of_a_segment(self) -> None:
        duty = {"actions": [{"action": "honk", "required": True, "parameters": {"times": 2}}]}
        shared = {"lift": "hoist", "mutex": ["shaft"], **duty}
        limits = {"max_speed": 1, "speed_percent": 50, "max_height": 2, "min_height": 0.1, "max_rotation_speed": 1}
        facing = {"orientation": 0, "orientation_type": "global", "rotation_allowed": True}
        turns = {"rotation_at_start": "cw", "rotation_at_end": "ccw"}
        devices = {"door": "gate", "peripherals": [{"location": "gate", "operation": "open"}]}
        line = {"knotVector": [0, 0, 1, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 8, "y": 0}]}
        graph = {
            "nodes": [{"id": "a", "x": 0, "y": 0, **duty}, {"id": "b 1", "x": 8, "y": 0, "yaw": 0, **shared}],
            "edges": [{"from": "a", "to": "b 1", "trajectory": line, **shared, **limits, **facing, **turns, **devices}],
        }
        self.send(OPERATIONS["PUT", MAP], json.dumps(graph).encode())
        goal = {"station": "b 1", "action": "honk", "parameters": {"times": 3}}
        starts = ("a", {"x": 4, "y": 0, "last_node": "a"}, {"x": 4, "y": 9})
        bodies = [json.dumps({"start": start, "goal": goal}).encode() for start in starts]
        routes = [self.send(OPERATIONS["PUT", SESSION], body).json for body in bodies]
        self.assertEqual([route["status"] for route in routes], ["ok", "ok", "off_route"])
        self.assertCountEqual(routes[0]["segments"][0], SPEC["components"]["schemas"]["Segment"]["properties"])

    def test_problems(self) -> None:
        for operation in OPERATIONS.values():
            with self.subTest(operation):
                self.prepare(operation.path)
                if any(p["name"] == "If-Match" for p in operation.parameters):
                    self.assert_problem(self.send(operation, headers={"If-Match": '"0"'}), 412, "stale_version")
                if operation.examples:
                    self.assert_problem(self.send(operation, b"{"), 400, "bad_json")
                for name in operation.ids:
                    self.assert_problem(self.send(operation, ids={name: "a%00b"}), 422, "bad_id")
                    if not (operation.method == "PUT" and operation.path.endswith(f"{{{name}}}")):
                        self.assertEqual(self.send(operation, ids={name: "absent"}).status, 404)

    def test_tokens(self) -> None:
        for operation in OPERATIONS.values():
            with self.subTest(operation):
                self.prepare(operation.path)
                writes = operation.schemes == {"token"}
                self.assertEqual(self.send(operation, token=None).status, 401 if operation.schemes else 200)
                self.assertEqual(self.send(operation, token=TOKENS["readToken"]).status, 403 if writes else 200)

    def test_other_methods_get_405(self) -> None:
        client = self.server.client(TOKENS["token"])
        for path in SPEC["paths"]:
            own = [operation for operation in OPERATIONS.values() if operation.path == path]
            methods = {operation.method for operation in own}
            for method in sorted(METHODS - methods):
                with self.subTest(path, method=method):
                    reply = client.call(method, path.format(**own[0].ids))
                    self.check_reply(reply, own[0].response(405))
                    self.assert_problem(reply, 405, "method_not_allowed")
                    self.assertEqual(set(reply.headers["Allow"].split(", ")) - {"HEAD"}, methods)

    def test_events(self) -> None:
        operation = OPERATIONS["GET", MAP + "/events"]
        schema = resolved(operation.response(200)["content"][EVENTS]["schema"])
        self.prepare(SESSION)
        listener = self.server.client(TOKENS["token"])
        lost_place = {**listener.headers, "Last-Event-ID": "0"}
        listener.connection.request("GET", operation.path.format(**operation.ids), headers=lost_place)
        stream = listener.connection.getresponse()
        text = b""
        while not text.endswith(b"event: map\n"):
            text += stream.readline() or self.fail("the stream ended within its snapshot")
        entries = [(method, MAP + path) for method in ("PUT", "DELETE") for path in ENTRIES]
        for key in [
            ("POST", SESSION + "/position"),
            ("POST", MAP + "/deltas"),
            *entries,
            ("DELETE", SESSION),
            ("DELETE", MAP),
        ]:
            self.send(OPERATIONS[key])
        events = re.findall(r"^event: (.*)\ndata: (.*)$", (text + stream.read()).decode(), re.M)
        self.assertEqual(
            {name for name, _ in events}, {kind["properties"]["event"]["const"] for kind in schema["anyOf"]}
        )
        for name, data in events:
            validate({"event": name, "data": json.loads(data)}, schema)
