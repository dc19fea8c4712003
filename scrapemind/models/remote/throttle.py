"""Waiting for a remote model: before a call, to keep within its quota, and after a failed one."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import tenacity

from scrapemind.errors import ModelError
from scrapemind.progress import Progress, Step

MAX_ATTEMPTS = 4
MAX_WAIT = 90
"""Seconds. A service that asks for a longer wait is given up on."""

_MINUTE = 61  # The service's minute starts when a request arrives, not when we send it.

T = TypeVar("T")


class Transient(Exception):
    """A failure that may pass. `error` is what the user is told if it does not."""

    def __init__(self, error: ModelError, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.error, self.wait = error, wait


def pause(seconds: float, reason: str, progress: Progress) -> None:
    """Sleep, counting the seconds for the front end."""
    for done in range(math.ceil(seconds)):
        progress(Step("wait", reason, done, math.ceil(seconds)))
        time.sleep(min(1, seconds - done))


def with_retries(call: Callable[[], T], progress: Progress) -> T:
    """The one retry layer: the clients' own are switched off, for they retry a spent day too."""
    failures: list[Transient] = []

    def wait(state: tenacity.RetryCallState) -> float:
        failure = state.outcome.exception() if state.outcome else None
        assert isinstance(failure, Transient)
        failures.append(failure)
        return max(failure.wait or 0, 2.0 ** (state.attempt_number - 1))

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Transient),
        wait=wait,
        stop=tenacity.stop_after_attempt(MAX_ATTEMPTS) | tenacity.stop_before_delay(MAX_WAIT),
        sleep=lambda seconds: pause(seconds, str(failures[-1]), progress),
        reraise=True,
    )
    try:
        return retrying(call)
    except Transient as failure:
        raise failure.error from None


class Throttle:
    """Keeps what is sent in any minute within two limits. Threads may share it."""

    def __init__(self, texts: int, tokens: int) -> None:
        self.texts, self.tokens = texts, tokens
        self._sent: deque[tuple[float, int, int]] = deque()
        self._lock = threading.Lock()

    def admit(self, texts: int, tokens: int, reason: str, progress: Progress) -> None:
        """Wait until there is room. What exceeds a limit by itself gets a minute to itself."""
        while (wait := self._book(texts, tokens)) > 0:
            pause(wait, reason, progress)

    def _book(self, texts: int, tokens: int) -> float:
        with self._lock:
            now = time.monotonic()
            while self._sent and self._sent[0][0] + _MINUTE <= now:
                self._sent.popleft()
            all_texts, all_tokens = texts, tokens
            for at, sent_texts, sent_tokens in reversed(self._sent):
                all_texts, all_tokens = all_texts + sent_texts, all_tokens + sent_tokens
                if all_texts > self.texts or all_tokens > self.tokens:
                    return at + _MINUTE - now
            self._sent.append((now, texts, tokens))
            return 0
