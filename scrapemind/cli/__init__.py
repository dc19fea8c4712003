"""The command line. `commands/` call the library, and `views/` lay results out for people.

Each command imports what it needs when it runs, so that `--help` and completion are instant.
"""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from scrapemind.cli.deferring import defer_unused_imports

INTERRUPTED, PIPE_CLOSED = 130, 141


def main() -> NoReturn:
    # Start-up makes a million objects that all stay alive: collecting among them is wasted time.
    gc.set_threshold(500_000, 10, 10)
    sys.setswitchinterval(0.001)  # A model's thread needs the GIL often, and only for a moment.
    defer_unused_imports()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as tidily as for Ctrl-C.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by whoever started us, as some schedulers do.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    code = INTERRUPTED
    with suppress(KeyboardInterrupt):
        from scrapemind.cli.group import scrapemind

        code = scrapemind.main(prog_name="scrapemind", standalone_mode=False) or 0
    _leave(code)


def _leave(code: int) -> NoReturn:
    """Exit without taking the models apart, or waiting for a thread that is still loading one.

    Whatever a command writes is committed before it returns.
    """
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
