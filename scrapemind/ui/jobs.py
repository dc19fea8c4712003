"""Work that outlives a run of the script. It never touches Streamlit: the script draws it."""

import logging
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Any, Generic, TypeVar

from scrapemind.errors import ModelError, ScrapeMindError
from scrapemind.parallel import in_thread
from scrapemind.presentation.remedies import Audience, Control, controls_for, for_app, reworded
from scrapemind.progress import Step

log = logging.getLogger(__name__)
T = TypeVar("T")

_running: set["BackgroundJob[Any]"] = set()


class BackgroundJob(Generic[T]):
    """Runs `work(job)` on a thread. Once `done`, it has a `result` or an `error`.

    All that it reports is worded for its audience.
    """

    def __init__(
        self, title: str, work: Callable[["BackgroundJob[T]"], T], audience: Audience
    ) -> None:
        self.title = title
        self.found: list[Any] = []
        """What the work has to show before its end."""
        self.result: T | None = None
        self.controls: set[Control] = set()
        """Those that its result advises."""
        self.error = ""
        self.stop = threading.Event()
        """Set to ask the work to end early."""
        self._audience = audience
        self._step: Step | None = None
        _running.add(self)
        self._future = in_thread(self._run, work)

    @property
    def done(self) -> bool:
        return self._future.done()

    @property
    def step(self) -> Step | None:
        return reworded(self._step, self._audience)

    def wait(self, seconds: float | None = None) -> bool:
        return bool(futures.wait([self._future], seconds).done)

    def progress(self, step: Step) -> None:
        """A download reports itself before its first request, so this can refuse or end it."""
        if step.stage == "download" and step.total:
            if self._audience == "visitor":
                raise ModelError("That needs a model which the app's owner has not downloaded.")
            if self.stop.is_set():
                raise ModelError("The download was stopped. What had arrived is kept.")
        self._step = step

    def on_found(self, found: list[Any]) -> None:
        self.found = reworded(found, self._audience)

    def add(self, part: object) -> None:
        """Take one finished part of the result. Between parts the work can be stopped."""
        if self.stop.is_set():
            raise ScrapeMindError("It was stopped before its end.")
        self.found = [*self.found, reworded(part, self._audience)]

    def _run(self, work: Callable[["BackgroundJob[T]"], T]) -> None:
        try:
            result = work(self)
            self.controls = controls_for(result, self._audience)
            self.result = reworded(result, self._audience)
        except ScrapeMindError as error:
            self.error = for_app(str(error), self._audience)
        except Exception:  # Or the page would show a spinner for ever.
            log.exception("A job failed")
            self.error = "ScrapeMind met a fault of its own. Its terminal shows the details."
        finally:
            _running.discard(self)


def news() -> object:
    """It differs from what it was once any job has begun, moved on or ended."""
    return {job: (job._step, len(job.found)) for job in _running.copy()}


def download() -> Step | None:
    """The download under way, whichever job began it. Others that need its model wait for it."""
    steps = (job.step for job in _running.copy())
    return next((step for step in steps if step and step.stage == "download"), None)
