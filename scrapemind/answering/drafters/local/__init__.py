"""Answering with no key: pick the page's own sentence or row, and say how sure that is.

The reranker shortlists statements, and the reader answers from the best of them. Its answer only
points: a fitted chooser picks the statement, the reader judges that alone, and two fitted models
turn all that was seen into the outcome.
"""

from dataclasses import dataclass
from functools import partial

from scrapemind.answering.draft import Citation, Draft, Drafts, Question
from scrapemind.answering.drafters.local.calibration import calibration
from scrapemind.answering.drafters.local.proposals import likeliest, propose, study
from scrapemind.answering.drafters.local.shortlist import Candidate, shortlist
from scrapemind.chunking.outline import LABELS
from scrapemind.chunking.statements import Statement
from scrapemind.context import CallContext
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import AnswerModel
from scrapemind.progress import Step
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.text.questions import compares, needs_whole_page
from scrapemind.text.tokens import meaning

_NEARBY = 6
_SCRAP_CHARS = 12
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
        found = retrieval.found
        urls = dict.fromkeys(chunk.url for chunk in found.chunks)
        views = [found] if retrieval.is_site else [found.on_page(url) for url in urls]
        each = [self._draft(question.text, view, retrieval.language) for view in views]
        return Drafts(self.model, each, found.chunks)

    def _draft(self, question: str, found: Found, language: str) -> Draft:
        candidates = candidates_for(question, found, language, self.context)
        nearby = _nearby(candidates, found)
        if not _in_english(found, language):
            return Draft("unsure", _ENGLISH_ONLY, nearby)
        if needs_whole_page(question):
            return Draft("needs_whole_page", citations=nearby)
        reader, fitted = self._reader(), calibration(self.model.name)
        self.context.progress(Step("answer", "Reading the passages"))
        if not (studied := study(question, candidates, found.rarity, reader)):
            return Draft("absent", citations=nearby)

        best, sure = likeliest(propose(studied, fitted.chooser, reader), studied, fitted.right)
        wording, key = best.wording, studied.inquiry.key
        if sure >= fitted.answer_above:
            cited = [_cite(one, found) for one in (wording.quoted, wording.lead) if one]
            return Draft("answer", wording.text, cited, key)
        closest = [_cite(best.passage, found), *nearby]
        if compares(question):
            return Draft("needs_whole_page", citations=closest)
        if fitted.present.chance(best.signals) < fitted.refuse_below:
            return Draft("absent", citations=nearby)
        return Draft("unsure", citations=closest, key=key)

    def _reader(self) -> Reader:
        context = self.context
        assert self.model.weights
        return Reader(
            self.model.weights, context.settings, context.progress, batched=context.batched
        )


def closest_statements(question: str, retrieval: Retrieval, context: CallContext) -> list[Citation]:
    """The reader is not needed for this."""
    found = retrieval.found
    return _nearby(candidates_for(question, found, retrieval.language, context), found)


def candidates_for(
    question: str, found: Found, language: str, context: CallContext
) -> list[Candidate]:
    if _in_english(found, language):
        reranker = Reranker(context.settings, context.progress)
        return shortlist(found, partial(reranker.score, question))
    topic = meaning(question)
    return shortlist(found, lambda texts: [len(topic & meaning(text)) / 2 for text in texts])


def _in_english(found: Found, language: str) -> bool:
    return language == "en" and found.passages[0].chunk.language in ("en", "")


def _nearby(candidates: list[Candidate], found: Found) -> list[Citation]:
    """The best statements that say something, if any do: not headings, questions or menus."""
    ranked = [candidate.statement for candidate in candidates]
    telling = [
        statement
        for statement in ranked
        if statement.part.kind not in LABELS
        and not statement.text.endswith("?")
        and (len(statement.text) >= _SCRAP_CHARS or any(map(str.isdigit, statement.text)))
    ]
    return [_cite(statement, found) for statement in (telling or ranked)[:_NEARBY]]


def _cite(statement: Statement, found: Found) -> Citation:
    index = [chunk.id for chunk in found.chunks].index(statement.chunk.id)
    return Citation(index, statement.text, statement.start)
