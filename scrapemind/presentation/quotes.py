"""Quotes as evidence: grouped by page and heading, each table row with its header."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.segments import Segment, Span, segments_of

if TYPE_CHECKING:
    from scrapemind.results import Answer, FoundChunk, Quote

_SHOWN_HEADINGS = 3
_LONGEST_HEADING = 80  # One may be a function's whole signature.


class QuoteGroup(NamedTuple):
    """Quotes that stand under one heading of one chunk, in the page's order."""

    chunk: "FoundChunk"
    quotes: list["Quote"]
    names_page: bool
    """There are several pages, so the group must say which is its own."""

    def segments(self, quote: "Quote") -> list[Segment]:
        """The quote alone, except that a cell comes with its whole row and its table's header."""
        start, end = span_of(quote)
        parts = segments_of(self.chunk)
        tables = {part.table for part in parts if part.touches(start, end)}
        return [
            part if part.table else part.within(start, end)
            for part in parts
            if part.touches(start, end) or (part.kind == "header" and part.table in tables)
        ]

    def table_header(self, quote: "Quote") -> str:
        """The names of a quoted row's columns, unless the quote holds them itself."""
        for part in self.segments(quote):
            if part.kind == "header" and part.end <= quote.start:
                return self.chunk.text[part.start : part.end].partition("\n")[0]
        return ""

    def cited(self, quote: "Quote") -> str:
        """A quote as plain text, above its place and its link."""
        text = "\n".join(self.chunk.text[part.start : part.end] for part in self.segments(quote))
        where = " › ".join(filter(None, [*quote.heading_path, quote.place]))
        return "\n".join(filter(None, [f"“{text}”", where, quote.url]))


def grouped(quotes: Iterable["Quote"], answer: "Answer") -> list[QuoteGroup]:
    groups: dict[object, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault((quote.chunk, quote.place, *quote.heading_path), []).append(quote)
    several = len(answer.sources) > 1 or len({chunk.url for chunk in answer.chunks}) > 1
    return [
        QuoteGroup(answer.chunks[group[0].chunk], sorted(group, key=span_of), several)
        for group in groups.values()
    ]


def without_context(quotes: Sequence["Quote"]) -> list["Quote"]:
    """Less the headings and table headers, which are shown with what they qualify anyway."""
    return [quote for quote in quotes if not quote.context] or list(quotes)


def span_of(quote: "Quote") -> Span:
    return quote.start, quote.start + len(quote.text)


def breadcrumb(headings: Sequence[str], title: str = "") -> str:
    """The innermost headings. A first one that only repeats `title` is left out."""
    if len(headings) > 1 and title.startswith(headings[0]):
        headings = headings[1:]
    lines, cut = (" ".join(x.split()) for x in headings[-_SHOWN_HEADINGS:]), _LONGEST_HEADING
    return " › ".join(line if len(line) <= cut else f"{line[:cut]}…" for line in lines)
