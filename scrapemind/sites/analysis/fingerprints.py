"""Small numbers that stand for a page's text, so that a whole site can be compared in memory."""

import re
from array import array
from collections.abc import Iterable

from rensa import RMinHash  # type: ignore[attr-defined]
from xxhash import xxh3_64_intdigest

from scrapemind.page import Block

SHINGLE = 5
PERMUTATIONS = 126

# Kana, Han and Thai are written without spaces, so each character counts as a word.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def words(blocks: Iterable[Block]) -> list[str]:
    text = " ".join(block.text for block in blocks).lower()
    return _UNSPACED.sub(r" \g<0> ", text).split()


def minhash(words: list[str]) -> bytes:
    """The share of places in which two signatures agree estimates the texts' similarity."""
    shingles = list(map(" ".join, zip(*(words[n:] for n in range(SHINGLE)), strict=False)))
    signature = RMinHash(PERMUTATIONS, 1)
    signature.update(shingles or [" ".join(words)])
    return array("I", signature.digest()).tobytes()


def fingerprint(text: str) -> int:
    """Quick and unsigned, for comparing. The store keys its rows by a digest of its own."""
    return xxh3_64_intdigest(text.encode(errors="replace"))


def pack(hashes: Iterable[int]) -> bytes:
    return array("Q", hashes).tobytes()


def unpack(packed: bytes) -> list[int]:
    return array("Q", packed).tolist()
