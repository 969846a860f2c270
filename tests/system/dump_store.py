"""Keeps a furnished site in stores/, in the format that the daemon writes now. Run it once for each new format."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from furnished import furnish, furnishings
from harness import Daemon

with tempfile.TemporaryDirectory() as folder:
    daemon = Daemon(Path(folder))
    daemon.start()
    try:
        furnish(daemon.client())
        answers = furnishings(daemon.client())
    finally:
        daemon.stop()
    with closing(sqlite3.connect(daemon.data_dir / "fleetpath.db")) as database:
        marks = {name: database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")}
        lines = [f"PRAGMA {name} = {value};" for name, value in marks.items()] + list(database.iterdump())

stem = Path(__file__).with_name("stores") / f"format-{marks['user_version']}"
stem.with_suffix(".sql").write_text("\n".join(lines) + "\n")
stem.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")
