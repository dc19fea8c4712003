"""Questions and their answers, in a file apart from page content, kept for a few days."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import msgspec

from scrapemind.results import Answer
from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.database import DamagedFileError, Database, discard, stamp
from scrapemind.store.store import Store

T = TypeVar("T")

FILE = "answers.sqlite3"
_MOST_DAYS = 36_500
_STEPS = (
    """
    CREATE TABLE answers (key BLOB PRIMARY KEY, made TEXT NOT NULL, answer BLOB NOT NULL);
    CREATE INDEX answers_by_age ON answers (made);
    CREATE TABLE sources (
        answer BLOB NOT NULL REFERENCES answers ON DELETE CASCADE,
        collection TEXT NOT NULL,
        PRIMARY KEY (answer, collection)
    ) WITHOUT ROWID
    """,
)


def cached_answer(store: Store, key: str) -> Answer | None:
    """The answer that was kept under a key, marked as `cached`."""
    if store.db.value("SELECT 1 FROM erasures"):
        return None  # A page is being forgotten, and its answers may not be gone yet.
    sql = "SELECT answer FROM answers WHERE key = ?"
    data = _in_cache(store.settings, lambda db: db.value(sql, (_hashed(key),)))
    try:
        return replace(msgspec.json.decode(data, type=Answer), cached=True) if data else None
    except msgspec.DecodeError:
        return None


def cache_answer(store: Store, key: str, answer: Answer, drew_on: Iterable[Collection]) -> None:
    """Keep an answer until it expires, or until any page of those collections is forgotten."""
    hashed, encoded = _hashed(key), msgspec.json.encode(answer)
    sources = {(hashed, one.key) for one in drew_on}

    def keep(db: Database) -> None:
        with db.writing():
            seen, store.erasures_seen = store.erasures_seen, store.erasures()
            if seen != store.erasures_seen:
                return  # It may quote a page that was forgotten while it was being made.
            db.run("DELETE FROM answers WHERE key = ?", (hashed,))
            db.run("INSERT INTO answers VALUES (?, ?, ?)", (hashed, stamp(), encoded))
            db.run_many("INSERT INTO sources VALUES (?, ?)", sources)

    if store.settings.keep_answers:
        _in_cache(store.settings, keep)


def clear_answers(*, settings: Settings | None = None) -> int:
    """Erase all cached questions and answers, and count them."""
    return _erase(settings or Settings(), "TRUE")


def erase_answers(settings: Settings, keys: Iterable[str]) -> int:
    """Erase the answers that drew on the collections with these keys, and count them."""
    drew_on = "SELECT answer FROM sources WHERE collection IN (SELECT value FROM json_each(?))"
    return _erase(settings, f"key IN ({drew_on})", json.dumps(list(keys)))


def check_answers(settings: Settings) -> None:
    """Discard the cache if it is damaged. Raise `StoreError` if it cannot be used."""
    _in_cache(settings, Database.check)


def _erase(settings: Settings, condition: str, *values: str) -> int:
    def erase(db: Database) -> int:
        db.check()  # A damaged index could hide an answer from the deletion.
        count = db.run(f"DELETE FROM answers WHERE {condition}", values)
        db.scrub()
        return count

    return _in_cache(settings, erase)


def _in_cache(settings: Settings, job: Callable[[Database], T]) -> T:
    """Run a job on the cache. A damaged one is deleted, since all of it can be made again."""
    path = settings.home / FILE

    def attempt() -> T:
        with closing(Database(path, _STEPS)) as db:
            _expire(db, settings.keep_answers)
            return job(db)

    with suppress(DamagedFileError):
        return attempt()
    discard(path)
    return attempt()


def _expire(db: Database, days: float) -> None:
    """An answer from the future was dated by a wrong clock, so its age is unknown."""
    now = datetime.now(UTC)
    span = stamp(now - timedelta(days=min(days, _MOST_DAYS))), stamp(now + timedelta(minutes=1))
    expired = "FROM answers WHERE made <= ? OR made > ?"
    if db.value(f"SELECT 1 {expired} LIMIT 1", span):
        db.run(f"DELETE {expired}", span)


def _hashed(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
