"""`--verbose`: a JSON object a line on standard error. Without it, no library gets a word in."""

import logging
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from scrapemind.cli.streams import json_line
from scrapemind.text.scrubbing import scrub


class _JsonLines(logging.Formatter):
    def __init__(self, secrets: Collection[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": scrub(record.getMessage(), self._secrets),
        }
        if record.exc_info:
            entry["traceback"] = scrub(self.formatException(record.exc_info), self._secrets)
        return json_line(entry).rstrip()


def _is_fit(record: logging.LogRecord) -> bool:
    """Below warnings, other libraries log whole requests, with their headers."""
    return record.name.startswith("scrapemind") or record.levelno >= logging.WARNING


@contextmanager
def logging_to_stderr(verbose: bool, secrets: Collection[str]) -> Iterator[None]:
    """`secrets` is consulted at each line, so it may still grow."""
    handler = logging.StreamHandler(sys.stderr) if verbose else logging.NullHandler()
    handler.setFormatter(_JsonLines(secrets))
    handler.addFilter(_is_fit)
    logging.getLogger("scrapemind").setLevel(logging.DEBUG if verbose else logging.NOTSET)
    logging.captureWarnings(True)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        logging.captureWarnings(False)
