"""Stored pages as they were read. Nothing is fetched."""

from scrapemind.page import Page
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.store import Store


def stored_page(
    url: str, *, site: str = "", content_hash: str = "", settings: Settings | None = None
) -> tuple[Page, Source] | None:
    """The current version of a page, by the URL that a `Source` gives. None if there is none.

    Of copies read with different credentials, it is the one with the source's `content_hash`, or
    else the latest. Where URLs come from others, such a copy is given only for its hash.
    """
    with Store(settings) as store:
        collections = [Collection.site(site)] if site else store.page_collections(url)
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
