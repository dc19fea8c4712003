"""The card that gives an outcome, with its quotes and sources."""

from collections.abc import Iterator

from scrapemind.presentation.answers import (
    OUTCOMES,
    PresentedAnswer,
    as_text,
    present,
    source_line,
    source_warning,
)
from scrapemind.presentation.quotes import QuoteGroup
from scrapemind.results import Answer, Quote, Source, Status
from scrapemind.ui.views.evidence import evidence, path, rank
from scrapemind.ui.views.markup import Content, Html, icon, link, note, short, tag, when
from scrapemind.ui.views.prose import Prose

_ICONS: dict[Status, str] = {
    "answered": "check_circle",
    "not_found": "search_off",
    "undecided": "help",
    "unreadable": "block",
}


def card(answer: Answer) -> Html:
    shown = present(answer)
    sources = (_source(source, answer) for source in answer.sources)
    return tag(
        f"section.sm-card.{answer.status}",
        question(answer.question),
        tag("div", _verdict(answer.status), role="status"),
        _body(answer, shown),
        tag("footer", sources, _actions(answer, shown.made_by)),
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
    return tag("span.sm-verdict", icon(_ICONS[status]), OUTCOMES[status].phrase)


def _body(answer: Answer, shown: PresentedAnswer) -> Iterator[Content]:
    if answer.status == "unreadable":
        yield (
            tag("p.sm-message", _failure(source, answer), dir="auto") for source in answer.sources
        )
    elif answer.answer is None:
        yield tag("p.sm-message", answer.message, dir="auto")
    else:
        said = filter(None, [shown.headline, shown.wording])
        yield (
            tag("p.sm-message" if n else "p.sm-answer", t, dir="auto") for n, t in enumerate(said)
        )
    is_answer = bool(answer.answer) and not (shown.headline or shown.wording)
    for title, groups in (shown.lead, shown.related):
        yield tag("h3.sm-label", title) if title else None
        yield [_figure(group, is_answer) for group in groups]
    if answer.answer is not None and answer.message:
        yield note(answer.message)


def _failure(source: Source, answer: Answer) -> str:
    return f"{short(source.url)}: {source.reason}" if len(answer.sources) > 1 else answer.message


def _figure(group: QuoteGroup, is_answer: bool) -> Html:
    chunk, first = group.chunk, group.quotes[0]
    index, headings = first.chunk, path(first.heading_path, chunk.title)
    label = f"Show in chunk {index + 1}"
    jump = tag("button.sm-jump", rank(index), data_jump=str(index), aria_label=label)
    page = tag("span.sm-page", short(chunk.url)) if group.names_page else None
    return tag(
        "figure.sm-quote.lead" if is_answer else "figure.sm-quote",
        tag("figcaption", jump, tag("div", headings, page)),
        (_quote(quote, group) for quote in group.quotes),
    )


def _quote(quote: Quote, group: QuoteGroup) -> Iterator[Html]:
    text = Prose(group.chunk.text, [quote]).show(group.segments(quote))
    yield tag("blockquote.sm-prose", text, lang=group.chunk.language or None)
    words = f"Open {quote.place or 'at this passage'} "
    yield tag("p.sm-onward", link(quote.url, words, icon("arrow_outward")))


def _source(source: Source, answer: Answer) -> Html:
    name = link(source.url, source.title or short(source.url))
    warning = source_warning(source, answer.message)
    return tag(
        "div.sm-source",
        tag("p", tag("bdi", name), f" · {source_line(source, when)}"),
        note(warning, "warning") if warning else None,
    )


def _actions(answer: Answer, made_by: str) -> Html:
    return tag(
        "div.sm-actions",
        tag("button", icon("content_copy"), tag("span", "Copy", aria_live="polite"), data_copy=""),
        tag("button", icon("download"), "Download", data_download=""),
        tag("span.sm-made", f"Model: {made_by}" if made_by else None),
        tag("pre", as_text(answer, when), hidden=""),
    )
