"""Load the models ahead of their use, so that it overlaps with imports and the fetch."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from scrapemind.errors import ModelError
from scrapemind.models.local import hub, runtime
from scrapemind.models.local.encoders import LocalEmbedder, Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.local.reviewer import Reviewer
from scrapemind.models.registry import (
    MULTILINGUAL_RERANKER,
    RERANKER,
    REVIEWER,
    ModelSpec,
    choose_model,
    embeds_remotely,
    local_embedder,
)
from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings
from scrapemind.text.questions import language_of


def warm_up(settings: Settings | None = None, progress: Progress = silent) -> None:
    """Download and load the models, and import the libraries, that a first question will need."""
    for load in _loaders(settings or Settings(), progress, reader=True).values():
        load()
    for module in ("scrapemind.answering.verbs", "scrapemind.reading.loader", "chromadb"):
        import_module(module)


def are_ready(settings: Settings) -> bool:
    """Whether a first question needs no download."""
    return all(hub.is_ready(model, settings) for model in _loaders(settings, silent, reader=True))


def at_once(settings: Settings, *, may_review: bool = False) -> int:
    """How many questions or claims to work on. More would not fit in the memory that we promise."""
    model = choose_model(settings, public=True)
    has_quota = model.is_remote or embeds_remotely(settings)
    return 1 if has_quota or (may_review and model.reviewer) else 3


def start(
    settings: Settings,
    question: str = "",
    languages: Sequence[str] = (),
    *,
    reader: bool,
    batched: bool = False,
) -> None:
    """Begin loading those that are on disk. A download or the reviewer waits until needed.

    The question and the pages' `languages` say which will be used. Until the pages are known, the
    question is a guess, for which no model that is loaded already is given up.
    """
    if runtime.has_loaded() and not languages:
        return

    def knows(word: str) -> bool:
        return not hub.is_ready(RERANKER, settings) or Reranker(settings, silent).knows(word)

    def load_all() -> None:
        if not (asked_in := language_of(question, knows)):
            return
        english = {asked_in, *languages} <= {"en", ""}
        loaders = _loaders(settings, silent, reader=reader, batched=batched, english=english)
        ready = (model for model in loaders if model != REVIEWER and hub.is_ready(model, settings))
        for thread in [_in_background(loaders[model]) for model in ready]:
            thread.join()

    _in_background(load_all)


def _in_background(load: Callable[[], object]) -> threading.Thread:
    def quietly() -> None:
        with suppress(ModelError):  # It is raised again where the model is used.
            load()

    thread = threading.Thread(target=quietly, name="load models")
    thread.start()
    return thread


def _loaders(
    settings: Settings,
    progress: Progress,
    *,
    reader: bool,
    batched: bool = False,
    english: bool = True,
) -> dict[ModelSpec, Callable[[], object]]:
    loaders: dict[ModelSpec, Callable[[], object]] = {}
    if embedder := local_embedder(settings, english=english):
        loaders[embedder] = LocalEmbedder(embedder, settings, progress).load
    reranker = RERANKER if english else MULTILINGUAL_RERANKER
    loaders[reranker] = partial(Reranker, settings, progress, reranker)
    model = choose_model(settings, public=True)
    if reader and english and model.weights:
        loaders[model.weights] = partial(Reader, model.weights, settings, progress, batched=batched)
    if reader and model.reviewer:
        loaders[model.reviewer] = partial(Reviewer, model.reviewer, settings, progress)
    return loaders
