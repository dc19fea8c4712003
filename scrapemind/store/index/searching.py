"""The best passages of a collection by keywords and by vectors, from one snapshot."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.chunking.chunks import Chunk, Passage
from scrapemind.progress import Progress, Step, silent
from scrapemind.store.collection import (
    EVERYTHING,
    PASSAGES,
    PASSAGES_FIRST,
    VERSIONS,
    Collection,
    PageFilter,
    View,
)
from scrapemind.store.copies import PageInfo, read_chunks, read_copies
from scrapemind.store.database import Database, explained
from scrapemind.store.index import keywords, vectors
from scrapemind.store.index.chroma import Index, Indexer
from scrapemind.store.index.chroma_folder import IndexBusyError
from scrapemind.store.index.nearest import REPEATS, Nearest, Place
from scrapemind.store.store import Store
from scrapemind.text.keywords import searchable, terms

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

_BLOCK = 500
_INDEXED_ON_THE_WAY = 2000
_PATIENCE = 0.3
"""Seconds to wait for the index: enough for another search to end, not for a crawl to fill it."""


class Hit(NamedTuple):
    chunk: Chunk
    passage: Passage
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidates:
    """The counts and flags describe the whole collection, however the search was narrowed."""

    by_keywords: list[Hit] = field(default_factory=list)
    """Best first; the score is BM25, above 0."""
    by_vector: list[Hit] = field(default_factory=list)
    """Best first; the score is the cosine."""
    term_counts: dict[str, int] = field(default_factory=dict)
    """How many passages hold each of the question's terms."""
    copies: dict[str, PageInfo] = field(default_factory=dict)
    """By URL, the pages of the hits. A page's own collection always lists it."""
    pages: int = 0
    passages: int = 0
    partial_pages: int = 0
    private: bool = False
    """Some page is not public."""
    complete: bool = False
    """Every passage has a vector."""


class _Matches(NamedTuple):
    places: list[Place]
    term_counts: dict[str, int]


def search(
    store: Store,
    collection: Collection,
    question: str,
    embedder: "Embedder | None" = None,
    vector: "Vectors | None" = None,
    *,
    limit: int = 20,
    language: str = "en",
    page_filter: PageFilter = EVERYTHING,
    as_of: date | None = None,
    progress: Progress = silent,
) -> Candidates:
    """Without the question's vector, search by keywords alone. An empty collection has 0 pages."""
    db, view = store.db, View(store.find(collection) or 0, as_of, page_filter)
    folder, whole = store.chroma(collection.key), replace(view, page_filter=EVERYTHING)
    nearest = (
        Nearest(db, view, embedder, vector, limit) if embedder and vector is not None else None
    )
    is_kept = collection.kind == "site" and not as_of
    match = partial(_by_keywords, db, view, terms(question, language), limit, kept=is_kept)
    with ExitStack() as held:
        has_index = False
        if nearest and not as_of:
            with suppress(IndexBusyError):
                held.enter_context(folder.locked(patience=_PATIENCE))
                has_index = True
        held.enter_context(db.reading())
        totals = _totals(db, whole)
        if not totals.pages:
            return totals
        if not nearest:
            matches, near, complete = match(), list[Place](), False
        elif not has_index:
            matches, near = match(), nearest.exactly()
            complete = not vectors.lacking(db, whole, nearest.embedder)
        else:
            indexer = Indexer(db, folder, whole, nearest.embedder, _INDEXED_ON_THE_WAY)
            matches, near, complete = indexer.use(partial(_side_by_side, match, nearest, progress))
        chunks = read_chunks(db, {place.chunk for place in matches.places + near})
        urls = {chunk.url for chunk in chunks.values()} if collection.kind == "site" else None
        return replace(
            totals,
            by_keywords=_hits(matches.places, chunks),
            by_vector=_hits(near, chunks),
            term_counts=matches.term_counts,
            copies={copy.url: copy for copy in read_copies(db, whole, urls)},
            complete=complete,
        )


def _side_by_side(
    match: Callable[[], _Matches], nearest: Nearest, progress: Progress, index: Index
) -> tuple[_Matches, list[Place], bool]:
    """Match keywords while Chroma loads its graph, which on a large site takes as long."""
    if index.backlog:
        progress(Step("search", "Comparing every vector, as the index is not complete yet"))
        return match(), nearest.exactly(), index.complete
    with ThreadPoolExecutor(1) as pool:
        proposed = pool.submit(nearest.propose, index)
        return match(), nearest.rescore(index, proposed.result()), index.complete


def _totals(db: Database, view: View) -> Candidates:
    pages, passages, partial_pages, private = db.row(
        f"""SELECT count(*), sum(passages), sum(status = 'partial'), max(access != 'public')
            FROM {VERSIONS} WHERE {view.where}""",
        view.values(),
    )
    return Candidates(
        pages=pages, passages=passages or 0, partial_pages=partial_pages or 0, private=bool(private)
    )


def _hits(places: list[Place], chunks: dict[int, Chunk]) -> list[Hit]:
    passages = {row: chunks[row].passages() for row in {place.chunk for place in places}}
    return [Hit(chunks[row], passages[row][position], score) for row, position, score in places]


def _by_keywords(
    db: Database, view: View, phrases: list[str], limit: int, *, kept: bool
) -> _Matches:
    source = (
        nullcontext(keywords.Keywords(db.connection, keywords.site_table(view.collection)))
        if kept
        else keywords.in_memory(_texts(db, replace(view, page_filter=EVERYTHING)))
    )
    with explained(db.path), source as table, table.ranked(phrases) as ranked:
        places = list(islice(_in_view(db, view, ranked), limit))
        return _Matches(places, {phrase: table.count(phrase) for phrase in phrases})


def _texts(db: Database, view: View) -> Iterator[tuple[int, str]]:
    firsts = db.rows(
        f"SELECT p.chunk, p.id FROM {PASSAGES} WHERE {view.where} AND p.position = 0 ORDER BY 2",
        view.values(),
    )
    for start in range(0, len(firsts), _BLOCK):
        first_of = dict(firsts[start : start + _BLOCK])
        for row, chunk in read_chunks(db, first_of).items():
            yield from enumerate((searchable(p.text) for p in chunk.passages()), first_of[row])


def _in_view(db: Database, view: View, ranked: Iterator[tuple[int, float]]) -> Iterator[Place]:
    seen = Counter[int]()
    while scores := dict(islice(ranked, _BLOCK)):
        rows = db.rows(
            f"""SELECT p.id, p.main, p.hash, p.chunk, p.position FROM {PASSAGES_FIRST}
                WHERE p.id IN (SELECT value FROM json_each(:ids)) AND {view.where}""",
            view.values(ids=json.dumps(list(scores))),
        )
        rows.sort(key=lambda row: (-scores[row[0]], -row[1], row[0]))
        for passage, _, digest, chunk, position in rows:
            seen[digest] += 1
            if seen[digest] <= REPEATS:
                yield Place(chunk, position, scores[passage])
