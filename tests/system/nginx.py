"""Runs nginx with one worker, as any user, with all its files in one folder."""

import os
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TEMPORARY_KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@dataclass
class Nginx:
    pid: int
    port: int


@contextmanager
def run_nginx(folder: Path, http_config: Callable[[str], str]) -> Iterator[Nginx]:
    """`http_config` gives the inside of the http block, for the address that it must listen on."""
    log_path = folder / "nginx.log"
    # nginx inherits the socket, so nothing can take its port first and clients need not wait for it.
    with socket.create_server(("127.0.0.1", 0)) as listener, log_path.open("wb") as log:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        temporary_paths = "".join(f"{kind}_temp_path {kind}; " for kind in TEMPORARY_KINDS)
        config = folder / "nginx.conf"
        config.write_text(
            "daemon off; pid nginx.pid; error_log stderr; events {}\n"
            f"http {{ access_log off; {temporary_paths}\n{http_config(f'127.0.0.1:{port}')}\n}}\n"
        )
        process = subprocess.Popen(
            ["nginx", "-p", folder, "-c", config, "-e", "stderr"],
            stderr=log,
            pass_fds=[listener.fileno()],
            env={**os.environ, "NGINX": f"{listener.fileno()};"},
        )
    try:
        yield Nginx(process.pid, port)
    finally:
        process.terminate()
        assert process.wait() in (0, -signal.SIGTERM), f"nginx failed:\n{log_path.read_text()}"
