"""The small BERT models: one makes vectors, the other scores a text against a question."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from scrapemind.models.embedder import Vectors
from scrapemind.models.local import runtime
from scrapemind.models.registry import RERANKER, ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

_BATCH_TOKENS = 300  # Small batches of like length waste no work on padding, and stay in cache.


class _Bert:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        from scrapemind.models.local.tokenizing import tokenizing

        self.folder = folder
        self.tokenizer = tokenizing(folder / "tokenizer.json")
        self._model = ctranslate2.Encoder(
            str(folder), inter_threads=runtime.cores(), intra_threads=1
        )

    def run(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[int, int, int, Any]]:
        """Yield each text's index and length in tokens, and its row and batch of outputs."""
        encoded = self.tokenizer.encode(texts)
        lengths = [len(one.ids) for one in encoded]
        batches: list[list[int]] = []
        for n in sorted(range(len(texts)), key=lambda n: -lengths[n]):
            if not batches or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(n)

        def forward(batch: list[int]) -> Any:
            ids, types = [encoded[n].ids for n in batch], [encoded[n].type_ids for n in batch]
            return self._model.forward_batch(ids, token_type_ids=types)

        with ThreadPoolExecutor(runtime.cores()) as pool:
            for batch, output in zip(batches, pool.map(forward, batches), strict=True):
                yield from ((n, lengths[n], row, output) for row, n in enumerate(batch))


class LocalEmbedder:
    """An `Embedder` that loads its model when first used."""

    remote = False

    def __init__(self, model: ModelSpec, settings: Settings, progress: Progress) -> None:
        self.name = model.name
        self.load = partial(runtime.load, model, "bert", _Bert, settings, progress)

    def embed(self, texts: Sequence[str]) -> Vectors:
        means = {
            n: np.asarray(output.last_hidden_state)[row, :length].mean(axis=0)
            for n, length, row, output in self.load().run(texts)
        }
        vectors = np.array([means[n] for n in range(len(texts))], dtype=np.float32)
        vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
        return vectors

    def embed_question(self, question: str) -> Vectors:
        vector: Vectors = self.embed([question])[0]
        return vector


class Reranker:
    """A cross-encoder: by default, the one for English."""

    def __init__(self, settings: Settings, progress: Progress, model: ModelSpec = RERANKER) -> None:
        self._bert = runtime.load(model, "bert", _Bert, settings, progress)
        self._head = np.load(self._bert.folder / "head.npy")

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is in the vocabulary. Only the English model can tell."""
        return self._bert.tokenizer.knows(word)

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the question, as log-odds from about -11 to 11."""
        scores = [0.0] * len(texts)
        for n, _, row, output in self._bert.run([(question, text) for text in texts]):
            pooled = np.asarray(output.pooler_output)[row]
            scores[n] = float(pooled @ self._head[:-1] + self._head[-1])
        return scores
