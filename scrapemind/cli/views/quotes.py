"""Page text as evidence: under its headings, with its key words marked, above its link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.printout import Printout
from scrapemind.presentation.quotes import QuoteGroup, breadcrumb, span_of
from scrapemind.presentation.segments import Span, divide
from scrapemind.text.humanize import dotted

if TYPE_CHECKING:
    from scrapemind.results import FoundChunk, Quote

_BAR, _MARK = "  │ ", "bold cyan"
_FENCE = re.compile(r"^```\S*\n|\n```$", re.MULTILINE)


def group_view(out: Printout, group: QuoteGroup) -> None:
    chunk, quotes, first = group.chunk, group.quotes, group.quotes[0]
    title = chunk.title if group.names_page else ""
    out.gap()
    if place := dotted(title, breadcrumb(first.heading_path, title), first.place):
        out.add((place, "dim"), margin="  ")
    if header := group.table_header(first):
        out.add((header, "dim"), margin=_BAR)
    _quote(out, first)
    for before, quote in pairwise(quotes):
        if chunk.text[span_of(before)[1] : quote.start].strip():
            out.add(("…", "dim"), margin=_BAR)
        _quote(out, quote)
    _link(out, first.url)


def chunks_view(out: Printout, chunks: list["FoundChunk"], quotes: Sequence["Quote"] = ()) -> None:
    for n, chunk in enumerate(chunks):
        facts = dotted(breadcrumb(chunk.heading_path), f"relevance {chunk.score:.2f}")
        spans = (span_of(quote) for quote in quotes if quote.chunk == n)
        out.gap()
        out.add((f"Chunk {n + 1}", "bold"), (f" · {facts}", "dim"))
        out.add(*_marked(chunk.text, spans), margin=_BAR)
        _link(out, chunk.url)


def _quote(out: Printout, quote: "Quote") -> None:
    pieces = _marked(quote.text, quote.marks)
    out.add(*((_FENCE.sub("", text), style) for text, style in pieces), margin=_BAR)


def _marked(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, str]]:
    for is_marked, start, end in divide(0, len(text), spans):
        yield text[start:end], _MARK if is_marked else ""


def _link(out: Printout, url: str) -> None:
    """A terminal shows the address and hides the long text fragment, which a click still opens."""
    url = one_line(url).replace(" ", "%20")
    shown = url.partition(":~:")[0].removesuffix("#") if out.is_terminal else url
    out.add((shown, f"blue link {url}"), margin="  ", wrap=False)
