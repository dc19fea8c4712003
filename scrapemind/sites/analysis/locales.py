"""Which locale a page is in, and which pages are translations of each other."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from scrapemind.store.crawls import Profile

_SURE = "ar bg da de el en es fa fi fr he hu ja ko lt lv nb nl pt ro ru sk sl sv th tr vi zh"
# Also folders such as /hr/, /it/ or /id/, so they count only if the page is in that language.
_DOUBTFUL = "bn ca cs et eu gl hi hr id is it ml ms no pl sq sr sw ta uk ur"
_CODES = "|".join(f"{_SURE} {_DOUBTFUL}".split())
_TAG = rf"(?P<tag>(?:{_CODES})(?:[-_](?:[a-z]{{2}}|han[st]|\d{{3}}))?)"
_PLACES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^[^/]*(?:/[^/?]*){{0,3}}?(?P<cut>/{_TAG})(?=[/?]|$)",
        rf"(?P<cut>[?&](?:lang|language|locale|hl)={_TAG})(?=&|$)",
        rf"/[^/?]*(?P<cut>\.{_TAG})(?=\.html?$|(?<=\.html\.\w\w)$)",
        rf"^(?P<cut>{_TAG}\.)(?=[^/.]+\.[^/.]+)",
    )
]
_INDEX = re.compile(r"/(index\.\w+)?$")


def split_locale(url: str, language: str = "") -> tuple[str, str]:
    """The locale that a URL names, if any, and its slug: what its translations have in common."""
    slug, locale = url.partition("://")[2], ""
    for place in _PLACES:
        if match := place.search(slug):
            tag = match["tag"].lower().replace("_", "-")
            if tag[:2] in _SURE.split() or tag[:2] == language:
                locale, slug = tag, slug[: match.start("cut")] + slug[match.end("cut") :]
                break
    if "?" not in slug:
        slug = slug.replace("&", "?", 1)
    return locale, _INDEX.sub("", slug.removeprefix("www."))


def wanted(locale: str, languages: Iterable[str]) -> bool:
    """Whether one of `languages` covers the locale: `pt` covers `pt-br`, and the reverse."""
    return any(
        f"{a}-".startswith(f"{b}-") for x in languages for a, b in ((locale, x), (x, locale))
    )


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
