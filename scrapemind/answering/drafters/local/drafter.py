"""The drafter of the local models."""

from dataclasses import dataclass
from functools import partial

from scrapemind.answering.draft import Drafts, Question
from scrapemind.answering.drafters.local.attempt import Attempt, LocalModels
from scrapemind.answering.drafters.local.calibration import digest_of
from scrapemind.answering.drafters.local.multilingual import CALIBRATION
from scrapemind.answering.drafters.local.shortlist import Relevance
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.context import CallContext
from scrapemind.models.local import runtime
from scrapemind.models.local.reader import Reader
from scrapemind.models.local.reviewer import Reviewer
from scrapemind.models.registry import LOCAL, MULTILINGUAL_EMBEDDER, AnswerModel
from scrapemind.progress import Step
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import Retrieval, reranker_for


@dataclass(frozen=True, slots=True)
class LocalDrafter:
    model: AnswerModel
    context: CallContext

    @property
    def revision(self) -> str:
        return f"{self.model.parts} {digest_of(self.model.calibration, CALIBRATION)}"

    def draft(self, question: Question, retrieval: Retrieval) -> Drafts:
        """Several pages are read one by one, so that one cannot hide that another disagrees."""
        each = [self.attempt(question.text, one, retrieval).draft() for one in retrieval.by_page]
        return Drafts(self.model, each, retrieval.found.chunks)

    def attempt(self, question: str, found: Found, retrieval: Retrieval) -> Attempt:
        review = self._review if self.model.reviewer else None
        models = LocalModels(self.model.calibration, self._reader, self._relevance, review)
        language, pages = retrieval.language, retrieval.pages
        return Attempt(question, language, found, pages, models, is_site=retrieval.is_site)

    def _reader(self) -> Reader:
        context, weights = self.context, self.model.weights
        assert weights
        reader = Reader(weights, context.settings, context.progress, batched=context.batched)
        context.progress(Step("answer", "Reading the passages"))
        return reader

    def _review(self, question: str, title: str, passage: str) -> float:
        context, weights = self.context, self.model.reviewer
        assert weights and self.model.weights
        runtime.release(self.model.weights, MULTILINGUAL_EMBEDDER)  # A review needs their memory.
        reviewer = Reviewer(weights, context.settings, context.progress)
        context.progress(Step("answer", "Getting a second opinion"))
        return reviewer.review(question, title, passage)

    def _relevance(self, question: str, english: bool) -> Relevance:
        return partial(reranker_for(self.context, english).score, question)


def closest_excerpts(question: str, retrieval: Retrieval, context: CallContext) -> list[Excerpt]:
    """The reader is not needed for this."""
    return LocalDrafter(LOCAL, context).attempt(question, retrieval.found, retrieval).nearby
