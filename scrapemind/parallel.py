"""A parallel `map` that keeps order, runs only a little ahead, and never holds up Ctrl-C."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from itertools import islice
from threading import Thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_order(work: Callable[[T], R], items: Iterable[T], at_once: int) -> Iterator[Future[R]]:
    """Yield each item's future once it is done, so that one failure need not end the rest."""

    def start(item: T) -> Future[R]:
        future: Future[R] = Future()

        def run() -> None:
            try:
                future.set_result(work(item))
            except Exception as error:  # noqa: BLE001 - raised again by `result`
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        return future

    started = map(start, items)
    running = deque(islice(started, at_once))
    while running:
        wait([running[0]])
        running.extend(islice(started, 1))
        yield running.popleft()
