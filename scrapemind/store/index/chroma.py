"""The vector index in Chroma. It holds no text, and follows the record whenever they differ."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from scrapemind.errors import StoreError
from scrapemind.store.collection import View
from scrapemind.store.database import Database
from scrapemind.store.index import vectors
from scrapemind.store.index.chroma_folder import ChromaFailedError, ChromaFolder
from scrapemind.store.prepared import RECIPE, text_hash

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection as ChromaCollection

    from scrapemind.models.embedder import Embedder, Vectors

log = logging.getLogger(__name__)
T = TypeVar("T")

_BATCH = 5000
_CONFIGURATION: Any = {
    "hnsw": {
        "space": "cosine",
        # Twice the defaults, which leave some passages of a repetitive site out of reach.
        "max_neighbors": 32,
        "ef_search": 200,
        # Saving the graph at every write spares each later opening the replay of Chroma's log.
        "sync_threshold": 2,
        "batch_size": 2,
    }
}


@dataclass(frozen=True, slots=True)
class Index:
    """An open Chroma collection. Its ids are hashes of texts."""

    chroma: "ChromaCollection"
    size: int
    """The vectors in the snapshot."""
    complete: bool
    """No text in the snapshot lacks one."""
    backlog: int = 0
    """Those that Chroma does not hold yet."""

    def nearest(
        self, vector: "Vectors", count: int, among: Sequence[int] | None = None
    ) -> list[int]:
        count = min(count, self.size if among is None else len(among))
        if not count:
            return []
        ids = None if among is None else [str(digest) for digest in among]
        found = self.chroma.query(vector[None], n_results=count, ids=ids, include=[])["ids"][0]
        return [int(digest) for digest in found]


@dataclass(frozen=True, slots=True)
class Indexer:
    """Its user takes the folder's lock and then a snapshot, so an index never moves backwards."""

    db: Database
    folder: ChromaFolder
    view: View
    embedder: "Embedder"
    most: int
    """How many vectors to add in one go, so that nobody waits long for the lock."""

    def use(self, job: Callable[[Index], T]) -> T:
        """Bring the index towards the snapshot, from nothing if need be, and run a job on it."""
        for _ in range(2):
            try:
                with self.folder.client() as client:
                    return job(self._updated(client))
            except ChromaFailedError as error:
                log.info("Dropping the index %s after: %s", self.folder.path, failure := error)
                self.folder.remove()
        raise StoreError(
            f"The vector index {self.folder.path} could not be built ({failure}). "
            "See whether the disk is full, then run the command again."
        ) from failure

    def _updated(self, client: "ClientAPI") -> Index:
        from chromadb.errors import NotFoundError

        name = f"{self.folder.key}-{text_hash(self.embedder.name) & 0xFFFFFFFF:08x}"
        try:
            chroma = client.get_collection(name, embedding_function=None)
        except NotFoundError:
            self.folder.unseal()
            chroma = client.create_collection(
                name, configuration=_CONFIGURATION, embedding_function=None
            )
        sql = "SELECT revision FROM collections WHERE id = ?"
        state, revision = chroma.metadata or {}, str(self.db.value(sql, (self.view.collection,)))
        if state.get("revision") == revision:
            return Index(chroma, state["size"], state["complete"])
        made, lacking = vectors.census(self.db, self.view, self.embedder)
        index = Index(chroma, len(made), not lacking, self._fill(chroma, made))
        self.folder.mark(behind=bool(index.backlog))
        chroma.modify(
            metadata={
                "embedder": self.embedder.name,
                "chunks": RECIPE,
                "revision": "" if index.backlog else revision,
                "size": index.size,
                "complete": index.complete,
            }
        )
        return index

    def _fill(self, chroma: "ChromaCollection", wanted: list[int]) -> int:
        held = {int(digest) for digest in chroma.get(include=[])["ids"]}
        surplus = [str(digest) for digest in held.difference(wanted)]
        absent = [digest for digest in wanted if digest not in held]
        if absent or surplus:
            self.folder.unseal()
        for start in range(0, min(len(absent), self.most), _BATCH):
            batch = absent[start : min(start + _BATCH, self.most)]
            hashes, matrix = vectors.read(self.db, self.embedder, batch)
            chroma.add([str(digest) for digest in hashes], matrix)
        for start in range(0, len(surplus), _BATCH):
            chroma.delete(surplus[start : start + _BATCH])
        return max(len(absent) - self.most, 0)
