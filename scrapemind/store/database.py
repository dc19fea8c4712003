"""One private SQLite file: its transactions, its format version and its failures."""

import errno
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from scrapemind.errors import StoreError
from scrapemind.store import write_ahead_log

BUSY_SECONDS = 120
OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING`, and the oldest that Chroma accepts."""
_PRAGMAS = (
    "synchronous=NORMAL",
    "secure_delete=ON",
    "cache_size=-32000",
    "journal_size_limit=50000000",
)
_DAMAGED = "is damaged. Restore it from a backup, or move it away to start afresh"
_FULL = "cannot grow, because the disk is full. Free some space and run the command again"
_CLOSED = "cannot be written. Check its permissions, or set SCRAPEMIND_HOME to another folder"
_BY_CODE = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "could not be read or written. See whether the disk is full or failing",
    sqlite3.SQLITE_READONLY: _CLOSED,
    sqlite3.SQLITE_CANTOPEN: _CLOSED,
    sqlite3.SQLITE_PERM: _CLOSED,
    sqlite3.SQLITE_BUSY: "is held by another program. Wait for that to finish, and try again",
}

Values = Sequence[Any] | dict[str, Any]


class DamagedFileError(StoreError):
    """A database file is not what was written."""


class Database:
    """`steps[n]` is the SQL that takes the file from format `n` to format `n + 1`."""

    def __init__(self, path: Path, steps: Sequence[str]) -> None:
        self.path = path
        _require_sqlite()
        with explained(path):
            _make_ready(path)
            self.connection = sqlite3.connect(
                path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._set_up(steps)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def reading(self) -> AbstractContextManager[None]:
        """All queries inside see one snapshot, and hold up no writer."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All changes inside land together or not at all. An inner one joins the outer."""
        is_outermost, changes = not self.connection.in_transaction, self.connection.total_changes
        with self._transaction("BEGIN IMMEDIATE"):
            yield
            if is_outermost and self.connection.total_changes != changes:
                self.run(self._counting())

    def check(self) -> None:
        """Raise `StoreError` unless the file can be written and is sound."""
        with self.writing():
            if self.value("PRAGMA quick_check(1)") != "ok":
                raise damaged(self.path)

    def rows(self, sql: str, values: Values = ()) -> list[Any]:
        with explained(self.path):
            return self.connection.execute(sql, values).fetchall()

    def stream(self, sql: str, values: Values = ()) -> Iterator[Any]:
        """The rows one at a time, where there may be too many to hold."""
        with explained(self.path):
            cursor = self.connection.execute(sql, values)
            while row := cursor.fetchone():
                yield row

    def row(self, sql: str, values: Values = ()) -> Any:
        return next(iter(self.rows(sql, values)), None)

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Values = ()) -> Any:
        return next(iter(self.column(sql, values)), None)

    def run(self, sql: str, values: Values = ()) -> int:
        """Execute a statement, and count the rows that it changed."""
        with explained(self.path):
            return self.connection.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Values]) -> None:
        with explained(self.path):
            self.connection.executemany(sql, rows)

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no deleted byte is left in either."""
        self.run("VACUUM")
        # Waiting for a reader inside the checkpoint would hold up every writer, so try in turns.
        self.rows("PRAGMA busy_timeout=100")
        try:
            deadline = time.monotonic() + BUSY_SECONDS
            while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                if time.monotonic() > deadline:
                    raise StoreError(f"{self.path} {_BY_CODE[sqlite3.SQLITE_BUSY]}.")
                time.sleep(0.1)
        finally:
            self.rows(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000:.0f}")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        try:
            self.run(begin)
            yield
            self.run("COMMIT")
        finally:
            self.connection.rollback()

    def _counting(self) -> str:
        """The statement by which a transaction counts itself; `write_ahead_log` says why."""
        pragma = f"PRAGMA {write_ahead_log.COUNTER}"
        return f"{pragma}={self.value(pragma) + 1}"

    def _set_up(self, steps: Sequence[str]) -> None:
        for pragma in _PRAGMAS:
            self.rows(f"PRAGMA {pragma}")
        if self._format(len(steps)) < len(steps):
            self._migrate(steps)
        self.run("PRAGMA foreign_keys=ON")  # Only now: a migration may have to rebuild a table.

    def _format(self, newest: int) -> int:
        found: int = self.value("PRAGMA user_version")
        if found > newest:
            raise StoreError(
                f"{self.path} has format {found}, and this ScrapeMind reads up to format {newest}. "
                "Upgrade ScrapeMind, or set SCRAPEMIND_HOME to another folder."
            )
        return found

    def _migrate(self, steps: Sequence[str]) -> None:
        # SQLite does not wait for its turn to change the journal mode, so we do.
        with locked(self.path.with_suffix(".lock")):
            self.rows("PRAGMA journal_mode=WAL")
            for done in range(self._format(len(steps)), len(steps)):
                with explained(self.path):
                    self.connection.executescript(
                        f"BEGIN IMMEDIATE; {steps[done]}; {self._counting()}; "
                        f"PRAGMA user_version={done + 1}; COMMIT"
                    )


def _require_sqlite() -> None:
    advice = "Use a Python from python.org, conda-forge or uv, or upgrade the system's SQLite."
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found, needed = (
            ".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, OLDEST_SQLITE)
        )
        raise StoreError(
            f"This Python has SQLite {found}, and ScrapeMind needs {needed} or later. {advice}"
        )
    if "fts5" not in _modules():
        raise StoreError(f"This Python's SQLite lacks FTS5, its full-text search. {advice}")


@cache
def _modules() -> frozenset[str]:
    with closing(sqlite3.connect(":memory:")) as connection:
        return frozenset(name for (name,) in connection.execute("PRAGMA module_list"))


def _make_ready(path: Path) -> None:
    """See that the file exists, and that no other file's log lies beside it."""
    if not path.exists() or write_ahead_log.is_foreign(path):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with locked(path.with_suffix(".lock")):
            if not path.exists():
                _create(path)
            elif write_ahead_log.is_foreign(path):
                write_ahead_log.remove(path)
    if not path.stat().st_size:  # SQLite would take it for a new one, and hide the loss.
        raise damaged(path)


def _create(path: Path) -> None:
    """It gets its name only once it has a header, so a file of ours is never empty."""
    new = path.with_suffix(".new")
    new.unlink(missing_ok=True)
    new.touch(0o600)  # SQLite gives its side files the mode of the main one.
    with closing(sqlite3.connect(new)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    write_ahead_log.remove(path)
    new.replace(path)


def discard(path: Path) -> None:
    """Delete a database with its log."""
    with locked(path.with_suffix(".lock")), explained(path):
        write_ahead_log.remove(path)
        path.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, if_held: Exception | None = None, patience: float = 0) -> Iterator[None]:
    """Keep out other threads and other processes alike. The lock dies with its holder.

    Given `if_held`, raise that instead of waiting for more than `patience` seconds.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(path, patience if if_held else -1, mode=0o600, poll_interval=0.005)
    with explained(path), suppress(Timeout):
        lock.acquire()
    if if_held and not lock.is_locked:
        raise if_held
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or of SQLite into a message with a next step."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if advice := _BY_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            kind = DamagedFileError if advice == _DAMAGED else StoreError
            raise kind(f"{path} {advice}.") from error
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise StoreError(f"{path} {_FULL if full else _CLOSED} ({error.strerror}).") from error


def damaged(path: Path) -> DamagedFileError:
    return DamagedFileError(f"{path} {_DAMAGED}.")


def stamp(moment: datetime | None = None) -> str:
    """A moment, by default this one, as text that sorts by time."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")
