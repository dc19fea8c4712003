"""The stretch of a page that answers: a sentence with its conditions, a whole list or section."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, takewhile
from typing import Literal

from scrapemind.chunking.outline import LABELS
from scrapemind.chunking.statements import Statement, split_part
from scrapemind.chunking.structure import PageStructure
from scrapemind.text.humanize import counted
from scrapemind.text.tokens import meaning

ExcerptKind = Literal["statement", "paragraph", "block", "section", "outline"]

MAX_CHARS = 4000
_LEAD_CHARS = 260
_FRAGMENT_CHARS = 40
_LEANS_BACK = re.compile(
    r"(?:it|its|they|their|this|these|that|those|he|she|his|her|such|both|so|then|however"
    r"|but|otherwise|instead)\b",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    r"(?:however|but|except|exceptions?|unless|otherwise|note|please note|only|excludes?|provided"
    r"|(?:as )?an exception|the (?:only )?exceptions?|(?:this|that|it) (?:does not|doesn't|applies"
    r"|only|excludes|is not|is only)|(?:changed|deprecated) (?:in|since))\b|[*†]",
    re.IGNORECASE,
)
_CHANGE_NOTE = re.compile(r"changed in (?:version )?v?\d[\d.]*", re.IGNORECASE)
_OPENS_LINES = re.compile(r"[:：]\n|\n[-•] .*\n")
_GOES_ON = re.compile(r"(?:and|then|next|now|after\w*|once|finally|lastly)\b", re.IGNORECASE)
_ANY_CHANGE = meaning("added changed new now supports accepts optional parameter argument keyword")
_SAME_CHANGE_WORDS = 2
_ONWARD_CHARS = 480
_LEFT = {"item": "more item", "row": "more row", "record": "more card"}


@dataclass(frozen=True, slots=True)
class Excerpt:
    kind: ExcerptKind
    pieces: tuple[Statement, ...]
    """In reading order, each within one part of a chunk."""
    left: str = ""
    """How much was cut from its end, such as `12 more items`."""

    @property
    def place(self) -> tuple[tuple[str, int, int], ...]:
        return tuple((*piece.place, piece.end) for piece in self.pieces)

    @property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)

    def covers(self, statement: Statement) -> bool:
        return any(
            piece.chunk.id == statement.chunk.id and piece.start <= statement.start < piece.end
            for piece in self.pieces
        )


def statement_excerpt(statement: Statement, page: PageStructure) -> Excerpt:
    """A statement, after the sentence that it leans on and before those that qualify it."""
    n = page.index_of(statement)
    if statement.part.kind in LABELS and page.parents[n + 1 : n + 2] == [n]:
        below = page.parts[n + 1]
        if below.part.kind not in LABELS:  # The label comes with it, as its heading.
            return statement_excerpt(split_part(below)[0], page)
    if statement.part.kind == "code":
        return block_excerpt(page.block(n), page)
    if statement.part.kind not in ("paragraph", "item"):
        return excerpt("statement", [statement])
    run = [*_leaned_on(statement, page), statement, *_qualifiers(statement, page)]
    run = [one for one in run if one is statement or not one.is_withdrawn]
    run = _with_other_changes(run, page)
    last, whole = run[-1], page.parts[n]
    opens_lines = last.part == statement.part and _OPENS_LINES.search(
        last.chunk.text, last.start, last.end + 1
    )
    if opens_lines and last.end < whole.end:  # The rest of its paragraph is a list.
        return excerpt("block", [*run, replace(whole, start=last.end + 1)])
    if last.end == last.part.end and last.text.endswith((":", "：")):
        lead = page.index_of(last)
        nested = page.sublist(lead)[1:] if last.part.kind == "item" else []
        if block := nested or page.block_after(lead):
            return excerpt("block", [*run, *_with_sequel(block, page)])
    return excerpt("statement", run)


def changed_by(statement: Statement) -> frozenset[str]:
    """What a note such as "Changed in version 2.1: …" is about; nothing for other statements."""
    lead = _CHANGE_NOTE.match(statement.text)
    return meaning(statement.text[lead.end() :]) - _ANY_CHANGE if lead else frozenset()


def _with_other_changes(run: list[Statement], page: PageStructure) -> list[Statement]:
    """A note of a change may be outdated by another, so all that speak of the same come along."""
    shown = {one.place: one for one in run}
    for note in filter(changed_by, run):
        n, changed = page.index_of(note), changed_by(note)
        for way in (-1, 1):
            for m in takewhile(partial(_are_siblings, n, page=page), count(n + way, way)):
                other = split_part(page.parts[m])[0]
                if len(changed & changed_by(other)) >= _SAME_CHANGE_WORDS:
                    shown.setdefault(other.place, other)
    return sorted(shown.values(), key=page.index_of)


def onward_excerpt(chosen: Excerpt, page: PageStructure) -> Excerpt:
    """With the rest of its paragraph, if that is short, and the code or steps that it leads to."""
    last = chosen.pieces[-1]
    n = page.index_of(last)
    rest = replace(page.parts[n], start=last.start)
    if last.part.kind not in ("paragraph", "item") or len(rest.text) > _ONWARD_CHARS:
        return chosen
    block = page.block_after(n)
    if block and (page.kind(block[-1]) == "code" or rest.text.endswith(":")):
        return excerpt("block", [*chosen.pieces, rest, *_with_sequel(block, page)])
    return excerpt(chosen.kind, [*chosen.pieces, rest])


def block_excerpt(block: Sequence[int], page: PageStructure) -> Excerpt:
    """A list, code or table, with the line that introduces it and any exception after it."""
    first, lead = block[0] - page.is_button(block[0] - 1), list[Statement]()
    if page.kind(first - 1) in ("paragraph", "item") and _are_siblings(first - 1, first, page):
        before = page.parts[first - 1]
        lead = [before] if len(before.text) <= _LEAD_CHARS else split_part(before)[-1:]
    body = _with_sequel(block, page)
    after = next(_following(body[-1], page), None)
    exception = [after] if after and _QUALIFIES.match(after.body) else []
    return excerpt("block", [*lead, *body, *exception])


def _with_sequel(block: Sequence[int], page: PageStructure) -> list[Statement]:
    """Code goes on where a short "then" brings more of it."""
    taken = list(block)
    while page.kind(n := taken[-1] + 1) == "paragraph" and page.kind(n - 1) == "code":
        link, more = page.parts[n].text, page.block_after(n)
        is_link = (
            len(link) <= _LEAD_CHARS and _GOES_ON.match(link) and _are_siblings(n - 1, n, page)
        )
        if not (is_link and more and page.kind(more[-1]) == "code"):
            break
        taken += [n, *more]
    return [page.parts[m] for m in taken]


def section_excerpt(label: int, page: PageStructure) -> Excerpt:
    return excerpt("section", [page.parts[n] for n in page.section(label)])


def larger_excerpts(statement: Statement, page: PageStructure) -> Iterator[Excerpt]:
    """All that a statement might be only a part of."""
    n, kind = page.index_of(statement), statement.part.kind
    if kind in ("paragraph", "item") and statement.text != page.parts[n].text:
        yield excerpt("paragraph", [page.parts[n]])
    if block := page.block(n):
        yield block_excerpt(block, page)
    elif kind == "paragraph":  # It may introduce a block, or explain the code above it.
        if (alone := statement_excerpt(statement, page)).kind == "statement":
            yield onward_excerpt(alone, page)
        beside = [n + 1, *(m for m in (n - 1, n + 2) if page.kind(m) == "code")]
        for other in (page.block(m) for m in beside if _are_siblings(n, m, page)):
            if other:
                yield block_excerpt(other, page)
    if kind == "item":
        for head in (m for m in reversed(block) if m <= n and page.kind(m) == "item"):
            if len(nested := page.sublist(head)) > 1 and n in nested:
                yield excerpt("block", [page.parts[m] for m in nested])
                break
    labels = [m for m in (n, *page.labels_above(n)) if page.kind(m) in ("heading", "term")]
    for label in labels[:2]:
        section = page.section(label)
        if len(section) > 1:
            yield section_excerpt(label, page)
        below = [m for m in section if page.parents[m] == label]
        if len(names := [m for m in below if page.kind(m) in ("heading", "term")]) > 1:
            yield excerpt("outline", [page.parts[m] for m in (label, *names)])
        if label == n and (blocks := list(filter(None, map(page.block, below[:3])))):
            yield block_excerpt(blocks[0], page)


def excerpt(kind: ExcerptKind, statements: Iterable[Statement]) -> Excerpt:
    """Neighbours within one part are joined, and what is too long is cut at a part's end."""
    pieces: list[Statement] = []
    for one in statements:
        last = pieces[-1] if pieces else None
        same_part = last and (last.chunk.id, last.part) == (one.chunk.id, one.part)
        if last and same_part and not one.chunk.text[last.end : one.start].strip():
            pieces[-1] = replace(last, end=max(last.end, one.end))
        else:
            pieces.append(one)
    size = 0
    for n, piece in enumerate(pieces):
        if (size := size + len(piece.text)) > MAX_CHARS:
            return Excerpt(kind, tuple(pieces[:n]), _how_much(pieces[n:]))
    return Excerpt(kind, tuple(pieces))


def _how_much(rest: list[Statement]) -> str:
    match list({piece.part.kind for piece in rest}):
        case ["code"]:
            return counted(sum(piece.text.count("\n") + 1 for piece in rest), "more line")
        case [kind] if kind in _LEFT:
            return counted(len(rest), _LEFT[kind])
    return counted(sum(len(piece.text) for piece in rest), "more character")


def _are_siblings(first: int, second: int, page: PageStructure) -> bool:
    return bool(page.kind(second)) and page.parents[first] == page.parents[second]


def _leaned_on(statement: Statement, page: PageStructure) -> list[Statement]:
    """The sentence before an "it" or a "however", or the short line that names a value."""
    n = page.index_of(statement)
    before = [one for one in split_part(page.parts[n]) if one.end <= statement.start][-1:]
    if not before and page.kind(n - 1) == page.kind(n) == "paragraph":
        before = split_part(page.parts[n - 1])[-1:] if _are_siblings(n - 1, n, page) else []
    if not before:
        return []
    names_it = _is_fragment(statement) and _is_fragment(before[0])
    leans = _LEANS_BACK.match(statement.text) or before[0].text.endswith((":", "?"))
    return before if leans or names_it else []


def _qualifiers(statement: Statement, page: PageStructure) -> Iterator[Statement]:
    """Those that follow it at once, and any later in its paragraph that speak of the same."""
    last, adjoins, topic = statement, True, meaning(statement.text)
    for after in _following(statement, page):
        same_part = after.part == statement.part
        is_awaited = last.text.endswith((":", "?")) or (last is statement and _is_fragment(last))
        if not same_part and last.text.endswith(":") and _introduces(last, after, page):
            return  # It introduces a list.
        if adjoins and is_awaited and (same_part or last.part.kind == after.part.kind != "item"):
            yield (last := after)
        elif _QUALIFIES.match(after.body) and (adjoins or topic & meaning(after.text)):
            yield (last := after)
            adjoins = True
        elif same_part:
            adjoins = False
        else:
            return


def _introduces(last: Statement, after: Statement, page: PageStructure) -> bool:
    return bool(page.block(page.index_of(after)) or page.block_after(page.index_of(last)))


def _following(statement: Statement, page: PageStructure) -> Iterator[Statement]:
    """The rest of its part, and the next paragraph under the same label."""
    n = page.index_of(statement)
    yield from (one for one in split_part(page.parts[n]) if one.start >= statement.end)
    if page.kind(n + 1) == "paragraph" and _are_siblings(n, n + 1, page):
        yield from split_part(page.parts[n + 1])


def _is_fragment(statement: Statement) -> bool:
    text = statement.text
    is_line = statement.part.kind == "paragraph" and not text.endswith((".", "!", "。"))
    return is_line and len(text) < _FRAGMENT_CHARS
