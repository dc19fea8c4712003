"""When an earlier answer still holds: the same question, model and stored content."""

from collections.abc import Sequence
from dataclasses import replace

from scrapemind import __version__
from scrapemind.answering.drafters import drafter_for
from scrapemind.context import CallContext
from scrapemind.freshness.targets import Corpus, is_barred
from scrapemind.models.registry import choose_model
from scrapemind.results import Answer
from scrapemind.store import Collection, PageInfo, cache_answer, cached_answer
from scrapemind.store.crawls import unsearched


class CacheEntry:
    """The place in the cache of one question, given with the questions before it."""

    def __init__(self, questions: Sequence[str], corpus: Corpus, context: CallContext) -> None:
        self.store, self.corpus, self.as_of = context.store, corpus, context.as_of
        settings = context.settings
        asked = list(questions), self.as_of, corpus.page_filter, len(corpus.unreadable)
        read = settings.selector, settings.embedder, is_barred(settings)
        models = [choose_model(settings, public=public) for public in (True, False)]
        revisions = [drafter_for(model, context).revision for model in models]
        content = [(one.key, self._state(one)) for one in corpus.collections]
        self._key = repr((__version__, asked, read, revisions, content))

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
        if not (self.corpus.unreadable or answer.model_failed):
            cache_answer(self.store, self._key, answer, self.corpus.collections)

    def _state(self, collection: Collection) -> object:
        if collection.kind == "page":
            copy = self.store.page_info(collection, as_of=self.as_of)
            return copy and (copy.content_hash, copy.access)
        missed = unsearched(self.store, collection, self.corpus.page_filter)
        return self.store.revision(collection), missed

    def _unchanged(self, answer: Answer) -> dict[str, PageInfo]:
        """The stored copies of the answer's sources, or nothing if any is another by now."""
        copies, first = {}, self.corpus.collections[0]
        pages = {collection.name: collection for collection in self.corpus.collections}
        for source in answer.sources:
            collection = first if first.kind == "site" else pages.get(source.url)
            copy = collection and self.store.page_info(collection, source.url, as_of=self.as_of)
            if not copy or (copy.content_hash, copy.status) != (source.content_hash, source.status):
                return {}
            copies[source.url] = copy
        return copies
