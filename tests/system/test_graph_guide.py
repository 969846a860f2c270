"""The commands in docs/graphs.md print what it says."""

import re
import subprocess

from harness import PATIENCE_S, ROOT, DaemonTest


class GuideTest(DaemonTest):
    def test_each_command_prints_what_follows_it(self) -> None:
        address = f"127.0.0.1:{self.daemon().port}"
        steps = re.findall(r"^\$ (.*)\n((?:[^`$].*\n)*)", (ROOT / "docs/graphs.md").read_text(), re.M)
        self.assertTrue(steps)
        for command, printed in steps:
            local = command.replace("localhost:8080", address)
            output = subprocess.check_output(local, shell=True, cwd=ROOT, text=True, timeout=PATIENCE_S)
            self.assertEqual(output, printed, command)
