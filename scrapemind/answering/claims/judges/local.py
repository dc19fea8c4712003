"""The judge of the local models: a first look, and a second before anything is denied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import msgspec

from scrapemind.answering.claims.judgement import Judgement
from scrapemind.answering.claims.judges.hearing import Hearing, hear
from scrapemind.answering.drafters.local.calibration import Scorer
from scrapemind.answering.drafters.local.doubts import is_other_voice
from scrapemind.answering.drafters.local.drafter import closest_excerpts
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.shortlist import Candidate, Relevance, shortlist
from scrapemind.context import CallContext
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import AnswerModel
from scrapemind.progress import Step
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.text.keywords import reworded

FOLDER = Path(__file__).with_name("calibrations")
_RIVAL_PAGE_MARGIN = 3
_REOPEN_ABOVE = 0.85
_ENGLISH_ONLY = (
    "The local model reads only English, so it gives no verdict. The closest passages are shown; "
    "a chat model such as Gemini reads other languages."
)


@dataclass(frozen=True, slots=True)
class Scales:
    """What turns a hearing into a judgement. `training/claims.py` fits it."""

    supported: Scorer
    contradicted: Scorer
    covered: Scorer
    """Whether the page speaks to the claim at all."""
    support_above: float
    contradict_above: float
    refuse_below: float
    probe: str = ""
    """A digest of the signals that it was fitted on, by which a test tells that they changed."""

    def weigh(self, hearing: Hearing, *, is_first: bool = True) -> Judgement:
        """A later look reads what was passed over, so it takes more to raise a doubt there."""
        [yes], [no], [covered] = (
            scorer.chances([hearing.signals])
            for scorer in (self.supported, self.contradicted, self.covered)
        )
        if yes >= max(self.support_above, no):
            return Judgement("supported", hearing.support)
        if no >= self.contradict_above:
            return Judgement("contradicted", hearing.objections)
        likeliest = hearing.support if yes > no else [hearing.objection.excerpt]
        excerpts = [*likeliest, *(one.excerpt for one in hearing.witnesses), *hearing.nearby]
        least = self.refuse_below if is_first else max(self.refuse_below, _REOPEN_ABOVE)
        return Judgement("not_found" if covered < least else "undecided", excerpts)


@cache
def scales_of(name: str) -> Scales:
    return msgspec.json.decode((FOLDER / f"{name}.json").read_bytes(), type=Scales)


@dataclass(frozen=True, slots=True)
class LocalJudge:
    model: AnswerModel
    context: CallContext

    def judge(self, claim: str, retrieval: Retrieval) -> list[Judgement]:
        """Several pages are read one by one, so that one cannot hide that another disagrees."""
        self.context.progress(Step("answer", "Reading the passages"))
        judgements = [self._judge(claim, found, retrieval) for found in retrieval.by_page]
        if retrieval.is_site:
            others = (
                self._judge(claim, found, retrieval)
                for found in _rival_pages(retrieval.found, judgements[0])
            )
            judgements += [one for one in others if one.is_verdict]
        return judgements

    def _judge(self, claim: str, found: Found, retrieval: Retrieval) -> Judgement:
        context, weights = self.context, self.model.weights
        if retrieval.language != "en" or found.passages[0].chunk.language not in ("en", ""):
            closest = closest_excerpts(claim, replace(retrieval, found=found), context)
            return Judgement("undecided", closest, _ENGLISH_ONLY)
        assert weights
        reader = Reader(weights, context.settings, context.progress, batched=context.batched)
        reranker = Reranker(context.settings, context.progress)
        looks = hearings(
            claim, found, retrieval.pages, lambda text: partial(reranker.score, text), reader
        )
        return decide(looks, scales_of(self.model.calibration))


def _rival_pages(found: Found, first: Judgement) -> list[Found]:
    """The other pages of a site that have a passage nearly as close as the best."""
    if first.status == "not_found":
        return []
    near = found.passages[0].score - _RIVAL_PAGE_MARGIN
    urls = dict.fromkeys(one.chunk.url for one in found.passages if one.score >= near)
    heard = {one.pieces[0].chunk.url for one in first.excerpts} if first.is_verdict else set()
    has_several = len({chunk.url for chunk in found.chunks}) > 1
    return [found.on_page(url) for url in urls if url not in heard and has_several]


def hearings(
    claim: str, found: Found, pages: Pages, relevance_to: Callable[[str], Relevance], reader: Reader
) -> Iterator[Hearing]:
    """The page's own statements, then those of reviews and the like, then all the rest."""
    inquiry, read = Inquiry(claim, found.rarity), set[tuple[str, int]]()

    def look(candidates: Sequence[Candidate]) -> Iterator[Hearing]:
        if candidates:
            hearing = hear(inquiry, candidates, pages, reader)
            read.update(one.statement.place for one in hearing.read)
            yield hearing

    candidates = shortlist(inquiry, found, relevance_to(claim))
    own = [one for one in candidates if not is_other_voice(one.statement, claim)]
    yield from look(own)
    if own[:3] != candidates[:3]:
        yield from look(candidates)
    further = shortlist(inquiry, found, relevance_to(reworded(claim)), further=True)
    yield from look([one for one in further if one.statement.place not in read])


def decide(looks: Iterator[Hearing], scales: Scales) -> Judgement:
    """The first look that finds anything. Later ones are not taken, so a review cannot overrule."""
    judgements: list[Judgement] = []
    for hearing in looks:
        judgements.append(scales.weigh(hearing, is_first=not judgements))
        if judgements[-1].status != "not_found":
            return judgements[-1]
    return judgements[0] if judgements else Judgement("not_found")
