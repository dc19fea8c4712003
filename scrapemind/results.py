"""What asking a question gives: an `Answer`, with its evidence and its sources."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from scrapemind.page import PageStatus, Problem, Voice

Status = Literal["answered", "not_found", "undecided", "unreadable"]
YesNo = Literal["yes", "no"]


@dataclass(frozen=True, slots=True, kw_only=True)
class FoundChunk:
    """One of the chunks that search found, and from which alone the question was answered."""

    id: str
    url: str
    title: str
    heading_path: list[str]
    language: str
    fetched_at: datetime
    text: str
    score: float
    """Relevance to the question, from 0 to 1."""
    layout: list[tuple[str, int, int]]
    """The kind, start and end of each heading, paragraph, table row and so on in `text`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """An exact slice of a chunk: `chunks[chunk].text[start : start + len(text)]`."""

    text: str
    chunk: int
    start: int
    url: str
    """Opens the page at this passage."""
    place: str = ""
    """`page 3` in a PDF, by its printed number; `1:15` in a recording; else empty."""
    heading_path: list[str] = field(default_factory=list)
    marks: list[tuple[int, int]] = field(default_factory=list)
    """The start and end in `text` of its key words."""
    context: bool = False
    """True for a heading or table header that is quoted because it qualifies another quote."""
    voice: Voice = ""
    """`review`, `comment`, `example` or `changelog` if it is not the page's own statement."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A page that the question was put to, and the version of it that answered."""

    url: str
    status: PageStatus
    problem: Problem | None
    reason: str | None
    fetched_at: datetime
    title: str = ""
    updated: str = ""
    """The date that the page gives for itself, if any."""
    content_hash: str = ""
    stale: bool = False
    """The page could not be read again, so the last good copy answered; `reason` says why."""


@dataclass(slots=True)
class Usage:
    """What one question cost. Requests and tokens count remote models only."""

    requests: int = 0
    texts_embedded: int = 0
    tokens: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The outcome of one question. `answer` is set only when the status is `answered`."""

    status: Status
    question: str
    answer: str | None = None
    """The page's own words, under their headings. Lists and code keep their lines."""
    value: str | None = None
    """The few words that answer, as an exact slice of a quote, if a few words do."""
    yes_no: YesNo | None = None
    """The model's reading of the quotes, for a yes-or-no question."""
    count: int | None = None
    """For "how many", the number of rows or items that code counted. There is then no `value`."""
    message: str = ""
    """Why there is no answer, or what to keep in mind about the one given."""
    model: str = ""
    quotes: list[Quote] = field(default_factory=list)
    related: list[Quote] = field(default_factory=list)
    """What the page does say, closest first."""
    chunks: list[FoundChunk] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    timings: dict[str, float] = field(default_factory=dict)
    """Seconds by stage."""
    cached: bool = False
    model_failed: bool = False
    """The chosen model gave no usable reply; `message` says why."""
