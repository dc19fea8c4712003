"""What belongs to one browser tab: its choices, its pages and its conversation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import streamlit as st

import scrapemind
from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.presentation.remedies import for_app
from scrapemind.settings import Settings
from scrapemind.store.upkeep.pages import StoreState, standing, store_state
from scrapemind.ui import runtime, sample, sharing
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.targets import Target, parse
from scrapemind.ui.turns import Mode, Task, Turn
from scrapemind.ui.uploads import CookieFile

KEPT_TURNS = 50
_READ_AHEAD = 50  # URLs. A table of more reads them as it goes.
_DOUBLE_CLICK = timedelta(seconds=2)


@dataclass
class Tab:
    tenant: str = ""
    """What keeps a visitor's pages and answers from the other visitors."""
    target: Target | None = None
    reading: BackgroundJob[list[Page]] | None = None
    turns: list[Turn] = field(default_factory=list)
    problem: str = ""
    """What is wrong with the form."""
    typed: str = ""
    """What the URL box last named. The box's own state lags behind text that the app put there."""
    to_type: str | None = None
    """What is to replace the text in the URL box."""
    model: str = ""
    model_box: int = 0
    """Counts up to give the choice of model a new box, which no late redraw can set back."""
    render: str = ""
    rendered: frozenset[Target] = frozenset()
    """Where the user asked for a browser, which later questions then need too."""
    cookies: CookieFile | None = None
    dialog: Callable[["Tab"], None] | None = None
    library_job: BackgroundJob[Any] | None = None
    """The library job whose outcome this tab shows."""
    seen: StoreState | None = None
    """The state of the store that all this is true of."""
    _mode: Mode = "Ask"
    _checked: frozenset[BackgroundJob[Any]] = frozenset()
    _settings: dict[object, Settings] = field(default_factory=dict)

    @property
    def mode(self) -> Mode:
        """The last one chosen. Its control has no value after a run that was cut short."""
        self._mode = st.session_state.get("mode") or self._mode
        return self._mode

    @property
    def is_tracking(self) -> bool:
        return bool(self.seen and self.seen.tracked)

    def settings(self, target: Target | None = None, **changes: Any) -> Settings:
        chosen = {
            "tenant": self.tenant,
            "gemini_key": st.session_state.get("gemini_key", "").strip(),
            "model": self.model,
            "render": "always" if target in self.rendered else self.render,
            "cookies": self.cookies and self.cookies.path,
            "allow_private": target == sample.target(),
        }
        changes = {name: value for name, value in chosen.items() if value} | changes
        if (key := frozenset(changes.items())) not in self._settings:  # Each takes 10 ms to make.
            self._settings[key] = runtime.settings().replace(**changes)
        return self._settings[key]

    def refuse(self, error: UsageError) -> None:
        self.problem = for_app(str(error), sharing.audience())

    def open(self, typed: str) -> None:
        """Turn to what the URL box names, and start to read it."""
        self.typed, self.problem = typed, ""
        try:
            target = parse(typed, has_library=not sharing.is_shared())
        except UsageError as error:
            self.target = self.reading = None
            self.refuse(error)
            return
        if target.urls == (sample.address(),):
            target = sample.target()
        if target != self.target:
            self.target = target
            self.read()

    def turn_to(self, typed: str) -> None:
        """Open it, and put it in the URL box when that is next drawn."""
        self.to_type = typed
        self.open(typed)

    def read(self, **changes: Any) -> None:
        target, settings = self.target, self.settings(self.target, **changes)
        self.reading = None
        if target and 0 < len(target.urls) <= _READ_AHEAD:
            self.reading = BackgroundJob(
                "Reading",
                lambda job: scrapemind.index(target.urls, settings=settings, progress=job.progress),
                sharing.audience(),
            )

    def is_repeat(self, task: Task) -> bool:
        """Whether this is the last task again, sent before its outcome could be seen."""
        return any(
            turn.task == task
            and (not turn.job.done or datetime.now(UTC) - turn.began < _DOUBLE_CLICK)
            for turn in self.turns[-1:]
        )

    def earlier(self, task: Task) -> list[str]:
        """The questions that a follow-up may lean on."""
        tasks = (turn.task for turn in self.turns if not turn.job.error)
        return [one.text for one in tasks if (one.mode, one.target) == (task.mode, task.target)]

    def begin(self, task: Task, earlier: list[str] | None = None) -> None:
        settings, reading = self.settings(task.target), self.reading
        earlier = self.earlier(task) if earlier is None else earlier

        def work(job: BackgroundJob[Any]) -> object:
            while reading and not reading.wait(0.1):  # Or the page would be fetched twice.
                if (step := reading.step) and step.stage != "download":
                    job.progress(step)
            return task.run(job, settings, earlier)

        turn = Turn(task, BackgroundJob("Reading", work, sharing.audience()), earlier)
        self.turns = [*self.turns, turn][-KEPT_TURNS:]

    def retry(self, turn: Turn, *, render: bool = False) -> None:
        """Carry out a task again, in place of its outcome. A second click finds it gone."""
        if turn in self.turns:
            turn.job.stop.set()
            self.turns = [other for other in self.turns if other is not turn]
            if render:
                self.rendered |= {turn.task.target}
            self.begin(turn.task, turn.earlier)

    def return_to(self, turn: Turn) -> None:
        """Carry out an earlier task again, with its pages back in the URL box."""
        target = turn.task.target
        self.turn_to(sample.address() if target == sample.target() else target.typed)
        self.problem = ""  # A draft needs no URL.
        self.retry(turn)

    def clear(self) -> None:
        """Drop the turns that are on screen."""
        for turn in self.turns:
            if turn.task.mode == self.mode:
                turn.job.stop.set()
        self.turns = [turn for turn in self.turns if turn.task.mode != self.mode]

    def follow_store(self) -> None:
        """Mark what has changed since it was shown, and drop what has been forgotten."""
        settings = self.settings()
        jobs = (self.reading, *(turn.job for turn in self.turns))
        ended = frozenset(job for job in jobs if job and job.done)
        now = store_state(settings=settings)
        unchecked = ended if now != self.seen else ended - self._checked
        for turn in self.turns:
            if turn.job in unchecked:
                turn.look_again(settings)
        self.turns = [turn for turn in self.turns if turn.standing != "forgotten"]
        was_erased = bool(self.seen and self.seen.erasures != now.erasures)
        if self.target and (was_erased or (self.reading in unchecked and now != self.seen)):
            self._follow_target(self.target, settings)
        self.seen, self._checked = now, ended

    def _follow_target(self, target: Target, settings: Settings) -> None:
        pages = (self.reading and self.reading.result) or []
        match standing(pages, site=target.site, settings=settings):
            case "forgotten":
                self.target = self.reading = self.dialog = None
                self.typed = self.to_type = ""
            case "changed" | "gone":
                self.read()
