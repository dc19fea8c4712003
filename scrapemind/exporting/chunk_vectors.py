"""One vector for each chunk, from those that the store keeps."""

from collections.abc import Iterator

import numpy as np

from scrapemind.chunking.chunks import Chunk
from scrapemind.models.embedder import Embedder, Vectors
from scrapemind.models.embedders import embedder_for
from scrapemind.progress import Progress
from scrapemind.reports.page_set import PageSet
from scrapemind.store import Meter, embed
from scrapemind.store.index.embedding import BATCH_CHUNKS, stored_vectors, texts_of

_DECIMALS = 7


class ChunkVectors:
    """Making one fills in the vectors that the store lacks, so do it outside any snapshot."""

    def __init__(self, page_set: PageSet, progress: Progress) -> None:
        store, collection = page_set.store, page_set.collection
        self._store, self._meter = store, Meter(store.settings)
        self.embedder: Embedder = embedder_for(
            store.settings, store.languages(collection), progress
        )
        self.dimensions: int | None = None
        if page_set.name == collection.name:  # One page is no reason to embed its whole site.
            embed(store, collection, self.embedder, self._meter, progress)

    def of(self, chunks: list[Chunk]) -> Iterator[list[float]]:
        """A local model reads a passage at a time, so a chunk gets its passages' mean."""
        for start in range(0, len(chunks), BATCH_CHUNKS):
            batch = chunks[start : start + BATCH_CHUNKS]
            texts = [texts_of(chunk, self.embedder) for chunk in batch]
            found = self._find([text for own in texts for text in own])
            for own in texts:
                total = np.array([found[text] for text in own], np.float64).sum(axis=0)
                self.dimensions = len(total)
                yield (total / np.linalg.norm(total)).round(_DECIMALS).tolist()

    def _find(self, texts: list[str]) -> dict[str, Vectors]:
        """The snapshot may lack some: a refresh stores a page before it embeds it."""
        found = stored_vectors(self._store, self.embedder, texts)
        if lacking := [text for text in dict.fromkeys(texts) if text not in found]:
            with self._meter.embedding(self.embedder, lacking):
                found.update(zip(lacking, self.embedder.embed(lacking), strict=True))
        return found
