"""Whether a passage is about what a claim is about, or says the like of a sibling thing.

A false claim mostly keeps the page's subject and changes what is said of it. One that the page does
not cover often does the reverse.
"""

from collections.abc import Sequence

from scrapemind.answering.claims.comparison import Comparison
from scrapemind.answering.claims.grammar import subject
from scrapemind.answering.drafters.local.calibration import Signals
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.text.tokens import Token, meaning, stem

_OPENING_WORDS = 3
"""So many stand for the subject where no verb is known."""


class Subject:
    """A claim's words apart from its figures, parted into its subject and the rest."""

    def __init__(self, inquiry: Inquiry, names: Sequence[Token]) -> None:
        claim = inquiry.question
        words = {word for word in inquiry.weights if not word[0].isdigit()}
        self._inquiry = inquiry
        self._own = words & meaning(subject(claim) or " ".join(claim.split()[:_OPENING_WORDS]))
        self._rest = words - self._own
        self._names = self._own & {stem(name.value.removesuffix("'s")) for name in names}

    @property
    def on_page(self) -> Signals:
        unseen = self._inquiry.unseen
        return {
            "subject_unseen": bool(self._own & unseen),
            "subject_name_unseen": bool(self._names & unseen),
        }

    def beside(self, compared: Comparison) -> Signals:
        far = self._inquiry.missing(compared.surroundings)
        unquoted = self._inquiry.missing(f"{compared.labels}\n{compared.quoted}")

        def coverage(words: set[str]) -> float:
            whole = sum(self._inquiry.weights[word] for word in words)
            return 1 - sum(unquoted.get(word, 0) for word in words) / (whole or 1)

        return {
            "subject_lacking": max((far.get(word, 0) for word in self._own), default=0),
            "subject_name_lacking": not self._names.isdisjoint(far),
            "subject_coverage": coverage(self._own),
            "rest_coverage": coverage(self._rest),
        }
