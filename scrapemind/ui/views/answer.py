"""The card that gives an outcome, with its quotes and sources."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from scrapemind.answering.choice import is_remote
from scrapemind.results import Answer, FoundChunk, Quote, Source, Status
from scrapemind.text.humanize import dotted
from scrapemind.ui.views.evidence import evidence, passages, path, rank
from scrapemind.ui.views.markup import Content, Html, icon, link, note, short, tag, when
from scrapemind.ui.views.prose import Line, Prose, lines_of

VERDICTS: dict[Status, tuple[str, str]] = {
    "answered": ("Answered", "check_circle"),
    "not_found": ("Not found", "search_off"),
    "undecided": ("Not confirmed", "help"),
    "unreadable": ("Could not read the page", "block"),
}
_INTRODUCTIONS: dict[Status, str] = {
    "not_found": "What the page does say",
    "undecided": "Closest passages",
}


def card(answer: Answer) -> Html:
    return tag(
        f"section.sm-card.{answer.status}",
        question(answer.question),
        tag("div", _verdict(answer.status), role="status"),
        _body(answer),
        tag("footer", (_source(one, answer) for one in answer.sources), _actions(answer)),
        aria_label="Answer",
    )


def chunks(answer: Answer) -> Html:
    if answer.quotes:
        return evidence(answer.chunks, answer.quotes)
    return evidence(answer.chunks, answer.related, "Related")


def earlier(answer: Answer) -> Html:
    """A past turn, closed to one line."""
    summary = tag("summary", tag("span", answer.question, dir="auto"), _verdict(answer.status))
    both = tag("div.sm-turn", card(answer), chunks(answer) if answer.chunks else None)
    return tag(f"details.sm-earlier.{answer.status}", summary, both)


def question(text: str) -> Html:
    return tag("h2.sm-question", text, dir="auto")


def _verdict(status: Status) -> Html:
    words, symbol = VERDICTS[status]
    return tag("span.sm-verdict", icon(symbol), words)


def _body(answer: Answer) -> Iterator[Content]:
    """A local model answers in the page's words, which read best as the page laid them out."""
    quotes = passages(answer.quotes or answer.related)
    is_verbatim = bool(answer.quotes) and (
        not is_remote(answer.model) or [answer.answer] == [quote.text for quote in quotes]
    )
    if answer.status == "unreadable":
        yield (
            tag("p.sm-message", _failure(source, answer), dir="auto") for source in answer.sources
        )
    elif answer.answer is None:
        yield tag("p.sm-message", answer.message, dir="auto")
    elif not is_verbatim:
        yield tag("p.sm-answer", answer.answer, dir="auto")
    if quotes and answer.status in _INTRODUCTIONS:
        yield tag("h3.sm-label", _INTRODUCTIONS[answer.status])
    name_page = len({chunk.url for chunk in answer.chunks}) > 1
    for (index, _), run in groupby(quotes, key=lambda quote: (quote.chunk, quote.heading_path)):
        section = list(run)
        if answer.quotes:  # Related passages stay closest first.
            section.sort(key=lambda quote: quote.start)
        yield _figure(section, answer.chunks[index], is_verbatim, name_page)
    if answer.answer is not None and answer.message:
        yield note(answer.message)


def _failure(source: Source, answer: Answer) -> str:
    return f"{short(source.url)}: {source.reason}" if len(answer.sources) > 1 else answer.message


def _figure(quotes: list[Quote], chunk: FoundChunk, is_answer: bool, name_page: bool) -> Html:
    """Quotes from one section, under its headings."""
    index, headings = quotes[0].chunk, path(quotes[0].heading_path, chunk.title)
    label = f"Show in chunk {index + 1}"
    jump = tag("button.sm-jump", rank(index), data_jump=str(index), aria_label=label)
    page = tag("span.sm-page", short(chunk.url)) if name_page else None
    return tag(
        "figure.sm-quote.lead" if is_answer else "figure.sm-quote",
        tag("figcaption", jump, tag("div", headings, page)),
        (_quote(quote, chunk) for quote in quotes),
    )


def _quote(quote: Quote, chunk: FoundChunk) -> Iterator[Html]:
    text = Prose(chunk.text, [quote]).show(_quoted_lines(quote, chunk))
    yield tag("blockquote.sm-prose", text, lang=chunk.language or None)
    words = f"Open {quote.place or 'at this passage'} "
    yield tag("p.sm-onward", link(quote.url, words, icon("arrow_outward")))


def _quoted_lines(quote: Quote, chunk: FoundChunk) -> list[Line]:
    """The quote alone, except that a cell comes with its whole row and its table's header."""
    start, end = quote.start, quote.start + len(quote.text)
    lines = lines_of(chunk)
    tables = {line.table for line in lines if line.touches(start, end)}
    return [
        line if line.table else replace(line, start=max(line.start, start), end=min(line.end, end))
        for line in lines
        if line.touches(start, end) or (line.kind == "header" and line.table in tables)
    ]


def _source(source: Source, answer: Answer) -> Html:
    name, warning = link(source.url, source.title or short(source.url)), _warning(source, answer)
    return tag(
        "div.sm-source",
        tag("p", tag("bdi", name), f" · {_dates(source)}"),
        note(warning, "warning") if warning else None,
    )


def _warning(source: Source, answer: Answer) -> str:
    """Why a page was not read whole, unless the message has said so."""
    return source.reason if source.reason and source.reason not in answer.message else ""


def _dates(source: Source) -> str:
    read = {"ok": "read", "partial": "read in part", "unreadable": "tried"}[source.status]
    dated = f", dated {source.updated}" if source.updated else ""
    return f"{'last good copy, ' if source.stale else ''}{read} {when(source.fetched_at)}{dated}"


def _actions(answer: Answer) -> Html:
    made = dotted(answer.model, answer.cached and "from the cache")
    return tag(
        "div.sm-actions",
        tag("button", icon("content_copy"), tag("span", "Copy", aria_live="polite"), data_copy=""),
        tag("button", icon("download"), "Download", data_download=""),
        tag("span.sm-made", f"Model: {made}" if made else None),
        tag("pre", as_text(answer), hidden=""),
    )


def as_text(answer: Answer) -> str:
    """For the clipboard and the download: plain text, so that nothing in it loads anywhere."""
    outcome = f"{VERDICTS[answer.status][0]}: {answer.answer or answer.message}"
    parts = [f"Question: {answer.question}", outcome]
    if answer.answer and answer.message:
        parts.append(f"Note: {answer.message}")
    if answer.related and answer.status in _INTRODUCTIONS:
        parts.append(f"{_INTRODUCTIONS[answer.status]}:")
    for quote in passages(answer.quotes or answer.related):
        chunk = answer.chunks[quote.chunk]
        lines = [chunk.text[line.start : line.end] for line in _quoted_lines(quote, chunk)]
        where = " › ".join(filter(None, [*quote.heading_path, quote.place]))
        parts.append("\n".join(filter(None, ["“" + "\n".join(lines) + "”", where, quote.url])))
    for source in answer.sources:
        parts.append(dotted(f"Source: {source.url}", _dates(source), _warning(source, answer)))
    return "\n\n".join(parts) + "\n"
