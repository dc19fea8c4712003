"""What a report or an export is about, a site or one page, and all that is on record of it."""

import heapq
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from scrapemind.errors import UsageError
from scrapemind.freshness import schedule
from scrapemind.page import Page
from scrapemind.page_types import page_type
from scrapemind.sites.analysis.quality import profile_of
from scrapemind.store import Collection, PageInfo, Store, crawls
from scrapemind.store.collection import VERSIONS
from scrapemind.store.copies import read_copies
from scrapemind.store.crawls import Entry, Profile, Run
from scrapemind.store.upkeep.naming import nothing_stored, pages_named
from scrapemind.urls import redact

_BATCH = 200


class Held(NamedTuple):
    """A page in service."""

    copy: PageInfo
    entry: Entry
    profile: Profile

    @property
    def target(self) -> float:
        """Its type's target, stretched as far as the schedule has stretched its interval.

        Otherwise a page that never changes would be late while a refresh finds nothing due.
        """
        entry = self.entry
        watched = entry.read_at - entry.found_at
        interval = schedule.interval(entry.target, watched=watched, changes=entry.changes)
        return max(entry.target, interval)


@dataclass(frozen=True, slots=True)
class Subject:
    """Use it inside `store.db.reading()`. Records are streamed, never all held at once."""

    store: Store
    collection: Collection
    url: str = ""
    """Empty for a whole site."""

    @property
    def name(self) -> str:
        return self.url or self.collection.name

    def records(self) -> Iterator[tuple[Entry, Held | None]]:
        """Each URL on record, in order, with its page if one is in service."""
        url_of = attrgetter("url")
        streams: list[Iterator[Any]] = [self._copies(), self._load(Entry), self._load(Profile)]
        for url, group in groupby(heapq.merge(*streams, key=url_of), url_of):
            if self.url in ("", url):
                found = {type(record): record for record in group}
                if copy := found.get(PageInfo):
                    held = self._held(copy, found.get(Entry), found.get(Profile))
                    yield held.entry, held
                elif Entry in found:
                    yield found[Entry], None

    def page(self, copy: PageInfo) -> Page:
        page = self.store.page(self.collection, copy.url)
        assert page, "a copy and its page are in the same snapshot"
        return page

    def runs(self) -> Iterator[Run]:
        """The site's finished runs, oldest first. A single page has none."""
        return iter(()) if self.url else (run for run in self._load(Run) if run.finished_at)

    def last_recorded(self) -> float:
        """The latest moment that the record knows of."""
        checks = max((max(e.checked_at, e.read_at) for e, _ in self.records()), default=0)
        return max(checks, max((run.finished_at or 0 for run in self.runs()), default=0))

    def _load(self, kind: type[Entry | Profile | Run]) -> Iterator[Any]:
        found = self.store.find(self.collection) or 0
        return crawls.load(self.store.db.connection, kind, found)

    def _copies(self) -> Iterator[PageInfo]:
        db, view = self.store.db, self.store.view(self.collection)
        if self.url:
            yield from read_copies(db, view, [self.url])
            return
        sql = "SELECT url FROM pages WHERE collection = ? AND url > ? ORDER BY url LIMIT ?"
        urls = [""]
        while urls := db.column(sql, (view.collection, urls[-1], _BATCH)):
            yield from read_copies(db, view, urls)

    def _held(self, copy: PageInfo, entry: Entry | None, profile: Profile | None) -> Held:
        """A page that was never crawled is measured and scheduled as if it had been."""
        profile = profile or profile_of(self.page(copy), links=[])
        return Held(copy, entry or self._entry(copy), profile)

    def _entry(self, copy: PageInfo) -> Entry:
        found = self.store.find(self.collection) or 0
        first, versions = crawls.versions_seen(self.store.db.connection, found)
        return Entry(
            url=copy.url,
            state="failed" if copy.stale else "stored",
            problem=(copy.stale and copy.problem) or "",
            reason=copy.reason or "",
            found_at=datetime.fromisoformat(first).timestamp(),
            checked_at=(copy.failed_at or copy.fetched_at).timestamp(),
            read_at=copy.fetched_at.timestamp(),
            target=schedule.target(page_type(copy.url), {}),
            changes=versions - 1,
        )


def subject_named(store: Store, typed: str) -> Subject:
    """A site by its name; else the most recently read copy of a page, in whichever collection."""
    if site := store.find(Collection.site(typed)):
        name = store.db.value("SELECT name FROM collections WHERE id = ?", (site,))
        return Subject(store, Collection.site(name))
    if not (pages := pages_named(store.db, typed)):
        raise nothing_stored(typed)
    row = store.db.row(
        f"""SELECT kind, name, url FROM {VERSIONS} JOIN collections c ON c.id = g.collection
            WHERE g.id IN (SELECT value FROM json_each(?)) AND since IS NOT NULL AND until IS NULL
            ORDER BY fetched_at DESC, g.id""",
        (json.dumps(pages),),
    )
    if not row:
        raise UsageError(
            f"No version of {redact(typed)!r} is in service: it is gone, or was never indexed to "
            "the end. Ask about it to read it again; `scrapemind history` shows what it said."
        )
    collection = Collection(*row[:2])
    store.find(collection)  # Chunks made another way are made again now, outside any snapshot.
    return Subject(store, collection, row[2])
