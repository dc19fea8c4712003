"""Questions and their answers, in a file apart from page content, kept for a few days."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import msgspec

from scrapemind.results import Answer
from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.database import Database, stamp
from scrapemind.store.store import Store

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
    with _cache(store.settings) as db:
        data = db.value("SELECT answer FROM answers WHERE key = ?", (_hashed(key),))
    try:
        return replace(msgspec.json.decode(data, type=Answer), cached=True) if data else None
    except msgspec.DecodeError:
        return None


def cache_answer(store: Store, key: str, answer: Answer, drew_on: Iterable[Collection]) -> None:
    """Keep an answer until it expires, or until any page of those collections is forgotten."""
    if not store.settings.keep_answers:
        return
    with _cache(store.settings) as db, db.writing():
        seen, store.erasures_seen = store.erasures_seen, store.erasures()
        if seen != store.erasures_seen:
            return  # It may quote a page that was forgotten while it was being made.
        hashed = _hashed(key)
        db.run("DELETE FROM answers WHERE key = ?", (hashed,))
        db.run(
            "INSERT INTO answers VALUES (?, ?, ?)", (hashed, stamp(), msgspec.json.encode(answer))
        )
        db.run_many("INSERT INTO sources VALUES (?, ?)", {(hashed, one.key) for one in drew_on})


def clear_answers(*, settings: Settings | None = None) -> int:
    """Erase all cached questions and answers, and count them."""
    with _cache(settings or Settings()) as db:
        count = db.run("DELETE FROM answers")
        db.scrub()
    return count


def erase_answers(settings: Settings, keys: Iterable[str]) -> int:
    """Erase the answers that drew on the collections with these keys, and count them."""
    sql = "DELETE FROM answers WHERE key IN (SELECT answer FROM sources WHERE collection = ?)"
    with _cache(settings) as db:
        count = sum(db.run(sql, (key,)) for key in keys)
        db.scrub()
    return count


@contextmanager
def _cache(settings: Settings) -> Iterator[Database]:
    """The cache, with what has expired taken out."""
    oldest = (stamp(datetime.now(UTC) - timedelta(days=min(settings.keep_answers, _MOST_DAYS))),)
    with closing(Database(settings.home / FILE, _STEPS)) as db:
        if db.value("SELECT 1 FROM answers WHERE made <= ? LIMIT 1", oldest):
            db.run("DELETE FROM answers WHERE made <= ?", oldest)
        yield db


def _hashed(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
