"""What a question is put to: pages, which are read when need be, or a site crawled before."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, date, datetime

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.freshness.readings import take_reading
from scrapemind.page import Page
from scrapemind.progress import Progress
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store import Collection, PageFilter, Store, warm_up

MAX_URLS = 50


@dataclass(frozen=True, slots=True)
class Site:
    """A crawled site by its name, or only those of its pages that match."""

    name: str
    _: KW_ONLY
    path: str = ""
    """How the URL's path starts."""
    page_type: str = ""
    language: str = ""


Target = str | Sequence[str] | Site


@dataclass(slots=True)
class Shelf:
    """The stored collections that stand for a target, and the pages that could not be read."""

    collections: list[Collection] = field(default_factory=list)
    unreadable: list[Page] = field(default_factory=list)
    page_filter: PageFilter = field(default_factory=PageFilter)

    @property
    def failures(self) -> list[Source]:
        names = ("url", "status", "problem", "reason", "fetched_at", "title")
        return [Source(**{name: getattr(page, name) for name in names}) for page in self.unreadable]


def shelve(target: Target, store: Store, as_of: date | None, progress: Progress) -> Shelf:
    """Bring the target's pages up to date in the store. The past is never fetched."""
    if isinstance(target, Site):
        site = Collection.site(target.name)
        if not store.find(site):
            raise UsageError(f"No site is called {target.name!r}. `scrapemind list` shows them.")
        page_filter = PageFilter(
            path=target.path, page_type=target.page_type, language=target.language
        )
        return Shelf([site], page_filter=page_filter)
    addresses, shelf = _addresses(target, store.settings)
    due = [typed for url, typed in addresses.items() if not as_of and _is_due(url, store)]
    for page in _load(due, store, progress):
        if not _record(page, store):
            shelf.unreadable.append(page)
            del addresses[page.url]
    shelf.collections = [Collection.page(url) for url in addresses]
    return shelf


def is_barred(settings: Settings) -> bool:
    """Whether the asker may see only public pages, however others came to be stored."""
    return settings.foreign_urls and not settings.allow_private


def _addresses(target: str | Sequence[str], settings: Settings) -> tuple[dict[str, str], Shelf]:
    """Each URL as it is stored, with the form to fetch. One malformed among several is listed."""
    typed = [target] if isinstance(target, str) else list(target)
    if not 0 < len(typed) <= MAX_URLS:
        raise UsageError(f"Give 1 to {MAX_URLS} URLs. For more, crawl the site and ask that.")
    addresses, shelf = {}, Shelf()
    for text in typed:
        try:
            url = urls.from_user(text, files=not settings.foreign_urls)
        except UsageError:
            if len(typed) == 1:
                raise
            from scrapemind.reading import read_many

            shelf.unreadable += read_many([text], settings=settings)
        else:
            addresses[urls.identity(url)] = url
    return addresses, shelf


def _is_due(url: str, store: Store) -> bool:
    copy = store.page_info(Collection.page(url))
    if copy is None or copy.access == "file" or copy.stale:
        return True
    age = (datetime.now(UTC) - copy.fetched_at).total_seconds()
    return not 0 <= age < store.settings.max_age or _reusable(url, store) is None


def _reusable(url: str, store: Store) -> Page | None:
    """The stored copy, if these settings would read the page the same way."""
    settings, page = store.settings, store.page(Collection.page(url))
    if page is None or (is_barred(settings) and page.access != "public"):
        return None
    signs_in = bool(settings.headers or settings.cookies)
    differs = (
        signs_in != (page.access == "credentials")
        or (settings.render == "always" and not page.rendered)
        or (settings.render != "never" and page.problem == "needs_browser")
        or page.problem == "cut_short"
        or any([settings.selector, settings.ocr, settings.transcribe])
    )
    return None if differs else page


def _load(due: list[str], store: Store, progress: Progress) -> list[Page]:
    if not due:
        return []
    from scrapemind.reading.loader import PageLoader

    warm_up()  # Chroma is imported while the network is waited for.
    copies = (_reusable(urls.identity(url), store) for url in due)
    known = {page.url: page for page in copies if page}
    return list(PageLoader(due, store.settings, progress).pages(known))


def _record(page: Page, store: Store) -> bool:
    """Store a reading, and say whether the page can answer: as read, or by its last good copy."""
    known = None if page.problem == "refused" else _reusable(page.url, store)
    change = take_reading(store, page, known)
    return change != "gone" and (change != "failed" or known is not None)
