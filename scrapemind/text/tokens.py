"""Text as words, numbers and signs, in a form that is blind to how they happen to be written."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from scrapemind.text.vocabulary import CALENDAR, FUNCTION_WORDS, NEGATORS, PERIODS

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_UNSPACED}¼-¾⅐-⅞]"
_TOKEN = re.compile(
    rf"""
    (?P<number>(?:(?<![^\s(|:=~*])[-−]|(?<!\w)v)?
        (?: \d{{1,3}}(?:[ \u00a0\u202f\u2009'’]\d{{3}}(?![\d:]))+(?:[.,]\d+)?
          | \d+(?:[.,:]\d+)*(?:\^[-−]?\d+)?
          | (?<![\w.])\.\d+ ) | [¼-¾⅐-⅞])
    | (?P<word>ません|ない|なく|[{_UNSPACED}]
        | {_LETTER}(?:{_LETTER}|[\d\u0300-\u036f]|(?<=\d)\.\d|_+(?=[^\W_])|['’](?={_LETTER}))*
          (?:\+\+|\#(?!\w))?)
    | (?P<sign>[$€£¥₹₩₽¢%✓✔✅☑✗✘✕❌≤≥])
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?")
_DOT_GROUPED = re.compile(r"-?\d{1,3}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2}(?:\.000)*)")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ments?|ing|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\b[DM]r)(?<!\bSt)(?<!\bMrs)(?<!\bvs)
        [.!?]["”’)*]*\s+(?![a-z\d]) | [。！？] | \n(?![a-z])""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: Literal["number", "word", "sign"]
    value: str
    start: int
    end: int


@lru_cache(maxsize=512)
def tokenize(text: str) -> tuple[Token, ...]:
    """Spaces, punctuation and Markdown marks leave no token."""
    tokens = []
    for match in _TOKEN.finditer(text):
        value = unicodedata.normalize("NFKC", match[0]).casefold().replace("’", "'")
        if match["number"]:
            tokens.append(Token("number", _plain_number(value), *match.span()))
        else:
            tokens.append(Token("word" if match["word"] else "sign", value, *match.span()))
    return tuple(tokens)


def _plain_number(written: str) -> str:
    """`1,200`, `1 200` and `1200` are one number. `1.200` could be another, so it stays."""
    number = re.sub(r"[\sv']", "", written).replace("−", "-")
    if not number.isascii():
        number = re.sub(r"\d", lambda digit: str(int(digit[0])), number)
    if _GROUPED.fullmatch(number):
        return number.replace(",", "")
    if "," in number and _DOT_GROUPED.fullmatch(number):
        number = number.replace(".", "")
    if number.count(",") == 1 and "." not in number:
        return number.replace(",", ".")
    return f"0{number}" if number.startswith(".") else number


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """A rough root, so that `refunds`, `refunded` and `refund's` agree."""
    word = _CLITIC.sub("", word)
    word = CALENDAR.get(word) or CALENDAR.get(word.removesuffix("s")) or word
    root = _SUFFIX.sub("", PERIODS.get(word, word) if len(word) > 3 else word)
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] and root[-1].isalpha() else root


def is_negator(token: Token) -> bool:
    return token.value in NEGATORS or token.value.endswith("n't")


def is_content(token: Token) -> bool:
    grammar = _CLITIC.sub("", token.value) in FUNCTION_WORDS or is_negator(token)
    return token.kind != "sign" and not grammar


def stems(tokens: Iterable[Token]) -> frozenset[str]:
    """What the tokens are about: their numbers, and the roots of their content words."""
    return frozenset(stem(token.value) for token in tokens if is_content(token))


@lru_cache(maxsize=2048)
def meaning(text: str) -> frozenset[str]:
    return stems(tokenize(text))


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence or line."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    return [(a, b) for a, b in zip([0, *ends], [*ends, len(text)], strict=True) if a < b]
