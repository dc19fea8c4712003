"""Stored pages as they were read. Nothing is fetched."""

from scrapemind.page import Page
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.store import Store


def stored_page(
    url: str, *, site: str = "", settings: Settings | None = None
) -> tuple[Page, Source] | None:
    """The current version of a page, by the URL that a `Source` gives. None if there is none."""
    collection = Collection.site(site) if site else Collection.page(url)
    with Store(settings) as store:
        page, info = store.page(collection, url), store.page_info(collection, url)
    return (page, info.source) if page and info else None


def site_pages(name: str, *, settings: Settings | None = None) -> list[Source]:
    """A site's stored pages, the most recently changed first."""
    with Store(settings) as store:
        infos = store.page_infos(Collection.site(name))
    return [info.source for info in sorted(infos, key=lambda info: info.since, reverse=True)]
