"""What the steps of one call share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings
from scrapemind.store import Meter, Store


@dataclass(frozen=True, slots=True)
class CallContext:
    store: Store
    meter: Meter
    progress: Progress
    as_of: date | None
    """Answer from what was stored on that day, and fetch nothing."""
    batched: bool
    """Other calls run beside this one, and share the cores with it."""

    @property
    def settings(self) -> Settings:
        return self.store.settings


@contextmanager
def open_context(
    settings: Settings,
    progress: Progress = silent,
    *,
    as_of: date | None = None,
    batched: bool = False,
) -> Iterator[CallContext]:
    with Store(settings) as store:
        yield CallContext(store, Meter(settings), progress, as_of, batched)
