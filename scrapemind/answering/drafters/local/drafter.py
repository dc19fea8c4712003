"""The drafter of the local models: a first look, and a second before anything is denied."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from scrapemind.answering.draft import Draft, Drafts, Question
from scrapemind.answering.drafters.local.calibration import calibration
from scrapemind.answering.drafters.local.doubts import is_other_voice
from scrapemind.answering.drafters.local.gating import Weighed, gate_name, weigh
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.proposals import propose, study
from scrapemind.answering.drafters.local.shortlist import Candidate, Relevance, shortlist
from scrapemind.answering.wording.excerpts import Excerpt, excerpt
from scrapemind.chunking.outline import LABELS
from scrapemind.context import CallContext
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import AnswerModel
from scrapemind.progress import Step
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.text.keywords import reworded
from scrapemind.text.questions import needs_whole_page

_NEARBY = 6
_SCRAP_CHARS = 12
_PROBABLY = 0.4
_UNCONVINCING = "Nothing convincing was found, but the page could not be ruled out."
_ENGLISH_ONLY = (
    "The local model reads only English, so it cannot confirm an answer. The closest passages "
    "are shown; a chat model such as Gemini reads other languages."
)


@dataclass(frozen=True, slots=True)
class LocalDrafter:
    model: AnswerModel
    context: CallContext

    @property
    def revision(self) -> str:
        return f"{self.model.weights} {calibration(self.model.name)}"

    def draft(self, question: Question, retrieval: Retrieval) -> Drafts:
        """Several pages are read one by one, so that one cannot hide that another disagrees."""
        each = [
            _Search(question.text, found, retrieval, self.context).draft(self.model)
            for found in retrieval.by_page
        ]
        return Drafts(self.model, each, retrieval.found.chunks)


def closest_excerpts(question: str, retrieval: Retrieval, context: CallContext) -> list[Excerpt]:
    """The reader is not needed for this."""
    return _Search(question, retrieval.found, retrieval, context).nearby


@dataclass
class _Search:
    """One question, put to the passages of one page or site."""

    question: str
    found: Found
    retrieval: Retrieval
    context: CallContext

    def __post_init__(self) -> None:
        self.inquiry = Inquiry(self.question, self.found.rarity)
        self._read: set[tuple[str, int]] = set()

    def draft(self, model: AnswerModel) -> Draft:
        if not self._is_english:
            return Draft("unsure", excerpts=self.nearby, remark=_ENGLISH_ONLY)
        if needs_whole_page(self.question):
            return Draft("needs_whole_page", excerpts=self.nearby)
        self.context.progress(Step("answer", "Reading the passages"))
        looks = self._looks(model)
        if sure := next((look.best for look in looks if look.is_sure), None):
            return Draft("answer", key=sure.key, yes_no=sure.yes_no, excerpts=[sure.excerpt])
        doubts = [look for look in looks if not look.is_absent]
        if not doubts and not self._names_exactly():
            return Draft("absent", excerpts=self.nearby)
        likeliest = max(looks, key=lambda look: look.right, default=None)
        return Draft(
            "unsure",
            key=likeliest.best.key if likeliest else "",
            excerpts=[likeliest.best.excerpt, *self.nearby] if likeliest else self.nearby,
            remark="" if likeliest and likeliest.right >= _PROBABLY else _UNCONVINCING,
        )

    def _looks(self, model: AnswerModel) -> list[Weighed]:
        """The page's own statements, then those of reviews and the like, then all the rest."""
        own = [c for c in self.candidates if not is_other_voice(c.statement, self.question)]
        looks = self._look(own, model)
        if not any(look.is_sure for look in looks) and own[:3] != self.candidates[:3]:
            looks += self._look(self.candidates, model)
        if all(look.is_absent for look in looks):
            relevance = self._relevance(reworded(self.question))
            further = shortlist(self.inquiry, self.found, relevance, further=True)
            looks += self._look([c for c in further if c.statement.place not in self._read], model)
        return looks

    def _look(self, candidates: Sequence[Candidate], model: AnswerModel) -> list[Weighed]:
        assert model.weights
        context, fitted = self.context, calibration(model.name)
        reader = Reader(model.weights, context.settings, context.progress, batched=context.batched)
        relevance = self._relevance(self.question)
        studied = study(self.inquiry, candidates, self.retrieval.pages, relevance, reader)
        if not studied:
            return []
        self._read.update(candidate.statement.place for candidate in studied.read)
        proposals = propose(studied, fitted.chooser, reader)
        return [weigh(proposals, studied.inquiry, fitted.gates[gate_name(self.inquiry)])]

    def _names_exactly(self) -> bool:
        """Whether a statement holds an exact code from the question, and all its other words."""
        inquiry = self.inquiry
        holders = (one for one in self.candidates if not inquiry.missing(one.statement.alone))
        return bool(inquiry.identifiers) and any(holders)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return shortlist(self.inquiry, self.found, self._relevance(self.question))

    @property
    def nearby(self) -> list[Excerpt]:
        """The best statements that say something, if any do: not headings, questions or menus."""
        ranked = [candidate.statement for candidate in self.candidates]
        telling = [
            statement
            for statement in ranked
            if statement.part.kind not in LABELS
            and not statement.text.endswith("?")
            and (len(statement.text) >= _SCRAP_CHARS or any(map(str.isdigit, statement.text)))
        ]
        return [excerpt("statement", [one]) for one in (telling or ranked)[:_NEARBY]]

    @property
    def _is_english(self) -> bool:
        page = self.found.passages[0].chunk.language
        return self.retrieval.language == "en" and page in ("en", "")

    def _relevance(self, question: str) -> Relevance:
        if self._is_english:
            return partial(Reranker(self.context.settings, self.context.progress).score, question)
        topic, meaning = self.inquiry.meaning(question), self.inquiry.meaning
        return lambda texts: [len(topic & meaning(text)) / 2 for text in texts]
