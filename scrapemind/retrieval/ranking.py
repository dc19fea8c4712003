"""Find the 4 chunks: rank passages by keywords and vectors, rerank the best, keep their chunks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, log

from scrapemind.chunking.chunks import Chunk, Passage
from scrapemind.models.local.encoders import Reranker
from scrapemind.store import Candidates, Hit
from scrapemind.text.questions import is_about_change

CHUNKS = 4
CANDIDATES = 30
"""Passages taken from each of the two rankings."""

_RERANKED = 10
_CONVINCING = 2
_COSINE_WEIGHT = 4
_FUSION_DAMPING = 10
_FUSION_WEIGHT = 12
_ASIDE_PENALTY = 0.5
_OTHER_LANGUAGE_PENALTY = 3
_PAST_PENALTY = 2  # Release notes say how things once were.


@dataclass(slots=True)
class Ranked:
    """A passage, with what each way of ranking made of it."""

    chunk: Chunk
    passage: Passage
    fused: float = 0
    cosine: float = 0
    relevance: float | None = None
    """The reranker's log-odds. It knows only English."""
    score: float = 0


@dataclass(frozen=True, slots=True)
class Found:
    """The chunks to answer from, best first, and what search learnt on the way."""

    chunks: list[Chunk]
    passages: list[Ranked]
    """Those of `chunks`, best first."""
    rarity: dict[str, float]
    """For each of the question's terms, from near 0 if it is everywhere to 1 if it is nowhere."""

    def score_of(self, chunk: Chunk) -> float:
        best = max((r.score for r in self.passages if r.chunk.id == chunk.id), default=None)
        return 0.0 if best is None else round(1 / (1 + exp(-best / 3)), 4)

    def on_page(self, url: str) -> "Found":
        """The same chunks, with the passages of one page."""
        return replace(self, passages=[p for p in self.passages if p.chunk.url == url])


def find(
    question: str, searches: Sequence[Candidates], reranker: Reranker | None, language: str = ""
) -> Found:
    """Each search is of one page or site, and gets at least its best chunk shown."""
    rankings = [_rank(question, candidates, reranker, language) for candidates in searches]
    passages = sorted((p for ranking in rankings for p in ranking), key=lambda p: -p.score)
    chosen = {ranking[0].chunk.id for ranking in rankings if ranking}
    for ranked in passages:
        if len(chosen) < CHUNKS:
            chosen.add(ranked.chunk.id)
    passages = [ranked for ranked in passages if ranked.chunk.id in chosen]
    chunks = list({ranked.chunk.id: ranked.chunk for ranked in passages}.values())
    return Found(chunks, passages, _rarity(searches))


def _rank(
    question: str, candidates: Candidates, reranker: Reranker | None, language: str
) -> list[Ranked]:
    passages = _fuse(candidates.by_keywords, candidates.by_vector)
    for ranked in passages:
        if language and ranked.chunk.language not in (language, ""):
            ranked.fused *= 0.8
    passages.sort(key=lambda ranked: -ranked.fused)
    if reranker:
        _rerank(question, [p for p in passages if p.chunk.language in ("en", "")], reranker)
    for ranked in passages:
        ranked.score = _score(ranked, language, unranked=bool(reranker))
        if candidates.copies[ranked.chunk.url].page_type == "changelog" and not is_about_change(
            question
        ):
            ranked.score -= _PAST_PENALTY
    return sorted(passages, key=lambda ranked: -ranked.score)


def _rerank(question: str, passages: list[Ranked], reranker: Reranker) -> None:
    """Go on to a second round only if the first finds nothing convincing."""
    for some in (passages[:_RERANKED], passages[_RERANKED : 2 * _RERANKED]):
        scores = reranker.score(question, [ranked.passage.text for ranked in some])
        for ranked, relevance in zip(some, scores, strict=True):
            ranked.relevance = relevance
        if max(scores, default=0) > _CONVINCING:
            return


def _score(ranked: Ranked, language: str, *, unranked: bool) -> float:
    """On the reranker's scale. Where it cannot judge, the cosine stands in for it."""
    english = ranked.chunk.language in ("en", "")
    if ranked.relevance is not None:
        score = ranked.relevance
    else:
        score = -12 if english and unranked else 16 * ranked.cosine - 10
    score += _FUSION_WEIGHT * ranked.fused + _COSINE_WEIGHT * (ranked.cosine - 0.5)
    if not ranked.chunk.part_at(ranked.passage.start).main:
        score -= _ASIDE_PENALTY
    if language and ranked.chunk.language not in (language, ""):
        score -= _OTHER_LANGUAGE_PENALTY
    return score


def _fuse(by_keywords: list[Hit], by_vector: list[Hit]) -> list[Ranked]:
    """Reciprocal rank fusion. A text that stands in several places counts once."""
    passages: dict[str, Ranked] = {}
    chunks: dict[str, Chunk] = {}
    for hits in (by_keywords, by_vector):
        distinct = {hit.passage.text: hit for hit in reversed(hits)}
        for rank, hit in enumerate(sorted(distinct.values(), key=lambda hit: -hit.score)):
            chunk = chunks.setdefault(hit.chunk.id, hit.chunk)
            ranked = passages.setdefault(hit.passage.text, Ranked(chunk, hit.passage))
            ranked.fused += 1 / (_FUSION_DAMPING + rank)
            if hits is by_vector:
                ranked.cosine = hit.score
    for ranked in passages.values():  # One that only keywords found is at most this near.
        ranked.cosine = ranked.cosine or min((hit.score for hit in by_vector), default=0)
    return list(passages.values())


def _rarity(searches: Sequence[Candidates]) -> dict[str, float]:
    total, counts = sum(found.passages for found in searches), Counter[str]()
    for found in searches:
        counts.update(found.term_counts)
    return {
        term.strip('"'): log((total + 2) / (count + 1)) / log(total + 2)
        for term, count in counts.items()
    }
