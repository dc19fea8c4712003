"""From proposals to an outcome, by the fitted chances and a few rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scrapemind.answering.drafters.local.calibration import Gate, Scorer, Thresholds
from scrapemind.answering.drafters.local.doubts import is_beside_the_point
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.proposals import Proposal

Rated = tuple[Proposal, float]
"""With the chance that it is right."""

GLANCE = "glance"
"""The gate for an answer that has had only the first reading."""
_SECONDING = 0.3
_BOTH_CHARS = 480


class Weighed(NamedTuple):
    rated: list[Rated]
    """The best first."""
    present: float
    """The chance that the page has an answer at all."""
    thresholds: Thresholds

    @property
    def best(self) -> Proposal:
        return self.rated[0][0]

    @property
    def right(self) -> float:
        return self.rated[0][1]

    @property
    def is_sure(self) -> bool:
        return self.right >= self.thresholds.answer_above

    @property
    def is_absent(self) -> bool:
        return not self.is_sure and self.present < self.thresholds.refuse_below


def gate_name(inquiry: Inquiry) -> str:
    return "yes_or_no" if inquiry.is_yes_or_no else "open"


def rate(proposals: Sequence[Proposal], right: Scorer) -> list[Rated]:
    """The best first. A yes or no is seconded by a rival that says the same, if both are short."""
    chances = right.chances([proposal.signals for proposal in proposals])
    (best, chance), *rivals = sorted(zip(proposals, chances, strict=True), key=lambda p: -p[1])
    for rival, its_chance in rivals[:1] if best.yes_no else ():
        text = f"{best.text}\n{rival.text}"
        if rival.yes_no == best.yes_no and its_chance >= _SECONDING and len(text) <= _BOTH_CHARS:
            best = replace(best, text=text, also=rival.excerpt)
    return [(best, chance), *rivals]


def weigh(proposals: Sequence[Proposal], inquiry: Inquiry, gate: Gate) -> Weighed:
    rated = [
        (proposal, 0 if is_beside_the_point(proposal.text, inquiry) else chance)
        for proposal, chance in rate(proposals, gate.right)
    ]
    [present] = gate.present.chances([rated[0][0].signals])
    return Weighed(rated, present, gate.site if inquiry.on_site else gate.page)
