"""A claim's verdict, with the words that differ marked in the claim and in the quote."""

from typing import TYPE_CHECKING

from scrapemind.cli.views.answer import sources_view
from scrapemind.cli.views.printout import Printout
from scrapemind.cli.views.quotes import group_view
from scrapemind.presentation.verdicts import count_line, differences, evidence_of, present_verdict

if TYPE_CHECKING:
    from scrapemind.answering.claims.results import Verification, VerifiedText

_MARKS = {
    "supported": ("✓", "bold green"),
    "contradicted": ("✗", "bold red"),
    "not_found": ("?", "bold magenta"),
    "undecided": ("~", "bold yellow"),
    "unreadable": ("!", "bold red"),
}


def verdict_view(out: Printout, result: "Verification") -> None:
    shown, (mark, style) = present_verdict(result), _MARKS[result.status]
    label = f"{mark} {shown.outcome.word}  "
    claim = ((text, "bold red underline" if differs else "") for text, differs in shown.claim)
    out.add((label, style), *claim, hang=len(label))
    out.say(differences(result), "bold")
    out.say(shown.message)
    for title, groups in shown.sections:
        out.say(title and f"{title}:")
        for group in groups:
            group_view(out, group)
    sources_view(out, evidence_of(result), shown.made_by)


def counts_view(out: Printout, verified: "VerifiedText") -> None:
    out.add((count_line(verified), "bold"))
    out.warn([verified.message])
