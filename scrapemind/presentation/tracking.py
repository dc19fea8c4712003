"""What is said of tracked questions and their changes."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.cells import in_short
from scrapemind.text.humanize import counted, dotted

if TYPE_CHECKING:
    from scrapemind.tracking.results import (
        AnswerChange,
        ChangeReport,
        Tracked,
        TrackedQuote,
    )

CREDENTIALS_NOTE = "It was read with credentials, and none are kept. Give them again to check it."


class ChangeSide(NamedTuple):
    """The old answer or the new."""

    label: str
    words: str
    dates: str
    quotes: list["TrackedQuote"]


def place_of(one: "Tracked | AnswerChange") -> str:
    return dotted(one.site, one.url)


def change_headline(change: "AnswerChange") -> str:
    before, after = in_short(change.before), in_short(change.after)
    return f"{after}, but the wording changed" if before == after else f"{before} → {after}"


def change_sides(change: "AnswerChange", when: Callable[[datetime], str]) -> list[ChangeSide]:
    before, after = change.before, change.after
    first, last = when(min(before.seen_at, change.since)), when(change.since)
    held = f"seen {first}" if first == last else f"seen from {first} to {last}"
    stands = after.quotes and after.status != "answered"
    now = f"{in_short(after)}; this stands there" if stands else in_short(after)
    return [
        ChangeSide("Before", in_short(before), held, before.quotes),
        ChangeSide("Now", now, f"seen {when(after.seen_at)}", after.quotes),
    ]


def tracked_facts(one: "Tracked", when: Callable[[datetime], str]) -> str:
    return dotted(
        f"checked {when(one.checked_at)}",
        one.needs_credentials and "needs credentials",
        one.problem and "the last check failed",
    )


def unchecked_note(one: "Tracked") -> str:
    return f"Could not check “{one.question}” at {place_of(one)}. {one.problem}"


def report_line(report: "ChangeReport") -> str:
    if not (report.checked or report.unchecked):
        return "Nothing is tracked yet."
    return dotted(
        f"{counted(report.checked, 'answer')} checked",
        counted(len(report.changes), "change"),
        report.unchecked and f"{len(report.unchecked):,} could not be checked",
    )
