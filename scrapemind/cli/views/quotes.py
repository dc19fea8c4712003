"""Page text as evidence: under its headings, with its key words marked, above its link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.sheet import Sheet
from scrapemind.text.humanize import dotted

if TYPE_CHECKING:
    from scrapemind.results import Answer, FoundChunk, Quote

_BAR, _MARK = "  │ ", "bold cyan"
_LONGEST_HEADING = 80
_FENCE = re.compile(r"^```\S*\n|\n```$", re.MULTILINE)


def passages(quotes: Iterable["Quote"]) -> list[list["Quote"]]:
    """Quotes that stand under one heading of one chunk, together and in the page's order."""
    groups: dict[object, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault((quote.chunk, quote.place, *quote.heading_path), []).append(quote)
    return [sorted(group, key=lambda quote: quote.start) for group in groups.values()]


def passage_view(sheet: Sheet, answer: "Answer", quotes: Sequence["Quote"]) -> None:
    first, chunk = quotes[0], answer.chunks[quotes[0].chunk]
    headings = first.heading_path[-3:]
    is_named = len(answer.sources) == 1 or (headings and chunk.title.startswith(headings[0]))
    sheet.gap()
    if place := dotted(not is_named and chunk.title, _path(headings), first.place):
        sheet.add((place, "dim"), margin="  ")
    if header := _table_header(chunk, first):
        sheet.add((header, "dim"), margin=_BAR)
    _quote(sheet, first)
    for before, quote in pairwise(quotes):
        if chunk.text[before.start + len(before.text) : quote.start].strip():
            sheet.add(("…", "dim"), margin=_BAR)
        _quote(sheet, quote)
    _link(sheet, first.url)


def chunks_view(sheet: Sheet, chunks: list["FoundChunk"], quotes: Sequence["Quote"] = ()) -> None:
    for n, chunk in enumerate(chunks):
        facts = dotted(_path(chunk.heading_path[-3:]), f"relevance {chunk.score:.2f}")
        spans = ((q.start, q.start + len(q.text)) for q in quotes if q.chunk == n)
        sheet.gap()
        sheet.add((f"Chunk {n + 1}", "bold"), (f" · {facts}", "dim"))
        sheet.add(*_marked(chunk.text, spans), margin=_BAR)
        _link(sheet, chunk.url)


def _quote(sheet: Sheet, quote: "Quote") -> None:
    pieces = _marked(quote.text, quote.marks)
    sheet.add(*((_FENCE.sub("", text), style) for text, style in pieces), margin=_BAR)


def _marked(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    at = 0
    for start, end in sorted(spans):
        yield text[at:start], ""
        yield text[max(at, start) : end], _MARK
        at = max(at, end)
    yield text[at:], ""


def _path(headings: list[str]) -> str:
    """Each is cut short, for one may be a function's whole signature."""
    cut = _LONGEST_HEADING
    return " › ".join(x if len(x) <= cut else f"{x[:cut]}…" for x in map(one_line, headings))


def _table_header(chunk: "FoundChunk", quote: "Quote") -> str:
    """A quoted row means little without the names of its columns."""
    header = ""
    for kind, start, end in chunk.layout:
        if start <= quote.start < end:
            return header if kind == "row" else ""
        if kind != "row":
            header = chunk.text[start:end].partition("\n")[0] if kind == "header" else ""
    return ""


def _link(sheet: Sheet, url: str) -> None:
    """A terminal shows the address and hides the long text fragment, which a click still opens."""
    url = one_line(url).replace(" ", "%20")
    shown = url.partition(":~:")[0].removesuffix("#") if sheet.is_terminal else url
    sheet.add((shown, f"blue link {url}"), margin="  ", wrap=False)
