"""The library's ways of putting a question: `ask`, `search`, and `index` to get ready for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import groupby

from scrapemind.answering import evidence, loading
from scrapemind.answering.cache import CacheEntry
from scrapemind.answering.claims.asking import answer_statement
from scrapemind.answering.draft import Question
from scrapemind.answering.drafters import draft
from scrapemind.answering.follow_up import resolve
from scrapemind.answering.outcome import check_drafts
from scrapemind.answering.wording.findings import stale_notes
from scrapemind.context import CallContext, open_context
from scrapemind.errors import ScrapeMindError
from scrapemind.freshness.targets import Corpus, Target, make_fresh
from scrapemind.models.registry import answer_model
from scrapemind.page import Page
from scrapemind.parallel import in_order
from scrapemind.progress import Progress, Stopwatch, silent
from scrapemind.results import Answer, FoundChunk
from scrapemind.retrieval.retrieve import retrieve
from scrapemind.settings import Settings
from scrapemind.text.questions import cleaned, language_of

OnFound = Callable[[list[FoundChunk]], None]


def ask(
    target: Target | Corpus,
    question: str,
    *,
    earlier: Sequence[str] = (),
    as_of: date | None = None,
    on_found: OnFound | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Answer:
    """Answer from a URL, several URLs or a `Site` alone, or say why not.

    `earlier` are the questions before this one, which may explain its "it". `as_of` answers from
    what was stored on that day. `on_found` gets the chunks before the model has read them.
    """
    typed, earlier = cleaned(question), [cleaned(turn) for turn in earlier]
    with open_context(settings or Settings(), progress, as_of=as_of) as context:
        return _ask(target, typed, context, earlier, on_found)


def ask_many(
    questions: Iterable[tuple[Target | Corpus, str]],
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Iterator[Future[Answer]]:
    """Ask unrelated questions side by side. Each `result()`, in order, is what `ask` would give."""
    settings = settings or Settings()
    at_once = loading.at_once(settings, may_review=True)

    def one(pair: tuple[Target | Corpus, str]) -> Answer:
        with open_context(settings, progress, as_of=as_of, batched=at_once > 1) as context:
            return _ask(pair[0], cleaned(pair[1]), context)

    # English and other languages take turns, as their models do not fit in memory together.
    runs = groupby(questions, lambda pair: language_of(pair[1], lambda word: True) == "en")
    return (answer for _, run in runs for answer in in_order(one, run, at_once))


def search(
    target: Target,
    question: str,
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> list[FoundChunk]:
    """The chunks that `ask` would answer from, best first. No language model reads them."""
    question = cleaned(question)
    with open_context(settings or Settings(), progress, as_of=as_of) as context:
        corpus = _corpus(target, question, context, reader=False)
        if not corpus.collections:
            raise ScrapeMindError(corpus.why_unreadable)
        return evidence.shown(retrieve(question, corpus, context).found)


def index(
    urls: str | Sequence[str], *, settings: Settings | None = None, progress: Progress = silent
) -> list[Page]:
    """Read, store and embed pages ahead of a question. Those that are unreadable come last."""
    with open_context(settings or Settings(), progress) as context:
        corpus = make_fresh(urls, context)
        return [*filter(None, map(context.store.page, corpus.collections)), *corpus.unreadable]


def _ask(
    target: Target | Corpus,
    typed: str,
    context: CallContext,
    earlier: Sequence[str] = (),
    on_found: OnFound | None = None,
) -> Answer:
    watch = Stopwatch()
    corpus = _corpus(target, typed, context, reader=True)
    watch.lap("read")
    if not corpus.collections:
        return Answer(
            status="unreadable",
            question=typed,
            message=corpus.why_unreadable,
            sources=corpus.failures,
            timings=watch.laps(),
        )
    question = Question(resolve(typed, earlier, partial(_support, corpus, context)), typed, earlier)
    entry = CacheEntry([*earlier, typed], corpus, context)
    if (answer := entry.get()) is None:
        if (answer := answer_statement(typed, corpus, context)) is None:
            retrieval = retrieve(question.text, corpus, context)
            watch.lap("search")
            if on_found:
                on_found(evidence.shown(retrieval.found))
            drafts = draft(question, retrieval, context)
            answer = check_drafts(drafts, question, retrieval, context)
        watch.lap("answer")
        entry.put(answer)
    message = " ".join(filter(None, [answer.message, *_notes(answer, question)]))
    return replace(answer, message=message, usage=context.meter.usage, timings=watch.laps())


def _corpus(
    target: Target | Corpus, question: str, context: CallContext, *, reader: bool
) -> Corpus:
    """The models are loaded meanwhile."""
    load = partial(
        loading.start, context.settings, question, reader=reader, batched=context.batched
    )
    load()
    return make_fresh(target, context, on_read=load)


def _support(corpus: Corpus, context: CallContext, reading: str) -> float:
    """How well the pages bear out one reading of a follow-up, as log-odds."""
    passages = retrieve(reading, corpus, context).found.passages
    return max((one.relevance for one in passages if one.relevance is not None), default=0)


def _notes(answer: Answer, question: Question) -> Iterator[str]:
    yield from stale_notes(answer.sources)
    if question.text != question.typed and not answer_model(answer.model).is_remote:
        yield f"Taken as: {question.text}"
