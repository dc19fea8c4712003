"""An answer, with the evidence by which a person can confirm it at a glance."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.sheet import Piece, Sheet
from scrapemind.cli.views.words import ago, dotted, stamp

if TYPE_CHECKING:
    from scrapemind.results import Answer, FoundChunk, Quote, Source

_OUTCOMES = {
    "answered": ("✓ Answered", "bold green"),
    "not_found": ("✗ Not found", "bold magenta"),
    "undecided": ("~ Undecided", "bold yellow"),
    "unreadable": ("! Unreadable", "bold red"),
}
_INDENT, _BAR = "  ", "  │ "
_MARK = "bold cyan"


def answer_view(sheet: Sheet, answer: "Answer") -> None:
    sheet.add(_OUTCOMES[answer.status])
    quotes, related = _main(answer.quotes), _main(answer.related)
    if answer.answer and not _only_repeats(answer):
        _say(sheet, answer.answer, "bold")
    if answer.status == "undecided" and related:
        _quotes(sheet, answer, "The likeliest passage:", related[:1])
        _say(sheet, answer.message)
        _quotes(sheet, answer, "Also close:", related[1:])
    else:
        _quotes(sheet, answer, "", quotes)
        _say(sheet, answer.message)
        if not quotes:
            pages = "pages do" if len(answer.sources) > 1 else "page does"
            _quotes(sheet, answer, f"What the {pages} say:", related)
    _sources(sheet, answer)


def answer_with_chunks(sheet: Sheet, answer: "Answer") -> None:
    answer_view(sheet, answer)
    chunks_view(sheet, answer.chunks, answer.quotes or answer.related)


def chunks_view(sheet: Sheet, chunks: list["FoundChunk"], quotes: Sequence["Quote"] = ()) -> None:
    for n, chunk in enumerate(chunks):
        sheet.gap()
        facts = dotted(" › ".join(chunk.heading_path), f"relevance {chunk.score:.2f}")
        sheet.add((f"Chunk {n + 1}", "bold"), (f" · {facts}", "dim"))
        _link(sheet, chunk.url)
        spans = ((q.start, q.start + len(q.text)) for q in quotes if q.chunk == n)
        sheet.add(*_marked(chunk.text, spans), margin=_BAR)


def _main(quotes: list["Quote"]) -> list["Quote"]:
    return [quote for quote in quotes if not quote.context]


def _only_repeats(answer: "Answer") -> bool:
    """Whether the answer is just the quoted words, which need not be printed twice."""
    return one_line(answer.answer or "") == one_line(" ".join(q.text for q in _main(answer.quotes)))


def _say(sheet: Sheet, text: str, style: str = "") -> None:
    if text:
        sheet.gap()
        sheet.add((text, style), margin=_INDENT)


def _quotes(sheet: Sheet, answer: "Answer", lead: str, quotes: list["Quote"]) -> None:
    if quotes:
        _say(sheet, lead)
    for quote in quotes:
        sheet.gap()
        sheet.add(*_marked(quote.text, quote.marks), margin=_BAR)
        title = answer.chunks[quote.chunk].title
        path = quote.heading_path
        if len(answer.sources) > 1 and title and title not in path:
            path = [title, *path]
        if place := dotted(" › ".join(path), quote.place):
            sheet.add((place, "dim"), margin=_INDENT)
        _link(sheet, quote.url)


def _marked(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Piece]:
    at = 0
    for start, end in sorted(spans):
        yield text[at:start]
        yield text[max(at, start) : end], _MARK
        at = max(at, end)
    yield text[at:]


def _link(sheet: Sheet, url: str) -> None:
    """A terminal shows the address and hides the long text fragment, which a click still opens."""
    url = one_line(url).replace(" ", "%20")
    shown = url.partition(":~:")[0].removesuffix("#") if sheet.is_terminal else url
    sheet.add((shown, f"blue link {url}"), margin=_INDENT, wrap=False)


def _sources(sheet: Sheet, answer: "Answer") -> None:
    sheet.gap()
    by = dotted(answer.model, answer.cached and "from the cache")
    several = len(answer.sources) > 1
    for source in answer.sources:
        if several or source.status == "unreadable":
            sheet.add((source.url, "dim"), margin=_INDENT, wrap=False)
        margin = _INDENT * (1 + several)
        sheet.add((dotted(*_dates(source), not several and by), "dim"), margin=margin)
        if source.reason and source.reason not in answer.message:
            sheet.add((source.reason, "yellow"), margin=margin)
    if several and by:
        sheet.add((by, "dim"), margin=_INDENT)


def _dates(source: "Source") -> Iterator[str]:
    verb = {"ok": "Read", "partial": "Read in part", "unreadable": "Tried"}[source.status]
    when = ago(source.fetched_at)
    yield f"{verb} {when}" + f" ({stamp(source.fetched_at)})" * ("day" in when)
    if source.updated:
        yield f"page dated {source.updated[:10]}"
