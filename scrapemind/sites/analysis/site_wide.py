"""What can be known only from a whole site: its boilerplate, duplicates, locales and link ranks."""

import hashlib
from collections import deque
from concurrent.futures import Future
from dataclasses import replace

from scrapemind.sites.analysis.boilerplate import demoted_blocks, repeated_blocks
from scrapemind.sites.analysis.duplicates import Likeness, find_duplicates
from scrapemind.sites.analysis.fingerprints import pack, text_hash
from scrapemind.sites.analysis.locales import coverage_gaps, group_translations, product_area
from scrapemind.sites.engine import visit
from scrapemind.sites.engine.discovery import inbound_links
from scrapemind.sites.engine.state import Ledger
from scrapemind.sites.engine.workers import Workers
from scrapemind.sites.scope.rules import Rules, folder_of
from scrapemind.store import Prepared
from scrapemind.store.crawls import Profile


def settle(ledger: Ledger, rules: Rules, workers: Workers) -> None:
    """Bring the site to the one state that its pages imply, however they came to be there."""
    ledger.flush()
    if ledger.site.settled:
        return
    _demote_boilerplate(ledger, workers)
    inbound = inbound_links(ledger)
    for url, profile in list(ledger.profiles.items()):
        ledger.describe(replace(profile, inbound=inbound[text_hash(url)]))
    _hide_duplicates(ledger)
    _group_locales(ledger, folder_of(rules.scope.seeds[0]))
    ledger.site.settled = True
    ledger.flush()


def _demote_boilerplate(ledger: Ledger, workers: Workers) -> None:
    repeated = repeated_blocks(ledger.profiles.values())
    ledger.site.boilerplate = pack(sorted(repeated))
    flying: deque[Future[tuple[Prepared, Profile]]] = deque()

    def land() -> None:
        prepared, profile = workers.result(flying.popleft())
        ledger.put(prepared, profile)
        if (entry := ledger.entries.get(profile.url)) and entry.failures:
            ledger.mark_stale(entry)  # Storing a page counts as having read it.
        ledger.flush_if_due()

    for url, profile in list(ledger.profiles.items()):
        demoted = demoted_blocks(profile, repeated)
        if demoted != profile.demoted and (page := ledger.store.last_page(ledger.collection, url)):
            flying.append(workers.submit(visit.demote, page, profile, demoted))
        if len(flying) >= workers.capacity:
            land()
    while flying:
        land()


def _hide_duplicates(ledger: Ledger) -> None:
    found = find_duplicates(ledger.profiles)
    for url, profile in list(ledger.profiles.items()):
        like = found.get(url, Likeness("", 0, duplicate=False))
        ledger.describe(
            replace(
                profile, similar_to=like.to, similarity=like.similarity, duplicate=like.duplicate
            )
        )
        if like.duplicate:
            ledger.hide(url, behind=like.to)
        elif profile.duplicate:
            ledger.reveal(url)
        ledger.flush_if_due()


def _group_locales(ledger: Ledger, root: str) -> None:
    profiles = dict(ledger.profiles)
    slugs = group_translations(profiles)
    gaps = coverage_gaps(
        (slugs[url], profile.locale)
        for url, profile in profiles.items()
        if not profile.untranslated
    )
    for url, slug in slugs.items():
        ledger.describe(
            replace(
                profiles[url],
                slug=slug,
                slug_hash=hashlib.sha256(slug.encode()).hexdigest()[:16],
                area=product_area(url, root),
                missing_locales=gaps.get(slug, []),
            )
        )
