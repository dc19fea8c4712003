"""What all tabs share: the settings, the loaded models and the one job on the library."""

import functools
import threading
import time
from collections.abc import Callable
from typing import Any

import streamlit as st

import scrapemind
from scrapemind.errors import UsageError
from scrapemind.settings import Settings
from scrapemind.ui.jobs import BackgroundJob

_LOOPBACK = {"127.0.0.1", "localhost", "::1", "[::1]"}
_SAVING_SECONDS = 20
_HEAD_START = 1  # Seconds for the browser to load the form, before the models take the cores.

_starting = threading.Lock()
library_job: BackgroundJob[Any] | None = None
"""The latest crawl, refresh or other job on the library. A reloaded tab can still stop it."""


def is_shared() -> bool:
    """Whether anyone but this machine's user may reach the app, directly or through a proxy."""
    names = st.get_option("server.allowedHosts") or ["*"]
    return not {st.get_option("server.address"), *names} <= _LOOPBACK


def address() -> str:
    """Where this machine reaches the app."""
    name = st.get_option("server.address")
    name = "127.0.0.1" if name in (None, "", "0.0.0.0", "::") else name
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{name}]' if ':' in name else name}:{st.get_option('server.port')}"


@functools.cache
def settings() -> Settings:
    """A visitor's URLs reach no private address, and carry none of the owner's credentials."""
    return Settings(foreign_urls=True) if is_shared() else Settings()


@functools.cache
def models() -> BackgroundJob[None]:
    def load(job: BackgroundJob[None]) -> None:
        time.sleep(_HEAD_START)
        scrapemind.warm_up(settings(), job.progress)

    return BackgroundJob("Loading the models", load)


def start(title: str, work: Callable[[BackgroundJob[Any]], Any]) -> BackgroundJob[Any]:
    global library_job
    with _starting:
        if library_job and not library_job.done:
            raise UsageError("The library is busy. Wait for its job to end, or stop it.")
        library_job = BackgroundJob(title, work)
        return library_job


def finish() -> None:
    """Give a running crawl the time to save its place."""
    if library_job:
        library_job.stop.set()
        library_job.wait(_SAVING_SECONDS)
