"""Flags, variables and the config file."""

import re
import subprocess

from harness import PROGRAM, ROOT, DaemonTest


class SettingsTest(DaemonTest):
    def config(self, text: bytes) -> tuple[str, str]:
        path = self.folder() / "fleetpathd.conf"
        path.write_bytes(text)
        return "--config", str(path)

    def test_a_flag_wins_over_a_variable_and_that_over_the_file(self) -> None:
        config = self.config(b"max_maps = 1\nmax_sessions = 1\nmax_reports = 1\n")
        daemon = self.daemon(*config, "--max-maps", "3", start=False)
        daemon.start(("env", "FLEETPATH_MAX_MAPS=2", "FLEETPATH_MAX_SESSIONS=2"))
        limits = daemon.client().ok("GET", "/v1")["limits"]
        self.assertEqual([limits[name] for name in ("max_maps", "max_sessions", "max_reports")], [3, 2, 1])

    def test_a_file_as_an_editor_saves_it_means_the_same(self) -> None:
        text = b'\xef\xbb\xbf# limits\r\n[daemon]\r\nmax_maps=7\r\n\r\n  Max-Sessions = "8"  \r\n\tmax_reports = 9'
        limits = self.daemon(*self.config(text)).client().ok("GET", "/v1")["limits"]
        self.assertEqual([limits[name] for name in ("max_maps", "max_sessions", "max_reports")], [7, 8, 9])

    def test_a_token_holds_however_its_line_was_typed(self) -> None:
        token = "0123456789abcdef0123456789abcdef"
        for text in (
            f"# access\rtoken = {token}\r",
            f"token = {token}  # the fleet's\n",
            f'token = "{token}"\t# the "fleet"\n',
            f"token = {token} ; the fleet's\n",
            f"\u00a0token\u00a0=\u00a0{token}\u00a0\n",
        ):
            with self.subTest(text):
                url = f"http://127.0.0.1:{self.daemon(*self.config(text.encode())).port}/v1/maps"
                curl = ["curl", "-s", "-o", "/dev/null", "-w", "%{http_code}", url]
                statuses = [subprocess.check_output(curl + more) for more in ([], ["--oauth2-bearer", token])]
                self.assertEqual(statuses, [b"401", b"200"])

    def test_a_wrong_setting_is_named_and_nothing_is_made(self) -> None:
        cases = [
            (("--treads", "2"), "--treads is not a flag"),
            (("--threads",), "--threads needs a value"),
            (("--threads", "-1"), "from 0 to 256"),
            (("--log-level", "loud"), "error|warn|info|debug|trace"),
            (("--listen", "8080"), "HOST:PORT"),
            (("--config", "/absent.conf"), "cannot read /absent.conf"),
            (self.config(b"threads = 1\ntokn = secret\n"), 'line 2: "tokn" is not a setting'),
            (self.config(b"threads\n"), "line 1: expected key = value"),
            (self.config(b"\r\n\rthreads = # later\n"), "line 3: threads is empty"),
            (self.config("threads = 1#\u00b2 # two\n".encode()), 'threads is "1#\u00b2"'),
            (self.config(b'threads = "1 # 2"\n'), 'threads is "1 # 2"'),
            (self.config(b'token = "secret\n'), "token must end with the quote"),
            (self.config("threads = 1\n".encode("utf-16")), "line 1: a line must be UTF-8"),
            (self.config(b"#" * 199 + b"threads = 1\n"), "under 199 bytes"),
        ]
        for flags, words in cases:
            with self.subTest(words):
                daemon = self.daemon(*flags, start=False)
                status, log = daemon.refusal()
                self.assertEqual((status, daemon.data_dir.exists()), (2, False))
                self.assertIn(words, log)

    def test_a_port_in_use_is_named(self) -> None:
        second = self.daemon(start=False)
        second.port = self.daemon().port
        status, log = second.refusal()
        self.assertEqual(status, 1)
        self.assertIn(f"cannot listen on 127.0.0.1:{second.port}", log)

    def test_the_manual_has_each_setting_with_its_default(self) -> None:
        text = subprocess.check_output([PROGRAM, "--help"], text=True)
        helped = re.findall(r"^  (--[a-z-]+) .*\n.*?(?: Default: (.*))?$", text, re.M)
        listed = re.findall(r"^\| `(--[a-z-]+)` \| (?:`(.*?)` )?\|", (ROOT / "docs/settings.md").read_text(), re.M)
        self.assertGreater(len(helped), 20)
        self.assertCountEqual(helped, listed)
