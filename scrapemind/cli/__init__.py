"""The command line. `commands/` call the library, and `views/` lay results out for people.

Each command imports what it needs when it runs, so that `--help` and completion are instant.
"""

import atexit
import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    # Start-up makes a million objects that all stay alive: collecting among them is wasted time.
    gc.set_threshold(100_000, 10, 10)
    from scrapemind.cli.group import scrapemind

    _leave(scrapemind.main(prog_name="scrapemind", standalone_mode=False) or 0)


def _leave(code: int) -> NoReturn:
    """Exit without taking the models apart, or waiting for a thread that is still loading one.

    Whatever a command writes is committed before it returns.
    """
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
