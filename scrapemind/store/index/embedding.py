"""Make the vectors that a collection lacks, in batches that are kept as they finish."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from threading import Event
from typing import TYPE_CHECKING

from scrapemind.chunking.chunks import Chunk
from scrapemind.errors import ModelError
from scrapemind.progress import Progress, Step, silent
from scrapemind.store.collection import VERSIONS, Collection, View
from scrapemind.store.copies import read_chunks
from scrapemind.store.database import damaged
from scrapemind.store.index import vectors
from scrapemind.store.index.chroma import Indexer
from scrapemind.store.meter import Meter
from scrapemind.store.prepared import remote_text, text_hash
from scrapemind.store.store import Store
from scrapemind.store.versions import Versions

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

BATCH_CHUNKS = 25
_INDEXED_AT_ONCE = 15_000

PageRank = Callable[[str], float]
"""From a page's URL. The highest is embedded first."""


def embed(
    store: Store,
    collection: Collection,
    embedder: "Embedder",
    meter: Meter | None = None,
    progress: Progress = silent,
    *,
    as_of: date | None = None,
    at_once: int = 1,
    stop: Event | None = None,
    rank: PageRank | None = None,
) -> int:
    """Embed the texts that have no vector yet, and count the chunks that needed any.

    A page's waiting version goes into service with its last batch. No lock is held while the
    model works. `at_once` is the number of batches in flight, for an embedder with many workers.
    Once `stop` is set, no further batch is begun.
    """
    view = View(store.find(collection) or 0, as_of)
    meter, stop = meter or Meter(store.settings), stop or Event()
    job = _EmbeddingRun(store, collection, embedder, meter, progress, at_once, stop)
    if collection.kind == "page" and not as_of:
        job.serve(View(view.collection, waiting=True))
    job.fill(view, rank)
    if not as_of and (job.chunks_embedded or store.chroma(collection.key).is_behind()):
        job.update_index(view)
    return job.chunks_embedded


def embed_ahead(
    store: Store, site: Collection, embedder: "Embedder", rank: PageRank, stop: Event
) -> int:
    """For a site that is still changing: its index is left to a search, or to a last `embed`."""
    job = _EmbeddingRun(store, site, embedder, Meter(store.settings), silent, 1, stop)
    job.fill(View(store.find(site) or 0), rank)
    if job.chunks_embedded:
        folder = store.chroma(site.key)
        with folder.locked():
            if folder.is_whole():
                folder.mark(behind=True)
    return job.chunks_embedded


def texts_of(chunk: Chunk, embedder: "Embedder") -> list[str]:
    """What is embedded: the whole chunk by a remote model, each passage by a local one."""
    return [remote_text(chunk)] if embedder.remote else [part.text for part in chunk.passages()]


def stored_vectors(store: Store, embedder: "Embedder", texts: list[str]) -> dict[str, "Vectors"]:
    """The vectors of those texts that have one."""
    by_hash = {text_hash(text): text for text in texts}
    hashes, matrix = vectors.read(store.db, embedder, list(by_hash))
    return {by_hash[digest]: vector for digest, vector in zip(hashes, matrix, strict=True)}


@dataclass(slots=True)
class _EmbeddingRun:
    store: Store
    collection: Collection
    embedder: "Embedder"
    meter: Meter
    progress: Progress
    at_once: int
    stop: Event
    chunks_embedded: int = 0

    def serve(self, waiting: View) -> None:
        """Embed the waiting version and put it in service, or any that replaces it meanwhile."""
        db, sql = self.store.db, f"SELECT v.id FROM {VERSIONS} WHERE {waiting.where}"
        lacked: dict[int, str] = {}
        while db.value(sql, waiting.values()) and not self.stop.is_set():
            self.fill(waiting)
            with db.writing():
                if not (lacking := vectors.lacking(db, waiting, self.embedder)):
                    for version in db.column(sql, waiting.values()):
                        self._versions(waiting).serve(version, self.store.settings.keep_versions)
                elif lacking == lacked and not self.stop.is_set():
                    raise damaged(db.path)
            lacked = lacking

    def fill(self, view: View, rank: PageRank | None = None) -> None:
        db = self.store.db
        urls = vectors.lacking(db, view, self.embedder)
        ranks = {url: rank(url) if rank else 0 for url in set(urls.values())}
        chunks = sorted(urls, key=lambda chunk: -ranks[urls[chunk]])
        batches = [chunks[n : n + BATCH_CHUNKS] for n in range(0, len(chunks), BATCH_CHUNKS)]
        for hashes, matrix in self._made(batches):
            with db.writing():
                vectors.keep(db, self.embedder, hashes, matrix)
                self._versions(view).revise()
        if chunks and not self.stop.is_set():
            self.progress(Step("embed", "Embedded", len(chunks), len(chunks)))

    def update_index(self, view: View) -> None:
        db, folder = self.store.db, self.store.chroma(self.collection.key)
        indexer = Indexer(db, folder, view, self.embedder, _INDEXED_AT_ONCE)
        while not self.stop.is_set():
            with folder.locked(), db.reading():
                if not db.value("SELECT 1 FROM collections WHERE id = ?", (view.collection,)):
                    return  # What has just been forgotten must not get its folder back.
                size, backlog = indexer.use(lambda index: (index.size, index.backlog))
            if not backlog:
                return
            self.progress(Step("embed", "Building the vector index", size - backlog, size))
            self.stop.wait(0.05)  # A waiting question gets the lock.

    def _versions(self, view: View) -> Versions:
        return Versions(self.store.db, view.collection, self.collection.kind == "site")

    def _made(self, batches: list[list[int]]) -> Iterator[tuple[list[int], "Vectors"]]:
        total, flying = sum(map(len, batches)), deque[tuple[list[int], Future["Vectors"]]]()
        with ThreadPoolExecutor(self.at_once) as pool:
            for n, batch in enumerate(batches):
                if self.stop.is_set():
                    break
                self.chunks_embedded += len(batch)
                detail = f"Embedding batch {n + 1} of {len(batches)}"
                self.progress(Step("embed", detail, n * BATCH_CHUNKS, total))
                if not (texts := self._texts(batch)):
                    continue
                if self.at_once == 1:  # On this thread, where Ctrl-C can end a quota wait.
                    yield list(texts), self._embed(list(texts.values()))
                    continue
                flying.append((list(texts), pool.submit(self._embed, list(texts.values()))))
                if len(flying) == self.at_once:
                    hashes, future = flying.popleft()
                    yield hashes, future.result()
            yield from ((hashes, future.result()) for hashes, future in flying)

    def _texts(self, batch: list[int]) -> dict[int, str]:
        """What a batch still lacks: an earlier one, or another process, may have made some."""
        chunks = read_chunks(self.store.db, batch).values()
        by_hash = {text_hash(t): t for chunk in chunks for t in texts_of(chunk, self.embedder)}
        made = vectors.known(self.store.db, self.embedder, by_hash)
        return {digest: text for digest, text in by_hash.items() if digest not in made}

    def _embed(self, texts: list[str]) -> "Vectors":
        import numpy as np

        with self.meter.embedding(self.embedder, texts):
            matrix = self.embedder.embed(texts)
        if len(matrix) != len(texts) or not np.isfinite(matrix).all():
            raise ModelError(
                f"{self.embedder.name} did not give one usable vector for each text. Try again."
            )
        return matrix
