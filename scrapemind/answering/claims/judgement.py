"""What any judge proposes for a claim, before code decides whether it may stand."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from scrapemind.answering.claims.comparison import Comparison
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.retrieval.retrieve import Retrieval

Leaning = Literal["supported", "contradicted", "not_found", "undecided"]


@dataclass(frozen=True, slots=True)
class Judgement:
    """What one page or site makes of a claim."""

    status: Leaning
    excerpts: list[Excerpt] = field(default_factory=list)
    """Those that decide it; with no verdict, those that come closest."""
    remark: str = ""
    """Why it is undecided."""

    @property
    def is_verdict(self) -> bool:
        return self.status in ("supported", "contradicted")

    def beside(self, claim: str, tag: str) -> Comparison:
        return Comparison(claim, [p for one in self.excerpts for p in one.pieces], tag or "en")


class Judge(Protocol):
    """Making one is cheap: its model is loaded or called only to judge."""

    def judge(self, claim: str, retrieval: Retrieval) -> list[Judgement]:
        """One for each source. Raises `ModelError` if the model gives no usable reply."""
