"""Finds pages that copy each other, and chooses which of them answers.

Similarity alone would drop a page that differs from another in one price. So a page is a duplicate
only if the page kept has its title and every one of its blocks, in order. Any other similar page is
a near-duplicate, which is recorded and goes on answering.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from scrapemind.sites.analysis.fingerprints import PERMUTATIONS, unpack
from scrapemind.store.crawls import Profile

DUPLICATE = 0.92
NEAR_DUPLICATE = 0.80
BAND_BYTES = 6 * 4
BUCKET = 8
"""Pages remembered for each band, so that a site made from one template is not quadratic."""


@dataclass(frozen=True, slots=True)
class DuplicateMatch:
    to: str
    similarity: float
    duplicate: bool


def find_duplicates(profiles: Mapping[str, Profile]) -> dict[str, DuplicateMatch]:
    """For each page that is like a preferred one, which that is."""
    import numpy as np

    urls = _by_preference(profiles)
    signatures = np.frombuffer(b"".join(profiles[url].signature for url in urls), np.uint32)
    signatures = signatures.reshape(len(urls), PERMUTATIONS)
    buckets: dict[bytes, list[int]] = defaultdict(list)
    same_text: dict[tuple[int, bytes], str] = {}
    found = {}
    for n, url in enumerate(urls):
        page = profiles[url]
        if keeper := same_text.get((page.title_hash, page.blocks)):
            found[url] = DuplicateMatch(keeper, 1.0, duplicate=True)
            continue
        starts = range(0, len(page.signature), BAND_BYTES)
        bands = [buckets[page.signature[at : at + BAND_BYTES]] for at in starts]
        if others := sorted(set().union(*bands)):
            shares = (signatures[others] == signatures[n]).mean(axis=1).tolist()
            similar = {urls[other]: share for other, share in zip(others, shares, strict=True)}
            if match := _closest(page, similar, profiles):
                found[url] = match
                if match.duplicate:
                    continue
        same_text[page.title_hash, page.blocks] = url
        for band in bands:
            if len(band) < BUCKET:
                band.append(n)
    return found


def _closest(
    page: Profile, similar: dict[str, float], profiles: Mapping[str, Profile]
) -> DuplicateMatch | None:
    for url, share in similar.items():
        if share > DUPLICATE and _adds_nothing(page, profiles[url]):
            return DuplicateMatch(url, round(share, 3), duplicate=True)
    url = max(similar, key=similar.__getitem__)
    near = DuplicateMatch(url, round(similar[url], 3), duplicate=False)
    return near if near.similarity >= NEAR_DUPLICATE else None


def _adds_nothing(page: Profile, keeper: Profile) -> bool:
    if page.title_hash != keeper.title_hash:
        return False
    kept = iter(unpack(keeper.blocks))
    return all(block in kept for block in unpack(page.blocks))


def _by_preference(profiles: Mapping[str, Profile]) -> list[str]:
    named = Counter(profile.canonical for profile in profiles.values())

    def rank(url: str) -> tuple[bool, bool, int, int]:
        page = profiles[url]
        return not named[url], page.untranslated, len(url), -page.inbound

    freshest_first = sorted(sorted(profiles), key=lambda url: profiles[url].updated, reverse=True)
    return sorted(freshest_first, key=rank)
