"""What can be known only from a whole site: its boilerplate, duplicates, locales and link ranks."""

import hashlib
from collections import deque
from concurrent.futures import Future
from dataclasses import replace

from scrapemind.sites.analysis.boilerplate import demoted_blocks, repeated_blocks
from scrapemind.sites.analysis.duplicates import DuplicateMatch, find_duplicates
from scrapemind.sites.analysis.fingerprints import fingerprint, pack
from scrapemind.sites.analysis.locales import coverage_gaps, group_translations, product_area
from scrapemind.sites.engine import visit
from scrapemind.sites.engine.discovery import inbound_links
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.workers import Workers
from scrapemind.sites.scope.rules import Rules, folder_of
from scrapemind.store import Prepared
from scrapemind.store.crawls import Profile


def analyse_site(crawl: CrawlState, rules: Rules, workers: Workers) -> None:
    """Bring the site to the one state that its pages imply, however they came to be there."""
    crawl.flush()
    if crawl.site.settled:
        return
    _demote_boilerplate(crawl, workers)
    inbound = inbound_links(crawl)
    for url, profile in list(crawl.profiles.items()):
        crawl.describe(replace(profile, inbound=inbound[fingerprint(url)]))
    _hide_duplicates(crawl)
    _group_locales(crawl, folder_of(rules.scope.seeds[0]))
    crawl.site.settled = True
    crawl.flush()


def _demote_boilerplate(crawl: CrawlState, workers: Workers) -> None:
    repeated = repeated_blocks(crawl.profiles.values())
    crawl.site.boilerplate = pack(sorted(repeated))
    flying: deque[Future[tuple[Prepared, Profile]]] = deque()

    def land() -> None:
        prepared, profile = workers.result(flying.popleft())
        crawl.put(prepared, profile)
        if (entry := crawl.entries.get(profile.url)) and entry.failures:
            crawl.mark_stale(entry)  # Storing a page counts as having read it.
        crawl.flush_if_due()

    for url, profile in list(crawl.profiles.items()):
        demoted = demoted_blocks(profile, repeated)
        if demoted != profile.demoted and (page := crawl.store.last_page(crawl.collection, url)):
            flying.append(workers.submit(visit.demote, page, profile, demoted))
        if len(flying) >= workers.capacity:
            land()
    while flying:
        land()


def _hide_duplicates(crawl: CrawlState) -> None:
    found = find_duplicates(crawl.profiles)
    for url, profile in list(crawl.profiles.items()):
        like = found.get(url, DuplicateMatch("", 0, duplicate=False))
        crawl.describe(
            replace(
                profile, similar_to=like.to, similarity=like.similarity, duplicate=like.duplicate
            )
        )
        if like.duplicate:
            crawl.hide(url, behind=like.to)
        elif profile.duplicate:
            crawl.reveal(url)
        crawl.flush_if_due()


def _group_locales(crawl: CrawlState, root: str) -> None:
    profiles = dict(crawl.profiles)
    slugs = group_translations(profiles)
    gaps = coverage_gaps(
        (slugs[url], profile.locale)
        for url, profile in profiles.items()
        if not profile.untranslated
    )
    for url, slug in slugs.items():
        crawl.describe(
            replace(
                profiles[url],
                slug=slug,
                slug_hash=hashlib.sha256(slug.encode()).hexdigest()[:16],
                area=product_area(url, root),
                missing_locales=gaps.get(slug, []),
            )
        )
