"""What a URL says of its page before it is read: its host, its type and its locale."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal
from urllib.parse import urlsplit

PageType = Literal["docs", "api", "pricing", "legal", "changelog", "blog", "other"]

PRIORITY: dict[PageType, float] = {
    "docs": 1.0,
    "api": 0.9,
    "pricing": 0.8,
    "changelog": 0.8,
    "legal": 0.6,
    "other": 0.5,
    "blog": 0.3,
}

# Earlier kinds win: /docs/api/ is a reference, and /blog/pricing/ a post.
_NAMES: dict[PageType, str] = {
    "changelog": r"change-?logs?|changes|releases|release-?(notes|log)|whats-?new",
    "blog": r"blogs?|news|posts?|press|stories",
    "pricing": r"pricing|prices?|plans|fees|tariffs?",
    "legal": r"legal|(terms|privacy)(-[\w-]+)?|([\w-]+-)?polic(y|ies)|tos|licen[cs]e|imprint",
    "api": r"([\w-]+-)?apis?|(api-)?ref(erence)?|sdks?|library|endpoints",
    "docs": r"docs?|documentation|guides?|manual|tutorials?|how-?to|help|hc|support|faqs?|kb|learn"
    r"|wiki|handbook|developers?",
}
_PATTERNS = {kind: re.compile(rf"/({names})[/.]") for kind, names in _NAMES.items()}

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


def host_of(url: str) -> str:
    """With its port, and without the scheme and `www.`, between which sites redirect freely."""
    return url.partition("://")[2].removeprefix("www.").partition("/")[0]


@lru_cache(maxsize=4096)
def page_type(url: str) -> PageType:
    """Judged by the path, then by the subdomain, so it is known before the fetch."""
    parts = urlsplit(url)
    subdomains = "/".join((parts.hostname or "").split(".")[:-2])
    for place in (parts.path.lower().replace("_", "-") + "/", f"/{subdomains}/"):
        for kind, pattern in _PATTERNS.items():
            if pattern.search(place):
                return kind
    return "other"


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
