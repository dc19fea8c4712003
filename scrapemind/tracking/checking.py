"""Check tracked questions: read their page or site again, and judge each whose content changed."""

import math
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import msgspec

from scrapemind import sites, urls
from scrapemind.answering.verbs import ask
from scrapemind.context import open_context
from scrapemind.errors import ScrapeMindError, StoreError
from scrapemind.freshness.owners import own_collection
from scrapemind.freshness.readings import SHORT_WORDS, failure_of, is_gone
from scrapemind.freshness.targets import Corpus, Site, Target, make_fresh
from scrapemind.page import Page
from scrapemind.progress import Progress
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store
from scrapemind.store.tracked import tracked_tables
from scrapemind.store.upkeep.open_sites import is_public
from scrapemind.tracking.judging import Baseline, gone, judge
from scrapemind.tracking.results import AnswerChange
from scrapemind.tracking.state import TrackedEntry, TrackedState, content_of
from scrapemind.tracking.words import StoredWords, placed

_NO_CREDENTIALS = (
    "It is read with credentials, and none are kept. Give them again to `scrapemind changes`."
)
_IN_PART = "The passage was not seen, but the page was read only in part."


class UncheckableError(ScrapeMindError):
    """Nothing can be said of an answer this time."""


class Checker:
    """One round. Questions share a reading of their page, if they read it the same way.

    Unless `fetch`, a page is read only if its copy is new, and was not read as its question needs.
    `typed` is a URL or a site's name that the user has just given, so credentials may go there.
    """

    def __init__(self, store: Store, progress: Progress, *, fetch: bool, typed: str = "") -> None:
        self._store, self._progress, self._fetch, self._typed = store, progress, fetch, typed
        self._faults: dict[Collection, str] = {}
        self._read_as: dict[Collection, dict[str, Any]] = {}

    def check(self, entry: TrackedEntry) -> AnswerChange | None:
        """Record the outcome, and give the change if there is one."""
        store, erasures = self._store, self._store.erasures()
        try:
            state, changed = self._judged(entry)
        except StoreError:
            raise
        except ScrapeMindError as error:
            state, changed = replace(entry.state, problem=str(error)), False
        change = _change(entry, state.baseline) if changed else None
        tables, pages = tracked_tables(store), state.baseline.pages
        with store.writing():
            if store.erasures() != erasures:
                return None  # It may quote a page that has been forgotten meanwhile.
            if not tables.update(entry.row, msgspec.json.encode(state), pages):
                return None
            if change:
                quoted = [*entry.state.baseline.pages, *pages]
                tables.add_change(entry.row.id, msgspec.json.encode(change), quoted)
        return change

    def _judged(self, entry: TrackedEntry) -> tuple[TrackedState, bool]:
        store, state, before = self._store, entry.state, entry.state.baseline
        target, collection, settings = self._access(entry)
        is_page = collection.kind == "page"
        if self._fetch or (is_page and content_of(store, collection) not in ("", state.content)):
            self._read_once(target, collection, settings, state.reading if is_page else {})
        stored = StoredWords(store, collection)
        copies = [copy for url in before.pages or [""] if (copy := stored.page_info(url))]
        if stale := next((copy for copy in copies if copy.stale), None):
            raise UncheckableError(stale.reason)
        content = content_of(store, collection)
        seen = min((copy.fetched_at for copy in copies), default=datetime.now(UTC))
        checked = replace(state, content=content, checked_at=seen, problem="")
        if content == state.content:
            return checked, False
        if not content:
            return replace(checked, baseline=gone()), True
        if notice := _outage_notice(store.page(collection), before, stored):
            raise UncheckableError(notice)
        as_stored = Corpus([collection], page_filter=entry.row.page_filter)
        answer = ask(as_stored, entry.row.question, settings=settings, progress=self._progress)
        if not (verdict := judge(before, answer, stored)):
            raise UncheckableError(answer.message if answer.model_failed else _IN_PART)
        public = state.public and is_public(store, collection)
        return replace(checked, baseline=verdict[0], public=public), verdict[1]

    def _access(self, entry: TrackedEntry) -> tuple[Target, Collection, Settings]:
        """A cookie names its site. A header does not, so it goes only where it went before."""
        collection = entry.row.collection
        given = self._store.settings.model_copy(update=entry.state.reading)
        cookies_only = given.model_copy(update={"headers": {}})
        anonymous = cookies_only.model_copy(update={"cookies": None})
        if collection.kind == "site":
            site = Site(collection.name)
            if not entry.state.needs_credentials:
                return site, collection, anonymous
            if self._fetch and not (given.headers or given.cookies):
                raise UncheckableError(_NO_CREDENTIALS)
            return site, collection, given
        if not collection.owner:
            return collection.name, collection, anonymous
        url = urls.from_user(self._typed) if self._typed else collection.name
        for settings in (given, cookies_only):
            own = own_collection(self._store, url, settings)
            is_allowed = self._typed or not settings.headers
            if own == collection or (own.owner and is_allowed and self._can_read(own)):
                return url, own, settings
        raise UncheckableError(_NO_CREDENTIALS)

    def _can_read(self, collection: Collection) -> bool:
        return self._fetch or bool(self._store.find(collection))

    def _read_once(
        self, target: Target, collection: Collection, settings: Settings, way: dict[str, Any]
    ) -> None:
        if self._read_as.get(collection) != way:
            read = self._read_site if collection.kind == "site" else self._read_page
            self._faults[collection] = read(target, collection, settings)
            self._read_as[collection] = way
        if fault := self._faults[collection]:
            raise UncheckableError(fault)

    def _read_site(self, _: Target, site: Collection, settings: Settings) -> str:
        [summary] = sites.refresh(
            site.name, everything=True, settings=settings, progress=self._progress
        )
        return "" if summary.ok else " ".join(summary.warnings) or "The refresh stopped early."

    def _read_page(self, url: Target, collection: Collection, settings: Settings) -> str:
        settings = settings.model_copy(update={"max_age": 0 if self._fetch else math.inf})
        with open_context(settings, self._progress) as context:
            corpus = make_fresh(url, context)
        was_there = self._store.find(collection)
        return "" if was_there and all(map(is_gone, corpus.unreadable)) else corpus.why_unreadable


def _outage_notice(page: Page | None, before: Baseline, stored: StoredWords) -> str:
    """The store lets anything replace a short page. Here nothing of the page may be left."""
    if not page or any(placed(one).digest in before.known for one in stored.of([page.url])):
        return ""
    failure = failure_of(page, "another", words=4 * SHORT_WORDS)
    return str(failure.reason) if failure and failure.problem == "empty" else ""


def _change(entry: TrackedEntry, now: Baseline) -> AnswerChange:
    tracked = entry.summary
    return AnswerChange(
        id=tracked.id,
        url=tracked.url or next(iter(now.pages or entry.state.baseline.pages), ""),
        site=tracked.site,
        question=tracked.question,
        before=tracked.answer,
        after=now.answer,
        since=tracked.checked_at,
    )
