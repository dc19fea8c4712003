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
from scrapemind.sites.analysis.health import Health, health
from scrapemind.sites.analysis.site_wide import settle
from scrapemind.sites.engine import visit
from scrapemind.sites.engine.census import take_census
from scrapemind.sites.engine.coordinator import Coordinator
from scrapemind.sites.engine.discovery import Discovery
from scrapemind.sites.engine.outcomes import GRACE_DAYS, Outcomes
from scrapemind.sites.engine.state import Ledger
from scrapemind.sites.engine.workers import Workers
from scrapemind.sites.scope.definition import Scope
from scrapemind.sites.scope.rules import OUTSIDE, Rules, folder_of
from scrapemind.sites.summary import CrawlSummary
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
    with _job(context, discovery.rules, ledger, typed_urls) as job:
        coordinator = Coordinator(job, context.workers, ledger, discovery, outcomes)
        coordinator.seeds_only = dry_run
        discovery.begin()
        coordinator.drain(context.stop, context.progress)
        for _ in range(MAX_MOVES if may_widen else 0):
            if wider := _wider(discovery.rules, ledger):
                discovery.rescope(wider)
                coordinator.drain(context.stop, context.progress)
    _conclude(summary, context, discovery, outcomes)
    if dry_run:
        summary.fetched = summary.new = 0
        read = [entry.url for entry in discovery.frontier.attempts if entry.state == "stored"]
        summary.planned = [*read, *(entry.url for entry in discovery.frontier.in_order())]
    else:
        _make_searchable(summary, context, ledger, discovery.rules)
    take_census(summary, ledger, discovery, run.since or run.started_at)
    _put_on_record(run, summary, ledger, before)
    return summary


@contextmanager
def _job(
    context: Context, rules: Rules, ledger: Ledger, typed_urls: Sequence[str]
) -> Iterator[visit.Job]:
    changes = {"gemini_key": None, **rules.scope.reading(context.settings)}
    settings, typed = context.settings.model_copy(update=changes), [*rules.scope.seeds, *typed_urls]
    job = visit.Job(uuid.uuid4().hex, settings, rules, typed, ledger.site.boilerplate)
    try:
        visit.reader_for(job)  # A bad header or cookie file is refused before anything is written.
        yield job
    finally:
        context.workers.everywhere(visit.release, job.id)


def _make_searchable(summary: CrawlSummary, context: Context, ledger: Ledger, rules: Rules) -> None:
    context.progress(Step("crawl", "Looking for duplicates and boilerplate"))
    settle(ledger, rules, context.workers)
    context.workers.rest(idle=not context.stop.is_set())
    if context.embed and ledger.profiles and not context.stop.is_set():
        summary.embedded = embed_collection(context, ledger.collection)
    if context.stop.is_set():
        summary.stopped = "interrupted"


def _put_on_record(run: Run, summary: CrawlSummary, ledger: Ledger, before: Health) -> None:
    run.finished_at = time.time()
    summary.seconds = round(run.finished_at - run.started_at, 2)
    after = health(ledger.entries.values(), ledger.profiles.values(), run.finished_at)
    run.health = asdict(after) | {"staleness_p90_before": before.staleness_p90}
    run.summary = asdict(summary)
    ledger.flush()


def _new_run(kind: RunKind, last: Run | None) -> Run:
    now = time.time()
    cut_off = last and (not last.finished_at or last.summary["stopped"] == "interrupted")
    if last and cut_off and kind == last.kind == "crawl":
        return Run(started_at=now, kind=kind, since=last.since)
    return Run(started_at=now, kind=kind, since=now if kind in ("crawl", "refresh_all") else 0)


def _wider(rules: Rules, ledger: Ledger) -> Rules | None:
    """A better guess at the folder, if the seed has moved, or is a page and no folder after all."""
    entry = ledger.destination(rules.scope.seeds[0])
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
    if not context.stop.is_set():
        summary.warnings += (
            f"{name} shows one notice on every page. That looks like an outage, so the pages "
            "already stored are kept. Try again later."
            for name in outcomes.take_shrunk()
        )
    if context.stop.is_set():
        summary.stopped = "interrupted"
    elif summary.warnings:
        summary.stopped = (
            "vanished" if 2 * len(outcomes.missing) > len(outcomes.failed) else "errors"
        )
    elif spared := outcomes.remove_missing():
        summary.stopped = "vanished"
        summary.warnings.append(
            f"{spared} of the stored pages have vanished. That looks like an outage, so they are "
            f"kept: for {GRACE_DAYS} days, or for as long as no page answers. To be rid of them "
            "now, forget the site."
        )
    summary.failed = len(outcomes.failed)


def embed_collection(context: Context, collection: Collection) -> int:
    """Make the vectors that are lacking, and count the chunks that needed them."""
    from scrapemind.models.embedders import embedder_for

    store, progress = context.store, context.progress
    local = embedder_for(context.settings, store.languages(collection), progress)
    embedder, at_once = context.workers.embedder(local)
    return embed(store, collection, embedder, None, progress, at_once=at_once, stop=context.stop)
