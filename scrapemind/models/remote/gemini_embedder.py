"""Gemini's embedder, paced to fit its quota."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from scrapemind.errors import ModelError
from scrapemind.models.embedder import Vectors
from scrapemind.models.remote import gemini
from scrapemind.models.remote.throttle import Throttle, with_retries
from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from google.genai import Client

DIMENSIONS = 768
_TEXTS_PER_CALL = 100


class GeminiEmbedder:
    """Calls Google's SDK directly. LangChain's wrapper has no time-out, and cuts a batch in two,
    so that a retry pays again for the first half."""

    remote = True

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings, self._progress = settings, progress
        self._model = settings.gemini_embedder.removeprefix("models/")
        self.name = f"{self._model}/{DIMENSIONS}/prefixes-1"
        self._throttle = _shared_throttle(
            (settings.gemini_url, self._model),
            settings.gemini_texts_per_minute,
            settings.gemini_tokens_per_minute,
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = [self._request(call, "RETRIEVAL_DOCUMENT") for call in self._calls(texts)]
        return np.concatenate(rows) if rows else np.empty((0, DIMENSIONS), np.float32)

    def embed_question(self, question: str) -> Vectors:
        [vector] = self._request(
            [f"task: question answering | query: {question}"], "RETRIEVAL_QUERY"
        )
        return np.asarray(vector)

    def _calls(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """One call, unless the texts would not fit in a minute, as 25 Japanese chunks do not."""
        call: list[str] = []
        for text in texts:
            full = len(call) == min(self._throttle.texts, _TEXTS_PER_CALL)
            if call and (full or _tokens([*call, text]) > self._throttle.tokens):
                yield call
                call = []
            call.append(text)
        if call:
            yield call

    def _request(self, texts: list[str], task: str) -> Vectors:
        from google.genai.types import Content, Part

        key = gemini.key_of(self._settings)

        def send() -> list[list[float]]:
            with gemini.explained(self._model, "SCRAPEMIND_GEMINI_EMBEDDER", key, "".join(texts)):
                reply = self._client.models.embed_content(
                    model=self._model,
                    # Plain strings would be folded into one text, and give one vector.
                    contents=[Content(parts=[Part(text=text)]) for text in texts],
                    config={"task_type": task, "output_dimensionality": DIMENSIONS},
                )
            return [embedding.values or [] for embedding in reply.embeddings or []]

        reason = "Keeping within Gemini's quota for a minute"
        self._throttle.admit(len(texts), _tokens(texts), reason, self._progress)
        return _unit_rows(with_retries(send, self._progress), len(texts))

    @cached_property
    def _client(self) -> "Client":
        return gemini.connect(self._settings)


@cache
def _shared_throttle(service: tuple[str | None, str], texts: int, tokens: int) -> Throttle:
    """The quota outlives an embedder, which is made anew for each question."""
    return Throttle(texts, tokens)


def _tokens(texts: Sequence[str]) -> int:
    """English has four bytes to a token; code, tables and other scripts have fewer."""
    return sum(int(len(text.encode()) / 3.5) + 1 for text in texts)


def _unit_rows(rows: list[list[float]], expected: int) -> Vectors:
    if len(rows) == expected and all(len(row) == DIMENSIONS for row in rows):
        vectors = np.array(rows, np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if np.isfinite(lengths).all() and lengths.all():
            return np.asarray(vectors / lengths)
    raise ModelError(
        f"Gemini did not send {expected} usable vectors. Check SCRAPEMIND_GEMINI_EMBEDDER."
    )
