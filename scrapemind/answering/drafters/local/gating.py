"""From proposals to an outcome, by the fitted chances and a few rules."""

from collections.abc import Sequence
from typing import NamedTuple

from scrapemind.answering.drafters.local.calibration import Gate, Scorer
from scrapemind.answering.drafters.local.doubts import is_beside_the_point
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.proposals import Proposal


class Weighed(NamedTuple):
    best: Proposal
    right: float
    """The chance that it is right."""
    present: float
    """The chance that the page has an answer at all."""
    gate: Gate

    @property
    def is_sure(self) -> bool:
        return self.right >= self.gate.answer_above

    @property
    def is_absent(self) -> bool:
        return not self.is_sure and self.present < self.gate.refuse_below


def gate_name(inquiry: Inquiry) -> str:
    return "yes_or_no" if inquiry.is_yes_or_no else "open"


def best_of(proposals: Sequence[Proposal], right: Scorer) -> tuple[Proposal, float]:
    chances = right.chances([proposal.signals for proposal in proposals])
    return max(zip(proposals, chances, strict=True), key=lambda pair: pair[1])


def weigh(proposals: Sequence[Proposal], inquiry: Inquiry, gate: Gate) -> Weighed:
    best, right = best_of(proposals, gate.right)
    [present] = gate.present.chances([best.signals])
    return Weighed(best, 0 if is_beside_the_point(best.text, inquiry) else right, present, gate)
