"""One run over one site, from its lock to its vectors. A crawl and a refresh are both this."""

import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace

from scrapemind import urls
from scrapemind.errors import ScrapeMindError
from scrapemind.progress import Progress, Step
from scrapemind.settings import Settings
from scrapemind.sites import visit
from scrapemind.sites.census import take_census
from scrapemind.sites.coordinator import Coordinator
from scrapemind.sites.discovery import Discovery
from scrapemind.sites.health import health
from scrapemind.sites.ledger import Ledger
from scrapemind.sites.outcomes import GRACE_DAYS, Outcomes
from scrapemind.sites.rules import OUTSIDE, Rules, folder_of
from scrapemind.sites.scope import Scope
from scrapemind.sites.settling import settle
from scrapemind.sites.summary import CrawlSummary
from scrapemind.sites.workers import Workers
from scrapemind.store import Collection, Store, embed
from scrapemind.store.crawls import Run, RunKind
from scrapemind.store.database import explained

MAX_MOVES = 3


class SiteBusy(ScrapeMindError):
    """Another crawl or refresh has the site."""


@dataclass(frozen=True, slots=True)
class Context:
    """What the runs of one command share."""

    store: Store
    settings: Settings
    workers: Workers
    embed: bool
    stop: threading.Event
    progress: Progress

    def without_credentials(self) -> "Context":
        """A refresh of many sites sends the user's headers only to those that had them before."""
        anonymous = self.settings.model_copy(update={"headers": {}, "cookies": None})
        return replace(self, settings=anonymous)


@contextmanager
def holding(settings: Settings, name: str) -> Iterator[None]:
    """The site's lock, which dies with its holder."""
    from filelock import FileLock, Timeout

    path = settings.home / "locks" / f"crawl-{Collection.site(name).key}"
    lock = FileLock(path, blocking=False, mode=0o600)
    with explained(path), suppress(Timeout):
        lock.acquire()
    if not lock.is_locked:
        raise SiteBusy(f"{name} is being crawled or refreshed now. Wait for that, or stop it.")
    try:
        yield
    finally:
        lock.release()


def run_site(
    context: Context,
    scope: Scope,
    kind: RunKind,
    *,
    typed_urls: Sequence[str] = (),
    may_widen: bool = False,
    dry_run: bool = False,
) -> CrawlSummary:
    """`typed_urls` may hold passwords. If `may_widen`, the scope was guessed from a URL."""
    ledger = Ledger(context.store, scope, draft=dry_run)
    run = ledger.run = _new_run(kind, ledger.last_run)
    summary = CrawlSummary(site=scope.name, dry_run=dry_run, resumed=0 < run.since < run.started_at)
    before = health(ledger.entries.values(), ledger.profiles.values(), run.started_at)
    signed_in = bool(context.settings.cookies or context.settings.headers)
    discovery = Discovery(ledger, Rules(scope, signed_in=signed_in), run, summary)
    outcomes = Outcomes(ledger, discovery, summary)
    job = visit.Job(
        uuid.uuid4().hex,
        context.settings.model_copy(update={"gemini_key": None, **scope.reading(context.settings)}),
        discovery.rules,
        [*scope.seeds, *typed_urls],
        ledger.site.boilerplate,
    )
    try:
        visit.reader_for(job)  # A bad header or cookie file is refused before anything is written.
        coordinator = Coordinator(job, context.workers, ledger, discovery, outcomes)
        coordinator.seeds_only = dry_run
        discovery.begin()
        coordinator.drain(context.stop, context.progress)
        for _ in range(MAX_MOVES if may_widen else 0):
            if wider := _wider(discovery.rules, ledger):
                discovery.rescope(wider)
                coordinator.drain(context.stop, context.progress)
    finally:
        context.workers.everywhere(visit.release, job.id)

    _conclude(summary, context, discovery, outcomes)
    if dry_run:
        summary.fetched = summary.new = 0
        read = [entry.url for entry in discovery.frontier.attempts if entry.state == "stored"]
        summary.planned = [*read, *(entry.url for entry in discovery.frontier.in_order())]
    else:
        context.progress(Step("crawl", "Looking for duplicates and boilerplate"))
        settle(ledger, discovery.rules, context.workers)
        context.workers.rest()
    take_census(summary, ledger, discovery, run.since or run.started_at)
    after = health(ledger.entries.values(), ledger.profiles.values(), time.time())
    run.health = asdict(after) | {"staleness_p90_before": before.staleness_p90}
    if context.embed and summary.pages and not dry_run and not context.stop.is_set():
        ledger.flush()
        summary.embedded = embed_collection(context, ledger.collection)
    if context.stop.is_set():
        summary.stopped, summary.ok = "interrupted", False
    run.finished_at = time.time()
    summary.seconds = round(run.finished_at - run.started_at, 2)
    run.summary = asdict(summary)
    ledger.flush()
    return summary


def _new_run(kind: RunKind, last: Run | None) -> Run:
    now = time.time()
    cut_off = last and (not last.finished_at or last.summary["stopped"] == "interrupted")
    if last and cut_off and kind == last.kind == "crawl":
        return Run(started_at=now, kind=kind, since=last.since)
    return Run(started_at=now, kind=kind, since=now if kind in ("crawl", "refresh_all") else 0)


def _wider(rules: Rules, ledger: Ledger) -> Rules | None:
    """A better guess at the folder, if the seed has moved, or is a page and no folder after all."""
    entry, seen = ledger.entries.get(rules.scope.seeds[0]), set()
    while entry and entry.leads_to and entry not in seen:
        seen.add(entry)
        entry = ledger.entries.get(entry.leads_to)
    if entry and entry.rule == OUTSIDE and not ledger.profiles:
        folder = folder_of(entry.url)
    elif entry and entry.held and folder_of(entry.url) == f"{entry.url}/":
        if any(url.startswith(f"{entry.url}/") for url in ledger.entries):
            return None
        folder = urls.join(entry.url, ".") or ""
    else:
        return None
    if folder in rules.roots:
        return None
    return Rules(rules.scope.replace(allow=[*rules.roots, folder]), signed_in=rules.signed_in)


def _conclude(
    summary: CrawlSummary, context: Context, discovery: Discovery, outcomes: Outcomes
) -> None:
    """Pages are removed only by a run that saw the whole site, and saw it well."""
    hosts = [h for h in discovery.frontier.hosts.values() if h.name in discovery.rules.hosts]
    for host in hosts:
        faults = [robots.fault for robots in host.robots.values() if robots.fault]
        if host.pace.halted:
            summary.warnings.append(
                f"The crawl of {host.name} stopped because {host.pace.halted}. "
                "The pages already stored are kept. Try again later."
            )
        elif faults and len(faults) == len(host.robots):
            summary.warnings.append(f"Nothing was fetched from {host.name}. {faults[0]}")
    if context.stop.is_set():
        summary.stopped = "interrupted"
    elif summary.warnings:
        summary.stopped = (
            "vanished" if outcomes.missing and not outcomes.site_is_alive else "errors"
        )
    elif spared := outcomes.remove_missing():
        summary.stopped = "vanished"
        summary.warnings.append(
            f"{spared} pages have vanished at once, which looks like an outage, so none was "
            f"removed. They go after {GRACE_DAYS} days if the rest of the site answers; "
            "to be rid of them now, forget the site."
        )
    summary.failed = len(outcomes.failed)


def embed_collection(context: Context, collection: Collection) -> int:
    """Make the vectors that are lacking, and count the chunks that needed them."""
    from scrapemind.models.embedders import embedder_for

    store, progress = context.store, context.progress
    local = embedder_for(context.settings, store.languages(collection), progress)
    embedder, at_once = context.workers.embedder(local)
    return embed(store, collection, embedder, None, progress, at_once=at_once, stop=context.stop)
