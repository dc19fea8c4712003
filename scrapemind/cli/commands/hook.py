"""The user's command for `refresh --on-change`. No shell runs it, and no page text is in it."""

import shlex
import shutil
import subprocess
from typing import TYPE_CHECKING

from scrapemind.cli.streams import json_line
from scrapemind.errors import UsageError

if TYPE_CHECKING:
    from scrapemind.tracking.results import AnswerChange

_SECONDS = 120
_STDERR = 2


class Hook:
    def __init__(self, command: str) -> None:
        try:
            self._words = shlex.split(command)
        except ValueError:
            raise UsageError("--on-change has a quotation mark that is not closed.") from None
        if not (self._words and shutil.which(self._words[0])):
            raise UsageError("--on-change names no program that can be run. Give its full path.")

    def run(self, change: "AnswerChange") -> str:
        """What went wrong, if anything. Its output goes to standard error, apart from results."""
        from scrapemind.presentation.records import record

        line = json_line(record(change)).encode()
        try:
            code = subprocess.run(
                self._words, input=line, stdout=_STDERR, timeout=_SECONDS, check=False
            ).returncode
        except subprocess.TimeoutExpired:
            fault = f"was stopped after {_SECONDS} s"
        except OSError as error:
            fault = f"could not be run ({error.strerror})"
        else:
            fault = f"exited with {code}" if code else ""
        return fault and f"{self._words[0]} {fault}. `scrapemind changes` still tells the change."
