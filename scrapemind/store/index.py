"""Chroma, the vector index. It holds no text, and is made from the record whenever it differs.

A client that outlives another process's write gives stale results and can lose vectors, so each
use takes a lock, opens a client and closes it. Each collection has a folder and a lock of its own:
no question waits for another page or site, and erasing an index is removing its folder.
"""

import importlib
import json
import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from scrapemind.errors import StoreError
from scrapemind.progress import Progress, Step
from scrapemind.store import vectors
from scrapemind.store.collection import View
from scrapemind.store.database import Database, explained, locked
from scrapemind.store.prepared import RECIPE, text_hash

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection as ChromaCollection

    from scrapemind.models.embedder import Embedder, Vectors

log = logging.getLogger(__name__)
T = TypeVar("T")

_BATCH = 5000
# Saving the graph at every write spares each later opening the replay of Chroma's log.
_HNSW = {"space": "cosine", "ef_search": 200, "sync_threshold": 2, "batch_size": 2}
_SEAL = "seal.json"


def warm_up() -> None:
    """Start importing Chroma, which takes half a second, in the background."""
    threading.Thread(target=importlib.import_module, args=["chromadb"]).start()


def lock(home: Path, key: str) -> AbstractContextManager[None]:
    """Lock files are never removed, so collections share a fixed number of them."""
    with explained(home):
        (home / "locks").mkdir(0o700, exist_ok=True)
    return locked(home / "locks" / key[: len("page-00")])


def folder_of(home: Path, key: str) -> Path:
    return home / "chroma" / key


def size(home: Path, key: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder_of(home, key)):
        with suppress(FileNotFoundError):  # It is in use.
            total += sum(Path(parent, name).stat().st_size for name in names)
    return total


def remove(folder: Path) -> None:
    with explained(folder):
        if folder.is_dir():
            (folder / _SEAL).unlink(missing_ok=True)
            shutil.rmtree(folder)
        folder.unlink(missing_ok=True)


def is_wanted(db: Database, view: View) -> bool:
    """A collection that has just been forgotten must not get its folder back."""
    return bool(db.value("SELECT 1 FROM collections WHERE id = ?", (view.collection,)))


@dataclass(frozen=True, slots=True)
class Index:
    """An open Chroma collection that matches the snapshot. Its ids are hashes of texts."""

    chroma: "ChromaCollection"
    size: int
    complete: bool

    def nearest(
        self, vector: "Vectors", count: int, among: Sequence[int] | None = None
    ) -> list[int]:
        count = min(count, self.size if among is None else len(among))
        if not count:
            return []
        ids = None if among is None else [str(digest) for digest in among]
        found = self.chroma.query(vector[None], n_results=count, ids=ids, include=[])["ids"][0]
        return [int(digest) for digest in found]


def with_index(
    db: Database,
    key: str,
    view: View,
    embedder: "Embedder",
    progress: Progress,
    use: Callable[[Index], T],
) -> T:
    """Bring an index up to date and use it. The caller takes the lock, and then a snapshot."""
    from chromadb.errors import ChromaError

    folder = folder_of(db.path.parent, key)
    name = f"{key}-{text_hash(embedder.name) & 0xFFFFFFFF:08x}"

    def attempt() -> T:
        with _client(folder) as client:
            return use(_synced(client, folder, name, db, view, embedder, progress))

    try:
        return attempt()
    except ChromaError as error:
        log.info("Rebuilding %s after: %s", folder, error)
        remove(folder)
    try:
        return attempt()
    except ChromaError as error:
        remove(folder)
        raise StoreError(
            f"The vector index in {folder} could not be built ({error}). "
            "See whether the disk is full, then run the command again."
        ) from error


@contextmanager
def _client(folder: Path) -> Iterator["ClientAPI"]:
    """A folder is trusted only if its files are as they were when a client last closed."""
    import chromadb.config
    from chromadb.api.shared_system_client import SharedSystemClient

    seal = folder / _SEAL
    with explained(folder):
        if not seal.is_file() or seal.read_bytes() != _fingerprint(folder):
            remove(folder)
            folder.parent.mkdir(0o700, exist_ok=True)
            folder.mkdir(0o700)
    settings = chromadb.config.Settings(
        _env_file=None,  # type: ignore[call-arg]
        chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        anonymized_telemetry=False,
    )
    try:
        yield chromadb.PersistentClient(folder, settings)
    finally:
        # Unlike `close`, this also clears away a client that failed while it started.
        while str(folder) in SharedSystemClient._identifier_to_system:
            SharedSystemClient._release_system(str(folder))
    with explained(folder):
        if not seal.exists():
            seal.write_bytes(_fingerprint(folder))


def _fingerprint(folder: Path) -> bytes:
    files = {f"{file.parent.name}/{file.name}": file.stat() for file in sorted(folder.glob("*/*"))}
    return json.dumps({name: [s.st_size, s.st_mtime_ns] for name, s in files.items()}).encode()


def _synced(
    client: "ClientAPI",
    folder: Path,
    name: str,
    db: Database,
    view: View,
    embedder: "Embedder",
    progress: Progress,
) -> Index:
    from chromadb.errors import NotFoundError

    revision = str(db.value("SELECT revision FROM collections WHERE id = ?", (view.collection,)))
    try:
        chroma = client.get_collection(name, embedding_function=None)
    except NotFoundError:
        configuration: Any = {"hnsw": _HNSW}
        chroma = client.create_collection(
            name, configuration=configuration, embedding_function=None
        )
    state = chroma.metadata or {}
    if state.get("revision") != revision:
        with explained(folder):
            (folder / _SEAL).unlink(missing_ok=True)
        made, lacking = vectors.census(db, view, embedder)
        _fill(chroma, made, db, embedder, progress)
        state = {"revision": revision, "size": len(made), "complete": not lacking}
        chroma.modify(metadata=state | {"embedder": embedder.name, "chunks": RECIPE})
    return Index(chroma, state["size"], state["complete"])


def _fill(
    chroma: "ChromaCollection",
    wanted: list[int],
    db: Database,
    embedder: "Embedder",
    progress: Progress,
) -> None:
    held = {int(digest) for digest in chroma.get(include=[])["ids"]}
    surplus = [str(digest) for digest in held.difference(wanted)]
    absent = [digest for digest in wanted if digest not in held]
    for start in range(0, len(absent), _BATCH):
        if len(absent) > _BATCH:
            progress(Step("embed", "Building the vector index", start, len(absent)))
        hashes, matrix = vectors.read(db, embedder, absent[start : start + _BATCH])
        chroma.add([str(digest) for digest in hashes], matrix)
    for start in range(0, len(surplus), _BATCH):
        chroma.delete(surplus[start : start + _BATCH])
