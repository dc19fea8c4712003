"""Stored pages as they were read. Nothing is fetched."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from scrapemind.page import Page
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store.collection import VERSIONS, Collection
from scrapemind.store.database import stamp
from scrapemind.store.store import Store

Standing = Literal["current", "changed", "gone", "forgotten"]
"""What has become of the pages that a result was drawn from, from best to worst."""


class StoreState(NamedTuple):
    """Equal for as long as no page or tracked answer is added, changed or removed."""

    content: int
    erasures: int
    tracked: int
    """0 if nothing is tracked."""


def stored_page(
    url: str, *, site: str = "", content_hash: str = "", settings: Settings | None = None
) -> tuple[Page, Source] | None:
    """The current version of a page, by the URL that a `Source` gives. None if there is none.

    Of copies read with different credentials, it is the one with the source's `content_hash`, or
    else the latest. Where URLs come from others, such a copy is given only for its hash.
    """
    with Store(settings) as store:
        collections = _holders(store, url, site)
        infos = {one: info for one in collections if (info := store.page_info(one, url))}
        named = [one for one, info in infos.items() if info.content_hash == content_hash]
        others = [one for one in infos if not (one.owner and store.settings.foreign_urls)]
        for collection in named + others:
            if page := store.page(collection, url):
                return page, infos[collection].source
    return None


def site_pages(name: str, *, settings: Settings | None = None) -> list[Source]:
    """A site's stored pages, the most recently changed first."""
    with Store(settings) as store:
        infos = store.page_infos(Collection.site(name))
    return [info.source for info in sorted(infos, key=lambda info: info.since, reverse=True)]


def store_state(*, settings: Settings | None = None) -> StoreState:
    """Cheap enough to poll."""
    with Store(settings) as store:
        revisions = store.db.column("SELECT revision FROM collections")
        tracked = tuple(store.db.column("SELECT state FROM tracked"))
        return StoreState(hash(tuple(revisions)), store.erasures(), hash(tracked) if tracked else 0)


def standing(
    sources: Iterable[Source | Page],
    *,
    site: str = "",
    whole_since: datetime | None = None,
    settings: Settings | None = None,
) -> Standing:
    """Whether the store still holds these sources as they were read.

    `whole_since` is for a result that speaks of a whole site, which any newer page outdates.
    """
    with Store(settings) as store:
        found = [_standing(store, one, site) for one in sources if one.status != "unreadable"]
        if site and not (row := store.find(Collection.site(site))):
            return "forgotten"
        newer = f"SELECT 1 FROM {VERSIONS} WHERE g.collection = ? AND since > ?"
        if site and whole_since and store.db.value(newer, (row, stamp(whole_since))):
            found.append("changed")
    return max(found, key=get_args(Standing).index, default="current")


def _standing(store: Store, source: Source | Page, site: str) -> Standing:
    """Of several owners' copies, the one that counts is the latest that has had this content."""
    sql = f"SELECT content_hash FROM {VERSIONS} WHERE g.collection = ? AND g.url = ?"
    kept = {
        one: hashes
        for one in _holders(store, source.url, site)
        if (hashes := store.db.column(sql, (store.find(one), source.url)))
    }
    if not kept:
        return "forgotten"
    holder = max(kept, key=lambda one: source.content_hash in kept[one])
    if not (copy := store.page_info(holder, source.url)):
        return "gone"
    return "current" if copy.content_hash == source.content_hash else "changed"


def _holders(store: Store, url: str, site: str) -> list[Collection]:
    if site:
        return [Collection.site(site)]
    tenant = store.settings.tenant and f"{store.settings.tenant}/"
    return [one for one in store.page_collections(url) if one.owner.startswith(tenant)]
