"""What a question is put to: pages, which are read when need be, or a site crawled before."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import UTC, datetime
from weakref import WeakValueDictionary

from scrapemind import urls
from scrapemind.context import CallContext
from scrapemind.errors import UsageError
from scrapemind.freshness.owners import own_collection
from scrapemind.freshness.readings import take_reading
from scrapemind.models.embedder import Embedder
from scrapemind.models.embedders import embedder_for
from scrapemind.page import Page
from scrapemind.progress import Progress
from scrapemind.results import Source
from scrapemind.settings import Settings
from scrapemind.store import Collection, PageFilter, Store, embed, warm_up

MAX_URLS = 50

_turns: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()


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
class Corpus:
    """The stored collections that stand for a target, and the pages that could not be read."""

    collections: list[Collection] = field(default_factory=list)
    unreadable: list[Page] = field(default_factory=list)
    page_filter: PageFilter = field(default_factory=PageFilter)

    @property
    def failures(self) -> list[Source]:
        names = ("url", "status", "problem", "reason", "fetched_at", "title")
        return [Source(**{name: getattr(page, name) for name in names}) for page in self.unreadable]

    @property
    def why_unreadable(self) -> str:
        pages = self.unreadable
        return " ".join(f"{p.url}: {p.reason}" if len(pages) > 1 else str(p.reason) for p in pages)


def make_fresh(
    target: Target | Corpus,
    context: CallContext,
    on_read: Callable[[list[str]], None] | None = None,
) -> Corpus:
    """Read, store and embed what is due. Threads with one target take turns, to do it once.

    A `Corpus` has been read already. `on_read` hears the main language of each page or site, before
    anything is embedded.
    """
    with _turns.setdefault(repr(target), threading.Lock()):
        corpus = target if isinstance(target, Corpus) else _read_due(target, context)
        if on_read:
            spoken = (context.store.languages(c, as_of=context.as_of) for c in corpus.collections)
            on_read([next(iter(shares), "") for shares in spoken])
        for collection in corpus.collections:
            if collection.kind == "page":
                make_searchable(collection, context)
    return corpus


def make_searchable(collection: Collection, context: CallContext, language: str = "en") -> Embedder:
    """Make the vectors that a question in this language needs. A site's are left to its crawl."""
    store, progress, as_of = context.store, context.progress, context.as_of
    languages = store.languages(collection, as_of=as_of)
    if collection.kind == "site":
        return embedder_for(store.settings, languages, progress)
    embedder = embedder_for(store.settings, [*languages, language or "?"], progress)
    embed(store, collection, embedder, context.meter, progress, as_of=as_of)
    return embedder


def _read_due(target: Target, context: CallContext) -> Corpus:
    """The past is never fetched."""
    store, as_of = context.store, context.as_of
    if isinstance(target, Site):
        site = Collection.site(target.name)
        if not store.find(site):
            raise UsageError(f"No site is called {target.name!r}. `scrapemind list` shows them.")
        page_filter = PageFilter(
            path=target.path, page_type=target.page_type, language=target.language
        )
        return Corpus([site], page_filter=page_filter)
    addresses, corpus = _addresses(target, store)
    due = {one: url for one, url in addresses.items() if not as_of and _is_due(one, store)}
    for collection, page in _load(due, store, context.progress):
        if not _record(collection, page, store):
            corpus.unreadable.append(replace(page, status="unreadable", blocks=[]))
            del addresses[collection]
    corpus.collections = list(addresses)
    return corpus


def is_barred(settings: Settings) -> bool:
    """Whether the asker may see only public pages, however others came to be stored."""
    return settings.foreign_urls and not settings.allow_private


def _addresses(target: str | Sequence[str], store: Store) -> tuple[dict[Collection, str], Corpus]:
    """Each page's collection, with the URL to fetch. One malformed among several is listed."""
    settings = store.settings
    typed = [target] if isinstance(target, str) else list(target)
    if not 0 < len(typed) <= MAX_URLS:
        raise UsageError(f"Give 1 to {MAX_URLS} URLs. For more, crawl the site and ask that.")
    addresses, corpus = {}, Corpus()
    for text in typed:
        try:
            url = urls.from_user(text, files=not settings.foreign_urls)
        except UsageError:
            if len(typed) == 1:
                raise
            from scrapemind.reading import read_many

            corpus.unreadable += read_many([text], settings=settings)
        else:
            addresses[own_collection(store, url, settings)] = url
    for name, copies in Counter(collection.name for collection in addresses).items():
        if copies > 1:
            raise UsageError(f"{name} is given with different credentials. Ask with one at a time.")
    return addresses, corpus


def _is_due(collection: Collection, store: Store) -> bool:
    copy = store.page_info(collection)
    if copy is None or copy.access == "file" or copy.stale:
        return True
    age = (datetime.now(UTC) - copy.fetched_at).total_seconds()
    return not 0 <= age < store.settings.max_age or _reusable(collection, store) is None


def _reusable(collection: Collection, store: Store) -> Page | None:
    """The stored copy, if these settings would read the page the same way."""
    settings, page = store.settings, store.page(collection)
    if page is None or (is_barred(settings) and page.access != "public"):
        return None
    differs = (
        (settings.render == "always" and not page.rendered)
        or (settings.render != "never" and (page.problem == "needs_browser" or page.render_skipped))
        or page.problem == "cut_short"
        or any([settings.selector, settings.ocr, settings.transcribe])
    )
    return None if differs else page


def _load(
    due: dict[Collection, str], store: Store, progress: Progress
) -> Iterator[tuple[Collection, Page]]:
    """Each owner's pages are read apart, so that none is read with another's credentials."""
    if not due:
        return
    from scrapemind.reading.loader import PageLoader

    warm_up()  # Chroma is imported while the network is waited for.
    for owner in dict.fromkeys(collection.owner for collection in due):
        own = {collection: url for collection, url in due.items() if collection.owner == owner}
        known = {urls.identity(url): c for one, url in own.items() if (c := _reusable(one, store))}
        pages = list(PageLoader(list(own.values()), store.settings, progress).pages(known))
        yield from zip(own, pages, strict=True)


def _record(collection: Collection, page: Page, store: Store) -> bool:
    """Store a reading, and say whether the page can answer: as read, or by its last good copy."""
    known = None if page.problem == "refused" else _reusable(collection, store)
    change = take_reading(store, collection, page, known)
    return change not in ("gone", "locked") and (change != "failed" or known is not None)
