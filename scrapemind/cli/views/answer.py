"""An answer, with the evidence by which a person can confirm it at a glance."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.sheet import Piece, Sheet
from scrapemind.words import ago, dotted, stamp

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
_LONGEST_HEADING = 60


def answer_view(sheet: Sheet, answer: "Answer") -> None:
    sheet.add(_OUTCOMES[answer.status])
    quotes, related = _main(answer.quotes), _main(answer.related)
    if answer.answer:
        _answered(sheet, answer, answer.answer, quotes)
        _say(sheet, answer.message)
    elif answer.status == "undecided" and related:
        _quotes(sheet, answer, "The likeliest passage:", related[:1])
        _say(sheet, answer.message)
        _quotes(sheet, answer, "Also close:", related[1:])
    else:
        _say(sheet, answer.message)
        pages = "pages do" if len(answer.sources) > 1 else "page does"
        _quotes(sheet, answer, f"What the {pages} say:", related)
    _sources(sheet, answer)


def answer_with_chunks(sheet: Sheet, answer: "Answer") -> None:
    answer_view(sheet, answer)
    chunks_view(sheet, answer.chunks, answer.quotes or answer.related)


def chunks_view(sheet: Sheet, chunks: list["FoundChunk"], quotes: Sequence["Quote"] = ()) -> None:
    for n, chunk in enumerate(chunks):
        sheet.gap()
        facts = dotted(_path(chunk.heading_path), f"relevance {chunk.score:.2f}")
        sheet.add((f"Chunk {n + 1}", "bold"), (f" · {facts}", "dim"))
        _link(sheet, chunk.url)
        spans = ((q.start, q.start + len(q.text)) for q in quotes if q.chunk == n)
        sheet.add(*_marked(chunk.text, spans), margin=_BAR)


def _main(quotes: list["Quote"]) -> list["Quote"]:
    return [quote for quote in quotes if not quote.context]


def _answered(sheet: Sheet, answer: "Answer", said: str, quotes: list["Quote"]) -> None:
    """A local model answers with the quote itself under its headings: that is printed once."""
    if len(quotes) == 1 and one_line(said).endswith(quoted := one_line(quotes[0].text)):
        lead = one_line(said).removesuffix(quoted).rstrip(": ")
        if not lead or answer.model.startswith("local"):
            _quote(sheet, answer, quotes[0], lead)
            return
    _say(sheet, said, "bold")
    _quotes(sheet, answer, "", quotes)


def _say(sheet: Sheet, text: str, style: str = "") -> None:
    if text:
        sheet.gap()
        sheet.add((text, style), margin=_INDENT)


def _quotes(sheet: Sheet, answer: "Answer", lead: str, quotes: list["Quote"]) -> None:
    if quotes:
        _say(sheet, lead)
    for quote in quotes:
        _quote(sheet, answer, quote)


def _quote(sheet: Sheet, answer: "Answer", quote: "Quote", headings: str = "") -> None:
    chunk = answer.chunks[quote.chunk]
    headings = headings or _path(quote.heading_path)
    is_named = headings and chunk.title.startswith(headings.partition(" › ")[0])
    title = chunk.title if len(answer.sources) > 1 and not is_named else ""
    sheet.gap()
    if place := dotted(title, headings, quote.place):
        sheet.add((place, "dim"), margin=_INDENT)
    if header := _table_header(chunk, quote):
        sheet.add((header, "dim"), margin=_BAR)
    sheet.add(*_marked(quote.text, quote.marks), margin=_BAR)
    _link(sheet, quote.url)


def _path(headings: list[str]) -> str:
    """The nearest headings, each cut short: one may be a function's whole signature."""
    names = map(one_line, headings[-3:])
    return " › ".join(
        x if len(x) <= _LONGEST_HEADING else f"{x[:_LONGEST_HEADING]}…" for x in names
    )


def _table_header(chunk: "FoundChunk", quote: "Quote") -> str:
    """A quoted row means little without the names of its columns."""
    header = ""
    for kind, start, end in chunk.layout:
        if start <= quote.start < end:
            return header if kind == "row" else ""
        if kind != "row":
            header = chunk.text[start:end].partition("\n")[0] if kind == "header" else ""
    return ""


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
