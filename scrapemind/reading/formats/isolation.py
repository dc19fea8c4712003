"""Opening a PDF or an Office file in a process of its own, under limits of time and memory.

The libraries that do it cannot be interrupted, and inflate any stream that they meet. PDFium is
not thread-safe either.
"""

import gc
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from scrapemind.page import Problem

SECONDS = 120
MEGABYTES = 1_500


class FileError(Exception):
    """A file cannot be read: the problem, a few words for what arrived, and what to try."""

    def __init__(self, problem: Problem, what: str, advice: str) -> None:
        super().__init__(problem, what, advice)
        self.problem, self.what, self.advice = problem, what, advice


def isolated(function: str, *arguments: object, what: str) -> Any:
    """The result of `module:function` in this package. `what` is a few words for the file."""
    try:
        worker = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            input=pickle.dumps((function, arguments)),
            capture_output=True,
            check=True,
            timeout=SECONDS,
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        fault = f"takes more than {SECONDS} s to read"
    except subprocess.CalledProcessError:
        fault = f"is damaged or needs more than {MEGABYTES:,} MB"
    else:
        result = pickle.loads(worker.stdout)
        if isinstance(result, FileError):
            raise result
        return result
    raise FileError("limit", f"{what} that {fault}", "Save a new copy of it, or try a part of it.")


def serve() -> None:
    """The other process. Its limit on time also ends it if its parent was killed."""
    with suppress(ImportError, ValueError, OSError):  # Not every system has these.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 10**6,) * 2)
    gc.set_threshold(50_000)  # Reading a file makes many objects, and few cycles.
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = resolve_name(f"{__package__}.{function}")(*arguments)
    except FileError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
