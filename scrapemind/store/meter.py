"""What a question costs, and the daily caps on remote models, shared by all processes."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from scrapemind.errors import QuotaError
from scrapemind.results import Usage
from scrapemind.settings import Settings
from scrapemind.store.database import Database

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder

_STEPS = ("CREATE TABLE days (day TEXT PRIMARY KEY, requests INT, texts INT, tokens INT)",)


def estimate_tokens(text: str) -> int:
    return len(text.encode()) // 4 + 1


class Meter:
    """Adds up `usage` for one question or job. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.usage = Usage()
        self._lock = threading.Lock()

    def spend(self, *, requests: int = 1, texts: int = 0, tokens: int = 0) -> None:
        """Book a remote request before it is sent, or raise `QuotaError` if a cap forbids it."""
        self._book({"requests": requests, "texts": texts, "tokens": tokens}, capped=True)

    def correct(self, *, texts: int = 0, tokens: int = 0) -> None:
        """Add what a request really cost beyond what was booked, which may be less than nothing."""
        self._book({"requests": 0, "texts": texts, "tokens": tokens}, capped=False)

    @contextmanager
    def embedding(self, embedder: "Embedder", texts: Sequence[str]) -> Iterator[None]:
        """Count a call to an embedder. One that fails counts as a request and no more."""
        if not embedder.remote:
            yield
            with self._lock:
                self.usage.texts_embedded += len(texts)
            return
        tokens = sum(map(estimate_tokens, texts))
        self.spend(texts=len(texts), tokens=tokens)
        try:
            yield
        except BaseException:
            self.correct(texts=-len(texts), tokens=-tokens)
            raise

    def today(self) -> Usage:
        """What all processes have spent on remote models since local midnight."""
        with closing(self._database()) as db:
            return Usage(*_spent(db, _day()))

    def _database(self) -> Database:
        return Database(self.settings.home / "usage.sqlite3", _STEPS)

    def _book(self, costs: dict[str, int], *, capped: bool) -> None:
        day = _day()
        with self._lock, closing(self._database()) as db:
            with db.writing():
                totals = []
                for (name, cost), spent in zip(costs.items(), _spent(db, day), strict=True):
                    cap = getattr(self.settings, f"daily_{name}")
                    if capped and cost and cap is not None and spent + cost > cap:
                        raise QuotaError(
                            f"The daily cap of {cap:,} {name} would be passed: {spent:,} are "
                            f"spent and {cost:,} more needed. Raise "
                            f"SCRAPEMIND_DAILY_{name.upper()}, use a local model, or wait until "
                            "midnight."
                        )
                    totals.append(max(spent + cost, 0))
                db.run("REPLACE INTO days VALUES (?, ?, ?, ?)", (day, *totals))
            self.usage.requests += costs["requests"]
            self.usage.texts_embedded += costs["texts"]
            self.usage.tokens += costs["tokens"]


def _day() -> str:
    return datetime.now().astimezone().date().isoformat()


def _spent(db: Database, day: str) -> tuple[int, int, int]:
    return db.row("SELECT requests, texts, tokens FROM days WHERE day = ?", (day,)) or (0, 0, 0)
