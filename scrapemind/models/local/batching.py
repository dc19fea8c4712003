"""Requests that wait for a busy model go in together, which costs far less than one by one."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST = 8


class Batcher(Generic[T, R]):
    """Whoever gets one of the `lanes` runs their own items, and others that are waiting."""

    def __init__(self, run: Callable[[list[T]], Sequence[R]], lanes: threading.Semaphore) -> None:
        self._run, self._lanes = run, lanes
        self._waiting: dict[Future[R], T] = {}
        self._taking = threading.Lock()

    def __call__(self, items: Sequence[T]) -> list[R]:
        own = {Future[R](): item for item in items}
        with self._taking:
            self._waiting |= own
        while any(future in self._waiting for future in own):
            with self._lanes:
                self._serve(self._take(own))
        return [future.result() for future in own]

    def _take(self, own: dict[Future[R], T]) -> dict[Future[R], T]:
        """Nothing, if another lane took ours in the meantime."""
        with self._taking:
            ours = [future for future in own if future in self._waiting]
            queue = list(dict.fromkeys([*ours, *self._waiting])) if ours else []
            return {future: self._waiting.pop(future) for future in queue[:_MOST]}

    def _serve(self, batch: dict[Future[R], T]) -> None:
        try:
            results = self._run(list(batch.values())) if batch else []
        except BaseException as error:  # Or the others would wait for ever.
            for future in batch:
                future.set_exception(error)
            raise
        for future, result in zip(batch, results, strict=True):
            future.set_result(result)
