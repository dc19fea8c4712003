"""`track` a question, and be told of the `changes` in its answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import msgspec

from scrapemind import urls
from scrapemind.errors import ModelError, ScrapeMindError, UsageError
from scrapemind.freshness.owners import own_collection
from scrapemind.freshness.targets import Site
from scrapemind.progress import Progress, Step, silent
from scrapemind.settings import Settings
from scrapemind.store import Collection, PageFilter, Store
from scrapemind.store.tracked import TrackedRow, tracked_tables
from scrapemind.store.upkeep.open_sites import is_public
from scrapemind.tracking.judging import baseline_of
from scrapemind.tracking.results import AnswerChange, ChangeReport, Tracked
from scrapemind.tracking.state import (
    TrackedEntry,
    TrackedState,
    content_of,
    entries,
    way_of_reading,
)
from scrapemind.tracking.words import StoredWords

if TYPE_CHECKING:
    from scrapemind.sites.summary import CrawlSummary


class UnreadableError(ScrapeMindError):
    """A page that cannot be read has no answer to keep."""

    exit_code = 4


def track(
    target: str | Site,
    question: str,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Tracked:
    """Ask a page or a site, and keep the question with its answer, even if that is "not found".

    A question that is tracked already is checked instead, so no change is lost.
    """
    from scrapemind.answering.verbs import ask
    from scrapemind.tracking.checking import Checker

    with Store(settings) as store:
        answer = ask(target, question, settings=store.settings, progress=progress)
        if answer.status == "unreadable":
            raise UnreadableError(f"{answer.message} Nothing is tracked.")
        if answer.model_failed and answer.status != "answered":
            raise ModelError(f"{answer.message} Nothing is tracked.")
        collection, page_filter = _place(store, target)
        state = TrackedState(
            baseline=baseline_of(answer, StoredWords(store, collection)),
            content=content_of(store, collection),
            reading=way_of_reading(store.settings),
            public=is_public(store, collection),
            needs_credentials=bool(collection.owner)
            or (collection.kind == "site" and store.crawl_tables(collection).used_credentials()),
            checked_at=min((one.fetched_at for one in answer.sources), default=datetime.now(UTC)),
        )
        row = TrackedRow(0, collection, answer.question, page_filter, msgspec.json.encode(state))
        if known := _find(store, row):
            typed = target if isinstance(target, str) else ""
            Checker(store, progress, fetch=False, typed=typed).check(known)
        with store.writing():
            if not known and store.erasures() == store.erasures_seen:
                tracked_tables(store).add(row, state.baseline.pages)
        if not (entry := _find(store, row)):
            raise ScrapeMindError("A page was forgotten meanwhile. Track the question again.")
        return entry.summary


def tracked(*, settings: Settings | None = None) -> list[Tracked]:
    """The tracked questions with their latest answers, oldest first. Nothing is fetched."""
    with Store(settings) as store:
        return [entry.summary for entry in entries(store)]


def untrack(number: int, *, settings: Settings | None = None) -> Tracked:
    """Stop tracking the question with this id, and drop its past changes."""
    with Store(settings) as store, store.writing():
        for entry in entries(store):
            if entry.row.id == number:
                tracked_tables(store).remove(number)
                return entry.summary
    raise UsageError(f"No tracked question has the id {number}. See `scrapemind track --list`.")


def changes(
    name: str | None = None, *, settings: Settings | None = None, progress: Progress = silent
) -> ChangeReport:
    """Read the tracked pages again, and give each change that this has not given before.

    `name` keeps it to one page's URL, or to one site.
    """
    with Store(settings) as store:
        chosen = entries(store) if name is None else _named(store, name)
        report = _check(store, chosen, progress, fetch=True, typed=name or "")
        with store.writing():
            untold = tracked_tables(store).take_untold([entry.row.id for entry in chosen])
        return replace(report, changes=_decoded(untold))


def changes_after(
    summary: "CrawlSummary", *, settings: Settings | None = None, progress: Progress = silent
) -> ChangeReport:
    """The changes that one refresh has brought, from what it stored. `changes` tells them too."""
    with Store(settings) as store:
        site = Collection.site(summary.site)
        if store.find(site):
            chosen = [one for one in entries(store) if one.row.collection.key == site.key]
        else:
            pages = [one for one in entries(store) if one.row.collection.kind == "page"]
            is_one_page = bool(store.page_collections(summary.site))
            chosen = [one for one in pages if not is_one_page or one.summary.url == summary.site]
        due = [one for one in chosen if content_of(store, one.row.collection) != one.state.content]
        return _check(store, due, progress, fetch=False)


def past_changes(*, settings: Settings | None = None) -> list[AnswerChange]:
    """Every change found so far, told or not, newest first. Nothing is fetched."""
    with Store(settings) as store:
        return _decoded(tracked_tables(store).changes([one.row.id for one in entries(store)]))


def _check(
    store: Store, chosen: list[TrackedEntry], progress: Progress, *, fetch: bool, typed: str = ""
) -> ChangeReport:
    if not chosen:
        return ChangeReport(checked=0, changes=[], unchecked=[])
    from scrapemind.tracking.checking import Checker

    checker, found = Checker(store, progress, fetch=fetch, typed=typed), []
    for done, entry in enumerate(chosen):
        progress(Step("answer", f"Checking {done + 1} of {len(chosen)}", done, len(chosen)))
        if change := checker.check(entry):
            found.append(change)
    ids = {entry.row.id for entry in chosen}
    unchecked = [one.summary for one in entries(store) if one.row.id in ids and one.state.problem]
    return ChangeReport(checked=len(chosen) - len(unchecked), changes=found, unchecked=unchecked)


def _place(store: Store, target: str | Site) -> tuple[Collection, PageFilter]:
    if isinstance(target, Site):
        only = PageFilter(path=target.path, page_type=target.page_type, language=target.language)
        return Collection.site(target.name), only
    url = urls.from_user(target, files=not store.settings.foreign_urls)
    return own_collection(store, url, store.settings), PageFilter()


def _find(store: Store, row: TrackedRow) -> TrackedEntry | None:
    def identity(one: TrackedRow) -> object:
        return one.collection.key, one.question, one.page_filter

    return next((entry for entry in entries(store) if identity(entry.row) == identity(row)), None)


def _named(store: Store, name: str) -> list[TrackedEntry]:
    every, site = entries(store), Collection.site(name)
    if store.find(site):
        chosen = [entry for entry in every if entry.row.collection.key == site.key]
    else:
        url = urls.stored_name(urls.from_user(name, files=not store.settings.foreign_urls))
        chosen = [entry for entry in every if entry.summary.url == url]
    if not chosen:
        raise UsageError(
            f"Nothing is tracked at {urls.redact(name)}. See `scrapemind track --list`."
        )
    return chosen


def _decoded(stored: Sequence[bytes]) -> list[AnswerChange]:
    return [msgspec.json.decode(change, type=AnswerChange) for change in stored]
