"""What a tab has been asked to do, and how each kind of task is carried out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import scrapemind
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store.upkeep.pages import Standing, standing
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.targets import Target

Mode = Literal["Ask"]


@dataclass(frozen=True, slots=True)
class Task:
    mode: Mode
    target: Target
    text: str
    """A question, a draft, or several questions."""


@dataclass(eq=False, slots=True)
class Turn:
    """A task, with the job that carries it out."""

    task: Task
    job: BackgroundJob[Any]
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    standing: Standing = "current"

    @property
    def sources(self) -> list[Source]:
        return self.job.result.sources if self.job.result else []

    def look_again(self, settings: Settings) -> None:
        """Note what has become of its pages. A miss speaks of a whole site."""
        if result := self.job.result:
            since = None if result.status == "answered" else self.began
            site = self.task.target.site
            self.standing = standing(self.sources, site=site, whole_since=since, settings=settings)


def _ask(task: Task, earlier: list[str], settings: Settings, job: BackgroundJob[Any]) -> object:
    return scrapemind.ask(
        task.target.argument,
        task.text,
        earlier=earlier,
        on_found=job.on_found,
        settings=settings,
        progress=job.progress,
    )


WORK: dict[Mode, Callable[[Task, list[str], Settings, BackgroundJob[Any]], object]] = {"Ask": _ask}
