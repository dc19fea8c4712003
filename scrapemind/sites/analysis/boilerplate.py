"""Text that most of a site's pages repeat. It is set apart from the main content, never dropped.

The outcome depends on the set of pages alone, not on the order in which they were read.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import replace
from itertools import groupby

from scrapemind.page import Page
from scrapemind.sites.analysis.fingerprints import unpack
from scrapemind.store.crawls import Profile

MIN_PAGES = 5
MIN_SHARE = 0.5
LONG_RUN = 200

# A block's role, as one letter of `Profile.roles`.
ASIDE, TITLE, DATA, PROSE, LONG_PROSE = "a", "t", "d", "p", "l"


def roles(page: Page) -> str:
    by_kind = {"heading": TITLE, "term": TITLE, "table": DATA, "code": DATA}
    return "".join(
        by_kind.get(block.kind, LONG_PROSE if len(block.text) >= LONG_RUN else PROSE)
        if block.main
        else ASIDE
        for block in page.blocks
    )


def repeated_blocks(profiles: Iterable[Profile]) -> frozenset[int]:
    """Hashes of the blocks found on at least half of the distinct pages in one language."""
    import numpy as np

    by_language = defaultdict(set)
    for profile in profiles:
        by_language[profile.language].add(profile.blocks)
    repeated: set[int] = set()
    for pages in by_language.values():
        once_a_page = [np.unique(np.frombuffer(blocks, np.uint64)) for blocks in pages]
        hashes, counts = np.unique(np.concatenate(once_a_page), return_counts=True)
        repeated.update(hashes[counts >= max(MIN_PAGES, MIN_SHARE * len(pages))].tolist())
    return frozenset(repeated)


def demoted_blocks(profile: Profile, repeated: Set[int]) -> list[int]:
    """The places of the main blocks that are boilerplate.

    A short repeated line amid the content ("In stock", "Returns: None") says something about what
    surrounds it, as does whatever follows a heading of the page's own. Those stay.
    """
    hashes, role = unpack(profile.blocks), profile.roles
    if repeated.isdisjoint(hashes):
        return []
    main = [at for at in range(len(role)) if role[at] != ASIDE]
    runs = [
        (is_repeated, list(run))
        for is_repeated, run in groupby(
            main, lambda at: hashes[at] in repeated and role[at] != DATA
        )
    ]
    demoted = []
    for n, (is_repeated, run) in enumerate(runs):
        if not is_repeated or len(runs) == 1:
            continue
        if n and role[runs[n - 1][1][-1]] == TITLE:
            continue
        last = n == len(runs) - 1
        if not last:  # From its first heading on, the run introduces what follows.
            headings = [place for place, at in enumerate(run) if role[at] == TITLE]
            run = run[: headings[0]] if headings else run
        if n == 0 or last or any(role[at] == LONG_PROSE for at in run):
            demoted += run
    return demoted


def set_apart(page: Page, profile: Profile, demoted: list[int]) -> Page:
    """The page with the main content that it came with, less the `demoted` blocks."""
    aside = set(demoted)
    blocks = [
        replace(block, main=role != ASIDE and at not in aside)
        for at, (block, role) in enumerate(zip(page.blocks, profile.roles, strict=True))
    ]
    return replace(page, blocks=blocks)
