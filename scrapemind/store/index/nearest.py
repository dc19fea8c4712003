"""The passages closest to a question's vector. Chroma proposes them; the record scores them."""

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.store.collection import PASSAGES_FIRST, View
from scrapemind.store.database import Database
from scrapemind.store.index import vectors
from scrapemind.store.index.chroma import Index

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

REPEATS = 3
"""How often one text may stand in a list of hits, so that a site's footer cannot fill it."""
_SMALL = 10_000
"""Chroma's graph can lose the one odd sentence among the many like rows of a table. So it ranks
the whole of a small index, and what it does not reach is scored as well: the result is exact."""
_EXACT_TEXTS = 2000
"""So many vectors are compared in a few milliseconds, with no index."""


class Place(NamedTuple):
    """A passage by its chunk's row and its position there, with its score."""

    chunk: int
    position: int
    score: float


@dataclass(frozen=True, slots=True)
class Nearest:
    db: Database
    view: View
    embedder: "Embedder"
    vector: "Vectors"
    limit: int

    def propose(self, chroma: Index) -> list[int]:
        """This does not touch the record, so it may run on another thread."""
        return chroma.nearest(self.vector, chroma.size if chroma.size <= _SMALL else self._depth)

    def rescore(self, chroma: Index, proposed: list[int]) -> list[Place]:
        """Rank what Chroma proposed by the record, and look further if that falls short."""
        best = proposed[: self._depth]
        if len(proposed) < chroma.size <= _SMALL:
            best += set(self._texts()).difference(proposed)
        places = self._ranked(best)
        if self.view.page_filter and len(places) < self.limit and len(best) < chroma.size:
            texts = self._texts()
            few = len(texts) <= _EXACT_TEXTS
            places = self._ranked(texts if few else chroma.nearest(self.vector, self.limit, texts))
        return places

    def exactly(self) -> list[Place]:
        """Search the record alone: for the past, which Chroma does not hold, or if it is busy."""
        return self._ranked(self._texts())

    @property
    def _depth(self) -> int:
        return self.limit * (20 if self.view.page_filter else 2)

    def _texts(self) -> list[int]:
        return vectors.census(self.db, self.view, self.embedder)[0]

    def _ranked(self, texts: list[int]) -> list[Place]:
        cosines: list[tuple[float, int]] = []
        for start in range(0, len(texts), _EXACT_TEXTS):
            some = texts[start : start + _EXACT_TEXTS]
            hashes, matrix = vectors.read(self.db, self.embedder, some)
            if hashes:
                cosines += zip((matrix @ self.vector).tolist(), hashes, strict=True)
        places = (
            Place(chunk, position, cosine)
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
