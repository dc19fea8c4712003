"""What a report or an export is about, a site or one page, and all that is on record of it."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, Self

from scrapemind.freshness import schedule
from scrapemind.page import Page
from scrapemind.page_types import page_type
from scrapemind.sites.analysis.quality import profile_of
from scrapemind.store import Collection, PageInfo, Store
from scrapemind.store.crawls import CrawlRun, Entry, Profile
from scrapemind.store.upkeep.naming import locate


class ServedPage(NamedTuple):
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
class PageSet:
    """Use it inside `store.reading()`. Records are streamed, never all held at once."""

    store: Store
    collection: Collection
    url: str = ""
    """Empty for a whole site."""

    @classmethod
    def named(cls, store: Store, typed: str) -> Self:
        return cls(store, *locate(store, typed))

    @property
    def name(self) -> str:
        return self.url or self.collection.name

    def records(self) -> Iterator[tuple[Entry, ServedPage | None]]:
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

    def runs(self) -> Iterator[CrawlRun]:
        """The site's finished runs, oldest first. A single page has none."""
        return iter(()) if self.url else (run for run in self._load(CrawlRun) if run.finished_at)

    def last_recorded(self) -> float:
        """The latest moment that the record knows of."""
        checks = max((max(e.checked_at, e.read_at) for e, _ in self.records()), default=0)
        return max(checks, max((run.finished_at or 0 for run in self.runs()), default=0))

    def _load(self, kind: type[Entry | Profile | CrawlRun]) -> Iterator[Any]:
        return self.store.crawl_tables(self.collection).load(kind)

    def _copies(self) -> Iterator[PageInfo]:
        if not self.url:
            yield from self.store.stream_page_infos(self.collection)
        elif copy := self.store.page_info(self.collection, self.url):
            yield copy

    def _held(self, copy: PageInfo, entry: Entry | None, profile: Profile | None) -> ServedPage:
        """A page that was never crawled is measured and scheduled as if it had been."""
        profile = profile or profile_of(self.page(copy), links=[])
        return ServedPage(copy, entry or self._entry(copy), profile)

    def _entry(self, copy: PageInfo) -> Entry:
        first_seen, changes = self.store.changes_seen(self.collection)
        return Entry(
            url=copy.url,
            state="failed" if copy.stale else "stored",
            problem=(copy.stale and copy.problem) or "",
            reason=copy.reason or "",
            found_at=first_seen,
            checked_at=(copy.failed_at or copy.fetched_at).timestamp(),
            read_at=copy.fetched_at.timestamp(),
            target=schedule.target(page_type(copy.url), {}),
            changes=changes,
        )
