"""One collection's Chroma folder: its lock, and opening it only if it is whole.

A client that outlives another process's write gives stale results and can lose vectors, so each
use takes a lock, opens a client and closes it. Each collection has a folder and a lock of its own:
no question waits for another page or site, and erasing an index is removing its folder.

Chroma does not write its files atomically, and may crash on one that is torn. So a seal lists
their sizes and times, and a folder that does not match its seal is thrown away unopened.
"""

import importlib
import os
import shutil
import struct
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from scrapemind.store.database import explained, locked

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.config import Settings

_CATALOGUE = "chroma.sqlite3"


class ChromaFailedError(Exception):
    """Chroma could not work with its folder."""


class IndexBusyError(Exception):
    """Someone else has the folder."""


def warm_up() -> None:
    """Start importing Chroma, which takes half a second, in the background."""
    threading.Thread(target=importlib.import_module, args=["chromadb"]).start()


class ChromaFolder:
    def __init__(self, home: Path, key: str) -> None:
        self.key = key
        self.path = home / "chroma" / key
        self._seal = self.path / "seal"
        # Lock files are never removed, so collections share a fixed number of them.
        self._lock = home / "locks" / key[: len("page-00")]

    def locked(self, *, patience: float | None = None) -> AbstractContextManager[None]:
        """Raises `IndexBusyError` after `patience` seconds, if that is given."""
        with explained(self._lock.parent):
            self._lock.parent.mkdir(0o700, exist_ok=True)
        if patience is None:
            return locked(self._lock)
        return locked(self._lock, if_held=IndexBusyError(), patience=patience)

    def size(self) -> int:
        with suppress(OSError):  # It is being removed.
            return sum(file.stat().st_size for file in self._files())
        return 0

    def is_whole(self) -> bool:
        with suppress(OSError):
            return self._seal.read_bytes() in (self._listing(), self._listing(but=_CATALOGUE))
        return False

    def is_behind(self) -> bool:
        """Whether it is missing, or was last left with vectors still to add."""
        return not self.is_whole() or (self.path / "behind").exists()

    def mark(self, *, behind: bool) -> None:
        with explained(self.path):
            if behind:
                (self.path / "behind").touch(0o600)
            else:
                (self.path / "behind").unlink(missing_ok=True)

    def unseal(self) -> None:
        """Call before changing anything, so that a crash leaves a folder that nobody trusts."""
        with explained(self.path):
            self._seal.unlink(missing_ok=True)

    def remove(self) -> None:
        with explained(self.path):
            if self.path.is_dir():
                self.unseal()
                shutil.rmtree(self.path)
            self.path.unlink(missing_ok=True)

    def remove_if_unsealed(self) -> None:
        if not self._seal.exists():
            self.remove()

    @contextmanager
    def client(self) -> Iterator["ClientAPI"]:
        """The caller holds the lock."""
        with explained(self.path):
            if self.is_whole():  # Even reading touches the catalogue, which survives a crash.
                self._seal.write_bytes(self._listing(but=_CATALOGUE))
            else:
                self.remove()
                self.path.parent.mkdir(0o700, exist_ok=True)
                self.path.mkdir(0o700)
        try:
            with _opened(self.path) as client:
                yield client
            with explained(self.path):
                if not self.is_whole():
                    self._make_private()
                self._seal.touch(0o600)
                self._seal.write_bytes(self._listing())
        finally:
            self.remove_if_unsealed()

    def _make_private(self) -> None:
        for header in self.path.glob("*/header.bin"):
            _blank_unused(header.parent)
        for path in self.path.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)

    def _files(self) -> list[Path]:
        return sorted(Path(top, name) for top, _, names in os.walk(self.path) for name in names)

    def _listing(self, but: str = "") -> bytes:
        files = [f for f in self._files() if f.parent != self.path or f.name == _CATALOGUE]
        stats = [(file.name, file.stat()) for file in files if file.name != but]
        return "".join(f"{name} {s.st_size} {s.st_mtime_ns}\n" for name, s in stats).encode() + b"."


def unsealed_folders(home: Path) -> list[ChromaFolder]:
    """Those being written, and those left by a crash, which may hold scraps of any page."""
    paths = [*home.glob("chroma/page-*"), *home.glob("chroma/site-*")]
    return [ChromaFolder(home, path.name) for path in paths if not (path / "seal").exists()]


def _blank_unused(graph: Path) -> None:
    """Chroma saves a graph's spare room uninitialised, with whatever the process had in memory.

    That can be another page's text, or a key. The vectors' lengths are not set either; ours are 1.
    """
    _, _, _, count, width = struct.unpack_from("=iQQQQ", (graph / "header.bin").read_bytes())
    with (graph / "data_level0.bin").open("r+b") as data:
        size = data.seek(0, os.SEEK_END)
        data.truncate(min(count * width, size))
        data.truncate(size)
    lengths = graph / "length.bin"
    lengths.write_bytes(struct.pack("=f", 1) * (lengths.stat().st_size // 4))


@contextmanager
def _opened(path: Path) -> Iterator["ClientAPI"]:
    importlib.import_module("chromadb")  # Whole, in case `warm_up` is halfway through it.
    from chromadb.api.client import Client
    from chromadb.errors import ChromaError

    settings = _settings().model_copy(update={"persist_directory": str(path)})
    try:
        with Client(settings=settings) as client:
            yield client
    except BaseException as error:
        # Chroma keeps a client that failed to start, and would hand it out again.
        Client._identifier_to_system.pop(str(path), None)
        Client._identifier_to_refcount.pop(str(path), None)
        # The class of a Rust panic cannot be imported.
        if isinstance(error, ChromaError) or type(error).__name__ == "PanicException":
            raise ChromaFailedError(str(error)) from error
        raise


@cache
def _settings() -> "Settings":
    """Chroma's defaults, whatever the environment and `./.env` say for the user's own Chroma."""
    from chromadb.config import Settings

    return Settings.model_construct(is_persistent=True, anonymized_telemetry=False)
