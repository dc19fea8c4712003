"""When an earlier answer still holds: the same question, model and stored content."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from scrapemind import __version__
from scrapemind.freshness.targets import Shelf, is_barred
from scrapemind.results import Answer
from scrapemind.store import Collection, PageInfo, Store, cache_answer, cached_answer


class Slot:
    """The place in the cache of one question, given with the questions before it."""

    def __init__(
        self, store: Store, shelf: Shelf, as_of: date | None, questions: Sequence[str]
    ) -> None:
        self.store, self.shelf, self.as_of = store, shelf, as_of
        settings = store.settings
        asked = (
            list(questions),
            as_of,
            shelf.page_filter,
            settings.selector,
            len(shelf.unreadable),
        )
        models = (settings.model, settings.gemini_model, bool(settings.gemini_key))
        content = [(one.key, self._state(one)) for one in shelf.collections]
        self._key = repr(
            (__version__, asked, models, settings.embedder, is_barred(settings), content)
        )

    def get(self) -> Answer | None:
        """The answer, dated by the latest reading of its pages."""
        answer = cached_answer(self.store, self._key)
        copies = answer and self._unchanged(answer)
        if not answer or not copies:
            return None
        return replace(
            answer,
            sources=[copy.source for copy in copies.values()],
            chunks=[replace(c, fetched_at=copies[c.url].fetched_at) for c in answer.chunks],
        )

    def put(self, answer: Answer) -> None:
        if not self.shelf.unreadable:
            cache_answer(self.store, self._key, answer, self.shelf.collections)

    def _state(self, collection: Collection) -> object:
        if collection.kind == "page":
            copy = self.store.page_info(collection, as_of=self.as_of)
            return copy and (copy.content_hash, copy.access)

        return self.store.revision(collection), self.store.unread_pages(collection)

    def _unchanged(self, answer: Answer) -> dict[str, PageInfo]:
        """The stored copies of the answer's sources, or nothing if any is another by now."""
        copies, first = {}, self.shelf.collections[0]
        for source in answer.sources:
            collection = first if first.kind == "site" else Collection.page(source.url)
            copy = self.store.page_info(collection, source.url, as_of=self.as_of)
            if not copy or (copy.content_hash, copy.status) != (source.content_hash, source.status):
                return {}
            copies[source.url] = copy
        return copies
