"""Whose copy of a page a request may see: that of the credentials and headers that it carries."""

from scrapemind import urls
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store


def own_collection(store: Store, url: str, settings: Settings) -> Collection:
    """Where the page at `url`, as `urls.from_user` gives it, is kept for these settings."""
    name = urls.stored_name(url)
    if not (settings.headers or settings.cookies or urls.redact(url) != url):
        return Collection.page(name)
    from scrapemind.reading.http.credentials import Credentials

    presented = Credentials(settings, [url]).presented()
    return Collection.page(name, owner=presented and store.digest(presented))
