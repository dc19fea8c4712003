"""One run over one site, from its lock to its vectors. A crawl and a refresh are both this."""

import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace

from scrapemind import urls
from scrapemind.progress import Progress, Step
from scrapemind.reading.http.credentials import Credentials
from scrapemind.settings import Settings
from scrapemind.sites.analysis.site_wide import analyse_site
from scrapemind.sites.embedding_ahead import EmbeddingAhead
from scrapemind.sites.engine import strangers, visit
from scrapemind.sites.engine.census import take_census
from scrapemind.sites.engine.cluster import Cluster
from scrapemind.sites.engine.coordinator import Coordinator
from scrapemind.sites.engine.discovery import Discovery
from scrapemind.sites.engine.outcomes import GRACE_DAYS, Outcomes
from scrapemind.sites.engine.pacing import is_busy_status
from scrapemind.sites.engine.readers import RunReaders
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.workers import Workers
from scrapemind.sites.scope.definition import Scope
from scrapemind.sites.scope.rules import OUTSIDE, Rules, folder_of
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Collection, Store, embed
from scrapemind.store.crawls import CrawlRun, RunKind
from scrapemind.store.index.embedding import PageRank

MAX_MOVES = 3


@dataclass(frozen=True, slots=True)
class RunContext:
    """What the runs of one command share."""

    store: Store
    settings: Settings
    workers: Workers
    embed: bool
    stop: threading.Event
    progress: Progress

    def without_credentials(self) -> "RunContext":
        """A refresh of many sites sends the user's headers only to those that had them before."""
        anonymous = self.settings.model_copy(update={"headers": {}, "cookies": None})
        return replace(self, settings=anonymous)


@contextmanager
def run_context(
    store: Store, cluster: str | None, stop: threading.Event | None, progress: Progress, embed: bool
) -> Iterator[RunContext]:
    """With workers on this machine, or on the Dask cluster at an address."""
    with Workers() if cluster is None else Cluster(cluster) as workers:
        yield RunContext(store, store.settings, workers, embed, stop or threading.Event(), progress)


def run_site(
    context: RunContext,
    scope: Scope,
    kind: RunKind,
    *,
    typed_urls: Sequence[str] = (),
    dry_run: bool = False,
) -> CrawlSummary:
    """`typed_urls` may hold passwords. A scope that was guessed from one may be widened."""
    store, site = context.store, Collection.site(scope.name)
    signed_in, is_new = (
        _is_signed_in(context.settings, [*scope.seeds, *typed_urls]),
        not store.find(site),
    )
    if store.crawl_tables(site).used_credentials() and not (signed_in or dry_run):
        warning = f"{scope.name} was read with credentials, so it was left. Give them again."
        return CrawlSummary(site=scope.name, ok=False, warnings=[warning])
    crawl = CrawlState(store, scope, draft=dry_run)
    run = crawl.run = _new_run(kind, crawl)
    summary = CrawlSummary(site=scope.name, dry_run=dry_run, resumed=0 < run.since < run.started_at)
    before = crawl.health(run.started_at)
    guessed = typed_urls or (crawl.unfinished and kind != "retry" and _is_implied(scope))
    discovery = Discovery(crawl, Rules(scope, signed_in=signed_in), run, summary)
    outcomes = Outcomes(crawl, discovery, summary)
    embeds_here = context.embed and not (dry_run or isinstance(context.workers, Cluster))
    with (
        _visit_config(context, discovery.rules, crawl, typed_urls) as config,
        EmbeddingAhead(crawl, discovery.inbound, enabled=embeds_here) as ahead,
    ):
        coordinator = Coordinator(config, context.workers, crawl, discovery, outcomes)
        coordinator.seeds_only = dry_run
        discovery.begin()
        coordinator.drain(context.stop, context.progress)
        for _ in range(MAX_MOVES if guessed else 0):
            if wider := _wider(discovery.rules, crawl):
                discovery.rescope(wider)
                coordinator.drain(context.stop, context.progress)
    _conclude(summary, context, crawl, discovery, outcomes)
    outcomes.mark_broken_links()
    for entry in sorted(outcomes.failed, key=lambda entry: entry.url):
        summary.count("failed", entry.url)
    if dry_run:
        read = [entry.url for entry in discovery.frontier.attempts if entry.state == "stored"]
        summary.planned = [*read, *(entry.url for entry in discovery.frontier.in_order())]
    else:
        for entry, change in outcomes.readings.items():
            summary.count(change, entry.url)
        summary.embedded = ahead.chunks
        _make_searchable(summary, context, crawl, discovery)
    run.finished_at = time.time()
    summary.seconds = round(run.finished_at - run.started_at, 2)
    after = crawl.health(run.finished_at)
    summary.pages, summary.duplicates = after.pages, after.duplicates
    summary.near_duplicates = after.near_duplicates
    take_census(summary, crawl, discovery, run.since or run.started_at)
    run.health = asdict(after) | {"staleness_p90_before": before.staleness_p90}
    run.summary = summary.for_record()
    crawl.flush()
    if is_new and not (dry_run or crawl.profiles or _may_yet_answer(summary, outcomes)):
        store.crawl_tables(site).discard()
    return summary


def _is_signed_in(settings: Settings, typed_urls: list[str]) -> bool:
    credentials = Credentials(settings, typed_urls)
    return any(credentials.are_personal(url, url) for url in typed_urls)


def _is_implied(scope: Scope) -> bool:
    return len(scope.seeds) == 1 and not (scope.allow or scope.allow_regex)


def _may_yet_answer(summary: CrawlSummary, outcomes: Outcomes) -> bool:
    """Whether a crawl that took no page was cut off or put off, and not aimed at nothing."""
    statuses = (entry.http_status or 0 for entry in outcomes.failed)
    return summary.stopped == "interrupted" or any(map(is_busy_status, statuses))


@contextmanager
def _visit_config(
    context: RunContext, rules: Rules, crawl: CrawlState, typed_urls: Sequence[str]
) -> Iterator[visit.VisitConfig]:
    changes = {"gemini_key": None, **rules.scope.reading(context.settings)}
    settings = context.settings.model_copy(update=changes)
    # A seed that was typed is fetched as it was typed, with its secrets.
    named = set(map(urls.stored_name, typed_urls))
    typed = [*(seed for seed in rules.scope.seeds if seed not in named), *typed_urls]
    readers = RunReaders(uuid.uuid4().hex, settings, typed)
    try:
        readers.get()  # A bad header or cookie file is refused before anything is written.
        yield visit.VisitConfig(readers, rules, crawl.site.boilerplate)
    finally:
        readers.close()
        context.workers.end_run(readers.run_id)


def _make_searchable(
    summary: CrawlSummary, context: RunContext, crawl: CrawlState, discovery: Discovery
) -> None:
    context.progress(Step("crawl", "Looking for duplicates and boilerplate"))
    analyse_site(crawl, discovery.rules, context.workers)
    context.workers.rest(idle=not context.stop.is_set())
    if context.embed and crawl.profiles and not context.stop.is_set():
        summary.embedded += embed_collection(context, crawl.collection, discovery.inbound)
    if context.stop.is_set():
        summary.stopped = "interrupted"


def _new_run(kind: RunKind, crawl: CrawlState) -> CrawlRun:
    """A crawl resumes one that was cut off, and a refresh finishes any that ended early."""
    now, last = time.time(), crawl.last_run
    cut_off = last and (not last.finished_at or last.summary["stopped"] == "interrupted")
    if crawl.unfinished and (kind == "refresh" or (kind == "crawl" and cut_off)):
        return CrawlRun(started_at=now, kind=kind, since=crawl.unfinished.since)
    return CrawlRun(started_at=now, kind=kind, since=now if kind in ("crawl", "refresh_all") else 0)


def _wider(rules: Rules, crawl: CrawlState) -> Rules | None:
    """A better guess at the folder, if the seed has moved, or is a page and no folder after all."""
    entry = crawl.destination(rules.scope.seeds[0])
    if entry and entry.rule == OUTSIDE and not crawl.profiles:
        folder = folder_of(entry.url)
    elif entry and entry.held and folder_of(entry.url) == f"{entry.url}/":
        if any(url.startswith(f"{entry.url}/") for url in crawl.entries):
            return None
        folder = urls.join(entry.url, ".") or ""
    else:
        return None
    if folder in rules.roots:
        return None
    return Rules(rules.scope.replace(allow=[*rules.roots, folder]), signed_in=rules.signed_in)


def _conclude(
    summary: CrawlSummary,
    context: RunContext,
    crawl: CrawlState,
    discovery: Discovery,
    outcomes: Outcomes,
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
    elif _may_be_signed_out(context, crawl, discovery, outcomes):
        summary.stopped = "vanished"
        summary.warnings.append(
            f"{len(outcomes.missing)} of the stored pages have vanished, and the site shows your "
            "credentials no more than it shows a stranger, so they are kept. Sign in again. If "
            "they really are gone, forget them."
        )
    elif spared := outcomes.remove_missing():
        summary.stopped = "vanished"
        summary.warnings.append(
            f"{spared} of the stored pages have vanished. That looks like an outage, so they are "
            f"kept: for {GRACE_DAYS} days, or for as long as no page answers. To be rid of them "
            "now, forget the site."
        )


def _may_be_signed_out(
    context: RunContext, crawl: CrawlState, discovery: Discovery, outcomes: Outcomes
) -> bool:
    lost = next((entry for entry in outcomes.missing if entry.access == "credentials"), None)
    if not lost:
        return False
    with _visit_config(context.without_credentials(), discovery.rules, crawl, ()) as stranger:
        return not strangers.sees_less(
            stranger, lost, crawl, outcomes, discovery.frontier, context.stop
        )


def embed_collection(
    context: RunContext, collection: Collection, rank: PageRank | None = None
) -> int:
    """Make the vectors that are lacking, and count the chunks that needed them."""
    from scrapemind.models.embedders import embedder_for

    store, progress = context.store, context.progress
    local = embedder_for(context.settings, store.languages(collection), progress)
    embedder, at_once = context.workers.embedder(local)
    return embed(
        store, collection, embedder, None, progress, at_once=at_once, stop=context.stop, rank=rank
    )
