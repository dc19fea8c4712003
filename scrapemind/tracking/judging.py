"""Whether an answer has changed. The page's words decide: a model only finds them."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from scrapemind.results import Answer
from scrapemind.tracking.results import TrackedAnswer, TrackedQuote
from scrapemind.tracking.words import PlacedWords, StoredWords, placed


@dataclass(frozen=True, slots=True)
class Baseline:
    """An answer, with what later readings are compared with."""

    answer: TrackedAnswer
    words: list[PlacedWords] = field(default_factory=list)
    """What it quotes."""
    known: set[int] = field(default_factory=set)
    """The digests of all that its pages said then."""
    whole: bool = True
    """Its pages were read in full."""

    @property
    def pages(self) -> list[str]:
        return list(dict.fromkeys(quote.page for quote in self.answer.quotes))


def gone() -> Baseline:
    return Baseline(TrackedAnswer(status="gone", seen_at=datetime.now(UTC)))


def baseline_of(answer: Answer, stored: StoredWords) -> Baseline:
    """An undecided answer rests on its likeliest passage."""
    own = [quote for quote in answer.quotes if not quote.context] or answer.quotes
    quotes = answer.related[:1] if answer.status == "undecided" else own
    kept = TrackedAnswer(
        status="undecided" if answer.status == "unreadable" else answer.status,
        answer=answer.answer,
        value=answer.value,
        yes_no=answer.yes_no,
        count=answer.count,
        quotes=[
            TrackedQuote(
                text=quote.text,
                url=quote.url,
                page=answer.chunks[quote.chunk].url,
                heading_path=quote.heading_path,
            )
            for quote in quotes
        ],
        seen_at=datetime.now(UTC),
    )
    return Baseline(
        kept,
        [placed(one, answer.value) for quote in quotes for one in stored.quoted(quote, answer)],
        {placed(one).digest for one in stored.of(chunk.url for chunk in answer.chunks)},
        all(source.status == "ok" for source in answer.sources),
    )


def judge(before: Baseline, answer: Answer, stored: StoredWords) -> tuple[Baseline, bool] | None:
    """The baseline from now on, and whether it is a change. None if that cannot be told."""
    now, old = baseline_of(answer, stored), before.answer
    lost = stored.missing(before.words, old.value)
    if answer.status == "answered":
        if old.count and answer.count and old.count != answer.count:  # Not every row is quoted.
            return now, True
        if lost:
            return _after_edit(before, now)
        if old.status == "gone" or _says_otherwise(before, now, answer, stored):
            return now, True
        return before if old.status == "answered" else now, False
    if answer.model_failed or (lost and before.whole and not now.whole):
        return None
    if lost:
        return _in_its_place(before, now, lost, stored), True
    is_back = old.status == "gone" and stored.page_info() is not None  # A site is never back.
    return (now, True) if is_back else (before, False)


def _after_edit(before: Baseline, now: Baseline) -> tuple[Baseline, bool]:
    """Words that have only moved, and still give the same answer, are no change."""
    has_moved = [one.text for one in before.words] == [one.text for one in now.words]
    if has_moved and _gist(before.answer) == _gist(now.answer):
        return replace(now, answer=replace(now.answer, seen_at=before.answer.seen_at)), False
    return now, True


def _says_otherwise(before: Baseline, now: Baseline, answer: Answer, stored: StoredWords) -> bool:
    """With the old words standing, it takes new ones that add to them or give another answer."""
    quoted = (one for q in answer.quotes if not q.context for one in stored.quoted(q, answer))
    has_news = any(
        placed(one).digest not in before.known
        and placed(one, before.answer.value) not in before.words
        and (copy := stored.page_info(one.chunk.url))
        and copy.since > before.answer.seen_at
        for one in quoted
    )
    repeats = any(_gist(now.answer)) and _gist(now.answer) == _gist(before.answer)
    return has_news and not (repeats and set(before.words).isdisjoint(now.words))


def _gist(answer: TrackedAnswer) -> tuple[str | None, str | None]:
    return answer.yes_no, None if answer.yes_no else answer.value


def _in_its_place(
    before: Baseline, now: Baseline, lost: list[PlacedWords], stored: StoredWords
) -> Baseline:
    """No answer, but the words that stand where it stood. They are watched in their turn."""
    if not any(map(stored.page_info, before.pages)):
        return gone()
    successor = stored.in_place_of(lost[0], before.known)
    standing = [successor] if successor else []
    return replace(
        now,
        answer=replace(now.answer, quotes=list(map(stored.quote, standing))),
        words=list(map(placed, standing)),
        known=now.known | {placed(one).digest for one in stored.of(before.pages)},
    )
