"""What `track` and `changes` give."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from scrapemind.results import YesNo


@dataclass(frozen=True, slots=True, kw_only=True)
class TrackedQuote:
    """A page's words, kept for as long as their question is tracked."""

    text: str
    url: str
    """Opens the page at this passage."""
    page: str
    heading_path: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class TrackedAnswer:
    """What a page said to a question at one time."""

    status: Literal["answered", "not_found", "undecided", "gone"]
    answer: str | None = None
    value: str | None = None
    yes_no: YesNo | None = None
    count: int | None = None
    quotes: list[TrackedQuote] = field(default_factory=list)
    """Those that answer; else what stands where the answer stood, or is likeliest to hold it."""
    seen_at: datetime
    """When it was first seen."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tracked:
    """A question that is tracked, with its latest answer."""

    id: int
    url: str
    """Empty for a site."""
    site: str
    question: str
    answer: TrackedAnswer
    checked_at: datetime
    """When the answer was last seen to hold."""
    problem: str
    """Why the latest check could not be made, if it could not."""
    needs_credentials: bool
    """It was read with headers, cookies or a secret in its URL, and none of those is kept."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerChange:
    """An answer that is no longer what it was."""

    id: int
    """That of the tracked question."""
    url: str
    """For a site, the page that is quoted."""
    site: str
    question: str
    before: TrackedAnswer
    after: TrackedAnswer
    since: datetime
    """When the old answer was last seen. It changed between then and `after.seen_at`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeReport:
    """One round of checks."""

    checked: int
    changes: list[AnswerChange]
    unchecked: list[Tracked]
    """Those that could not be checked, as in an outage. Each keeps its answer."""
