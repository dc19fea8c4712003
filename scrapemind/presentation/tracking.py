"""What is said of tracked questions and their changes."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.cells import CELL_CHARS, in_short
from scrapemind.text.humanize import counted, dotted

if TYPE_CHECKING:
    from scrapemind.tracking.results import (
        AnswerChange,
        ChangeReport,
        Tracked,
        TrackedAnswer,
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


def standing_words(answer: "TrackedAnswer") -> str:
    """The answer in short; with none, also the words that stand in its place, if they are few."""
    quoted = " ".join(word for quote in answer.quotes for word in quote.text.split())
    is_shown = answer.status != "answered" and 0 < len(quoted) <= CELL_CHARS
    return f"{in_short(answer)}: “{quoted}”" if is_shown else in_short(answer)


def change_headline(change: "AnswerChange") -> str:
    before, after = standing_words(change.before), standing_words(change.after)
    if before != after:
        return f"{before} → {after}"
    has_value = change.after.value or change.after.yes_no or change.after.count
    return f"Still {after}, but the wording changed" if has_value else "The passage changed"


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
