"""Tracked questions, and their answers before and after a change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.printout import Printout
from scrapemind.presentation.cells import in_short
from scrapemind.presentation.quotes import breadcrumb
from scrapemind.presentation.tracking import (
    CREDENTIALS_NOTE,
    change_headline,
    change_sides,
    place_of,
    standing_words,
    tracked_facts,
)
from scrapemind.text.humanize import ago, dotted, stamp

if TYPE_CHECKING:
    from scrapemind.tracking.results import AnswerChange, Tracked, TrackedQuote


def tracked_view(out: Printout, tracked: "Tracked") -> None:
    out.add((f"✓ Tracked as {tracked.id}", "bold green"), f"  {tracked.question}")
    out.say(in_short(tracked.answer), "bold")
    _quotes(out, tracked.answer.quotes)
    out.warn([CREDENTIALS_NOTE] if tracked.needs_credentials else [])
    out.say("`scrapemind changes` tells when it changes.", "dim")


def tracked_list_view(out: Printout, every: Sequence["Tracked"]) -> None:
    for one in every:
        out.heading(f"{one.id}  {one.question}")
        out.add(one_line(standing_words(one.answer)), margin="  ")
        out.add((dotted(place_of(one), tracked_facts(one, ago)), "dim"), margin="  ", wrap=False)


def changes_view(out: Printout, changes: Sequence["AnswerChange"]) -> None:
    for change in changes:
        out.gap()
        out.add(("≠ Changed", "bold yellow"), f"  {change.question}")
        out.add(
            (dotted(place_of(change), f"tracked as {change.id}"), "dim"), margin="  ", wrap=False
        )
        out.say(one_line(change_headline(change)), "bold")
        for side in change_sides(change, stamp):
            out.gap()
            out.add(
                f"{side.label}: {one_line(side.words)}", (f"  {side.dates}", "dim"), margin="  "
            )
            _quotes(out, side.quotes)


def _quotes(out: Printout, quotes: Sequence["TrackedQuote"]) -> None:
    for quote in quotes:
        if place := breadcrumb(quote.heading_path):
            out.add((place, "dim"), margin="  ")
        out.add(quote.text, margin="  │ ")
    if quotes:
        out.add((one_line(quotes[0].url), "blue"), margin="  ", wrap=False)
