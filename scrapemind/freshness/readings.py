"""What a new reading of a page does to the copy held: replace it, retire it, or leave it stale."""

import re
from dataclasses import replace
from typing import Literal

from scrapemind.page import Page
from scrapemind.store.collection import Collection
from scrapemind.store.store import Change, Store

SHORT_WORDS = 50
EMPTY_CHARACTERS = 16

_PASSING = ("cut_short", "timeout", "network", "wall", "needs_browser")
_OUTAGE = re.compile(
    r"(?:down for|under|scheduled|undergoing) maintenance|be (?:right )?back|try again later"
    r"|temporarily (?:unavailable|offline|down)|something went wrong|(?:server|database) error"
    r"|error establishing",
    re.IGNORECASE,
)


def is_gone(page: Page) -> bool:
    return page.http_status in (404, 410) or page.problem == "soft_404"


def is_turned_away(page: Page) -> bool:
    return page.http_status in (401, 403) or page.problem == "wall"


def failure_of(page: Page, content_hash: str, words: int) -> Page | None:
    """The failure to record, if a copy with this hash and length is better than the new reading.

    That is so if the page came unreadable, cut short, walled, emptied or as a notice of an outage.
    """
    if page.status == "unreadable":
        return page
    if not content_hash or page.content_hash == content_hash:
        return None
    if page.problem in _PASSING:
        return page
    if words < SHORT_WORDS or count_words(page) >= SHORT_WORDS:
        return None
    main = [block for block in page.blocks if block.main]
    if sum(len(block.text) for block in main if block.kind != "heading") < EMPTY_CHARACTERS:
        return replace(page, problem="empty", reason="The page is suddenly empty. Try again later.")
    if count_words(page) < words / 4 and any(_OUTAGE.search(block.text) for block in main):
        return replace(page, problem="empty", reason="The site reports an outage. Try again later.")
    return None


def count_words(page: Page) -> int:
    """Of the main content, at six characters to a word, since some scripts have no spaces."""
    return sum(len(block.text) for block in page.blocks if block.main) // 6


def take_reading(
    store: Store, collection: Collection, page: Page, known: Page | None
) -> Change | Literal["gone", "failed", "locked"]:
    """Record a reading of a single page. `known` is the stored copy, if that may stand in.

    A copy whose credentials were refused is `locked`: it is kept, but stands in for no reading
    until one has succeeded again.
    """
    if is_gone(page):
        store.retire(collection, page.url, "gone")
        if not collection.owner:
            store.note_gone(page)
        return "gone"
    held = (known.content_hash, count_words(known)) if known else ("", 0)
    if not (failure := failure_of(page, *held)):
        return store.put(collection, page)
    if not known:
        return "failed"
    copy = store.page_info(collection)
    was_locked = copy is not None and copy.stale and copy.problem == "wall"
    is_locked = known.access == "credentials" and (was_locked or is_turned_away(page))
    store.note_failure(collection, replace(failure, problem="wall") if is_locked else failure)
    return "locked" if is_locked else "failed"
