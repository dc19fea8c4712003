"""How hard a host may be pressed, and when to leave it alone. Times are `time.monotonic()`."""

from collections import deque
from dataclasses import dataclass, field

from scrapemind.page import Page

UNPACED_CONCURRENCY = 4
MAX_ADAPTIVE_DELAY = 10
MAX_RETRY_AFTER = 300
FIRST_BACK_OFF = 0.1
MAX_DOUBLINGS = 5
WINDOW, MAX_ERRORS = 15, 12


def is_busy_status(status: int) -> bool:
    return status in (408, 429) or status >= 500


def is_overloaded(page: Page) -> bool:
    return is_busy_status(page.http_status or 0) or page.problem in ("timeout", "network")


@dataclass(slots=True)
class Pace:
    """One host's manners.

    With any delay there is one request at a time, and the pause runs from the end of each. That
    holds however long a request waits for a worker, on this machine or another.
    """

    delay: float
    crawl_delay: float = 0
    busy: int = 0
    ready_at: float = 0
    latency: float = 0
    strain: int = 0
    """Rises with each sign of overload and falls with success. Every step doubles the pause."""
    halted: str = ""
    """Why no more is asked of this host in this run."""
    _errors: deque[bool] = field(default_factory=lambda: deque(maxlen=WINDOW))

    @property
    def has_room(self) -> bool:
        unpaced = not (self.delay or self.crawl_delay or self.strain)
        return not self.halted and self.busy < (UNPACED_CONCURRENCY if unpaced else 1)

    def answered(
        self, now: float, seconds: float, *, strained: bool, retry_after: float | None = None
    ) -> None:
        """Set the pause after a response that took `seconds`; a slow host gets a longer one."""
        self.latency = (self.latency + seconds) / 2 if self.latency else seconds
        self.strain = min(self.strain + 1, MAX_DOUBLINGS) if strained else self.strain // 2
        pause = max(self.delay, min(self.latency, MAX_ADAPTIVE_DELAY)) if self.delay else 0
        if self.strain:
            pause = max(pause, max(self.delay, FIRST_BACK_OFF / 2) * 2**self.strain)
        if retry_after and retry_after > MAX_RETRY_AFTER:
            self.halted = f"it asked for a pause of {retry_after / 60:.0f} minutes"
        self.ready_at = max(self.ready_at, now + max(pause, self.crawl_delay, retry_after or 0))

    def count(self, *, error: bool) -> None:
        """Feed the stop switch with one page's outcome."""
        self._errors.append(error)
        if (errors := sum(self._errors)) >= MAX_ERRORS:
            self.halted = f"{errors} of its last {len(self._errors)} pages failed"
