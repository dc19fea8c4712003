"""`refresh` and `watch`: read again what is due."""

import threading
import time
from collections.abc import Iterator

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.freshness.due import by_due_time
from scrapemind.progress import Progress, Step, silent
from scrapemind.settings import Settings
from scrapemind.sites.records import site_named, stored_scope
from scrapemind.sites.running import RunContext, run_context, run_site
from scrapemind.sites.single_pages import refresh_pages
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Collection, Store
from scrapemind.store.store import SiteBusy

SHORTEST_WAIT, LONGEST_WAIT = 60, 3600


def refresh(
    name: str | None = None,
    *,
    everything: bool = False,
    embed: bool = True,
    cluster: str | None = None,
    stop: threading.Event | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> list[CrawlSummary]:
    """Read again the pages that are due, or `everything`, and take in new ones.

    `name` is a site or the URL of a stored page. Without it there is a summary for each site, then
    one for all the single pages.
    """
    with Store(settings) as store:
        chosen = _chosen(store, name)
        with run_context(store, cluster, stop, progress, embed) as context:
            summaries = [
                summary
                for site in chosen
                if site.kind == "site" and not context.stop.is_set()
                if (summary := _refresh_site(context, site, everything, named=name is not None))
            ]
            pages = [collection for collection in chosen if collection.kind == "page"]
            if pages and not context.stop.is_set():
                summaries.append(refresh_pages(context, pages, everything=everything))
            return summaries


def watch(
    name: str | None = None,
    *,
    everything: bool = False,
    embed: bool = True,
    cluster: str | None = None,
    stop: threading.Event | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Iterator[CrawlSummary]:
    """Refresh whenever something is due, and at least hourly, until `stop` is set.

    `everything` applies to the first round only.
    """
    stop = stop or threading.Event()
    while not stop.is_set():
        try:
            yield from refresh(
                name,
                everything=everything,
                embed=embed,
                cluster=cluster,
                stop=stop,
                settings=settings,
                progress=progress,
            )
            everything = False
        except SiteBusy as busy:
            progress(Step("wait", str(busy)))
        with Store(settings) as store:
            wait = min(max(_next_due(store, name) - time.time(), SHORTEST_WAIT), LONGEST_WAIT)
        progress(Step("wait", f"The next refresh is in {wait / 60:.0f} min", 0, wait))
        stop.wait(wait)


def _chosen(store: Store, name: str | None) -> list[Collection]:
    if name is None:
        return store.collections()
    if store.find(Collection.site(name)) or not any(mark in name for mark in "./:"):
        return [site_named(store, name)]
    url = urls.stored_name(urls.from_user(name, files=not store.settings.foreign_urls))
    if copies := store.page_collections(url):
        return copies
    sites = (site for site in store.collections() if site.kind == "site")
    if started_there := [s for s in sites if (c := stored_scope(store, s.name)) and url in c.seeds]:
        return started_there
    raise UsageError(f"Nothing is stored for {url}. Ask it a question, or crawl it, first.")


def _refresh_site(
    context: RunContext, site: Collection, everything: bool, *, named: bool
) -> CrawlSummary | None:
    store = context.store
    try:
        with store.site_lock(site.name):
            if not (scope := stored_scope(store, site.name)):
                return None
            if not (named or store.crawl_tables(site).used_credentials()):
                context = context.without_credentials()
            return run_site(context, scope, "refresh_all" if everything else "refresh")
    except SiteBusy as busy:
        if named:
            raise
        return CrawlSummary(site=site.name, warnings=[str(busy)])


def _next_due(store: Store, name: str | None) -> float:
    """Pages that are overdue even now cannot be read at present, so they set no pace."""
    chosen, now = _chosen(store, name), time.time()
    pages = by_due_time(store, [collection for collection in chosen if collection.kind == "page"])
    times = [page.due_at for page in pages] + [
        store.crawl_tables(site).next_due(now) for site in chosen if site.kind == "site"
    ]
    return min((due for due in times if due > now), default=now + LONGEST_WAIT)
