"""The commands in docs/planners.md print what it says."""

import re
import subprocess

from harness import PATIENCE_S, ROOT, DaemonTest


class GuideTest(DaemonTest):
    def test_each_command_prints_what_follows_it(self) -> None:
        address, folder = f"127.0.0.1:{self.daemon().port}", self.folder()
        guide = (ROOT / "docs/planners.md").read_text()
        steps = re.findall(r"^\$ (.*\n(?:> .*\n)*)((?:[^`$].*\n)*)", guide, re.M)
        self.assertTrue(steps)
        for command, printed in steps:
            local = command.replace("localhost:8080", address).replace("\n> ", "\n")
            output = subprocess.check_output(local, shell=True, cwd=folder, text=True, timeout=PATIENCE_S)
            self.assertEqual(output, printed, command)
