"""The retrieved chunks, each folded around what was quoted from it."""

from collections.abc import Sequence
from dataclasses import replace

from scrapemind.chunking.outline import LABELS
from scrapemind.presentation.quotes import breadcrumb, span_of, without_context
from scrapemind.presentation.segments import Segment, Span, segments_of
from scrapemind.results import FoundChunk, Quote
from scrapemind.text.humanize import counted
from scrapemind.ui.views.markup import Html, link, said, short, tag
from scrapemind.ui.views.prose import Prose

_AROUND_QUOTE = 110
_OPENING = 60


def evidence(
    chunks: Sequence[FoundChunk], quotes: Sequence[Quote] = (), role: str = "Quoted"
) -> Html:
    """`role` says what the quotes are to the answer."""
    cards = (
        _card(n, chunk, [quote for quote in without_context(quotes) if quote.chunk == n], role)
        for n, chunk in enumerate(chunks)
    )
    title = tag("h2.sm-label", f"Evidence · {counted(len(chunks), 'chunk')}, best match first")
    return tag(f"section.sm-evidence.{role.lower()}-spans", title, cards, aria_label="Evidence")


def rank(index: int) -> Html:
    return tag("span.sm-rank", str(index + 1))


def path(headings: Sequence[str], title: str) -> Html:
    return said("span.sm-path", breadcrumb(headings, title) or title)


def _card(index: int, chunk: FoundChunk, quotes: list[Quote], role: str) -> Html:
    lines = _fold(segments_of(chunk), quotes)
    headings = path(quotes[0].heading_path if quotes else chunk.heading_path, chunk.title)
    head = tag(
        "header",
        rank(index),
        tag("div", headings, link(chunk.url, short(chunk.url))),
        tag("span.sm-badge", role) if quotes else None,
    )
    text = tag("div.sm-prose", Prose(chunk.text, quotes).show(lines), lang=chunk.language or None)
    is_shortened = not quotes or any(line.folded for line in lines)
    unfold = tag("summary", tag("span.more", "Show the whole chunk"), tag("span.less", "Show less"))
    return tag(
        "article.sm-chunk.quoted" if quotes else "article.sm-chunk",
        head,
        text,
        tag("details.sm-unfold", unfold) if is_shortened else None,
        data_chunk=str(index),
        tabindex="-1",
    )


def _fold(lines: list[Segment], quotes: list[Quote]) -> list[Segment]:
    """Leave open what stands near a quote in its section, or else the chunk's opening."""
    spans = [_surroundings(quote, lines) for quote in quotes] or [_opening(lines)]
    is_open = [any(line.touches(*span) for span in spans) for line in lines]
    tables = {line.table for line, shown in zip(lines, is_open, strict=True) if shown}
    return [
        replace(line, folded=not (line.table in tables if line.kind == "header" else shown))
        for line, shown in zip(lines, is_open, strict=True)
    ]


def _surroundings(quote: Quote, lines: list[Segment]) -> Span:
    start, end = span_of(quote)
    labels = [line for line in lines if line.kind in ("heading", "term")]
    return (
        max([start - _AROUND_QUOTE, *(line.end for line in labels if line.end <= start)]),
        min([end + _AROUND_QUOTE, *(line.start for line in labels if line.start >= end)]),
    )


def _opening(lines: list[Segment]) -> Span:
    start = next((line.start for line in lines if line.kind not in LABELS), 0)
    return start, start + _OPENING
