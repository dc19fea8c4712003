"""Search a shelf of stored pages for a question, and note how far the result can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from scrapemind import store as stored
from scrapemind.errors import UsageError
from scrapemind.freshness.targets import Shelf, is_barred
from scrapemind.models.embedder import Embedder
from scrapemind.models.embedders import embedder_for
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.registry import EMBEDDER
from scrapemind.progress import Progress, Step
from scrapemind.results import Source
from scrapemind.retrieval.ranking import CANDIDATES, Found, find
from scrapemind.store import Candidates, Collection, Meter, Store
from scrapemind.text.humanize import counted
from scrapemind.text.keywords import keywords
from scrapemind.text.questions import language_of

_SHORTFALLS = {"partial": "was not read in full", "unreadable": "could not be read"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Retrieval:
    found: Found
    language: str
    """The question's."""
    sources: list[Source]
    is_site: bool
    public: bool
    gaps: list[str]
    """Why the answer could be on the page and yet not have been found."""


@dataclass(frozen=True, slots=True)
class Retriever:
    store: Store
    meter: Meter
    as_of: date | None
    progress: Progress

    def prepare(self, shelf: Shelf) -> None:
        """Put newly read pages into service."""
        for collection in shelf.collections:
            if collection.kind == "page":
                self._embed(collection)

    def _embed(self, collection: Collection, language: str = "en") -> Embedder:
        """Make the vectors that a page lacks. A site's are left to its crawl, which takes long."""
        languages = self.store.languages(collection, as_of=self.as_of)
        if collection.kind == "site":
            return embedder_for(self.store.settings, languages, self.progress)
        embedder = embedder_for(self.store.settings, [*languages, language or "?"], self.progress)
        stored.embed(self.store, collection, embedder, self.meter, self.progress, as_of=self.as_of)
        return embedder

    def retrieve(self, question: str, shelf: Shelf) -> Retrieval:
        reranker = Reranker(self.store.settings, self.progress)
        language = language_of(question, reranker.knows) or self._by_page(question, shelf)
        searches = [self._search(question, language, one, shelf) for one in shelf.collections]
        is_site = shelf.collections[0].kind == "site"
        found = find(
            question, searches, reranker if language == "en" else None, language if is_site else ""
        )
        if not found.chunks and searches[0].complete:
            raise UsageError(
                "No page of the site has that path, type and language. Widen the search; "
                "`scrapemind report NAME` lists the types and languages."
            )
        copies = {url: copy for search in searches for url, copy in search.copies.items()}
        urls = dict.fromkeys(chunk.url for chunk in found.chunks) if is_site else copies
        sources = [copies[url].source for url in urls] + shelf.failures
        gaps = [f"{s.url} {_SHORTFALLS[s.status]}. {s.reason}" for s in sources if s.status != "ok"]
        if is_site:
            gaps += self._site_gaps(shelf.collections[0], searches[0], language)
        public = not any(search.private for search in searches)
        return Retrieval(
            found=found,
            language=language,
            sources=sources,
            is_site=is_site,
            public=public,
            gaps=gaps,
        )

    def _by_page(self, question: str, shelf: Shelf) -> str:
        """Rare words are in the language of a page that has them. One alone may be a name."""
        words = keywords(question)
        for collection in shelf.collections:
            found = stored.search(self.store, collection, question, limit=1, as_of=self.as_of)
            if 2 * sum(bool(found.term_counts.get(f'"{word}"')) for word in words) >= len(words):
                return next((hit.chunk.language for hit in found.by_keywords), "") or "en"
        return "en" if question.isascii() and len(words) == 1 else ""

    def _search(
        self, question: str, language: str, collection: Collection, shelf: Shelf
    ) -> Candidates:
        embedder = self._embed(collection, language)
        self.progress(Step("search", f"Searching {collection.name}"))
        with self.meter.embedding(embedder, [question]):
            vector = embedder.embed_question(question)
        candidates = stored.search(
            *(self.store, collection, question, embedder, vector),
            limit=CANDIDATES,
            page_filter=shelf.page_filter,
            as_of=self.as_of,
            progress=self.progress,
        )
        if not candidates.pages:
            when = f" for {self.as_of}" if self.as_of else ""
            raise UsageError(
                f"Nothing of {collection.name} is stored{when}. `scrapemind list` and "
                "`scrapemind history URL` show what is; ask a crawled page with --site and --path."
            )
        if candidates.private and is_barred(self.store.settings):
            raise UsageError(
                f"{collection.name} is not public. Set SCRAPEMIND_ALLOW_PRIVATE=1 to open it here."
            )
        return candidates

    def _site_gaps(self, site: Collection, search: Candidates, language: str) -> Iterator[str]:
        name = site.name
        if not search.complete:
            yield (
                f"Some of {name} has no vectors yet, and was searched by keyword alone. "
                f"`scrapemind refresh {name}` makes them."
            )
        elif language != "en" and self._embed(site).name == EMBEDDER.name:
            yield f"The vectors of {name} are for English, so ask in English."
        unread = self.store.unread_pages(site)
        if short := unread + search.partial_pages:
            yield (
                f"{counted(short, 'page')} of {name} could be read only in part or not at all. "
                f"`scrapemind decisions {name}` says why."
            )
