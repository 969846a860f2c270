"""Tokens, and what a daemon without any refuses. test_openapi.py tries both tokens on every call."""

import stat

from harness import HALL, ROWS, DaemonTest

MAP = {"rows": ROWS}


class TokenTest(DaemonTest):
    def test_only_the_whole_token_will_do(self) -> None:
        daemon = self.daemon("--token", "open-sesame", "--log-level", "trace")
        client = daemon.client()
        client.headers = {"Authorization": "bearer  open-sesame"}
        client.ok("PUT", HALL, MAP)
        for wrong in ("Bearer open-sesam", "Bearer open-sesame1", "Bearer ", "open-sesame", "Basic open-sesame"):
            for path in ("/v1/maps", HALL, f"{HALL}/events", "/v1/maps/absent", f"{HALL}/nothing", "/v1/maps/a%20b"):
                reply = client.call("GET", path, headers={"Authorization": wrong})
                self.assert_problem(reply, 401, "unauthorized")
                self.assertEqual(reply.headers["WWW-Authenticate"], "Bearer")
        self.assert_problem(daemon.client().call("GET", f"{HALL}?token=open-sesame"), 401, "unauthorized")
        daemon.stop()
        self.assertIn(" 401 ", daemon.log())
        self.assertNotIn("sesam", daemon.log())

    def test_a_token_file_may_come_from_any_editor(self) -> None:
        path = self.folder() / "token"
        path.write_bytes(b"\xef\xbb\xbfopen-sesame\r\n")
        self.daemon("--token-file", str(path)).client("open-sesame").ok("PUT", HALL, MAP)

    def test_a_token_that_would_protect_nothing_stops_the_daemon(self) -> None:
        empty = self.folder() / "empty"
        empty.write_text("\n")
        for flags in (
            ("--token", ""),
            ("--token-file", str(empty)),
            ("--token-file", f"{empty}-absent"),
            ("--token", "same", "--read-token", "same"),
        ):
            with self.subTest(flags):
                status, log = self.daemon(*flags, start=False).refusal()
                self.assertEqual(status, 2)
                self.assertIn("token", log)

    def test_it_makes_a_token_where_one_is_needed_and_keeps_it(self) -> None:
        for flags in (("--listen", "0.0.0.0:0"), ("--read-token", "reader")):
            with self.subTest(flags):
                daemon = self.daemon(*flags)
                path = daemon.data_dir / "token"
                token = path.read_text().strip()
                self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
                self.assertIn(f"cat {path}", daemon.log())
                self.assertNotIn(token, daemon.log())
                self.assert_problem(daemon.client().call("PUT", HALL, MAP), 401, "unauthorized")
                daemon.stop()
                daemon.start()
                daemon.client(token).ok("PUT", HALL, MAP)


class OpenDaemonTest(DaemonTest):
    def test_a_web_page_cannot_drive_it(self) -> None:
        daemon = self.daemon()
        client = daemon.client()
        own = f"localhost:{daemon.port}"
        for headers in (
            {"Origin": "https://example.com"},
            {"Origin": "null"},
            {"Origin": "http://localhost:1", "Host": own},
            {"Host": "example.com"},
            {"Host": "localhost.example.com"},
            {"Host": "127.0.0.1.example.com", "Origin": "http://127.0.0.1.example.com"},
        ):
            with self.subTest(headers):
                self.assert_problem(client.call("PUT", HALL, MAP, headers), 403, "foreign_origin")
        self.assertEqual(client.ok("GET", "/v1/maps")["maps"], [])
        for headers in ({"Host": own, "Origin": f"http://{own}"}, {"Host": "[::1]:80"}):
            self.assertLess(client.call("PUT", HALL, MAP, headers).status, 300)
