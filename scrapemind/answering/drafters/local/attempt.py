"""One question put to the local models: a first look, and a second before anything is denied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.local.calibration import Gate, calibration
from scrapemind.answering.drafters.local.completing import completed
from scrapemind.answering.drafters.local.doubts import is_other_voice
from scrapemind.answering.drafters.local.gating import GLANCE, Weighed, gate_name, weigh
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.multilingual import (
    CALIBRATION,
    ForeignInquiry,
    asks_for_summary,
    is_across_languages,
    propose_unread,
)
from scrapemind.answering.drafters.local.options import options_for
from scrapemind.answering.drafters.local.proposals import (
    Proposal,
    glance,
    likeliest,
    propose,
    study,
)
from scrapemind.answering.drafters.local.reviewing import reviewed
from scrapemind.answering.drafters.local.shortlist import Candidate, Relevance, shortlist
from scrapemind.answering.wording.excerpts import Excerpt, excerpt, statement_excerpt
from scrapemind.chunking.outline import LABELS
from scrapemind.chunking.statements import Statement
from scrapemind.models.local.reader import Reader
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found, is_english
from scrapemind.text.keywords import reworded
from scrapemind.text.questions import needs_whole_page

_NEARBY = 6
_SCRAP_CHARS = 12
_PROBABLY = 0.4
_UNCONVINCING = "Nothing convincing was found, but it could not be ruled out."


@dataclass(frozen=True, slots=True)
class LocalModels:
    """Each is loaded only when it is called."""

    name: str
    """That of the reader's calibration."""
    reader: Callable[[], Reader]
    relevance: Callable[[str, bool], Relevance]
    """From a question, and whether all is in English."""
    review: Callable[[str, str, str], float] | None = None
    """From a question, a title and a passage, if there is a reviewer."""


class Attempt:
    """`found` is of one page, or of a site."""

    def __init__(
        self,
        question: str,
        language: str,
        found: Found,
        pages: Pages,
        models: LocalModels,
        *,
        is_site: bool,
    ) -> None:
        self._found, self._pages, self._models = found, pages, models
        self._is_english = is_english(language, found.passages[0].chunk)
        kind = Inquiry if self._is_english else ForeignInquiry
        self._inquiry = kind(question, found.rarity, language=language, on_site=is_site)
        self._relevance = models.relevance(question, self._is_english)
        self._read: set[tuple[str, int]] = set()

    def draft(self) -> Draft:
        question = self._inquiry.question
        if needs_whole_page(question) or asks_for_summary(question):
            return Draft("needs_whole_page", excerpts=self.nearby)
        looks = self.looks()
        if sure := next((look.best for look in looks if look.is_sure), None):
            whole = completed(sure.excerpts, self._inquiry, self._pages)
            return Draft("answer", key=sure.key, yes_no=sure.yes_no, excerpts=whole)
        if all(look.is_absent for look in looks) and not self._is_undeniable():
            return Draft("absent", excerpts=self.nearby)
        look = max(looks, key=lambda one: one.right, default=None)
        return Draft(
            "unsure",
            key=look.best.key if look else "",
            excerpts=[look.best.excerpt, *self.nearby] if look else self.nearby,
            remark="" if look and look.right >= _PROBABLY else _UNCONVINCING,
        )

    def looks(self) -> list[Weighed]:
        """The page's own statements; if none is likely, reviews and the like; then the rest."""
        question, on_site = self._inquiry.question, self._inquiry.on_site
        own = [one for one in self._candidates if self._is_the_pages_own(one.statement)]
        lead = min((one.behind for one in own), default=0)  # That of a passage set aside.
        looks = self._look([replace(one, behind=one.behind - lead) for one in own])
        anyones = self._candidates
        if any(one.relevance > 0 for one in own):  # The rule itself is there, however unclear.
            anyones = [c for c in anyones if c in own or c.statement.part.voice != "changelog"]
        if all(look.right < _PROBABLY for look in looks) and own[:3] != anyones[:3]:
            looks += self._look(anyones)
        if any(look.is_sure for look in looks):
            return looks
        if on_site or all(look.is_absent for look in looks):
            wording = question if on_site else reworded(question, self._inquiry.language)
            relevance = self._models.relevance(wording, self._is_english)
            further = shortlist(self._inquiry, self._found, relevance, further=True)
            looks += self._look([one for one in further if one.statement.place not in self._read])
        return looks

    @property
    def nearby(self) -> list[Excerpt]:
        """The best statements that say something, if any do: not headings, questions or menus."""
        ranked = [candidate.statement for candidate in self._candidates]
        telling = [
            statement
            for statement in ranked
            if statement.part.kind not in LABELS
            and not statement.text.endswith("?")
            and (len(statement.text) >= _SCRAP_CHARS or any(map(str.isdigit, statement.text)))
        ]
        return [excerpt("statement", [one]) for one in (telling or ranked)[:_NEARBY]]

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return shortlist(self._inquiry, self._found, self._relevance)

    def _look(self, candidates: Sequence[Candidate]) -> list[Weighed]:
        inquiry, pages, relevance = self._inquiry, self._pages, self._relevance
        if not candidates:
            return []
        if not self._is_english:
            fitted = calibration(CALIBRATION)
            options = options_for(inquiry, candidates, pages, relevance)
            self._read.update(option.seed.statement.place for option in options)
            proposals = propose_unread(inquiry, options, fitted.chooser, relevance)
            return [self._weigh(proposals, inquiry, fitted.gates["open"])]
        fitted, reader = calibration(self._models.name), self._models.reader()
        if not (studied := study(inquiry, candidates, pages, relevance, reader)):
            return []
        self._read.update(candidate.statement.place for candidate in studied.read)
        chosen = likeliest(studied, fitted.chooser)
        if plain := glance(studied, chosen, reader):
            look = weigh(plain, studied.inquiry, fitted.gates[GLANCE])
            if look.is_sure:  # Reading it again would only take time.
                return [look]
        proposals = propose(studied, chosen, reader)
        del reader  # A reviewer would need its memory.
        return [self._weigh(proposals, studied.inquiry, fitted.gates[gate_name(inquiry)])]

    def _weigh(self, proposals: Sequence[Proposal], inquiry: Inquiry, gate: Gate) -> Weighed:
        look, review = weigh(proposals, inquiry, gate), self._models.review
        if review and gate.reviewed:
            return reviewed(look, gate.reviewed, partial(review, inquiry.question))
        return look

    def _is_the_pages_own(self, statement: Statement) -> bool:
        """A heading speaks with the voice of what stands under it."""
        if statement.part.kind in LABELS:
            statement = statement_excerpt(statement, self._pages.of(statement.chunk)).pieces[0]
        return not is_other_voice(statement, self._inquiry.question)

    def _is_undeniable(self) -> bool:
        closest = self._found.passages[0].chunk
        return self._is_named_exactly() or is_across_languages(self._inquiry, closest)

    def _is_named_exactly(self) -> bool:
        """Whether a statement holds an exact code from the question, and all its other words."""
        inquiry = self._inquiry
        holders = (one for one in self._candidates if not inquiry.missing(one.statement.alone))
        return bool(inquiry.identifiers) and any(holders)
