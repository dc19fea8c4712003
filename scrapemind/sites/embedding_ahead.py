"""Vectors are made while a crawl still fetches, so that the site can be asked before its end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Self

from scrapemind.errors import ModelError, StoreError
from scrapemind.parallel import in_thread
from scrapemind.sites.engine.coordinator import FIRST_GUESS
from scrapemind.sites.engine.state import CrawlState
from scrapemind.store import Store, embed_ahead

_REST_SECONDS = 1
_REST_SHARE = 0.02  # Of the run so far: on a large site, even to look for new text takes a while.


class EmbeddingAhead:
    """Only with a model that is on this machine: pages may yet be split again, or prove to be
    duplicates, and no quota is spent on that. A download waits for the end, where it is shown.
    """

    def __init__(self, crawl: CrawlState, inbound: Callable[[str], int], *, enabled: bool) -> None:
        self._crawl, self._inbound, self._enabled = crawl, inbound, enabled
        self._done = threading.Event()
        self._work: Future[None] | None = None
        self.chunks = 0
        """How many it has embedded."""

    def __enter__(self) -> Self:
        self._work = in_thread(self._run) if self._enabled else None
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._work:
            with suppress(ModelError, StoreError):  # If it lasts, the last embedding raises it.
                self._work.result()

    def _run(self) -> None:
        started = time.monotonic()
        while not self._done.wait(_REST_SECONDS + _REST_SHARE * (time.monotonic() - started)):
            if len(self._crawl.profiles) >= FIRST_GUESS:  # Boilerplate is set apart from then on.
                self._catch_up()

    def _catch_up(self) -> None:
        from scrapemind.models.embedders import embedder_at_hand

        site = self._crawl.collection
        with Store(self._crawl.store.settings) as store:
            if embedder := embedder_at_hand(store.settings, store.languages(site)):
                self.chunks += embed_ahead(store, site, embedder, self._inbound, self._done)
