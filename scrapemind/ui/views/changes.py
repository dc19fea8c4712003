"""Tracked questions, and how their answers have changed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.presentation.cells import in_short
from scrapemind.presentation.quotes import breadcrumb
from scrapemind.presentation.tracking import (
    ChangeSide,
    change_headline,
    change_sides,
    report_line,
    tracked_facts,
    unchecked_note,
)
from scrapemind.ui.views.answer import question
from scrapemind.ui.views.markup import Html, icon, join, link, note, said, short, tag, when

if TYPE_CHECKING:
    from scrapemind import AnswerChange, ChangeReport, Tracked


def entry(one: "Tracked", latest: "AnswerChange | None") -> Html:
    answer = f"Changed: {change_headline(latest)}" if latest else in_short(one.answer)
    return tag(
        "div.sm-entry.tracked",
        icon("notifications_active" if latest else "notifications"),
        tag(
            "div",
            said("b", one.question),
            said("span.caution" if latest else "span.value", answer),
            tag("span", one.site or short(one.url)),
            tag("span.facts", tracked_facts(one, when)),
        ),
    )


def checked(report: "ChangeReport") -> Html:
    changes = ([one.question, tag("b.sm-page", change_headline(one))] for one in report.changes)
    return join(
        note(report_line(report), "check"),
        (note(change, "notifications_active") for change in changes),
        (note(unchecked_note(one), "warning") for one in report.unchecked),
    )


def history(changes: Sequence["AnswerChange"]) -> Html:
    """The changes of one question, the latest first."""
    sides = [change_sides(one, when) for one in changes]
    sides[1:] = [[before, after._replace(label="After")] for before, after in sides[1:]]
    pairs = (tag("div.sm-change", map(_side, pair)) for pair in sides)
    return join(question(changes[0].question), note(short(changes[0].url), "article"), pairs)


def _side(side: ChangeSide) -> Html:
    quotes = (
        tag(
            "figure.sm-quote",
            tag("figcaption", said("span.sm-path", breadcrumb(quote.heading_path))),
            tag("blockquote.sm-prose", said("p", quote.text)),
            tag("p.sm-onward", link(quote.url, "Open at this passage ", icon("arrow_outward")))
            if side.label == "Now"
            else None,
        )
        for quote in side.quotes
    )
    return tag(
        "section.sm-card",
        tag("h3.sm-label", f"{side.label} · {side.dates}"),
        said("p.sm-answer", side.words),
        quotes,
        aria_label=side.label,
    )
