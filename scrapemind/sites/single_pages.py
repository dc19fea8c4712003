"""Refreshes the pages that were asked about one by one, each in its own collection."""

import time

from scrapemind import urls
from scrapemind.freshness.due import by_due_time
from scrapemind.freshness.readings import take_reading
from scrapemind.page import Page
from scrapemind.progress import Step
from scrapemind.reading.reader import PageReader
from scrapemind.settings import Settings
from scrapemind.sites.engine.pacing import Pace, is_overloaded
from scrapemind.sites.running import RunContext, embed_collection
from scrapemind.sites.scope.definition import DELAY
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Collection

NAME = "single pages"


def refresh_pages(
    context: RunContext, collections: list[Collection], *, everything: bool
) -> CrawlSummary:
    """A person typed each of these URLs, so robots.txt does not govern them. Our manners do."""
    started, store = time.time(), context.store
    summary = CrawlSummary(site=collections[0].name if len(collections) == 1 else NAME)
    stored = by_due_time(store, collections)
    due = [page for page in stored if everything or page.due_at <= started]
    paces: dict[str, Pace] = {}
    for done, (_, collection, copy) in enumerate(due):
        context.progress(Step("crawl", copy.url, done, len(due)))
        pace = paces.setdefault(urls.host(copy.url), Pace(DELAY))
        if pace.halted:
            continue
        if context.stop.wait(max(0, pace.ready_at - time.monotonic())):
            break
        personal = copy.access == "credentials"
        if personal and (warning := lacking_credentials(copy.url, context.settings)):
            summary.warnings.append(warning)
        elif known := store.page(collection):
            settings = (context if personal else context.without_credentials()).settings
            _take(context, summary, known, _read(settings, known, pace))
    for host, pace in paces.items():
        if pace.halted:
            summary.stopped = "errors"
            summary.warnings.append(f"{host} was left alone because {pace.halted}.")
    if context.stop.is_set():
        summary.stopped = "interrupted"
    summary.allowed, summary.pages = len(stored), len(stored) - summary.removed
    summary.ok, summary.seconds = not summary.stopped, round(time.time() - started, 2)
    return summary


def lacking_credentials(name: str, settings: Settings) -> str:
    """Credentials are never stored, and what a stranger sees must not replace the copy."""
    if not (settings.headers or settings.cookies):
        return f"{name} was read with credentials, so it was left. Give them again to refresh it."
    return ""


def _read(settings: Settings, known: Page, pace: Pace) -> Page:
    if known.rendered and settings.render == "auto":
        settings = settings.model_copy(update={"render": "always"})
    started = time.monotonic()
    with PageReader(settings, [known.url]) as reader:
        page = reader.read(known.url, known=known)
    now = time.monotonic()
    pace.answered(now, now - started, strained=is_overloaded(page), retry_after=page.retry_after)
    pace.count(error=page.status == "unreadable")
    return page


def _take(context: RunContext, summary: CrawlSummary, known: Page, page: Page) -> None:
    store, collection = context.store, Collection.page(known.url)
    summary.count_render(page)
    with store.writing():  # It may have been forgotten meanwhile.
        change = take_reading(store, page, known) if store.find(collection) else "forgotten"
    summary.unchanged += change == "unchanged"
    summary.removed += change == "gone"
    if change == "failed":
        summary.failed += 1
        copy = store.page_info(collection)
        summary.warnings.append(f"{known.url} keeps its last good copy. {copy and copy.reason}")
    elif change in ("new", "changed"):
        summary.fetched += 1
        # It takes over only with its vectors, so they are made even if a site's are left.
        summary.embedded += embed_collection(context, collection)
