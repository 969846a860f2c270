"""The shipped nginx config, run in front of two daemons."""

import http.client
import json
import socket
import ssl
import subprocess
from pathlib import Path

from harness import PATIENCE_S, ROOT, Client, Daemon, DaemonTest
from nginx import run_nginx

TOKEN = "proxy-test-token"
FLOOR = {"rows": [".....", ".###.", "....."]}
HALL = "/v1/maps/hall"
PLANT = "/v1/maps/plant:north"


def make_certificate(folder: Path) -> None:
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=proxy"
    outputs = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(f"{request} {outputs}".split(), cwd=folder, check=True, capture_output=True)


def map_ids(daemon: Daemon) -> list[str]:
    return sorted(summary["map"] for summary in daemon.client(TOKEN).ok("GET", "/v1/maps")["maps"])


class ProxyCase(DaemonTest):
    def start_proxy(self, *daemon_flags: str) -> None:
        self.first, self.second = self.daemon(*daemon_flags), self.daemon(*daemon_flags)
        folder = self.folder()
        make_certificate(folder)
        self.trust = ssl.create_default_context(cafile=folder / "certificate.pem")

        def shipped_config(address: str) -> str:
            text = (ROOT / "config/examples/nginx.conf").read_text()
            for shipped, local in {
                "listen 443 ": f"listen {address} ",
                "127.0.0.1:8080;": f"127.0.0.1:{self.first.port};",
                "127.0.0.1:8081;": f"127.0.0.1:{self.second.port};",
                "/etc/fleetpathd/tls": str(folder),
            }.items():
                self.assertIn(shipped, text)
                text = text.replace(shipped, local)
            return text

        self.port = self.enterContext(run_nginx(folder, shipped_config)).port

    def client(self, token: str | None = TOKEN) -> Client:
        client = Client(self.port, token)
        client.connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE_S, context=self.trust)
        self.addCleanup(client.close)
        return client


class ProxyTest(ProxyCase):
    def setUp(self) -> None:
        self.start_proxy("--token", TOKEN)
        self.proxy = self.client()

    def test_each_site_goes_to_its_own_daemon(self) -> None:
        for site in (HALL, PLANT, "/v1/maps/cold-store"):
            self.proxy.ok("PUT", site, FLOOR)
            route = self.proxy.ok("PUT", f"{site}/sessions/agv?path=cells", {"start": [0, 0], "goal": [2, 0]})
            self.assertEqual(route["path"], [[0, 0], [1, 0], [2, 0]])
        self.assertEqual(map_ids(self.first), ["cold-store", "hall"])
        self.assertEqual(map_ids(self.second), ["plant:north"])
        self.assertEqual(self.proxy.ok("GET", "/v1/maps"), self.first.client(TOKEN).ok("GET", "/v1/maps"))

    def test_an_encoded_id_is_the_same_site(self) -> None:
        self.proxy.ok("PUT", PLANT, FLOOR)
        for spelling in ("plant%3Anorth", "plant%3anorth", "%70lant:north"):
            self.assertEqual(self.proxy.ok("GET", f"/v1/maps/{spelling}")["map"], "plant:north")

    def test_no_spelling_puts_a_site_on_another_daemon(self) -> None:
        for path in ("plant:north/../hall", "plant:north%2F..%2Fhall", "hall/../plant:north", "plant%253Anorth"):
            self.assertIn(self.client().call("PUT", f"/v1/maps/{path}", FLOOR).status, (400, 404, 422), path)
        self.assertEqual(map_ids(self.first) + map_ids(self.second), [])

    def test_an_unlisted_site_goes_nowhere(self) -> None:
        for site in ("hall-2", "none", "default", "yard.html"):
            self.assert_problem(self.client().call("PUT", f"/v1/maps/{site}", FLOOR), 404, "unknown_site")

    def test_a_dead_daemons_sites_fail_until_it_is_back(self) -> None:
        self.proxy.ok("PUT", HALL, FLOOR)
        self.proxy.ok("PUT", PLANT, FLOOR)
        self.first.client(TOKEN).ok("PUT", PLANT, {"rows": [".."]})
        self.second.kill()
        self.assert_problem(self.proxy.call("GET", PLANT), 503, "daemon_down")
        self.assert_problem(self.client().call("PUT", PLANT, FLOOR), 503, "daemon_down")
        self.assertEqual(self.proxy.ok("GET", HALL)["map"], "hall")
        self.second.start()
        self.assertEqual(self.proxy.ok("GET", PLANT)["width"], 5)

    def test_each_event_arrives_before_the_next_is_caused(self) -> None:
        self.proxy.ok("PUT", PLANT, FLOOR)
        listener = self.client()
        listener.connection.request("GET", f"{PLANT}/events", headers=listener.headers)
        stream = self.enterContext(listener.connection.getresponse())
        data = (json.loads(line.removeprefix(b"data:")) for line in stream if line.startswith(b"data:"))
        self.assertEqual(next(data)["version"], 1)
        for x in range(3):
            delta = self.proxy.ok("POST", f"{PLANT}/deltas", {"changes": [{"cell": [x, 0], "blocked": True}]})
            self.assertEqual(next(data)["version"], delta["version"])

    def test_a_large_map_passes_both_ways(self) -> None:
        rows = ["." * 1999 + "#"] * 1500
        self.proxy.ok("PUT", PLANT, {"rows": rows})
        self.assertTrue(self.proxy.ok("GET", f"{PLANT}/export")["rows"] == rows)

    def test_the_token_is_still_needed(self) -> None:
        for token in (None, "wrong"):
            self.assert_problem(self.client(token).call("PUT", HALL, FLOOR), 401, "unauthorized")

    def test_a_strangers_upload_is_refused_before_it_is_sent(self) -> None:
        stranger = self.client(None)
        self.assert_problem(stranger.call("PUT", HALL, b"{", {"Content-Length": "500000000"}), 401, "unauthorized")


class ProxyWithoutTokenTest(ProxyCase):
    def setUp(self) -> None:
        self.start_proxy()
        self.first.client().ok("PUT", HALL, FLOOR)

    def test_no_host_gets_in(self) -> None:
        for host in ("fleetpath.example.com", "localhost", f"127.0.0.1:{self.first.port}", "[::1]"):
            self.assert_problem(self.client(None).call("GET", HALL, headers={"Host": host}), 403, "foreign_origin")

    def test_a_request_without_a_host_does_not_either(self) -> None:
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE_S)
        with self.trust.wrap_socket(plain, server_hostname="127.0.0.1") as link, link.makefile("rb") as reply:
            link.sendall(f"GET {HALL} HTTP/1.0\r\n\r\n".encode())
            self.assertEqual(reply.readline().split()[1], b"403")
