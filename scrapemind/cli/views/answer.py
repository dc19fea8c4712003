"""An answer, with the evidence by which a person can confirm it at a glance."""

from datetime import datetime
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Printout
from scrapemind.cli.views.quotes import chunks_view, group_view
from scrapemind.presentation.answers import present, source_line, source_warning
from scrapemind.text.humanize import ago, dotted, stamp

if TYPE_CHECKING:
    from scrapemind.results import Answer

_MARKS = {
    "answered": ("✓", "bold green"),
    "not_found": ("✗", "bold magenta"),
    "undecided": ("~", "bold yellow"),
    "unreadable": ("!", "bold red"),
}
_INDENT = "  "


def answer_view(out: Printout, answer: "Answer") -> None:
    shown, (mark, style) = present(answer), _MARKS[answer.status]
    out.add((f"{mark} {shown.outcome.word}", style), shown.lead.title and f"  {shown.lead.title}:")
    out.say(shown.headline, "bold")
    out.say(shown.wording, "" if shown.headline else "bold")
    for group in shown.lead.groups:
        group_view(out, group)
    out.say(shown.message)
    out.say(shown.related.title and f"{shown.related.title}:")
    for group in shown.related.groups:
        group_view(out, group)
    sources_view(out, answer, shown.made_by)


def answer_with_chunks(out: Printout, answer: "Answer") -> None:
    answer_view(out, answer)
    chunks_view(out, answer.chunks, answer.quotes or answer.related)


def sources_view(out: Printout, answer: "Answer", made_by: str) -> None:
    out.gap()
    several = len(answer.sources) > 1
    for source in answer.sources:
        if several or source.status == "unreadable":
            out.add((source.url, "dim"), margin=_INDENT, wrap=False)
        margin = _INDENT * (1 + several)
        out.add((dotted(source_line(source, _age), not several and made_by), "dim"), margin=margin)
        if warning := source_warning(source, answer.message):
            out.add((warning, "yellow"), margin=margin)
    if several and made_by:
        out.add((made_by, "dim"), margin=_INDENT)


def _age(moment: datetime) -> str:
    age = ago(moment)
    return f"{age} ({stamp(moment)})" if "day" in age else age
