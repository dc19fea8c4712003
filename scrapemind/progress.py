"""How long jobs tell a front end what they are doing. The library itself prints nothing."""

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
