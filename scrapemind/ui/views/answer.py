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
from scrapemind.store.upkeep.pages import Standing
from scrapemind.ui.views.evidence import evidence, path, rank
from scrapemind.ui.views.markup import (
    Content,
    Html,
    direction,
    icon,
    link,
    note,
    problem,
    said,
    short,
    tag,
    when,
)
from scrapemind.ui.views.prose import Prose

ICONS: dict[Status, str] = {
    "answered": "check_circle",
    "not_found": "search_off",
    "undecided": "help",
    "unreadable": "block",
}
OUTDATED: dict[Standing, str] = {
    "changed": "The page has changed since. This is what it said before.",
    "gone": "The page is gone from its site. This is what it said before.",
}
_VOICES = {
    "review": "From a review",
    "comment": "From a comment",
    "example": "From an example",
    "changelog": "From a changelog",
}


def card(answer: Answer, standing: Standing = "current") -> Html:
    shown = present(answer)
    sources = (_source(source, answer) for source in answer.sources)
    return tag(
        f"section.sm-card.{_tone(answer, standing)}",
        question(answer.question),
        tag("div", _verdict(answer.status, standing), role="status"),
        outdated(standing),
        _body(answer, shown),
        tag("footer", sources, _actions(_as_text(answer, standing), shown.made_by)),
        aria_label="Answer",
    )


def unanswered(text: str, why: Html) -> Html:
    """A question that is under way, or that met an error."""
    return tag("section.sm-card", question(text), why)


def chunks(answer: Answer, standing: Standing = "current") -> Html | None:
    if not answer.chunks:
        return None
    quotes, role = (answer.quotes, "Quoted") if answer.quotes else (answer.related, "Related")
    return tag(f"div.{_tone(answer, standing)}", evidence(answer.chunks, quotes, role))


def earlier(answer: Answer, standing: Standing = "current", where: str = "") -> Html:
    """A past turn, closed to one line. `where` names its page, if that is another one by now."""
    both = tag("div.sm-turn", card(answer, standing), chunks(answer, standing))
    badge = _verdict(answer.status, standing)
    return folded(_tone(answer, standing), answer.question, where, badge, both)


def earlier_unanswered(title: str, text: str, error: str) -> Html:
    badge = verdict("error", "Failed") if error else verdict("hourglass_top", "Under way")
    why = tag("div.sm-turn", problem(error) if error else None, said("p.sm-message", text))
    return folded("failed" if error else "not_found", title, "", badge, why)


def folded(tone: str, text: str, where: str, badge: Html, content: Content) -> Html:
    line = tag("span", said("span", text), tag("span.sm-page", where) if where else None)
    return tag(f"details.sm-earlier.{tone}", tag("summary", line, badge), content)


def question(text: str) -> Html:
    return said("h2.sm-question", text)


def verdict(symbol: str, words: str) -> Html:
    return tag("span.sm-verdict", icon(symbol), words)


def outdated(standing: Standing) -> Html | None:
    return note(OUTDATED[standing], "history") if standing in OUTDATED else None


def _tone(answer: Answer, standing: Standing) -> str:
    return "outdated" if standing in OUTDATED else answer.status


def _verdict(status: Status, standing: Standing) -> Html:
    if standing in OUTDATED:
        return verdict("history", "Out of date")
    return verdict(ICONS[status], OUTCOMES[status].phrase)


def _as_text(answer: Answer, standing: Standing) -> str:
    return "\n\n".join(filter(None, [OUTDATED.get(standing), as_text(answer, when)]))


def _body(answer: Answer, shown: PresentedAnswer) -> Iterator[Content]:
    if answer.status == "unreadable":
        yield (
            tag("p.sm-message", _failure(source, answer), dir="auto") for source in answer.sources
        )
    elif answer.answer is None:
        yield tag("p.sm-message", answer.message, dir="auto")
    else:
        yield _headline(answer, shown.headline)
        if shown.wording:
            yield said("p.sm-message" if shown.headline else "p.sm-answer", shown.wording)
    is_answer = bool(answer.answer) and not (shown.headline or shown.wording)
    for title, groups in (shown.lead, shown.related):
        yield tag("h3.sm-label", title) if title else None
        yield [figure(group, is_answer) for group in groups]
    if answer.answer is not None and answer.message:
        yield note(answer.message)


def _headline(answer: Answer, words: str) -> Html | None:
    """A value that the page sets as code is set so here too."""
    if answer.yes_no:
        symbol = icon("check" if answer.yes_no == "yes" else "close")
        return tag("p.sm-answer.sm-value", symbol, words)
    if not words:
        return None
    holders = (quote for quote in answer.quotes if words in quote.text)
    is_code = any(
        kind == "code" and start <= quote.start + quote.text.index(words) < end
        for quote in holders
        for kind, start, end in answer.chunks[quote.chunk].layout
    )
    return said("p.sm-answer.sm-value.code" if is_code else "p.sm-answer.sm-value", words)


def _failure(source: Source, answer: Answer) -> str:
    return f"{short(source.url)}: {source.reason}" if len(answer.sources) > 1 else answer.message


def figure(group: QuoteGroup, is_answer: bool = False, *, jump: bool = True) -> Html:
    """With `jump`, its number leads to its chunk, which must be on the page."""
    chunk, first = group.chunk, group.quotes[0]
    index, headings = first.chunk, path(first.heading_path, chunk.title)
    label = f"Show in chunk {index + 1}"
    button = tag("button.sm-jump", rank(index), data_jump=str(index), aria_label=label)
    page = tag("span.sm-page", short(chunk.url)) if group.names_page else None
    voice = tag("span.sm-badge", _VOICES[first.voice]) if first.voice else None
    return tag(
        "figure.sm-quote.lead" if is_answer else "figure.sm-quote",
        tag("figcaption", button if jump else None, tag("div", headings, page), voice),
        (_quote(quote, group) for quote in group.quotes),
        dir=direction(" ".join(quote.text for quote in group.quotes), chunk.text),
    )


def _quote(quote: Quote, group: QuoteGroup) -> Iterator[Html]:
    text = Prose(group.chunk.text, [quote]).show(group.segments(quote))
    yield tag("blockquote.sm-prose", text, lang=group.chunk.language or None)
    words = f"Open {quote.place or 'at this passage'} "
    yield tag("p.sm-onward", link(quote.url, words, icon("arrow_outward")), dir="ltr")


def _source(source: Source, answer: Answer) -> Html:
    name = link(source.url, source.title or short(source.url))
    warning = source_warning(source, answer.message)
    return tag(
        "div.sm-source",
        tag("p", tag("bdi", name), f" · {source_line(source, when)}"),
        note(warning, "warning") if warning else None,
    )


def _actions(text: str, made_by: str) -> Html:
    """Buttons that copy and download a result as plain text."""
    return tag(
        "div.sm-actions",
        tag("button", icon("content_copy"), tag("span", "Copy", aria_live="polite"), data_copy=""),
        tag("button", icon("download"), "Download", data_download=""),
        tag("span.sm-made", f"Model: {made_by}" if made_by else None),
        tag("pre", text, hidden=""),
    )
