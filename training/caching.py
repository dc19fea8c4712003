"""The product's models, with their outputs kept on disk, so that a refit takes seconds."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from scrapemind.answering.drafters.local.shortlist import Relevance
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Generation, Reader
from scrapemind.models.local.reviewer import PROMPTS, Reviewer
from scrapemind.models.registry import RERANKER, REVIEWER, ModelSpec
from scrapemind.progress import silent
from scrapemind.settings import Settings

T = TypeVar("T")


class CachedReader(Reader):
    def __init__(self, weights: ModelSpec, folder: Path) -> None:
        super().__init__(weights, Settings(), silent, batched=True)
        self._folder = folder / weights.name

    def generate(self, prompts: Sequence[str], tokens: int) -> list[Generation]:
        def generate(prompt: str) -> Generation:
            [made] = Reader.generate(self, [prompt], tokens)
            return made._replace(logits=made.logits.clip(-1e4, 1e4).astype(np.float16))

        return [cached(self._folder, (one, tokens), partial(generate, one)) for one in prompts]


def cached_relevance(question: str, folder: Path, model: ModelSpec = RERANKER) -> Relevance:
    def score(texts: list[str]) -> list[float]:
        return Reranker(Settings(), silent, model).score(question, texts)

    return lambda texts: cached_each(folder / model.name, question, texts, score)


def cached_review(folder: Path) -> Callable[[str, str, str], float]:
    def review(*case: str) -> float:
        return Reviewer(REVIEWER, Settings(), silent).review(*case)

    return lambda *case: cached(folder / REVIEWER.name, (PROMPTS, case), partial(review, *case))


def cached(folder: Path, key: object, compute: Callable[[], T]) -> T:
    file = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    if not file.exists():
        _write(file, compute())
    return pickle.loads(file.read_bytes())


def cached_each(
    folder: Path, key: object, texts: Sequence[str], compute: Callable[[list[str]], list[T]]
) -> list[T]:
    """A result for each text. Only those not seen before under this key are computed."""
    file = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    known = pickle.loads(file.read_bytes()) if file.exists() else {}
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(new, compute(new), strict=True)
        _write(file, known)
    return [known[text] for text in texts]


def _write(file: Path, value: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{threading.get_ident()}")
    draft.write_bytes(pickle.dumps(value))
    draft.rename(file)
