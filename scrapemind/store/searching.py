"""The best passages of a collection by keywords and by vectors, from one snapshot."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.progress import Progress, silent
from scrapemind.store import index, keywords, vectors
from scrapemind.store.chunks import Chunk, Passage
from scrapemind.store.collection import (
    EVERYTHING,
    PASSAGES,
    PASSAGES_FIRST,
    VERSIONS,
    Collection,
    Narrow,
    View,
)
from scrapemind.store.copies import Copy, read_chunks, read_copies
from scrapemind.store.database import Database, explained
from scrapemind.store.store import Store
from scrapemind.store.terms import searchable, terms

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

REPEATS = 3
"""How often one text may stand in a list of hits, so that a site's footer cannot fill it."""
_BLOCK = 500
_EXACT_TEXTS = 2000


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
    copies: dict[str, Copy] = field(default_factory=dict)
    """By URL, the pages of the hits. A page's own collection always lists it."""
    pages: int = 0
    passages: int = 0
    partial_pages: int = 0
    private: bool = False
    """Some page is not public."""
    complete: bool = False
    """Every passage has a vector."""


class _Place(NamedTuple):
    chunk: int
    position: int
    score: float


def search(
    store: Store,
    collection: Collection,
    question: str,
    embedder: "Embedder | None" = None,
    vector: "Vectors | None" = None,
    *,
    limit: int = 20,
    narrow: Narrow = EVERYTHING,
    as_of: date | None = None,
    progress: Progress = silent,
) -> Candidates:
    """Without the question's vector, search by keywords alone. An empty collection has 0 pages."""
    db, view = store.db, View(store.find(collection) or 0, as_of, narrow)
    whole = replace(view, narrow=EVERYTHING)
    uses_chroma = vector is not None and not as_of
    lock = index.lock(store.settings.home, collection.key) if uses_chroma else nullcontext()
    with ExitStack() as held:
        held.enter_context(lock)
        with db.reading():
            pages, passages, partial, private = _totals(db, whole)
            if not pages:
                return Candidates()
            near: list[_Place] = []
            complete = False
            if embedder and vector is not None:
                finder = _Nearest(db, view, embedder, vector, limit)
                if uses_chroma:
                    near, complete = index.with_index(
                        db, collection.key, whole, embedder, progress, finder.through
                    )
                else:
                    near, complete = finder.exactly(), not vectors.lacking(db, whole, embedder)
            held.close()
            is_kept = collection.kind == "site" and not as_of
            matches, term_counts = _by_keywords(db, view, terms(question), limit, kept=is_kept)
            chunks = read_chunks(db, {place.chunk for place in matches + near})
            urls = {chunk.url for chunk in chunks.values()} if collection.kind == "site" else None
            return Candidates(
                by_keywords=_hits(matches, chunks),
                by_vector=_hits(near, chunks),
                term_counts=term_counts,
                copies={copy.url: copy for copy in read_copies(db, whole, urls)},
                pages=pages,
                passages=passages,
                partial_pages=partial,
                private=private,
                complete=complete,
            )


def _totals(db: Database, view: View) -> tuple[int, int, int, bool]:
    pages, passages, partial, private = db.row(
        f"""SELECT count(*), sum(passages), sum(status = 'partial'), max(access != 'public')
            FROM {VERSIONS} WHERE {view.where}""",
        view.values(),
    )
    return pages, passages, partial, bool(private)


def _hits(places: list[_Place], chunks: dict[int, Chunk]) -> list[Hit]:
    passages = {row: chunks[row].passages() for row in {place.chunk for place in places}}
    return [Hit(chunks[row], passages[row][position], score) for row, position, score in places]


def _by_keywords(
    db: Database, view: View, phrases: list[str], limit: int, *, kept: bool
) -> tuple[list[_Place], dict[str, int]]:
    source = (
        nullcontext(keywords.Keywords(db.connection, keywords.site_table(view.collection)))
        if kept
        else keywords.in_memory(_texts(db, replace(view, narrow=EVERYTHING)))
    )
    with explained(db.path), source as table, table.ranked(phrases) as ranked:
        places = list(islice(_in_view(db, view, ranked), limit))
        return places, {phrase: table.count(phrase) for phrase in phrases}


def _texts(db: Database, view: View) -> Iterator[tuple[int, str]]:
    firsts = db.rows(
        f"SELECT p.chunk, p.id FROM {PASSAGES} WHERE {view.where} AND p.position = 0 ORDER BY 2",
        view.values(),
    )
    for start in range(0, len(firsts), _BLOCK):
        first_of = dict(firsts[start : start + _BLOCK])
        for row, chunk in read_chunks(db, first_of).items():
            yield from enumerate((searchable(p.text) for p in chunk.passages()), first_of[row])


def _in_view(db: Database, view: View, ranked: Iterator[tuple[int, float]]) -> Iterator[_Place]:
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
                yield _Place(chunk, position, scores[passage])


@dataclass(frozen=True, slots=True)
class _Nearest:
    db: Database
    view: View
    embedder: "Embedder"
    vector: "Vectors"
    limit: int

    def through(self, chroma: index.Index) -> tuple[list[_Place], bool]:
        count = self.limit * (20 if self.view.narrow else 1)
        places = self._ranked(chroma.nearest(self.vector, count))
        if self.view.narrow and len(places) < self.limit and count < chroma.size:
            texts, _ = vectors.census(self.db, self.view, self.embedder)
            few = len(texts) <= _EXACT_TEXTS
            places = self._ranked(texts if few else chroma.nearest(self.vector, self.limit, texts))
        return places, chroma.complete

    def exactly(self) -> list[_Place]:
        """Chroma holds only what is in service, so the past is searched in the record."""
        return self._ranked(vectors.census(self.db, self.view, self.embedder)[0])

    def _ranked(self, texts: list[int]) -> list[_Place]:
        cosines: list[tuple[float, int]] = []
        for start in range(0, len(texts), _EXACT_TEXTS):
            hashes, matrix = vectors.read(self.db, self.embedder, texts[start:][:_EXACT_TEXTS])
            cosines += zip((matrix @ self.vector).tolist(), hashes, strict=True)
        places = (
            _Place(chunk, position, cosine)
            for cosine, digest in sorted(cosines, reverse=True)
            for chunk, position in self._holders(digest)
        )
        return list(islice(places, self.limit))

    def _holders(self, digest: int) -> list[tuple[int, int]]:
        return self.db.rows(
            f"""SELECT p.chunk, p.position FROM {PASSAGES_FIRST}
                WHERE {vectors.hash_column(self.embedder)} = :hash AND {self.view.where}
                ORDER BY p.main DESC, p.id LIMIT :most""",
            self.view.values(hash=digest, most=self.limit if self.embedder.remote else REPEATS),
        )
