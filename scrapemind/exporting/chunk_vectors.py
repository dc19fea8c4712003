"""One vector for each chunk, from those that the store keeps."""

from collections.abc import Iterator

import numpy as np

from scrapemind.chunking.chunks import Chunk
from scrapemind.models.embedder import Embedder, Vectors
from scrapemind.models.embedders import embedder_for
from scrapemind.progress import Progress
from scrapemind.reports.subject import Subject
from scrapemind.store import Meter, embed
from scrapemind.store.index import vectors
from scrapemind.store.index.embedding import BATCH_CHUNKS
from scrapemind.store.prepared import remote_text, text_hash

_DECIMALS = 7


class ChunkVectors:
    """Making one fills in the vectors that the store lacks, so do it outside any snapshot."""

    def __init__(self, subject: Subject, progress: Progress) -> None:
        store, collection = subject.store, subject.collection
        self._db, self._meter = store.db, Meter(store.settings)
        self.embedder: Embedder = embedder_for(
            store.settings, store.languages(collection), progress
        )
        self.dimensions: int | None = None
        if subject.name == collection.name:  # One page is no reason to embed its whole site.
            embed(store, collection, self.embedder, self._meter, progress)

    def of(self, chunks: list[Chunk]) -> Iterator[list[float]]:
        """A local model reads a passage at a time, so a chunk gets its passages' mean."""
        for start in range(0, len(chunks), BATCH_CHUNKS):
            texts = [self._texts(chunk) for chunk in chunks[start : start + BATCH_CHUNKS]]
            found = self._find({text_hash(text): text for own in texts for text in own})
            for own in texts:
                total = np.array([found[text_hash(text)] for text in own], np.float64).sum(axis=0)
                self.dimensions = len(total)
                yield (total / np.linalg.norm(total)).round(_DECIMALS).tolist()

    def _texts(self, chunk: Chunk) -> list[str]:
        if self.embedder.remote:
            return [remote_text(chunk)]
        return [passage.text for passage in chunk.passages()]

    def _find(self, texts: dict[int, str]) -> dict[int, Vectors]:
        """The snapshot may lack some: a refresh stores a page before it embeds it."""
        found = dict(zip(*vectors.read(self._db, self.embedder, list(texts)), strict=True))
        if lacking := {digest: text for digest, text in texts.items() if digest not in found}:
            with self._meter.embedding(self.embedder, batch := list(lacking.values())):
                found.update(zip(lacking, self.embedder.embed(batch), strict=True))
        return found
