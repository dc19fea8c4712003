"""Where a crawl's work runs: on this machine or on a Dask cluster, behind one `Executor`."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import TYPE_CHECKING, Any, TypeVar

from scrapemind.models.local.runtime import cores
from scrapemind.parallel import in_thread
from scrapemind.sites.engine.readers import close_on_worker

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder

_T = TypeVar("_T")

WORTH_PROCESSES = 20
"""With fewer URLs in the queue, threads are done before processes would have started."""


class Workers(Executor):
    """This machine: threads at first, and a pool of processes once a crawl has work for one."""

    def __init__(self) -> None:
        self._pool: Any = None
        self._size = 0

    @property
    def capacity(self) -> int:
        """How many tasks to have in flight, so that no worker waits for its next."""
        return max(4, 2 * self._size)

    @property
    def is_spread(self) -> bool:
        """Whether tasks run in several processes, each of which would start its own browser."""
        return self._size > 1

    def expect(self, tasks: int, *, at_once: int) -> None:
        """Hear how much is queued, and how much of it the hosts' manners allow at one time."""
        if not self._size and tasks >= WORTH_PROCESSES:
            self._size = min(cores(), at_once)

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        if not self._size:
            return in_thread(fn, *args, **kwargs)
        self._pool = self._pool or _start_pool(self._size)
        try:
            future: Future[_T] = self._pool.submit(fn, *args, **kwargs)
        except BrokenExecutor:  # A page crashed a worker, which takes the pool with it.
            self.shutdown()
            return self.submit(fn, *args, **kwargs)
        return future

    def submit_sample(self, fn: Callable[..., _T], /, *args: Any) -> Future[_T]:
        """For a page to be seen in the browser. This process's own serves for all of them."""
        return in_thread(fn, *args)

    def result(self, future: Future[_T]) -> _T:
        return future.result()

    def check(self) -> None:
        """Raise if the work in flight can never finish."""

    def end_run(self, run_id: str) -> None:
        """Close a run's readers in each process that outlives these workers."""

    def embedder(self, local: "Embedder") -> tuple["Embedder", int]:
        """What to embed with, and how many batches it takes at once."""
        return local, 1

    def rest(self, *, idle: bool) -> None:
        """Give the cores back until `expect` hears of more work. Idle workers close browsers."""
        if self._pool:
            self._pool.shutdown(kill_workers=not idle)
        self._pool, self._size = None, 0

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def _start_pool(size: int) -> Any:
    """loky neither forks the caller's threads nor runs the caller's script again."""
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(size, initializer=_start_worker, initargs=(os.getpid(),))  # type: ignore[no-untyped-call]


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the coordinator's to handle.
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # There is a worker for each core already.
    gc.set_threshold(50_000)  # Reading a page makes many objects, and few cycles.
    from multiprocessing.util import Finalize

    Finalize(None, close_on_worker, exitpriority=0)
    gc.freeze()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)
