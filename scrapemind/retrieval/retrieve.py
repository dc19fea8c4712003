"""Search a corpus for a question, and note how far the result can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from scrapemind.chunking.chunks import Chunk
from scrapemind.context import CallContext
from scrapemind.errors import UsageError
from scrapemind.freshness.targets import Corpus, is_barred, make_searchable
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.registry import EMBEDDER, MULTILINGUAL_RERANKER, RERANKER
from scrapemind.progress import Step
from scrapemind.results import Source
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import CANDIDATES, Found, find
from scrapemind.store import Candidates, Collection, search
from scrapemind.store.crawls import unsearched
from scrapemind.text.humanize import counted
from scrapemind.text.keywords import keywords
from scrapemind.text.questions import language_of

_NEAR_PASSAGES = 3
_SHORTFALLS = {"partial": "was not read in full", "unreadable": "could not be read"}
_UNSEARCHED = {
    "over_budget": "over the page budget",
    "denied": "denied by a rule",
    "failed": "that failed",
    "not_reached": "that the crawl has not reached",
    "partial": "read only in part",
}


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
    pages: Pages
    reserve_sources: dict[str, Source]
    """By URL, the pages that a second look may turn to."""

    def led_by(self, chunk: Chunk) -> "Retrieval":
        sources = self.sources
        if self.is_site and (source := self.reserve_sources[chunk.url]) not in sources:
            sources = [source, *sources]
        return replace(self, found=self.found.led_by(chunk), sources=sources)

    @property
    def by_page(self) -> list[Found]:
        """What was found on each page that was named. A site counts as one."""
        urls = dict.fromkeys(chunk.url for chunk in self.found.chunks)
        return [self.found] if self.is_site else [self.found.on_page(url) for url in urls]


def retrieve(question: str, corpus: Corpus, context: CallContext) -> Retrieval:
    language = language_of(question, lambda word: reranker_for(context, True).knows(word))
    language = language or _by_page(question, corpus, context)
    searches = [_search(question, language, one, corpus, context) for one in corpus.collections]
    is_site = corpus.collections[0].kind == "site"
    found = find(question, language, searches, partial(reranker_for, context), is_site=is_site)
    if not found.chunks and searches[0].complete:
        raise UsageError(
            "No page of the site has that path, type and language. Widen the search; "
            "`scrapemind report NAME` lists the types and languages."
        )
    copies = {url: copy for one in searches for url, copy in one.copies.items()}
    urls = dict.fromkeys(chunk.url for chunk in found.chunks) if is_site else copies
    sources = [copies[url].source for url in urls] + corpus.failures
    gaps = [f"{s.url} {_SHORTFALLS[s.status]}. {s.reason}" for s in sources if _is_short(s, found)]
    if is_site:
        gaps += _site_gaps(corpus, searches[0], language, context)
    return Retrieval(
        found=found,
        language=language,
        sources=sources,
        is_site=is_site,
        public=not any(one.private for one in searches),
        gaps=gaps,
        reserve_sources={url: copy.source for url, copy in copies.items()},
        pages=Pages(partial(_chunks_of, corpus, context)),
    )


def reranker_for(context: CallContext, english: bool) -> Reranker:
    model = RERANKER if english else MULTILINGUAL_RERANKER
    return Reranker(context.settings, context.progress, model)


def _chunks_of(corpus: Corpus, context: CallContext, url: str) -> list[Chunk]:
    holders = (one for one in corpus.collections if one.kind == "site" or one.name == url)
    return context.store.chunks(next(holders), url, as_of=context.as_of)


def _is_short(source: Source, found: Found) -> bool:
    """A gap at a known place matters only if it is among the best passages."""
    if source.problem != "gaps":
        return source.status != "ok"
    near = (one for one in found.passages[:_NEAR_PASSAGES] if one.chunk.url == source.url)
    return any(
        part.kind == "gap" and part.parent == one.chunk.part_at(one.passage.end - 1).parent
        for one in near
        for part in one.chunk.parts
    )


def _by_page(question: str, corpus: Corpus, context: CallContext) -> str:
    """Rare words are in the language of a page that has them. One alone may be a name."""
    for collection in corpus.collections:
        spoken = next(iter(context.store.languages(collection, as_of=context.as_of)), "") or "en"
        found = search(
            context.store, collection, question, limit=1, language=spoken, as_of=context.as_of
        )
        counts = found.term_counts.values()
        if 2 * sum(map(bool, counts)) >= len(counts) or not (spoken == "en" or question.isascii()):
            return next((hit.chunk.language for hit in found.by_keywords), "") or spoken
    return "en" if question.isascii() and len(keywords(question)) == 1 else ""


def _search(
    question: str, language: str, collection: Collection, corpus: Corpus, context: CallContext
) -> Candidates:
    embedder = make_searchable(collection, context, language)
    context.progress(Step("search", f"Searching {collection.name}"))
    with context.meter.embedding(embedder, [question]):
        vector = embedder.embed_question(question)
    candidates = search(
        *(context.store, collection, question, embedder, vector),
        limit=CANDIDATES,
        language=language,
        page_filter=corpus.page_filter,
        as_of=context.as_of,
        progress=context.progress,
    )
    if not candidates.pages:
        when = f" for {context.as_of}" if context.as_of else ""
        raise UsageError(
            f"Nothing of {collection.name} is stored{when}. `scrapemind list` and "
            "`scrapemind history URL` show what is; ask a crawled page with --site and --path."
        )
    if candidates.private and is_barred(context.settings):
        raise UsageError(
            f"{collection.name} is not public. Set SCRAPEMIND_ALLOW_PRIVATE=1 to open it here."
        )
    return candidates


def _site_gaps(
    corpus: Corpus, candidates: Candidates, language: str, context: CallContext
) -> Iterator[str]:
    site, page_filter = corpus.collections[0], corpus.page_filter
    name = site.name
    if not candidates.complete:
        yield (
            f"Some of {name} has no vectors yet, and was searched by keyword alone. "
            f"`scrapemind refresh {name}` makes them."
        )
    elif language != "en" and make_searchable(site, context).name == EMBEDDER.name:
        yield f"The vectors of {name} are for English, so keywords alone were of use."
    missed = unsearched(context.store, site, page_filter)
    if counts := [(n, why) for field, why in _UNSEARCHED.items() if (n := getattr(missed, field))]:
        listed = "; ".join(f"{counted(n, 'page')} of {name} {why}" for n, why in counts)
        yield f"Not searched in full: {listed}. `scrapemind decisions {name}` lists them."
