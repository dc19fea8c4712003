"""The command line as a user runs it: through click's runner, or on a real pseudo-terminal."""

import json
import os
import pty
import re
import select
import subprocess
import sys

from click.testing import CliRunner

from scrapemind.cli.group import scrapemind
from tests.support.server import article

COMMAND = [sys.executable, "-m", "scrapemind"]

PLANS = article(
    "Larkspur plans",
    "<h2>Prices</h2><p>The Team plan costs £40 a month. It includes ten seats.</p>"
    "<h2>Refunds</h2><p>A refund can be requested within 30 days of purchase.</p>",
)
PRICE = "How much does the Team plan cost?"


def run(*args, stdin=None):
    args = [str(arg) for arg in args]
    return CliRunner().invoke(
        scrapemind, args, input=stdin, prog_name="scrapemind", catch_exceptions=False
    )


def run_json(*args, stdin=None):
    """The exit code, and every line of standard output as JSON."""
    result = run(*args, "--json", stdin=stdin)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def unstyled(text):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\x1b\]8;.*?\x1b\\", "", text)


class Terminal:
    """The command in a process of its own, with all three streams on a terminal."""

    def __init__(self, *args):
        self._screen, other_end = pty.openpty()
        self.process = subprocess.Popen(
            [*COMMAND, *args],
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "80"},
        )
        os.close(other_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def type(self, text):
        os.write(self._screen, text.encode())

    def until(self, text):
        """All that is printed from now until `text` has been."""
        seen = b""
        while text not in (shown := unstyled(seen.decode(errors="replace"))):
            assert select.select([self._screen], [], [], 120)[0], shown
            seen += os.read(self._screen, 4096)
        return shown
