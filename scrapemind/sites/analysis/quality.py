"""Measures a page: how much it says, how it is built, and what it is worth."""

from dataclasses import replace
from math import log

from scrapemind.page import Page
from scrapemind.page_types import page_type, split_locale
from scrapemind.sites.analysis import boilerplate
from scrapemind.sites.analysis.fingerprints import fingerprint, minhash, pack, words
from scrapemind.store.crawls import Profile

THIN_WORDS = 50
AMPLE_WORDS = 500
AMPLE_DENSITY = 0.25
PLACEHOLDER_VOCABULARY = 25
PLACEHOLDER_DIVERSITY = 0.2


def profile_of(page: Page, links: list[str]) -> Profile:
    """The profile of a page as it arrived, before anything is known of the site around it."""
    content = words(block for block in page.blocks if block.main)
    profile = Profile(
        url=page.url,
        page_type=page_type(page.url),
        media_type=page.content_type,
        language=page.language,
        locale=split_locale(page.url, page.language)[0] or page.language,
        updated=page.updated or page.published,
        canonical=page.canonical,
        alternates=sorted(set(page.alternates.values())),
        rendered=page.render_changed,
        title_hash=fingerprint(page.title) >> 1,  # SQLite's integers are signed.
        roles=boilerplate.roles(page),
        signature=minhash(content),
        blocks=pack(fingerprint(block.caption + block.text) for block in page.blocks),
        links=pack(map(fingerprint, links)),
    )
    return _measured(profile, page, len(content))


def without_boilerplate(page: Page, profile: Profile, demoted: list[int]) -> tuple[Page, Profile]:
    """The page with the `demoted` blocks set apart, and its profile measured again."""
    if demoted == profile.demoted:
        return page, profile
    page = boilerplate.set_apart(page, profile, demoted)
    count = len(words(block for block in page.blocks if block.main))
    return page, _measured(replace(profile, demoted=demoted), page, count)


def _measured(profile: Profile, page: Page, word_count: int) -> Profile:
    content = sum(len(block.text) for block in page.blocks if block.main)
    everything = sum(len(block.text) for block in page.blocks)
    density = min(1, content / max(page.size, 1))
    ratio = 1 - content / max(everything, 1)
    depth = max((b.level for b in page.blocks if b.main and b.kind == "heading"), default=0)
    score = (
        0.4 * min(1, log(1 + word_count, AMPLE_WORDS) ** 2)
        + 0.25 * (1 - ratio)
        + 0.15 * min(1, density / AMPLE_DENSITY)
        + 0.1 * min(1, depth / 2)
        + 0.1 * bool(page.title)
    )
    return replace(
        profile,
        words=word_count,
        text_density=round(density, 3),
        boilerplate_ratio=round(ratio, 3),
        heading_depth=depth,
        thin=word_count < THIN_WORDS,
        quality=round(score, 3),
    )


def is_placeholder(page: Page) -> bool:
    """Whether a page in a locale's folder only says the same few words over and over."""
    if not split_locale(page.url, page.language)[0]:
        return False
    main = [block for block in page.blocks if block.main]
    if any(block.kind in ("table", "record", "code") for block in main):
        return False
    content = words(main)
    vocabulary = len(set(content))
    return vocabulary <= PLACEHOLDER_VOCABULARY and vocabulary < PLACEHOLDER_DIVERSITY * len(
        content
    )
