"""The library's ways of putting a question: `ask`, `search`, and `index` to get ready for them."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from functools import partial
from weakref import WeakValueDictionary

from scrapemind.answering import cache, evidence, loading
from scrapemind.answering.choice import choose_model, is_remote
from scrapemind.answering.follow_up import stand_alone
from scrapemind.answering.respond import Responder
from scrapemind.errors import ScrapeMindError
from scrapemind.freshness.targets import Shelf, Target, shelve
from scrapemind.models.local.reader import many_expected
from scrapemind.page import Page
from scrapemind.parallel import in_order
from scrapemind.progress import Progress, silent
from scrapemind.results import Answer, FoundChunk
from scrapemind.retrieval.retriever import Retrieval, Retriever
from scrapemind.settings import Settings
from scrapemind.store import Meter, Store
from scrapemind.text.humanize import ago
from scrapemind.text.questions import cleaned

_SIDE_BY_SIDE = 3  # One question is searched while the reader has two.
_turns: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()


def ask(
    target: Target,
    question: str,
    *,
    earlier: Sequence[str] = (),
    as_of: date | None = None,
    on_found: Callable[[list[FoundChunk]], None] | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Answer:
    """Answer from a URL, several URLs or a `Site` alone, or say why not.

    `earlier` are the questions before this one, which may explain its "it". `as_of` answers from
    what was stored on that day. `on_found` gets the chunks before the model has read them.
    """
    settings, typed = settings or Settings(), cleaned(question)
    question = stand_alone(typed, [cleaned(turn) for turn in earlier])
    clock, meter = _Clock(), Meter(settings)
    loading.start(settings, reader=True)
    with Store(settings) as store:
        retriever = Retriever(store, meter, as_of, progress)
        shelf = _ready(target, retriever)
        clock.lap("read")
        if not shelf.collections:
            message, sources = _why_unreadable(shelf), shelf.failures
            answer = Answer(status="unreadable", question=typed, message=message, sources=sources)
            return replace(answer, timings=clock.laps())

        slot = cache.Slot(store, shelf, as_of, [*earlier, typed])
        if (kept := slot.get()) is not None:
            answer = kept
        else:
            retrieval = retriever.retrieve(question, shelf)
            clock.lap("search")
            if on_found:
                on_found(_chunks(retrieval))
            responder = Responder(question, typed, earlier, retrieval, retriever)
            answer = replace(responder.respond(), sources=retrieval.sources)
            clock.lap("answer")
            if not answer.model_failed:
                slot.put(answer)
    notes = [answer.message, *_ages(answer)]
    if question != typed and answer.model.startswith("local"):
        notes.append(f"Taken as: {question}")
    message = " ".join(filter(None, notes))
    return replace(answer, message=message, usage=meter.usage, timings=clock.laps())


def ask_many(
    questions: Iterable[tuple[Target, str]],
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Iterator[Future[Answer]]:
    """Ask unrelated questions side by side. Each `result()`, in order, is what `ask` would give."""
    settings = settings or Settings()
    one = partial(ask, as_of=as_of, settings=settings, progress=progress)
    local = not is_remote(choose_model(settings, public=True)) and settings.embedder != "gemini"
    many_expected.set()
    return in_order(lambda pair: one(*pair), questions, _SIDE_BY_SIDE if local else 1)


def search(
    target: Target,
    question: str,
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> list[FoundChunk]:
    """The chunks that `ask` would answer from, best first. No language model reads them."""
    settings, question = settings or Settings(), cleaned(question)
    loading.start(settings, reader=False)
    with Store(settings) as store:
        retriever = Retriever(store, Meter(settings), as_of, progress)
        shelf = _ready(target, retriever)
        if not shelf.collections:
            raise ScrapeMindError(_why_unreadable(shelf))
        return _chunks(retriever.retrieve(question, shelf))


def index(
    urls: str | Sequence[str], *, settings: Settings | None = None, progress: Progress = silent
) -> list[Page]:
    """Read, store and embed pages ahead of a question. Those that are unreadable come last."""
    with Store(settings) as store:
        shelf = _ready(urls, Retriever(store, Meter(store.settings), None, progress))
        return [*filter(None, map(store.page, shelf.collections)), *shelf.unreadable]


def _ready(target: Target, retriever: Retriever) -> Shelf:
    """Read and embed. Threads with one target take turns, so that it is done once."""
    with _turns.setdefault(repr(target), threading.Lock()):
        shelf = shelve(target, retriever.store, retriever.as_of, retriever.progress)
        retriever.prepare(shelf)
    return shelf


def _chunks(retrieval: Retrieval) -> list[FoundChunk]:
    found = retrieval.found
    return [evidence.shown(chunk, found.score_of(chunk)) for chunk in found.chunks]


def _why_unreadable(shelf: Shelf) -> str:
    pages = shelf.unreadable
    return " ".join(f"{p.url}: {p.reason}" if len(pages) > 1 else str(p.reason) for p in pages)


def _ages(answer: Answer) -> list[str]:
    """A sentence for each page that answered by its last good copy."""
    return [
        f"{source.url} could not be read again, so this is from the copy read "
        f"{ago(source.fetched_at)}. {source.reason}"
        for source in answer.sources
        if source.stale
    ]


class _Clock:
    def __init__(self) -> None:
        self._start = self._last = time.perf_counter()
        self._laps: dict[str, float] = {}

    def lap(self, stage: str) -> None:
        before, self._last = self._last, time.perf_counter()
        self._laps[stage] = round(self._last - before, 3)

    def laps(self) -> dict[str, float]:
        return self._laps | {"total": round(time.perf_counter() - self._start, 3)}
