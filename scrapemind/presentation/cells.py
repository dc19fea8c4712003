"""An answer in the room of a table's cell."""

from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.quotes import grouped, without_context
from scrapemind.text.humanize import counted

if TYPE_CHECKING:
    from scrapemind.results import Answer
    from scrapemind.tracking.results import TrackedAnswer

CELL_CHARS = 100

_NO_ANSWER = {
    "not_found": "not found",
    "undecided": "not sure",
    "unreadable": "could not read",
    "gone": "page gone",
}


class PresentedCell(NamedTuple):
    words: str
    quote: str
    """What answers, or is likeliest to. A table's row comes below its header."""
    link: str
    """Opens the page at the quote."""
    note: str
    """Why there is no answer, or what to keep in mind about it."""

    @property
    def evidence(self) -> str:
        return "\n".join(filter(None, [self.quote and f"“{self.quote}”", self.note]))


def in_short(answer: "Answer | TrackedAnswer") -> str:
    """Yes, No, the count or the value; else the answer itself. No sentence is cut short."""
    if answer.status != "answered":
        return _NO_ANSWER[answer.status]
    if answer.count is not None:
        return str(answer.count)
    if short := (answer.yes_no or "").title() or answer.value:
        return short
    lines = [line.strip() for line in (answer.answer or "").splitlines() if line.strip()]
    whole = " ".join(lines)
    if len(whole) <= CELL_CHARS:
        return whole
    if len(lines) > 1 and len(lines[0]) <= CELL_CHARS:
        return f"{lines[0]} (and {counted(len(lines) - 1, 'more line')})"
    return "see the quote"


def present_cell(answer: "Answer") -> PresentedCell:
    likeliest = answer.related[:1] if answer.status == "undecided" else []
    quotes = without_context(answer.quotes) or likeliest
    lines = [
        line
        for group in grouped(quotes, answer)
        for line in (group.table_header(group.quotes[0]), *(one.text for one in group.quotes))
    ]
    return PresentedCell(
        words=in_short(answer),
        quote="\n".join(filter(None, lines)),
        link=quotes[0].url if quotes else "",
        note=answer.message,
    )
