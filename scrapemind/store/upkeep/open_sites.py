"""Which stored sites may be shown to someone who is not their owner."""

from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.store import Store
from scrapemind.store.upkeep.inventory import Stored, stored


def is_public(store: Store, collection: Collection) -> bool:
    """Whether it has pages, and anyone could have read each of them."""
    return {copy.access for copy in store.stream_page_infos(collection)} == {"public"}


def open_sites(settings: Settings, *, public_only: bool) -> list[Stored]:
    sites = [entry for entry in stored(settings=settings) if entry.kind == "site"]
    with Store(settings) as store:
        return [s for s in sites if not public_only or is_public(store, Collection.site(s.name))]
