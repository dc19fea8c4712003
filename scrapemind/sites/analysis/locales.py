"""Which pages are translations of each other, and which part of a site each is in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from scrapemind.page_types import split_locale
from scrapemind.store.crawls import Profile


def product_area(url: str, root: str) -> str:
    """The first folder of a URL below the crawl's root, not counting a locale's."""
    path, top = ("/" + split_locale(u)[1].partition("/")[2] for u in (f"{url}_", root))
    folders = path.partition("?")[0].removeprefix(top).strip("/").split("/")[:-1]
    return folders[0] if folders else ""


def group_translations(profiles: Mapping[str, Profile]) -> dict[str, str]:
    """Each URL's slug, with pages that name each other by hreflang joined under the least."""
    own = {url: split_locale(url, profile.language)[1] for url, profile in profiles.items()}
    neighbours = defaultdict(set)
    for url, profile in profiles.items():
        for other in profile.alternates:
            if other in own:
                neighbours[own[url]].add(own[other])
                neighbours[own[other]].add(own[url])
    least: dict[str, str] = {}
    for first in sorted(neighbours):
        reached = [first]
        while reached:
            if (slug := reached.pop()) not in least:
                least[slug] = first
                reached += neighbours[slug]
    return {url: least.get(slug, slug) for url, slug in own.items()}


def coverage_gaps(covered: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """For each slug, given (slug, locale) pairs, the site's locales in which it has no page."""
    by_slug = defaultdict(set)
    for slug, locale in covered:
        if locale:
            by_slug[slug].add(locale)
    # One stray page in another language does not make the site bilingual.
    offered = set().union(*(locales for locales in by_slug.values() if len(locales) > 1))
    return {slug: sorted(offered - locales) for slug, locales in by_slug.items()}
