"""What kind of page a URL names. That sets its place in the queue and how soon it is due."""

import re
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
