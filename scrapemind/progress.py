"""How long jobs tell a front end what they are doing. The library itself prints nothing."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Stage = Literal[
    "download", "fetch", "render", "embed", "wait", "search", "answer", "crawl", "export"
]


@dataclass(frozen=True, slots=True)
class Step:
    """One moment of a job. `done` and `total` count bytes in a download, else items or seconds."""

    stage: Stage
    detail: str
    done: float | None = None
    total: float | None = None


Progress = Callable[[Step], None]
"""Receives steps, possibly from several threads."""


def silent(step: Step) -> None:
    """The `Progress` that shows nothing."""


class Stopwatch:
    """The seconds that each stage of a job took."""

    def __init__(self) -> None:
        self._start = self._last = time.perf_counter()
        self._laps: dict[str, float] = {}

    def lap(self, stage: str) -> None:
        before, self._last = self._last, time.perf_counter()
        self._laps[stage] = round(self._last - before, 3)

    def laps(self) -> dict[str, float]:
        return self._laps | {"total": round(time.perf_counter() - self._start, 3)}
