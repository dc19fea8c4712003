"""Find the 4 chunks: rank passages by keywords and vectors, rerank the best, keep their chunks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import exp, log

from scrapemind.chunking.chunks import Chunk, Passage
from scrapemind.chunking.statements import statements
from scrapemind.models.local.encoders import Reranker
from scrapemind.store import Candidates
from scrapemind.text.questions import is_about_change
from scrapemind.text.tokens import meaning

CHUNKS = 4
CANDIDATES = 30
"""Passages taken from each of the two rankings."""

_RERANKED = 10
_RESERVE = 14
_CONVINCING = 2
_COSINE_WEIGHT = 4
_FUSION_DAMPING = 10
_FUSION_WEIGHT = 12
_ASIDE_PENALTY = 0.5
_OTHER_LANGUAGE_PENALTY = 3
_PAST_PENALTY = 2  # Release notes say how things once were.
_SIGNPOST_PENALTY = 2  # An index or a table of contents names everything, and says nothing.
_STATEMENTS_EACH = 3
_STATEMENT_WEIGHT = 0.5
_HEADING_WEIGHT = 2
_TITLE_CHARS = 80
_SIGNPOST = re.compile(r"\b(?:index|contents|site ?map|cross.?reference)\b", re.IGNORECASE)

RerankerFor = Callable[[bool], Reranker]
"""Gives the English reranker if all is in English, else the multilingual one."""


@dataclass(slots=True)
class Ranked:
    """A passage, with what each way of ranking made of it."""

    chunk: Chunk
    passage: Passage
    fused: float = 0
    cosine: float = 0
    relevance: float | None = None
    """The reranker's log-odds, if it was asked."""
    score: float = 0


@dataclass(frozen=True, slots=True)
class Found:
    """The chunks to answer from, best first, and what search learnt on the way."""

    chunks: list[Chunk]
    passages: list[Ranked]
    """Those of `chunks`, best first."""
    rarity: dict[str, float]
    """For each of the question's terms, from near 0 if it is everywhere to 1 if it is nowhere."""
    reserve: list[Ranked] = field(default_factory=list)
    """On a site, the best passages of other chunks, for a second look."""

    def score_of(self, chunk: Chunk) -> float:
        own = (r.score for r in (*self.passages, *self.reserve) if r.chunk.id == chunk.id)
        best = max(own, default=None)
        return 0.0 if best is None else round(1 / (1 + exp(-best / 3)), 4)

    def led_by(self, chunk: Chunk) -> "Found":
        """With a chunk of the reserve first, in place of the last, if a second look chose it."""
        if own := [
            replace(p, score=self.passages[0].score) for p in self.reserve if p.chunk.id == chunk.id
        ]:
            return replace(self, chunks=[chunk, *self.chunks[:-1]], passages=own + self.passages)
        return self

    def on_page(self, url: str) -> "Found":
        """The same chunks, with the passages of one page."""
        return replace(self, passages=[p for p in self.passages if p.chunk.url == url])


def find(
    question: str,
    language: str,
    searches: Sequence[Candidates],
    reranker_for: RerankerFor,
    *,
    is_site: bool,
) -> Found:
    """Each search is of one page or site, and gets at least its best chunk shown."""
    rank = _rank_site if is_site else _rank_page
    rankings = [
        sorted(rank(question, language, one, reranker_for), key=lambda ranked: -ranked.score)
        for one in searches
    ]
    ranked = sorted((p for ranking in rankings for p in ranking), key=lambda p: -p.score)
    chosen = {ranking[0].chunk.id for ranking in rankings if ranking}
    for one in ranked:
        if len(chosen) < CHUNKS:
            chosen.add(one.chunk.id)
    passages = [one for one in ranked if one.chunk.id in chosen]
    reserve = [one for one in ranked if one.chunk.id not in chosen][: _RESERVE * is_site]
    chunks = list({one.chunk.id: one.chunk for one in passages}.values())
    return Found(chunks, passages, _rarity(searches), reserve)


def is_english(language: str, chunk: Chunk) -> bool:
    """Whether a question and a chunk both are."""
    return language == "en" and chunk.language in ("en", "")


def _rank_page(
    question: str, language: str, candidates: Candidates, reranker_for: RerankerFor
) -> list[Ranked]:
    """The reranker goes on to a second round only if the first finds nothing convincing."""
    passages = sorted(_fuse(candidates), key=lambda ranked: -ranked.fused)
    for some in filter(None, (passages[:_RERANKED], passages[_RERANKED : 2 * _RERANKED])):
        reranker = reranker_for(is_english(language, some[0].chunk))
        scores = reranker.score(question, [ranked.passage.text for ranked in some])
        for ranked, relevance in zip(some, scores, strict=True):
            ranked.relevance = relevance
        if max(scores) > _CONVINCING:
            break
    for ranked in passages:
        ranked.score = _score(ranked)
    return passages


def _rank_site(
    question: str, language: str, candidates: Candidates, reranker_for: RerankerFor
) -> list[Ranked]:
    """Among many pages, a passage is judged with its title, and by its best statements too."""

    def is_foreign(ranked: Ranked) -> bool:
        return bool(language) and ranked.chunk.language not in (language, "")

    passages = sorted(_fuse(candidates), key=lambda one: -one.fused * (1 - 0.2 * is_foreign(one)))
    if not (best := passages[: 2 * _RERANKED]):
        return []
    reranker = reranker_for(is_english(language, best[0].chunk))
    titled = [f"{one.chunk.title[:_TITLE_CHARS]}\n{one.passage.text}" for one in best]
    topic, is_dated = meaning(question, language), is_about_change(question)
    closest = [_closest_statements(one, topic, language) for one in best]
    scores = iter(reranker.score(question, [*titled, *(t for texts in closest for t in texts)]))
    for ranked in best:
        ranked.relevance = next(scores)
    for ranked, texts in zip(best, closest, strict=True):
        chunk, own = ranked.chunk, ranked.relevance or 0
        statement = max([next(scores) for _ in texts], default=own)
        headings = meaning(
            " ".join([chunk.title, *chunk.path_at(ranked.passage.end - 1)]), language
        )
        is_past = candidates.copies[chunk.url].page_type == "changelog" and not is_dated
        ranked.score = (
            _score(ranked)
            + _STATEMENT_WEIGHT * (statement - own)
            + _HEADING_WEIGHT * len(topic & headings) / (len(topic) or 1) * (not is_past)
            - _PAST_PENALTY * is_past
            - _SIGNPOST_PENALTY * _is_signpost(ranked)
            - _OTHER_LANGUAGE_PENALTY * is_foreign(ranked)
        )
    return best


def _closest_statements(ranked: Ranked, topic: frozenset[str], language: str) -> list[str]:
    """Those that share most words with the question."""
    own = statements(ranked.chunk, ranked.passage)
    closest = sorted(own, key=lambda one: -len(topic & meaning(one.text, language)))
    return [statement.alone for statement in closest[:_STATEMENTS_EACH]]


def _is_signpost(ranked: Ranked) -> bool:
    """Lines that are no sentences, on a page or under a heading that calls itself an index."""
    chunk, text = ranked.chunk, ranked.chunk.slice(ranked.passage)
    is_named = _SIGNPOST.search(" ".join([chunk.title, *chunk.path_at(ranked.passage.end - 1)]))
    return bool(is_named) and len(re.findall(r"[a-z]\.(?:\s|$)", text)) < text.count("\n") / 3


def _score(ranked: Ranked) -> float:
    """On the reranker's scale. A passage that it was not asked about comes after the others."""
    score = -12 if ranked.relevance is None else ranked.relevance
    score += _FUSION_WEIGHT * ranked.fused + _COSINE_WEIGHT * (ranked.cosine - 0.5)
    return score - _ASIDE_PENALTY * (not ranked.chunk.part_at(ranked.passage.start).main)


def _fuse(candidates: Candidates) -> list[Ranked]:
    """Reciprocal rank fusion. A text that stands in several places counts once."""
    passages: dict[str, Ranked] = {}
    chunks: dict[str, Chunk] = {}
    by_vector = candidates.by_vector
    for hits in (candidates.by_keywords, by_vector):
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
        term.strip('"*'): log((total + 2) / (count + 1)) / log(total + 2)
        for term, count in counts.items()
    }
