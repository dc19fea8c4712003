"""Whose copy of a page a request may see: that of its tenant, credentials and headers."""

from scrapemind import urls
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store


def own_collection(store: Store, url: str, settings: Settings) -> Collection:
    """Where the page at `url`, as `urls.from_user` gives it, is kept for these settings."""
    tenant = settings.tenant and f"{settings.tenant}/"
    return Collection.page(urls.stored_name(url), owner=tenant + _digest(store, url, settings))


def _digest(store: Store, url: str, settings: Settings) -> str:
    if not (settings.headers or settings.cookies or urls.redact(url) != url):
        return ""
    from scrapemind.reading.http.credentials import Credentials

    presented = Credentials(settings, [url]).presented()
    return presented and store.digest(presented)
