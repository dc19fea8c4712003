"""Knowing a page whose address is its only key, such as a share link or a reset link."""

import re
from urllib.parse import urlsplit

from scrapemind.page import Page
from scrapemind.reading.http.response import Response
from scrapemind.urls.tokens import has_named_token, has_token

_NO_REFERRER = re.compile(r"no-referrer(?!-)", re.IGNORECASE)
_NO_REFERRER_TAG = re.compile(rb"content=[\"']?no-referrer(?!-)", re.IGNORECASE)
_NOT_FOR_CACHES = re.compile(r"\b(private|no-store)\b", re.IGNORECASE)


def is_unlisted(page: Page, response: Response) -> bool:
    """A token alone may be any id, so the path or the server must also treat it as a secret."""
    addresses = (page.url, page.final_url)
    if any(map(has_named_token, addresses)):
        return True
    if not any(map(has_token, addresses)):
        return False
    hides_address = (
        "noindex" in page.robots
        or _NO_REFERRER.search(response.headers.get("referrer-policy", ""))
        or _NO_REFERRER_TAG.search(response.body)
    )
    # Many public sites forbid caching too, but they offer the address to search engines.
    is_offered = page.canonical and urlsplit(page.canonical).path == urlsplit(page.final_url).path
    is_uncached = _NOT_FOR_CACHES.search(response.headers.get("cache-control", ""))
    return bool(hides_address or (is_uncached and not is_offered))
