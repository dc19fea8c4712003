"""The row with the least or the most of something."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.computed.completeness import shortfall
from scrapemind.answering.drafters.computed.figures import NO_YEAR, TALLY, Figure, figures
from scrapemind.answering.drafters.computed.names import names_asked_for
from scrapemind.answering.drafters.computed.rows import DataRow, RowGroup
from scrapemind.answering.drafters.computed.task import ANY_POST, ANY_ROW, Computation, words_of
from scrapemind.answering.wording.excerpts import Excerpt, excerpt
from scrapemind.text.humanize import counted

_COVERAGE = 0.45  # The share of rows that must give a figure. Cards may alternate with pictures.
_FEWEST_LINES = 4
_MINOR = 0.25  # A listing so much smaller than another is a side box.
_SHOWN_CHARS = 260
_MOST_TIES = 8
_PLANS = words_of("plan package tier subscription ticket")
_KINDS = {
    "price": _PLANS | words_of("job service"),
    "date": ANY_POST,
    "amount": words_of("plan"),
    "saving": words_of("deal"),
}
"""Nouns that fit any row with such a figure."""

_SEVERAL = re.compile(r"[&,]|\b(?:and|or|vs)\b", re.IGNORECASE)
_OF_PRICES = words_of("starting range")

Entry = tuple[DataRow, Figure]


@dataclass(frozen=True, slots=True)
class Contest:
    """One way to take the question: these rows, by this series of figures."""

    listings: tuple[RowGroup, ...]
    entries: tuple[Entry, ...]
    silent: int
    """How many rows give no figure."""
    fit: tuple[int, ...]
    """How well it agrees with the question's words."""

    def winners(self, task: Computation) -> list[Entry]:
        def value(figure: Figure) -> Decimal:
            return -figure.low if task.wants_least else figure.high

        best = max(value(figure) for _, figure in self.entries)
        tied = {row.name: (row, one) for row, one in self.entries if value(one) == best}
        return list(tied.values())


def extreme(task: Computation, listings: Sequence[RowGroup], *, is_whole: bool) -> Draft | None:
    """All the ways to take the question that fit it best must have the same winner."""
    found = _innermost([one for listing in listings for one in _comparisons(task, listing)])
    best = max((one.fit for one in found), default=())
    rivals = _rivals(task, [one for one in found if one.fit == best])
    if not rivals:
        return None
    chosen = rivals[0]
    winners = chosen.winners(task)
    if len(winners) > _MOST_TIES:
        return None
    excerpts = [_shown(*winner) for winner in winners]
    doubts = (
        *(_mismatch(one) for one in rivals),
        *(shortfall(one, task, is_whole=is_whole) for one in chosen.listings),
    )
    if doubt := next(filter(None, doubts), ""):
        return Draft("unsure", excerpts=excerpts, remark=doubt)
    for rival in rivals[1:]:
        others = rival.winners(task)
        if {row.name for row, _ in others} != {row.name for row, _ in winners}:
            remark = "That depends on which figures are compared. Name the list or the column."
            return Draft("unsure", excerpts=[*excerpts, _shown(*others[0])], remark=remark)
    return Draft(
        "answer",
        excerpts=excerpts,
        key=winners[0][1].text,
        names=names_asked_for(task, winners, chosen.listings),
        remark=_remark(task, chosen),
    )


def _comparisons(task: Computation, listing: RowGroup) -> Iterator[Contest]:
    series: dict[str, list[Entry]] = defaultdict(list)
    for row in listing.rows:
        for figure in figures(row, task):
            series[figure.series].append((row, figure))
    place = {id(row): n for n, row in enumerate(listing.rows)}
    most = max(map(len, series.values()), default=0)
    for name, entries in series.items():
        is_misread = name.isspace() and len(entries) < most
        fewest = _FEWEST_LINES if listing.kind == "line" else 2
        reach = place[id(entries[-1][0])] - place[id(entries[0][0])] + 1
        among = reach if listing.kind == "card" and len(entries) > 2 else len(listing.rows)
        if len(entries) < max(fewest, _COVERAGE * among) or is_misread:
            continue
        named = words_of(name) | (words_of(entries[0][1].text) & task.measured)
        if name == TALLY and listing.own_words.intersection(task.words[:1]):
            named |= {*task.nouns, *task.words[1:]} - listing.own_words | words_of(TALLY)
        asked, implied = named & set(task.words), named & task.names
        if task.measure == "amount" and not named & (task.measured | words_of(TALLY)):
            continue
        rest = [word for word in task.words if word not in named | task.names | _OF_PRICES]
        if (rows := _rows_meant(rest, task, listing)) is None:
            continue
        kept = {id(row) for row in rows}
        entries = [entry for entry in entries if id(entry[0]) in kept]
        vague = ANY_ROW | (_common(listing) - _PLANS)
        is_named = len(listing.own_words.intersection(rest) - vague)
        is_upright = listing.kind != "column" or bool(asked or implied)
        is_exact = bool(implied) and listing.is_table
        fit = len(asked), is_named, is_upright, is_exact
        if task.measure == "saving" and not any(figure.high for _, figure in entries):
            continue
        if entries and (is_upright or task.measure == "price"):
            yield Contest((listing,), tuple(entries), len(rows) - len(entries), fit)


def _common(listing: RowGroup) -> frozenset[str]:
    """Words of the page's title, which do not single out one of its listings."""
    return words_of(listing.page.parts[listing.first].chunk.title)


def _rows_meant(words: Sequence[str], task: Computation, listing: RowGroup) -> list[DataRow] | None:
    """Each word names the whole listing or picks some of its rows; else it is the wrong listing."""
    rows = list(listing.rows)
    title = listing.page.parts[listing.first].chunk.title
    # `Wool socks` names all its rows. `Hats and socks` does so only as a whole.
    names = [
        words_of(name)
        for name in (*listing.labels[:1], title)
        if not _SEVERAL.search(name) or words_of(name).issubset(words)
    ]
    is_mixed = bool(_SEVERAL.search("".join(listing.labels[:1])))
    for n, word in enumerate(words):
        having = [row for row in rows if word in row.words and not _denies(row, word)]
        is_noun = n == len(words) - 1 or word in task.nouns[-1:]
        is_known = word in listing.context or word in ANY_ROW
        if any(word in name for name in names) or (is_known and not having):
            continue
        if is_known and is_noun and not is_mixed:
            continue
        if word in _KINDS[task.measure] and is_noun and (task.measure == "date" or not having):
            continue
        if not having:
            return None
        rows = having
    return rows


def _denies(row: DataRow, word: str) -> bool:
    denials = re.findall(r"\b(?:no|non|not|without)[ -](\w+)|(\w+)-free\b", row.name, re.IGNORECASE)
    return any(word in words_of("".join(denial)) for denial in denials)


def _innermost(comparisons: Sequence[Contest]) -> list[Contest]:
    """A section's first figure is not its own if it belongs to a list within the section."""

    def places(comparison: Contest) -> set[tuple[str, int]]:
        return {figure.field.place.place for _, figure in comparison.entries}

    outer = [one for one in comparisons if one.listings[0].kind == "section"]
    inner = [one for one in comparisons if one.listings[0].kind != "section"]
    taken = {place for one in inner for place in places(one)}
    return inner + [one for one in outer if 2 * len(places(one) & taken) < len(one.entries)]


def _rivals(task: Computation, comparisons: Sequence[Contest]) -> list[Contest]:
    """Largest first. What stands aside counts only if the main content has less."""
    main = max((len(one.entries) for one in comparisons if one.listings[0].is_main), default=0)
    kept = [one for one in comparisons if one.listings[0].is_main or len(one.entries) > main]
    is_of_one_kind = bool(_PLANS.intersection(task.words))  # Plans, and not add-ons.
    pools = sorted(kept if is_of_one_kind else _pooled(kept), key=lambda one: -len(one.entries))
    return [one for one in pools if len(one.entries) > max(1, _MINOR * len(pools[0].entries))]


def _pooled(comparisons: Sequence[Contest]) -> list[Contest]:
    """Rows of one kind under several headings, or tables with one header, are compared as one."""
    pools: dict[object, Contest] = {}
    for one in comparisons:
        listing = one.listings[0]
        is_alike = not listing.is_table or listing.header
        likeness = (listing.kind, *listing.header) if is_alike else listing.first
        if pool := pools.get(key := (likeness, one.entries[0][1].series)):
            pools[key] = replace(
                pool,
                listings=(*pool.listings, listing),
                entries=pool.entries + one.entries,
                silent=pool.silent + one.silent,
            )
        else:
            pools[key] = one
    return list(pools.values())


def _mismatch(comparison: Contest) -> str:
    units = sorted({figure.unit or "no unit" for _, figure in comparison.entries} - {"any"})
    if len(units) > 1:
        return f"The figures cannot be compared, as they mix {' and '.join(units[:3])}."
    days = [figure.low for _, figure in comparison.entries]
    if units == [NO_YEAR] and max(days) - min(days) > 600 and days != sorted(days):
        return "The dates have no year, so their order is not certain."
    return ""


def _shown(row: DataRow, figure: Figure) -> Excerpt:
    """A table's row; else the figure, after as many of the lines that name it as are short."""
    if figure.field.column:
        return excerpt("statement", [figure.field.place])
    first, own = row.fields[0].place, figure.field.place
    whole = replace(first, start=first.part.start, end=first.part.end)
    if first.part.kind in ("heading", "term"):
        return excerpt("statement", [whole, own] if own.part != first.part else [whole])
    if figure.series == TALLY and first is own:
        return excerpt("statement", [own])
    if len(row.fields) == 2 and whole.text.count(" · ") > 1:
        return excerpt("statement", [field.place for field in row.fields])
    if own.part == first.part and len(whole.text) <= _SHOWN_CHARS:
        return excerpt("statement", [whole])
    room, places = _SHOWN_CHARS, []
    for field in row.fields:
        is_name = len(field.text) <= room and not field.text.endswith(".")
        if field.place is own or is_name:
            places.append(field.place)
            room -= len(field.text) + 3
    return excerpt(
        "statement", places if len(places) > 1 else [whole, own][: 1 + (own.part != first.part)]
    )


def _remark(task: Computation, comparison: Contest) -> str:
    figure, kind = comparison.entries[0][1], comparison.listings[0].kind
    least, most = ("earliest", "latest") if task.measure == "date" else ("lowest", "highest")
    if figure.unit == "ages":
        least, most = "highest", "lowest"
    name = figure.field.column if task.measure != "saving" else ""
    name = name or ("figure" if task.measure == "amount" else task.measure)
    silent = f" ({comparison.silent:,} more with none)" if comparison.silent else ""
    among = counted(len(comparison.entries), kind)
    return f"The {least if task.wants_least else most} {name} of {among}{silent}:"
