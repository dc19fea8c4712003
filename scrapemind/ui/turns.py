"""What a tab has been asked to do, and how each kind of task is carried out."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import scrapemind
from scrapemind.presentation.verdicts import evidence_of
from scrapemind.results import Answer, Source
from scrapemind.settings import Settings
from scrapemind.store.upkeep.pages import Standing, standing
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.targets import Target
from scrapemind.ui.views.markup import Html

Mode = Literal["Ask", "Verify", "Compare"]


@dataclass(frozen=True, slots=True)
class Task:
    mode: Mode
    target: Target
    """Empty for a draft that is checked against its own links."""
    text: str
    """A question, a draft, or a question on each line."""

    def run(self, job: BackgroundJob[Any], settings: Settings, earlier: list[str]) -> object:
        """Gives an `Answer`, a `VerifiedText` or the `TableRow`s."""
        source = self.target.argument
        given: dict[str, Any] = {"settings": settings, "progress": job.progress}
        match self.mode:
            case "Ask":
                return scrapemind.ask(
                    source, self.text, earlier=earlier, on_found=job.on_found, **given
                )
            case "Verify":
                return scrapemind.verify_text(self.text, source or None, on_claim=job.add, **given)
            case "Compare":
                questions = scrapemind.read_questions(self.text.encode())
                return scrapemind.table(self.target.urls, questions, on_row=job.add, **given)


@dataclass(eq=False, slots=True)
class Turn:
    """A task, with the job that carries it out."""

    task: Task
    job: BackgroundJob[Any]
    earlier: list[str]
    """The questions before it, on which it may lean."""
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    standing: Standing = "current"
    tracking: BackgroundJob[list[int]] | None = None
    """Gives the ids under which its question is tracked."""
    drawn: dict[object, Html] = field(default_factory=dict)

    @property
    def answers(self) -> list[Answer]:
        """Its answer, the evidence for each of its claims, or its cells."""
        if not (result := self.job.result):
            return []
        match self.task.mode:
            case "Ask":
                return [result]
            case "Verify":
                return [evidence_of(claim) for claim in result.claims]
            case "Compare":
                return [cell for row in result for cell in row.cells]

    @property
    def sources(self) -> list[Source]:
        return list({one.url: one for answer in self.answers for one in answer.sources}.values())

    @property
    def has_failed(self) -> bool:
        """Whether it has ended with no result, or with a page or a model that let it down."""
        faults = (one.status == "unreadable" or one.model_failed for one in self.answers)
        return self.job.done and (not self.answers or any(faults))

    def look_again(self, settings: Settings) -> None:
        """Note what has become of its pages. A miss speaks of a whole site."""
        if answers := self.answers:
            since = None if all(one.status == "answered" for one in answers) else self.began
            site = self.task.target.site
            self.standing = standing(self.sources, site=site, whole_since=since, settings=settings)
