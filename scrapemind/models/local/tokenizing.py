"""From texts to the token ids of a BERT model."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np
from tokenizers import Tokenizer

Texts = Sequence[str | tuple[str, str]]
_MAX_TOKENS = 256


class TokenIds(NamedTuple):
    ids: list[int]
    type_ids: list[int]


class Tokenizing(Protocol):
    def knows(self, word: str) -> bool: ...

    def encode(self, texts: Texts) -> list[TokenIds]: ...


def tokenizing(file: Path) -> Tokenizing:
    definition = file.read_bytes()
    is_unigram = re.search(rb'"type":\s*"Unigram"', definition)
    if is_unigram and (narrowed := NarrowedUnigram(definition)).sees_words():
        return narrowed
    return WholeVocabulary(definition)


class WholeVocabulary:
    def __init__(self, definition: bytes) -> None:
        self.tokenizer = Tokenizer.from_buffer(definition)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)

    def knows(self, word: str) -> bool:
        return self.tokenizer.token_to_id(word) is not None

    def encode(self, texts: Texts) -> list[TokenIds]:
        encoded = self.tokenizer.encode_batch_fast(list(texts))
        return [TokenIds(one.ids, one.type_ids) for one in encoded]


class NarrowedUnigram:
    """The same ids, from a tokenizer that is made for each batch of the pieces that occur in it.

    One with all 250,000 pieces of a multilingual model takes 280 MB and most of a second to make.
    """

    def __init__(self, definition: bytes) -> None:
        self._config: dict[str, Any] = msgspec.json.decode(definition)
        vocabulary = self._config["model"].pop("vocab")
        self._ids = {piece: n for n, (piece, _) in enumerate(vocabulary)}
        self._scores = np.array([score for _, score in vocabulary])
        self._longest = max(map(len, self._ids))
        # The rarest piece sets the cost of an unknown character.
        self._always = {token["content"] for token in self._config["added_tokens"]}
        self._always.add(vocabulary[self._scores.argmin()][0])
        self._words = self._narrowed(set()).tokenizer  # It leaves the words whole, as unknown.
        self._words.no_truncation()

    def sees_words(self) -> bool:
        """It rests on `tokenizers` giving an unknown word's own letters, which is not promised."""
        return "word" in "".join(self._words.encode("word").tokens)

    def knows(self, word: str) -> bool:
        return word in self._ids

    def encode(self, texts: Texts) -> list[TokenIds]:
        words = {word for one in self._words.encode_batch(list(texts)) for word in one.tokens}
        narrowed = self._narrowed(
            {
                piece
                for word in words
                for start in range(len(word))
                for end in range(start + 1, min(start + self._longest, len(word)) + 1)
                if (piece := word[start:end]) in self._ids
            }
        )
        ids = {n: self._ids[piece] for piece, n in narrowed.tokenizer.get_vocab().items()}
        return [one._replace(ids=[ids[n] for n in one.ids]) for one in narrowed.encode(texts)]

    def _narrowed(self, pieces: set[str]) -> WholeVocabulary:
        """The special tokens come first, and so keep their ids."""
        kept = sorted((self._ids[piece], piece) for piece in pieces | self._always)
        model = self._config["model"] | {"vocab": [(p, float(self._scores[n])) for n, p in kept]}
        return WholeVocabulary(msgspec.json.encode(self._config | {"model": model}))
