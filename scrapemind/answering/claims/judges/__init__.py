"""Have the chosen model judge one part of a claim, and hold its verdicts to their quotes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scrapemind.answering.check import check
from scrapemind.answering.claims.judgement import Judge, Judgement, Leaning
from scrapemind.answering.claims.judges.chat import ChatJudge
from scrapemind.answering.claims.judges.local import LocalJudge
from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.local.doubts import is_other_voice
from scrapemind.answering.drafters.local.drafter import closest_excerpts
from scrapemind.answering.fallback import with_fallback
from scrapemind.context import CallContext
from scrapemind.models.registry import AnswerModel, choose_model
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.retrieve import Retrieval

JUDGES: dict[str, Callable[[AnswerModel, CallContext], Judge]] = {
    "reader": LocalJudge,
    "chat": ChatJudge,
}


@dataclass(frozen=True, slots=True)
class JudgedPart:
    claim: str
    retrieval: Retrieval
    model: AnswerModel
    judgements: list[Judgement]
    failure: str = ""
    """Why the chosen model gave no usable reply."""

    @property
    def verdicts(self) -> list[Judgement]:
        """A review or a comment counts only where no page speaks for itself."""
        verdicts = [one for one in self.judgements if one.is_verdict]
        return [one for one in verdicts if not is_hearsay(one, self.claim)] or verdicts

    @property
    def is_disputed(self) -> bool:
        return len({one.status for one in self.verdicts}) > 1

    @property
    def status(self) -> Leaning:
        if self.verdicts and not self.is_disputed:
            return self.verdicts[0].status
        is_absent = all(one.status == "not_found" for one in self.judgements)
        return "not_found" if is_absent and not self.retrieval.gaps else "undecided"


def is_hearsay(judgement: Judgement, claim: str) -> bool:
    return all(is_other_voice(one.pieces[0], claim) for one in judgement.excerpts)


def judge(claim: str, retrieval: Retrieval, context: CallContext) -> JudgedPart:
    """A remote model's failure is a result."""

    def by(model: AnswerModel) -> JudgedPart:
        proposed = JUDGES[model.kind](model, context).judge(claim, retrieval)
        judgements = [held(one, claim, retrieval.language, retrieval.pages) for one in proposed]
        return JudgedPart(claim, retrieval, model, judgements)

    model = choose_model(context.settings, public=retrieval.public)
    if not retrieval.found.chunks:  # No keyword matched, and there are no vectors yet.
        return JudgedPart(claim, retrieval, model, [])
    judged, failure = with_fallback(by, model, context.settings)
    if not judged:
        unsure = Judgement("undecided", closest_excerpts(claim, retrieval, context))
        judged = JudgedPart(claim, retrieval, model, [unsure])
    return replace(judged, failure=failure)


def held(judgement: Judgement, claim: str, tag: str, pages: Pages) -> Judgement:
    """The judgement, or `undecided` with the reason if its quotes cannot bear its verdict."""
    if not judgement.is_verdict:
        return judgement
    fault = check(Draft("answer", excerpts=judgement.excerpts), [], claim, pages).fault
    compared = judgement.beside(claim, tag)
    if judgement.status == "supported" and (bar := compared.bars_support()):
        fault = f"The passage seems to support this, but {bar}."
    if judgement.status == "contradicted" and (bar := compared.bars_contradiction()):
        fault = f"The passage seems to contradict this, but {bar}."
    elif judgement.status == "contradicted" and compared.is_beside_the_point:
        fault = "The model doubts this, but the passage is about something else."
    return replace(judgement, status="undecided", remark=fault) if fault else judgement
