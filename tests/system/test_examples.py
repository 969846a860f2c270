"""The deployment files agree with the daemon, with each other and with the manual."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

import yaml
from harness import PROGRAM, ROOT, DaemonTest

EXAMPLES = ROOT / "config/examples"
DOCKERFILE = ROOT / "Dockerfile"
MANUAL = ROOT / "docs/operations.md"
CONFIG = EXAMPLES / "fleetpathd.conf"
UNIT = EXAMPLES / "fleetpathd.service"


def find(pattern: str, path: Path) -> str:
    match = re.search(pattern, path.read_text(), re.M)
    assert match, f"{path.name} has nothing like {pattern}"
    return match[1]


def read_yaml(name: str) -> list[Any]:
    return list(yaml.safe_load_all((EXAMPLES / name).read_text()))


class ExamplesTest(DaemonTest):
    def setUp(self) -> None:
        self.image_port = int(find(r"FLEETPATH_LISTEN=0\.0\.0\.0:(\d+)", DOCKERFILE))
        self.image_data_dir = find(r"FLEETPATH_DATA_DIR=(\S+)", DOCKERFILE)

    def assert_starts_with(self, variables: dict[str, str]) -> None:
        daemon = self.daemon(start=False)
        daemon.start(("env", *(f"{name}={value}" for name, value in variables.items())))
        self.assertEqual(daemon.client().call("GET", "/healthz").status, 200)

    def test_the_config_file_runs_with_its_optional_lines(self) -> None:
        folder = self.folder()
        (folder / "token").write_text("writer\n")
        (folder / "read_token").write_text("reader\n")
        text = re.sub(r"^# (\w+ = )", r"\1", CONFIG.read_text(), flags=re.M)
        (folder / "config").write_text(text.replace("/etc/fleetpathd", str(folder)))
        daemon = self.daemon("--config", str(folder / "config"))
        for token, status in ((None, 401), ("reader", 403), ("writer", 201)):
            self.assertEqual(daemon.client(token).call("PUT", "/v1/maps/hall", {"rows": [".."]}).status, status)
        self.assertEqual(json.loads(daemon.log().splitlines()[0])["level"], "info")

    def test_every_variable_and_flag_is_a_setting(self) -> None:
        known = set(re.findall(r"FLEETPATH_\w+|--[a-z-]+", subprocess.check_output([PROGRAM, "--help"], text=True)))
        for path in (DOCKERFILE, MANUAL, *EXAMPLES.iterdir()):
            text = path.read_text()
            commands = "\n".join(re.findall(r"fleetpathd (--(?!from-literal).*)", text))
            used = re.findall(r"FLEETPATH_\w+", text) + re.findall(r"--[a-z-]+", commands)
            self.assertEqual(set(used) - known, set(), path.name)

    def test_the_images_health_check_follows_the_daemon(self) -> None:
        check = json.loads(find(r"^HEALTHCHECK .* CMD (\[.*\n.*\])$", DOCKERFILE).replace("\\\n", ""))
        daemon = self.daemon("--token", "secret")
        command = ["env", f"FLEETPATH_LISTEN=0.0.0.0:{daemon.port}", *check]
        self.assertEqual(subprocess.run(command).returncode, 0)
        daemon.stop()
        self.assertEqual(subprocess.run(command, capture_output=True).returncode, 1)

    def test_the_image_keeps_its_data_in_a_volume(self) -> None:
        self.assertEqual(find(r"^VOLUME (\S+)", DOCKERFILE), self.image_data_dir)

    def test_compose_fits_the_image(self) -> None:
        service = read_yaml("compose.yaml")[0]["services"]["fleetpathd"]
        self.assertEqual(service["ports"], [f"127.0.0.1:8080:{self.image_port}"])
        self.assertEqual(service["volumes"], [f"data:{self.image_data_dir}"])
        self.assert_starts_with(service["environment"])

    def test_the_stateful_set_fits_the_image(self) -> None:
        service, stateful_set = read_yaml("kubernetes.yaml")
        pod = stateful_set["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
        variables = {variable["name"]: variable["value"] for variable in container["env"]}
        self.assertEqual(service["spec"]["ports"][0]["port"], self.image_port)
        self.assertEqual(container["ports"], [{"name": "http", "containerPort": self.image_port}])
        self.assertEqual(pod["securityContext"]["fsGroup"], int(find(r"^USER \d+:(\d+)", DOCKERFILE)))
        self.assertEqual(mounts["data"], self.image_data_dir)
        self.assertEqual(variables.pop("FLEETPATH_TOKEN_FILE"), f"{mounts['tokens']}/token")
        self.assert_starts_with(variables)
        prober = self.daemon("--token", "secret").client()
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            self.assertEqual(prober.call("GET", container[probe]["httpGet"]["path"]).status, 200, probe)

    def test_the_unit_and_the_proxy_fit_the_config_file(self) -> None:
        prefix = find(r"^PREFIX \?= (\S+)", ROOT / "Makefile")
        self.assertEqual(find(r"^ExecStart=(\S+)", UNIT), f"{prefix}/bin/fleetpathd")
        self.assertEqual("/var/lib/" + find(r"^StateDirectory=(\S+)", UNIT), find(r"^data_dir = (\S+)", CONFIG))
        self.assertEqual(find(r"^LoadCredential=token:(\S+)", UNIT), find(r"^token_file = (\S+)", CONFIG))
        self.assertEqual(find(r"^ +server (\S+);", EXAMPLES / "nginx.conf"), find(r"^listen = (\S+)", CONFIG))
        wrong_setting = subprocess.run([PROGRAM, "--threads", "many"], capture_output=True)
        self.assertEqual(int(find(r"^RestartPreventExitStatus=(\d+)", UNIT)), wrong_setting.returncode)

    def test_the_manual_lists_exactly_the_metrics_that_are_served(self) -> None:
        served = re.findall(r"^# TYPE (\w+) (\w+)", self.daemon().client().call("GET", "/metrics").body.decode(), re.M)
        listed = re.findall(r"^\| `(\w+)` \| (counter|gauge|histogram) \|", MANUAL.read_text(), re.M)
        self.assertCountEqual(listed, served)
