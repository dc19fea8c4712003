"""Work on threads that never hold up Ctrl-C."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from threading import Thread
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")
_LEAD = 3


def in_thread(work: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
    """Start work on a daemon thread. An executor's threads would be waited for at exit."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(work(*args, **kwargs))
        except Exception as error:  # noqa: BLE001 - raised again by `result`
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def in_order(work: Callable[[T], R], items: Iterable[T], at_once: int) -> Iterator[Future[R]]:
    """Yield each item's future once it is done, so that one failure need not end the rest.

    A slow item holds up the others only once they are a few rounds ahead of it.
    """
    started = (in_thread(work, item) for item in items)
    queue = deque(islice(started, at_once))
    running = set(queue)
    while queue:
        running = wait(running, None if queue[0] in running else 0, FIRST_COMPLETED).not_done
        fresh = list(islice(started, min(at_once - len(running), _LEAD * at_once - len(queue))))
        queue.extend(fresh)
        running.update(fresh)
        if queue[0] not in running:
            yield queue.popleft()
