"""Work that outlives a run of the script. It never touches Streamlit: the script draws it."""

import logging
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Generic, TypeVar

from scrapemind.errors import ScrapeMindError
from scrapemind.parallel import in_thread
from scrapemind.progress import Step
from scrapemind.results import FoundChunk

log = logging.getLogger(__name__)
T = TypeVar("T")


class BackgroundJob(Generic[T]):
    """Runs `work(job)` on a thread. Once `done`, it has a `result` or an `error`."""

    def __init__(self, title: str, work: Callable[["BackgroundJob[T]"], T]) -> None:
        self.title = title
        self.step: Step | None = None
        self.found: list[FoundChunk] = []
        self.result: T | None = None
        self.error = ""
        self.stop = threading.Event()
        """Set to ask the work to end early."""
        self._future = in_thread(self._run, work)

    @property
    def done(self) -> bool:
        return self._future.done()

    def wait(self, seconds: float | None = None) -> bool:
        return bool(futures.wait([self._future], seconds).done)

    def progress(self, step: Step) -> None:
        self.step = step

    def on_found(self, chunks: list[FoundChunk]) -> None:
        self.found = chunks

    def _run(self, work: Callable[["BackgroundJob[T]"], T]) -> None:
        try:
            self.result = work(self)
        except ScrapeMindError as error:
            self.error = str(error)
        except Exception:  # Or the page would show a spinner for ever.
            log.exception("A job failed")
            self.error = "ScrapeMind met a fault of its own. Its terminal shows the details."
