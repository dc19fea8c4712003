"""What belongs to one browser tab: its key, its pages and its conversation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

import scrapemind
from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.results import Answer
from scrapemind.settings import Settings
from scrapemind.ui import runtime, sample
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.targets import Target, parse

KEPT_TURNS = 20


@dataclass(frozen=True, slots=True)
class Turn:
    target: Target
    question: str
    job: BackgroundJob[Answer]


@dataclass
class Tab:
    target: Target | None = None
    reading: BackgroundJob[list[Page]] | None = None
    turns: list[Turn] = field(default_factory=list)
    problem: str = ""
    """What is wrong with the form."""
    rendered: set[Target] = field(default_factory=set)
    """Where the user asked for a browser, which later questions then need too."""
    dialog: Callable[[], None] | None = None
    library_job: BackgroundJob[Any] | None = None
    """The library job whose outcome this tab shows."""

    def settings(self, target: Target | None = None, **changes: Any) -> Settings:
        if key := st.session_state.get("gemini_key", "").strip():
            changes["gemini_key"] = key
        if model := st.session_state.get("model"):
            changes["model"] = model
        if target in self.rendered:
            changes["render"] = "always"
        if target == sample_target():
            changes["allow_private"] = True
        return runtime.settings().replace(**changes)

    def open(self, typed: str) -> None:
        """Turn to what the URL box names, and start to read it."""
        self.problem = ""
        try:
            target = parse(typed)
            if target.site and runtime.is_shared():
                raise UsageError("Stored sites are not open to visitors. Give a web address.")
        except UsageError as error:
            self.target, self.reading, self.problem = None, None, str(error)
            return
        if target != self.target:
            self.target = target
            self.read()

    def read(self, **changes: Any) -> None:
        target, settings = self.target, self.settings(self.target, **changes)
        self.reading = None
        if target and target.urls:
            self.reading = BackgroundJob(
                "Reading",
                lambda job: scrapemind.index(target.urls, settings=settings, progress=job.progress),
            )

    def ask(self, target: Target, question: str) -> None:
        settings, reading = self.settings(target), self.reading
        earlier = [t.question for t in self.turns if t.target == target and not t.job.error]

        def work(job: BackgroundJob[Answer]) -> Answer:
            while reading and not reading.wait(0.1):  # Or the page would be fetched twice.
                job.step = reading.step
            return scrapemind.ask(
                target.argument,
                question,
                earlier=earlier,
                on_found=job.on_found,
                settings=settings,
                progress=job.progress,
            )

        self.turns = [*self.turns, Turn(target, question, BackgroundJob("Reading", work))][
            -KEPT_TURNS:
        ]

    def retry(self, *, render: bool = False) -> None:
        """Put the last question again, in place of its outcome."""
        turn = self.turns.pop()
        if render:
            self.rendered.add(turn.target)
        self.ask(turn.target, turn.question)

    def forget(self, name: str) -> None:
        """Take a page or a site off the screen too."""
        self.turns = [turn for turn in self.turns if name not in _names(turn)]
        if self.target and name in (self.target.site, *map(urls.stored_name, self.target.urls)):
            self.target = self.reading = None


def _names(turn: Turn) -> set[str]:
    answer = turn.job.result
    return {turn.target.site, *(source.url for source in (answer.sources if answer else []))}


def sample_target() -> Target:
    return Target((runtime.address() + sample.PATH,))


def this_tab() -> Tab:
    tab: Tab = st.session_state.setdefault("tab", Tab())
    return tab
