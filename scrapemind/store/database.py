"""One private SQLite file: its transactions, its format version and its failures."""

import errno
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrapemind.errors import StoreError

BUSY_SECONDS = 120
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


class Database:
    """`steps[n]` is the SQL that takes the file from format `n` to format `n + 1`."""

    def __init__(self, path: Path, steps: Sequence[str]) -> None:
        self.path = path
        with explained(path):
            if not path.exists():
                _create(path)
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

    def writing(self) -> AbstractContextManager[None]:
        """All changes inside land together or not at all. An inner one joins the outer."""
        return self._transaction("BEGIN IMMEDIATE")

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
                        f"BEGIN IMMEDIATE; {steps[done]}; PRAGMA user_version={done + 1}; COMMIT"
                    )


def _create(path: Path) -> None:
    """SQLite gives its side files the mode of the main one."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    # Under the lock, because closing any handle on a file drops the process's SQLite locks on it.
    with locked(path.with_suffix(".lock")):
        if not path.exists():
            path.touch(0o600)


@contextmanager
def locked(path: Path, *, if_held: Exception | None = None) -> Iterator[None]:
    """Keep out other threads and other processes alike. The lock dies with its holder.

    Given `if_held`, raise that instead of waiting.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600, poll_interval=0.005, blocking=not if_held)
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
            raise StoreError(f"{path} {advice}.") from error
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise StoreError(f"{path} {_FULL if full else _CLOSED} ({error.strerror}).") from error


def damaged(path: Path) -> StoreError:
    return StoreError(f"{path} {_DAMAGED}.")


def stamp(moment: datetime | None = None) -> str:
    """A moment, by default this one, as text that sorts by time."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")
