"""What the store needs of a model that makes vectors."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Identifies the vector space: model, revision, dimensions and prefixes."""

    @property
    def remote(self) -> bool:
        """A remote model counts towards the daily caps, and gets one text for each chunk.

        A local one reads only a few hundred tokens, so it gets one text for each passage.
        """

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text."""

    def embed_question(self, question: str) -> Vectors:
        """One vector of unit length."""
