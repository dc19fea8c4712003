"""How many rows a table, a list or a set of cards has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.computed.completeness import shortfall
from scrapemind.answering.drafters.computed.rows import DataRow, RowGroup
from scrapemind.answering.drafters.computed.task import ANY_POST, ANY_ROW, Computation, words_of
from scrapemind.answering.drafters.local.shortlist import Relevance
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.chunking.statements import Statement
from scrapemind.retrieval.ranking import Found
from scrapemind.text.humanize import counted
from scrapemind.text.quantities import quantities

_SHOWN_CHARS = 280
_MARGIN = 3  # In log-odds: how far the reranker must prefer one listing to the next.
_SPARE_WORDS = 3
_MOST_RIVALS = 6
_NAME = re.compile(r".{3,}?(?=[:.!?] | [-–—(]|$)")
_YES = re.compile(r"yes|[✓✔✅]", re.IGNORECASE)
_SAMPLE = re.compile(
    r"\b(?:such as|for example|for instance|e\.g|some of|a few|among others|and more|etc)\b", re.I
)


@dataclass(frozen=True, slots=True)
class Tally:
    listing: RowGroup
    rows: tuple[DataRow, ...]
    fit: tuple[int, ...]
    """How well it agrees with the question's words."""


def count(
    task: Computation,
    listings: Sequence[RowGroup],
    found: Found,
    relevance: Relevance,
    *,
    is_whole: bool,
) -> Draft | None:
    tallies = [one for listing in listings if (one := _tally(task, listing))]
    best = max((one.fit for one in tallies), default=())
    tally = _likeliest([one for one in tallies if one.fit == best], relevance)
    if not tally or _stated(task, found) - {len(tally.rows)}:
        return None
    listing, number = tally.listing, len(tally.rows)
    if _SAMPLE.search(f"{listing.lead} {listing.rows[-1].name[:20]}") and not task.is_about_page:
        return None
    excerpts = [_shown(tally)]
    if doubt := shortfall(listing, task, is_whole=is_whole):
        return Draft("unsure", excerpts=excerpts, remark=doubt)
    remark = f"{counted(number, listing.kind)}:"
    return Draft("answer", excerpts=excerpts, key=str(number), count=number, remark=remark)


def _tally(task: Computation, listing: RowGroup) -> Tally | None:
    """The listing must go by the noun that is counted, and account for the other words."""
    if not task.nouns or listing.kind in ("column", "line"):
        return None
    noun, rows = task.nouns[-1], listing.rows
    numbered = tuple(row for row in rows if _is_numbered(row, noun))
    own = listing.own_words.intersection(task.words)
    is_named = noun in listing.own_words or (noun in ANY_ROW | ANY_POST and bool(own))
    if listing.kind == "section":  # Headings divide up any text, so their label must be plain.
        is_named &= len(listing.own_words - set(task.words)) <= _SPARE_WORDS
    is_named |= noun == "step" and bool(own) and rows[0].name.startswith("1. ")
    is_named |= listing.kind == "row" and "table" in task.after and bool(own) and noun != "column"
    is_each = listing.kind != "item" and len(rows) > 2 and all(noun in row.words for row in rows)
    if len(numbered) > 1:
        rows = numbered
    elif not (is_named or is_each):
        return None
    for word in set(task.words) - ANY_ROW - {noun}:
        marked = tuple(row for row in rows if _has_cell(row, word))
        picks_some = 0 < sum(word in row.words for row in listing.rows) < len(listing.rows)
        if marked and word not in listing.own_words:
            rows = marked
        elif word not in (listing.own_words if picks_some else listing.surroundings):
            return None
    is_flat = listing.kind != "section"
    fit = len(own | {noun}), len(numbered) > 1, is_named, listing.is_main, is_flat
    return Tally(listing, rows, fit)


def _has_cell(row: DataRow, word: str) -> bool:
    """A cell that is this word alone, such as `Required`, or a yes in a column of that name."""
    return any(
        words_of(one.column if _YES.fullmatch(one.text) else one.text) == {word}
        and not re.search(r"\bno[nt]?\b", one.text, re.IGNORECASE)
        for one in row.fields
        if one.column
    )


def _is_numbered(row: DataRow, noun: str) -> bool:
    """`Module 3: Trees` is a module."""
    match = re.match(r"(\w+) \d+\b", row.fields[0].text)
    return bool(match and noun in words_of(match[1]))


def _likeliest(tallies: Sequence[Tally], relevance: Relevance) -> Tally | None:
    if len({len(one.rows) for one in tallies}) == 1:
        return tallies[0]
    if not 0 < len(tallies) <= _MOST_RIVALS:
        return None
    texts = [" ".join([*t.listing.labels[:1], t.listing.lead, _shown(t).text]) for t in tallies]
    ranked = sorted(zip(relevance(texts), tallies, strict=True), key=lambda pair: -pair[0])
    return ranked[0][1] if ranked[0][0] - ranked[1][0] >= _MARGIN else None


def _stated(task: Computation, found: Found) -> set[int]:
    """The numbers that the page itself puts before the noun."""
    numbers = set()
    for ranked in found.passages:
        text = ranked.passage.text
        for one in quantities(text, ranked.chunk.language):
            after = re.match(r"\+?(?: [\w-]+){1,3}", text[one.end : one.end + 60])
            is_count = one.amount and one.amount > 1 and one.shape == ("number", "")
            if is_count and after and task.nouns[-1] in words_of(after[0]):
                numbers.add(int(one.amount or 0))
    return numbers


def _shown(tally: Tally) -> Excerpt:
    """The rows by their names, as far as they leave the answer short."""
    names: list[Statement] = []
    room = _SHOWN_CHARS - min(len(tally.listing.lead), _SHOWN_CHARS // 4)
    for row in tally.rows:
        name = _name(row)
        if (room := room - len(name.body) - 1) < 0 and names:
            break
        names.append(name)
    left = len(tally.rows) - len(names)
    return Excerpt(
        "block", tuple(names), counted(left, f"more {tally.listing.kind}") if left else ""
    )


def _name(row: DataRow) -> Statement:
    field = row.fields[0]
    if field.column or field.place.part.kind == "row":
        return field.place
    name = _NAME.match(field.text)
    end = field.place.start + name.end() if name else field.place.end
    return replace(field.place, start=field.place.part.start, end=end)
