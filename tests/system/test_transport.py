"""HTTP as libmicrohttpd would get it wrong unaided, and stopping."""

import json
import random
import signal
import socket
import time
from pathlib import Path

from event_stream import EventStream
from harness import BLOCK, HALL, PATIENCE_S, ROWS, TRIP, Daemon, DaemonTest, Wire, wait_for
from workload import rough_rows

POST_DELTA = f"POST {HALL}/deltas"
DELTA = json.dumps({"changes": [BLOCK]})


def loop_ticks(daemon: Daemon) -> int:
    """The loop thread's time on a core, in clock ticks."""
    fields = Path(f"/proc/{daemon.pid}/task/{daemon.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


class HallTest(DaemonTest):
    def begin(self, *flags: str) -> None:
        self.server = self.daemon(*flags)
        self.client = self.server.client()
        self.client.ok("PUT", HALL, {"rows": ROWS})

    def version(self) -> int:
        return int(self.server.client().ok("GET", HALL)["version"])


class FramingTest(HallTest):
    def setUp(self) -> None:
        self.begin("--max-body-bytes", "1000", "--request-timeout-s", "600")

    def test_one_connection_carries_successes_and_refusals(self) -> None:
        wire = self.wire(self.server)
        for line, status in ((POST_DELTA, 200), ("POST /nowhere", 404), ("PUT /v1/maps/a%20b", 422), (POST_DELTA, 200)):
            self.assertEqual(wire.head(line, f"Content-Length: {len(DELTA)}").send(DELTA).reply().status, status)

    def test_a_chunked_body_is_read(self) -> None:
        chunks = "".join(f"{len(part):x}\r\n{part}\r\n" for part in (DELTA[:9], DELTA[9:], ""))
        reply = self.wire(self.server).head(POST_DELTA, "Transfer-Encoding: chunked").send(chunks).reply()
        self.assertEqual(reply.json["changed"], 1)

    def test_doubtful_framing_is_refused(self) -> None:
        length = f"Content-Length: {len(DELTA)}"
        for other in ("Content-Length: 0", "Transfer-Encoding: chunked", "Host: elsewhere"):
            with self.subTest(other):
                self.assert_problem(self.wire(self.server).head(POST_DELTA, length, other).reply(), 400, "bad_request")
        self.assertEqual(self.version(), 1)

    def test_an_encoded_nul_or_slash_does_not_change_the_path(self) -> None:
        for path in (f"{HALL}%00x", f"{HALL}%2Fexport"):
            self.assert_problem(self.client.call("GET", path), 422, "bad_id")
        self.assert_problem(self.client.call("GET", "/healthz%00x"), 404, "not_found")

    def test_a_client_that_asks_first_is_refused_before_it_sends(self) -> None:
        wire = self.wire(self.server).head(POST_DELTA, "Content-Length: 1001", "Expect: 100-continue")
        self.assertIn(b" 413 ", wire.socket.recv(20))

    def test_a_client_that_sends_too_much_can_finish_and_read_why(self) -> None:
        self.assert_problem(self.client.call("POST", f"{HALL}/deltas", b" " * 20_000_000), 413, "too_large")
        wire = self.wire(self.server).head(POST_DELTA, "Transfer-Encoding: chunked")
        wire.send(f"{1_000_000:x}\r\n{' ' * 1_000_000}\r\n0\r\n\r\n")
        self.assert_problem(wire.reply(), 413, "too_large", "max_body_bytes")

    def test_a_write_finishes_though_its_client_leaves(self) -> None:
        body = json.dumps({"rows": rough_rows(random.Random(1), 300)})
        wire = self.wire(self.server).head("PUT /v1/maps/left", f"Content-Length: {len(body)}").send(body)
        wire.socket.shutdown(socket.SHUT_WR)
        wait_for(lambda: self.client.call("GET", "/v1/maps/left").status == 200, "the map")

    def test_half_a_request_changes_nothing_and_frees_its_connection(self) -> None:
        self.wire(self.server).head(POST_DELTA, f"Content-Length: {len(DELTA) + 1}").send(DELTA).close()
        wait_for(lambda: self.server.metric("fleetpath_connections") == 2, "the connection to go")
        self.assertEqual(self.version(), 1)

    def test_an_idle_stream_takes_no_cpu(self) -> None:
        with EventStream(self.server.port, "hall") as stream:
            stream.until_map()
            before = loop_ticks(self.server)
            time.sleep(0.5)
            self.assertLess(loop_ticks(self.server) - before, 10)


class DeadlineTest(HallTest):
    def drip(self, wire: Wire, text: str) -> None:
        """Until there is an answer."""
        wire.socket.settimeout(0.1)
        for _ in range(int(PATIENCE_S * 10)):
            try:
                wire.socket.recv(1, socket.MSG_PEEK)
                return
            except TimeoutError:
                wire.send(text)

    def test_dripped_headers_and_bodies_run_out_of_time(self) -> None:
        self.begin("--request-timeout-s", "1")
        in_head = self.wire(self.server).send(f"{POST_DELTA} HTTP/1.1\r\nHost: localhost\r\nX-Slow: ")
        in_body = self.wire(self.server).head(POST_DELTA, "Content-Length: 5000")
        for wire in (in_head, in_body):
            self.drip(wire, " ")
            self.assert_problem(wire.reply(), 408, "request_timeout")

    def test_an_idle_connection_is_closed_and_a_stream_is_not(self) -> None:
        self.begin("--idle-timeout-s", "1")
        with EventStream(self.server.port, "hall") as stream:
            stream.until_map()
            wire = self.wire(self.server)
            self.assertEqual(wire.head("GET /healthz").reply().status, 200)
            self.assertEqual(wire.socket.recv(1), b"")
            self.server.client().ok("POST", f"{HALL}/deltas", {"changes": [BLOCK]})
            self.assertEqual(next(stream).data["version"], 2)


class StopTest(HallTest):
    def test_requests_in_hand_are_answered_and_kept(self) -> None:
        self.begin()
        self.client.ok("PUT", "/v1/maps/rough", {"rows": ["123456789" * 60] * 540})
        trip = json.dumps({"start": [0, 0], "goal": [539, 539]})
        planning = self.wire(self.server).head("PUT /v1/maps/rough/sessions/a", f"Content-Length: {len(trip)}")
        sending = self.wire(self.server).head(POST_DELTA, f"Content-Length: {len(DELTA)}").send(DELTA[:5])
        stream = self.enterContext(EventStream(self.server.port, "hall"))
        stream.until_map()
        planning.send(trip)
        assert self.server.process
        self.server.process.send_signal(signal.SIGTERM)
        wait_for(lambda: "stopping" in self.server.log(), "the signal to arrive")
        self.assert_problem(self.client.call("GET", "/readyz"), 503, "unavailable", "stopping")
        self.assertEqual(sending.send(DELTA[5:]).reply().json["version"], 2)
        self.assertEqual(planning.reply().json["status"], "ok")
        self.assertEqual(self.server.process.wait(PATIENCE_S), 0, self.server.log())
        self.server.stop()
        self.server.start()
        self.assertEqual(self.version(), 2)
        self.assertEqual(self.server.client().ok("GET", "/v1/maps/rough")["sessions"], 1)

    def test_the_last_position_is_kept(self) -> None:
        self.begin()
        self.client.ok("PUT", f"{HALL}/sessions/a", TRIP)
        self.client.ok("POST", f"{HALL}/sessions/a/position", {"position": [3, 0], "seq": 9})
        self.server.stop()
        self.server.start()
        route = self.server.client().ok("GET", f"{HALL}/sessions/a")
        self.assertEqual((route["position"], route["seq"]), ([3, 0], 9))
