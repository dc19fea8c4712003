"""Refreshes the pages that were asked about one by one, each in its own collection."""

import time
from itertools import product

from scrapemind import urls
from scrapemind.freshness.due import by_due_time
from scrapemind.freshness.owners import own_collection
from scrapemind.freshness.readings import take_reading
from scrapemind.page import Page
from scrapemind.progress import Step
from scrapemind.reading.reader import PageReader
from scrapemind.settings import Settings
from scrapemind.sites.engine.pacing import Pace, is_overloaded
from scrapemind.sites.running import RunContext, embed_collection
from scrapemind.sites.scope.definition import DELAY
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Collection, Store

NAME = "single pages"


def refresh_pages(
    context: RunContext, collections: list[Collection], *, everything: bool
) -> CrawlSummary:
    """A person typed each of these URLs, so robots.txt does not govern them. Our manners do."""
    started, store = time.time(), context.store
    names = dict.fromkeys(collection.name for collection in collections)
    summary = CrawlSummary(site=collections[0].name if len(names) == 1 else NAME)
    stored = by_due_time(store, collections)
    due = [page.collection for page in stored if everything or page.due_at <= started]
    gone = set(collections) - {page.collection for page in stored}
    if everything:  # A page that was gone may be back.
        due += [collection for collection in collections if collection in gone]
    paces: dict[str, Pace] = {}
    renewed: set[Collection] = set()
    # A cookie names its site. A header does not, so it is sent only where it was sent before.
    cookies_only = context.settings.model_copy(update={"headers": {}})
    for done, collection in enumerate(due):
        url = collection.name
        context.progress(Step("crawl", url, done, len(due)))
        pace = paces.setdefault(urls.host(url), Pace(DELAY))
        if pace.halted:
            continue
        if context.stop.wait(max(0, pace.ready_at - time.monotonic())):
            break
        if settings := _settings_of(collection, store, context.settings):
            if (known := store.page(collection)) or collection in gone:
                _take(context, summary, collection, _read(settings, url, known, pace), known)
        elif not (successor := own_collection(store, url, cookies_only)).owner:
            if (warning := _left(url)) not in summary.warnings:
                summary.warnings.append(warning)
        elif successor not in renewed and not store.page_info(successor):
            renewed.add(successor)  # The file has another session now, which gets its own copy.
            page = _read(cookies_only, url, None, pace)
            _take(context, summary, successor, page, None)
    for host, pace in paces.items():
        if pace.halted:
            summary.stopped = "errors"
            summary.warnings.append(f"{host} was left alone because {pace.halted}.")
    if context.stop.is_set():
        summary.stopped = "interrupted"
    held = len({page.collection.name for page in stored} | set(summary.added_urls))
    summary.allowed, summary.pages = held, max(held - summary.removed, 0)
    summary.ok, summary.seconds = not summary.stopped, round(time.time() - started, 2)
    return summary


def _left(name: str) -> str:
    return f"{name} was read with credentials, so it was left. Give them again to refresh it."


def _settings_of(collection: Collection, store: Store, given: Settings) -> Settings | None:
    """The given settings, with just those of their credentials that this copy was read with."""
    for headers, cookies in product(({}, given.headers), (None, given.cookies)):
        settings = given.model_copy(update={"headers": headers, "cookies": cookies})
        if own_collection(store, collection.name, settings) == collection:
            return settings
    return None


def _read(settings: Settings, url: str, known: Page | None, pace: Pace) -> Page:
    if known and known.rendered and settings.render == "auto":
        settings = settings.model_copy(update={"render": "always"})
    started = time.monotonic()
    with PageReader(settings, [url]) as reader:
        page = reader.read(url, known=known)
    now = time.monotonic()
    pace.answered(now, now - started, strained=is_overloaded(page), retry_after=page.retry_after)
    pace.count(error=page.status == "unreadable")
    return page


def _take(
    context: RunContext,
    summary: CrawlSummary,
    collection: Collection,
    page: Page,
    known: Page | None,
) -> None:
    store = context.store
    summary.count_render(page)
    with store.writing():
        if not store.page_collections(page.url):
            return  # It has been forgotten meanwhile.
        change = take_reading(store, collection, page, known)
    if change != "gone" or known:
        summary.count("failed" if change == "locked" else change, page.url)
    if change == "gone" and not known:
        summary.warnings.append(f"{page.url} is still gone.")
    elif change == "failed" and not known:
        summary.warnings.append(f"{page.url} could not be read. {page.reason}")
    elif change in ("failed", "locked"):
        reason = (store.page_info(collection) or page).reason
        summary.warnings.append(f"{page.url} keeps its last good copy. {reason}")
    elif change in ("new", "changed"):
        # It takes over only with its vectors, so they are made even if a site's are left.
        summary.embedded += embed_collection(context, collection)
