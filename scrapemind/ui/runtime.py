"""What all tabs share: the settings, the loaded models and the one job on the library."""

import functools
import threading
import time
from collections.abc import Callable
from typing import Any

import scrapemind
from scrapemind.errors import UsageError
from scrapemind.settings import Settings
from scrapemind.ui import sharing
from scrapemind.ui.jobs import BackgroundJob

_SAVING_SECONDS = 20
_BROWSER_SECONDS = 5  # With no browser by then, the models are loaded all the same.
_HEAD_START = 0.5  # Seconds for the browser to fetch the scripts of the form's fields.

form_sent = threading.Event()
"""Until then, loading the models would only hold up the form."""
_starting = threading.Lock()
library_job: BackgroundJob[Any] | None = None
"""The latest crawl, refresh or other job on the library. A reloaded tab can still stop it."""


@functools.cache
def settings() -> Settings:
    """Visitors reach no private address, and have none of the owner's credentials or pages."""
    own = Settings()
    if not sharing.is_shared():
        return own
    return own.replace(foreign_urls=True, home=own.home / "visitors")


@functools.cache
def models() -> BackgroundJob[None]:
    """The owner began this by starting the app, so it may download even if the app is shared."""

    def load(job: BackgroundJob[None]) -> None:
        form_sent.wait(_BROWSER_SECONDS)
        time.sleep(_HEAD_START)
        scrapemind.warm_up(settings(), job.progress)

    return BackgroundJob("Loading the models", load, "owner")


def start(title: str, work: Callable[[BackgroundJob[Any]], Any]) -> BackgroundJob[Any]:
    global library_job
    with _starting:
        if library_job and not library_job.done:
            raise UsageError("The library is busy. Wait for its job to end, or stop it.")
        library_job = BackgroundJob(title, work, sharing.audience())
        return library_job


def finish() -> None:
    """Give a running crawl the time to save its place."""
    if library_job:
        library_job.stop.set()
        library_job.wait(_SAVING_SECONDS)
