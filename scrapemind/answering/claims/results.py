"""What verifying gives: a `Verification` for a claim, and a `VerifiedText` for a whole draft."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from scrapemind.results import FoundChunk, Quote, Source, Usage

ClaimStatus = Literal["supported", "contradicted", "not_found", "undecided", "unreadable"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    """The verdict on one claim, with the passages that decide it."""

    status: ClaimStatus
    claim: str
    marks: list[tuple[int, int]] = field(default_factory=list)
    """The start and end in `claim` of the words that a quote contradicts."""
    span: tuple[int, int] | None = None
    """Where its sentence stands in `VerifiedText.text`, if it comes from a draft."""
    message: str = ""
    """Why there is no verdict, or what to keep in mind about the one given."""
    model: str = ""
    quotes: list[Quote] = field(default_factory=list)
    """What supports or contradicts it. If sources disagree it is `undecided`, and both are here."""
    against: list[int] = field(default_factory=list)
    """Which of `quotes` contradict it. Their marks are the words that differ."""
    related: list[Quote] = field(default_factory=list)
    """If nothing decides it, what the page does say, closest first."""
    chunks: list[FoundChunk] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    timings: dict[str, float] = field(default_factory=dict)
    """Seconds by stage."""
    model_failed: bool = False
    """The chosen model gave no usable reply; `message` says why."""


@dataclass(frozen=True, slots=True, kw_only=True)
class VerifiedText:
    """A draft, and the verdict on each of its claims in order."""

    text: str
    """The draft as it was read, without markup. A blank line parts its paragraphs."""
    title: str = ""
    claims: list[Verification] = field(default_factory=list)
    is_partial: bool = False
    """Some of the draft could not be read, so it may have more claims."""
    message: str = ""
    """What to keep in mind about how the draft was read."""

    @property
    def counts(self) -> dict[ClaimStatus, int]:
        """How many claims have each status, those that none has included."""
        statuses = [one.status for one in self.claims]
        return {status: statuses.count(status) for status in get_args(ClaimStatus)}
