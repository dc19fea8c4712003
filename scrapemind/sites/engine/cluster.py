"""Workers on a Dask Distributed cluster. The frontier, the manners and the store stay here."""

import contextlib
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from scrapemind import __version__
from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.settings import Settings
from scrapemind.sites.engine.readers import close_on_worker
from scrapemind.sites.engine.workers import Workers

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

_T = TypeVar("_T")

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
CHECK_SECONDS = 5


class Cluster(Workers):
    """Dask runs the tasks of a worker that dies again on another."""

    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                "A cluster needs Dask. In your clone of ScrapeMind, run: "
                f'{shlex.quote(sys.executable)} -m pip install ".[cluster]"'
            ) from None
        self._address = address
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise ScrapeMindError(
                f"No Dask scheduler answers at {address!r}. Start one, and give its address "
                "as tcp://HOST:PORT."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._checked = self._staffed = time.monotonic()
        try:
            self._meet_workers()
        except BaseException:
            self.shutdown()
            raise

    def _meet_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise self._lost("has no workers") from None
        versions = self._client.run(
            lambda: __import__("scrapemind").__version__, on_error="return"
        ).values()
        if any(version != __version__ for version in versions):
            raise ScrapeMindError(
                f"A worker at {self._address} does not have ScrapeMind {__version__}. "
                "Install that version on every worker."
            )
        self._size = sum(self._client.nthreads().values())

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        if self._client.status != "running":
            raise self._lost("went away")
        # Sealed, or Dask would search the arguments for futures and rebuild each dataclass.
        future: Future[_T] = self._executor.submit(_Call(fn, args, kwargs))
        return future

    def submit_sample(self, fn: Callable[..., _T], /, *args: Any) -> Future[_T]:
        return self.submit(fn, *args)

    def check(self) -> None:
        if (now := time.monotonic()) - self._checked < CHECK_SECONDS:
            return
        self._checked = now
        if self._client.status != "running":
            raise self._lost("went away")
        if threads := sum(self._client.nthreads().values()):
            self._size, self._staffed = threads, now
        elif now - self._staffed > NO_WORKER_SECONDS:
            raise self._lost("has no workers left")

    def end_run(self, run_id: str) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.run(close_on_worker, run_id, on_error="ignore")

    def embedder(self, local: "Embedder") -> tuple["Embedder", int]:
        if local.remote:  # Its quota is counted in one place, and its key stays here.
            return local, 1
        return _SpreadEmbedder(self, local), self.capacity

    def rest(self, *, idle: bool) -> None:
        """A cluster's workers are not ours to stop."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()

    def result(self, future: Future[_T]) -> _T:
        while True:
            try:
                return future.result(CHECK_SECONDS)
            except TimeoutError:
                self.check()
            except CancelledError:
                raise self._lost("went away") from None

    def _lost(self, how: str) -> ScrapeMindError:
        return ScrapeMindError(
            f"The cluster at {self._address} {how}. Start it again; the same command resumes."
        )


class _Call:
    def __init__(self, fn: Callable[..., Any], args: Any, kwargs: Any) -> None:
        self._call = fn, args, kwargs

    def __call__(self) -> Any:
        fn, args, kwargs = self._call
        return fn(*args, **kwargs)


@dataclass(frozen=True, slots=True)
class _SpreadEmbedder:
    cluster: Cluster
    local: "Embedder"
    remote = False

    @property
    def name(self) -> str:
        return self.local.name

    def embed(self, texts: Sequence[str]) -> "Vectors":
        return self.cluster.result(self.cluster.submit(_embed, self.name, list(texts)))

    def embed_question(self, question: str) -> "Vectors":
        return self.local.embed_question(question)


def _embed(name: str, texts: list[str]) -> "Vectors":
    """On a worker, with the model from that machine's own cache."""
    from scrapemind.models.embedders import embedder_for

    choices = (embedder_for(Settings(embedder=kind), ["en"]) for kind in ("local", "multilingual"))
    return next(embedder for embedder in choices if embedder.name == name).embed(texts)
