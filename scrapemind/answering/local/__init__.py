"""Answering with no key: pick the page's own sentence or row, and say how sure that is.

The reranker shortlists statements, and the reader answers from the best of them. Its answer only
points: a fitted chooser picks the statement, the reader judges that alone, and two fitted models
turn all that was seen into the outcome.
"""

from dataclasses import dataclass
from functools import partial

from scrapemind.answering.draft import Citation, Draft
from scrapemind.answering.local.calibration import calibration
from scrapemind.answering.local.doubts import is_beside_the_point, is_history
from scrapemind.answering.local.proposals import propose, study
from scrapemind.answering.local.shortlist import Candidate, shortlist
from scrapemind.chunking.outline import LABELS
from scrapemind.chunking.statements import Statement
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.progress import Progress, Step
from scrapemind.retrieval.ranking import Found
from scrapemind.settings import Settings
from scrapemind.text.questions import compares, needs_whole_page
from scrapemind.text.tokens import meaning

_NEARBY = 6
_SCRAP_CHARS = 12
_ENGLISH_ONLY = (
    "The local model reads only English, so it cannot confirm an answer. The closest passages "
    "are shown; a chat model such as Gemini reads other languages."
)


@dataclass(frozen=True, slots=True)
class LocalModel:
    name: str
    settings: Settings
    progress: Progress

    def draft(self, question: str, found: Found, language: str) -> Draft:
        candidates = self.candidates(question, found, language)
        nearby = _nearby(candidates, found)
        if not _in_english(found, language):
            return Draft("unsure", _ENGLISH_ONLY, nearby)
        if needs_whole_page(question):
            return Draft("needs_whole_page", citations=nearby)
        candidates = [one for one in candidates if not is_history(one.statement, question)]
        if not candidates:
            return Draft("absent", citations=nearby)

        reader, fitted = Reader(self.name, self.settings, self.progress), calibration(self.name)
        self.progress(Step("answer", "Reading the passages"))
        studied = study(question, candidates, found.rarity, reader)
        proposals = propose(studied, fitted.chooser, reader)
        best = max(proposals, key=lambda proposal: fitted.right.logit(proposal.signals))
        wording, key = best.wording, studied.inquiry.key
        sure = fitted.right.chance(best.signals) >= fitted.answer_above
        if sure and not is_beside_the_point(wording.text, studied.inquiry):
            cited = [_cite(one, found) for one in (wording.quoted, wording.lead) if one]
            return Draft("answer", wording.text, cited, key)
        likeliest = [_cite(best.passage, found), *nearby]
        if compares(question):
            return Draft("needs_whole_page", citations=likeliest)
        if fitted.present.chance(best.signals) < fitted.refuse_below:
            return Draft("absent", citations=nearby)
        return Draft("unsure", citations=likeliest, key=key)

    def nearby(self, question: str, found: Found, language: str) -> list[Citation]:
        """The statements closest to a question. The reader is not needed for this."""
        return _nearby(self.candidates(question, found, language), found)

    def candidates(self, question: str, found: Found, language: str) -> list[Candidate]:
        if _in_english(found, language):
            return shortlist(found, partial(Reranker(self.settings, self.progress).score, question))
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
