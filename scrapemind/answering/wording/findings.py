"""What each page answers, and how the answers of several are put side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scrapemind.answering.draft import Draft
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.answering.wording.values import sole_name, value_of
from scrapemind.answering.wording.writing import SHORT_CHARS, write
from scrapemind.results import Source, YesNo
from scrapemind.text.humanize import ago
from scrapemind.text.tokens import is_negator, meaning, tokenize
from scrapemind.urls import bare

_VOICES = {
    "review": "a review",
    "comment": "a comment",
    "example": "an example",
    "changelog": "a changelog entry",
}


@dataclass(frozen=True, slots=True)
class PageAnswer:
    """One page's answer."""

    text: str
    excerpts: list[Excerpt]
    key: str
    value: str | None
    yes_no: YesNo | None
    remark: str

    @property
    def url(self) -> str:
        return self.excerpts[0].pieces[0].chunk.url

    @property
    def voice(self) -> str:
        """Who speaks, unless the page itself says any of it."""
        voices = [piece.part.voice for one in self.excerpts for piece in one.pieces]
        return _VOICES[voices[-1]] if all(voices) else ""

    @property
    def line(self) -> str:
        """A yes or no leads, as does a value that would otherwise be far to seek."""
        text = f"From {self.voice}: {self.text}" if self.voice else self.text
        is_fact = len(self.excerpts[0].pieces) < 3 and "```" not in text
        if self.yes_no:
            return f"{self.yes_no.title()}. {text}"
        if self.remark:
            return f"{self.remark}\n{text}"
        if self.value and is_fact and len(text) > SHORT_CHARS and self.value not in text[:200]:
            return f"{self.value} — {text}"
        return text

    def agrees_with(self, other: "PageAnswer") -> bool:
        if self.yes_no and other.yes_no:
            return self.yes_no == other.yes_no
        by_value = bool(self.value and other.value)
        return self._gist(by_value=by_value) == other._gist(by_value=by_value)

    def _gist(self, *, by_value: bool) -> tuple[frozenset[str], bool]:
        quoted = " ".join(one.text for one in self.excerpts)
        said = self.value if by_value and self.value else quoted
        return meaning(said), any(map(is_negator, tokenize(quoted)))


def findings_of(
    draft: Draft, text: str, excerpts: list[Excerpt], question: str
) -> list[PageAnswer]:
    """A draft that quotes several pages is taken apart; its yes or no may not hold for each."""
    pages: dict[str, list[Excerpt]] = {}
    for excerpt in excerpts:
        pages.setdefault(excerpt.pieces[0].chunk.url, []).append(excerpt)
    key, alone = draft.key, len(pages) == 1
    return [
        PageAnswer(
            text if alone else "\n".join(write(one, question, key) for one in own),
            own,
            key,
            value_of(own, key, question) if draft.names is None else sole_name(draft.names),
            draft.yes_no if alone else None,
            draft.remark,
        )
        for own in pages.values()
    ]


def spoken(findings: Sequence[PageAnswer], *, names_pages: bool) -> str:
    return "\n".join(f"{bare(one.url)}: " * names_pages + one.line for one in findings)


def remarks_on(
    findings: Sequence[PageAnswer], sources: Sequence[Source], *, asked_each: bool
) -> Iterator[str]:
    """Who speaks, which pages differ and how old each is, and which gave nothing."""
    for voice in dict.fromkeys(one.voice for one in findings if one.voice):
        yield f"This is what {voice} says. No statement of the page's own was found."
    answering = [source for source in sources if any(one.url == source.url for one in findings)]
    if len(answering) > 1:
        differ = not all(findings[0].agrees_with(other) for other in findings)
        lead = "The pages give different answers" if differ else "From several pages"
        yield f"{lead}: {', '.join(map(_dated, answering))}."
    silent = [s.url for s in sources if s not in answering and s.status != "unreadable"]
    if asked_each and silent:
        yield f"No answer came from {', '.join(silent)}."


def stale_notes(sources: Sequence[Source]) -> Iterator[str]:
    for source in (one for one in sources if one.stale):
        yield (
            f"{source.url} could not be read again, so this is from the copy read "
            f"{ago(source.fetched_at)}. {source.reason}"
        )


def _dated(source: Source) -> str:
    when = (
        f"updated {source.updated[:10]}" if source.updated else f"read {source.fetched_at.date()}"
    )
    return f"{source.url} ({when})"
