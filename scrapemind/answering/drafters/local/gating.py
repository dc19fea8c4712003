"""From proposals to an outcome, by the fitted chances and a few rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scrapemind.answering.drafters.local.calibration import Gate, Scorer
from scrapemind.answering.drafters.local.doubts import is_beside_the_point
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.proposals import Proposal

_SECONDING = 0.3
_BOTH_CHARS = 480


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
    """A yes or no is seconded by a rival that says the same, if both are short."""
    chances = right.chances([proposal.signals for proposal in proposals])
    (best, chance), *rivals = sorted(zip(proposals, chances, strict=True), key=lambda p: -p[1])
    for rival, its_chance in rivals[:1] if best.yes_no else ():
        text = f"{best.text}\n{rival.text}"
        if rival.yes_no == best.yes_no and its_chance >= _SECONDING and len(text) <= _BOTH_CHARS:
            return replace(best, text=text, also=rival.excerpt), chance
    return best, chance


def weigh(proposals: Sequence[Proposal], inquiry: Inquiry, gate: Gate) -> Weighed:
    best, right = best_of(proposals, gate.right)
    [present] = gate.present.chances([best.signals])
    return Weighed(best, 0 if is_beside_the_point(best.text, inquiry) else right, present, gate)
