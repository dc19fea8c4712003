"""Make the vectors that a collection lacks, in batches that are kept as they finish."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from threading import Event
from typing import TYPE_CHECKING

from scrapemind.errors import ModelError
from scrapemind.progress import Progress, Step, silent
from scrapemind.store import index, vectors
from scrapemind.store.collection import VERSIONS, Collection, View
from scrapemind.store.copies import read_chunks
from scrapemind.store.meter import Meter
from scrapemind.store.prepared import remote_text, text_hash
from scrapemind.store.store import Store
from scrapemind.store.versions import Versions

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

BATCH_CHUNKS = 25
_BATCHES_BEFORE_INDEXING = 20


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
) -> int:
    """Embed the texts that have no vector yet, and count the chunks that needed any.

    A page's waiting version goes into service with its last batch. No lock is held while the
    model works. `at_once` is the number of batches in flight, for an embedder with many workers.
    Once `stop` is set, no further batch is begun.
    """
    view = View(store.find(collection) or 0, as_of)
    meter, stop = meter or Meter(store.settings), stop or Event()
    job = _Job(store, collection, embedder, meter, progress, at_once, stop)
    if collection.kind == "page" and not as_of:
        waiting = View(view.collection, waiting=True)
        # A loop, because another process may put a newer version meanwhile.
        while not job.serve(waiting) and not stop.is_set():
            job.fill(waiting)
    job.fill(view)
    if collection.kind == "site" and not as_of and not stop.is_set():
        job.update_index(view)
    return job.chunks_embedded


@dataclass(slots=True)
class _Job:
    store: Store
    collection: Collection
    embedder: "Embedder"
    meter: Meter
    progress: Progress
    at_once: int
    stop: Event
    chunks_embedded: int = 0

    def serve(self, waiting: View) -> bool:
        """Put the waiting version in service if its vectors are in. True if none is left."""
        db, sql = self.store.db, f"SELECT v.id FROM {VERSIONS} WHERE {waiting.where}"
        if db.value(sql, waiting.values()):
            with db.writing():
                if vectors.lacking(db, waiting, self.embedder):
                    return False
                for version in db.column(sql, waiting.values()):
                    self._versions(waiting).serve(version, self.store.settings.keep_versions)
        return True

    def fill(self, view: View) -> None:
        db = self.store.db
        chunks = vectors.lacking(db, view, self.embedder)
        batches = [chunks[n : n + BATCH_CHUNKS] for n in range(0, len(chunks), BATCH_CHUNKS)]
        indexed = 0
        for done, (hashes, matrix) in enumerate(self._made(batches), 1):
            with db.writing():
                vectors.keep(db, self.embedder, hashes, matrix)
                self._versions(view).revise()
            # A search brings the index up to date, so it must never be left far behind.
            due = done - indexed >= max(_BATCHES_BEFORE_INDEXING, indexed // 8)
            if due and self.collection.kind == "site" and not view.as_of:
                self.update_index(view)
                indexed = done
        if chunks and not self.stop.is_set():
            self.progress(Step("embed", "Embedded", len(chunks), len(chunks)))

    def update_index(self, view: View) -> None:
        db, key = self.store.db, self.collection.key
        with index.lock(self.store.settings.home, key), db.reading():
            if index.is_wanted(db, view):
                index.with_index(db, key, view, self.embedder, self.progress, lambda _: None)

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
        if self.embedder.remote:
            texts = [remote_text(chunk) for chunk in chunks]
        else:
            texts = [passage.text for chunk in chunks for passage in chunk.passages()]
        by_hash = {text_hash(text): text for text in texts}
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
