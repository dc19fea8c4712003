"""From a URL to a `Page`: the guarded fetch, the browser, and a reader for each format."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapemind.reading.reader import Reader
    from scrapemind.reading.response import ReadError, Response, Validators
    from scrapemind.reading.verbs import read, read_many

__all__ = ["ReadError", "Reader", "Response", "Validators", "read", "read_many"]

_HOMES = {"Reader": "reader", "read": "verbs", "read_many": "verbs"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the process that reads a PDF starts without an HTTP client."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'response')}"), name)
