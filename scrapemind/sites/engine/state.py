"""A site's record, held in memory during a run and written with its pages in batches."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import cast

from scrapemind.errors import ScrapeMindError
from scrapemind.page import Page, Problem
from scrapemind.sites.analysis.health import Health, HealthTally
from scrapemind.sites.scope.definition import Scope, parse_scope
from scrapemind.store import Collection, Prepared, Store
from scrapemind.store.crawls import CrawlRun, Entry, Profile, SiteRecord
from scrapemind.store.prepared import text_hash
from scrapemind.urls import spellings

BATCH_WRITES = 32
BATCH_SECONDS = 1


class CrawlState:
    """Pages and their crawl state commit together, so a kill loses one batch of work at most.

    A `draft` is never written.
    """

    def __init__(self, store: Store, scope: Scope, *, draft: bool = False) -> None:
        self.store, self.collection, self._draft = store, Collection.site(scope.name), draft
        self._erasures = store.erasures()
        self._id, tables = store.find(self.collection) or 0, store.crawl_tables(self.collection)
        if not draft:
            tables.correct_clock(time.time())
        with store.reading():
            self.site = next(tables.load(SiteRecord), SiteRecord(scope=""))
            self.entries = {entry.url: entry for entry in tables.load(Entry)}
            self.profiles = {page.url: page for page in tables.load(Profile)}
            self._barred = tables.forgotten_hashes()
            self.last_run = next(tables.load(CrawlRun, last_first=True), None)
            self.unfinished = tables.unfinished_crawl()
        self.run: CrawlRun | None = None
        self._forgotten: set[str] = set()
        self._touched: set[str] = set()
        self._profiled: set[str] = set()
        self._writes: list[Callable[[], object]] = []
        self._flushed = time.monotonic()
        if self.site.scope and not scope.reads_like(parse_scope(self.site.scope, scope.name)):
            for entry in self.entries.values():  # A 304 would vouch for the old reading.
                entry.etag, entry.last_modified, entry.due_at = "", "", 0
            self._touched.update(self.entries)
        self.site.scope = scope.to_toml()

    def is_forgotten(self, url: str) -> bool:
        """Under this spelling or another: a move to https must not bring a page back."""
        return bool(self._barred) and not self._barred.isdisjoint(map(text_hash, spellings(url)))

    def destination(self, url: str) -> Entry | None:
        """The entry at which a URL's redirects end."""
        entry, seen = self.entries.get(url), set()
        while entry and entry.leads_to in self.entries and entry not in seen:
            seen.add(entry)
            entry = self.entries[entry.leads_to]
        return entry

    def health(self, now: float) -> Health:
        tally = HealthTally(now)
        for url, entry in self.entries.items():
            profile = self.profiles.get(url)
            tally.add(entry, profile, duplicate=bool(profile and profile.duplicate))
        return tally.health()

    def touch(self, entry: Entry) -> None:
        if entry.url not in self._forgotten:
            self.entries[entry.url] = entry
            self._touched.add(entry.url)

    def describe(self, profile: Profile) -> None:
        if profile != self.profiles.get(profile.url) and profile.url not in self._forgotten:
            self.profiles[profile.url] = profile
            self._profiled.add(profile.url)
            self.site.settled = False

    def put(self, prepared: Prepared, profile: Profile) -> None:
        self.describe(profile)
        self.site.settled = False
        self._write(self.store.put, prepared, page_type=profile.page_type, locale=profile.locale)

    def confirm(self, entry: Entry) -> None:
        self._write(self.store.confirm, entry.url, datetime.fromtimestamp(entry.read_at, UTC))

    def mark_stale(self, entry: Entry) -> None:
        """Have answers from the copy held say that it could not be read again."""
        failure = Page(
            url=entry.url,
            final_url=entry.url,
            status="unreadable",
            problem=cast("Problem | None", entry.problem or None),
            reason=entry.reason,
            fetched_at=datetime.fromtimestamp(entry.checked_at, UTC),
        )
        self._write(self.store.note_failure, failure)

    def retire(self, entry: Entry) -> None:
        """Stop a page from answering. Any that was hidden behind it answers again at once."""
        entry.held, entry.etag, entry.last_modified = False, "", ""
        self.touch(entry)
        self.profiles.pop(entry.url, None)
        self._profiled.add(entry.url)
        self.site.settled = False
        self._write(self.store.retire, entry.url, entry.reason or entry.rule)

    def hide(self, url: str, *, behind: str) -> None:
        self._write(self.store.hide, url, behind=behind)

    def reveal(self, url: str) -> None:
        self._write(self.store.reveal, url)

    def _write(self, method: Callable[..., object], *args: object, **options: object) -> None:
        self._writes.append(partial(method, self.collection, *args, **options))

    def flush_if_due(self) -> None:
        overdue = self._touched and time.monotonic() - self._flushed > BATCH_SECONDS
        if overdue or len(self._writes) >= BATCH_WRITES:
            self.flush()

    def flush(self) -> None:
        if not self._draft:
            with self.store.writing():
                self._id = self._id or self.store.create(self.collection)
                self._drop_forgotten()
                for write in self._writes:
                    write()
                self._save_record()
        self._touched, self._profiled, self._writes = set(), set(), []
        self._flushed = time.monotonic()

    def _save_record(self) -> None:
        tables = self.store.crawl_tables(self.collection)
        entries, profiles = self.entries, self.profiles
        tables.save(SiteRecord, [self.site])
        tables.save(CrawlRun, [self.run] if self.run else [])
        tables.save(Entry, (entries[url] for url in self._touched if url in entries))
        tables.save(Profile, (profiles[url] for url in self._profiled if url in profiles))
        tables.drop(Profile, self._profiled - profiles.keys())

    def _drop_forgotten(self) -> None:
        """Someone may have run `forget` meanwhile, and what they erased must not come back."""
        erasures = self.store.erasures()
        if erasures == self._erasures:
            return
        if self.store.find(self.collection) != self._id:
            raise ScrapeMindError(
                f"The site {self.collection.name} was forgotten during the crawl, which has ended."
            )
        self._erasures = erasures
        self._barred = self.store.crawl_tables(self.collection).forgotten_hashes()
        for url in list(self.entries):
            if text_hash(url) in self._barred:
                self._forgotten.add(url)
                self.entries.pop(url, None)
                self.profiles.pop(url, None)
                self.site.settled = False
