"""Text as words, numbers and signs, in a form that is blind to how they happen to be written."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import Stemmer

from scrapemind.text.languages import UNSPACED, language

_LETTER = rf"[^\W\d_{UNSPACED}¼-¾⅐-⅞]"
_TOKEN = re.compile(
    rf"""
    (?P<number>(?:(?<![^\s(|:=~*])[-−]|(?<!\w)v)?
        (?: \d{{1,3}}(?:[ \u00a0\u202f\u2009'’]\d{{3}}(?![\d:]))+(?:[.,]\d+)?
          | \d+(?:[.,:]\d+)*(?:\^[-−]?\d+)?
          | (?<![\w.])\.\d+ ) | [¼-¾⅐-⅞])
    | (?P<word>ません|ない|なく|[{UNSPACED}]
        | {_LETTER}(?:{_LETTER}|[\d\u0300-\u036f]|(?<=\d)\.\d|_+(?=[^\W_])|['’](?={_LETTER}))*
          (?:\+\+|\#(?!\w))?)
    | (?P<sign>[$€£¥₹₩₽¢%✓✔✅☑✗✘✕❌≤≥])
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?")
_DOT_GROUPED = re.compile(r"-?\d{1,3}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2}(?:\.000)*)")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$")
STRUCK = re.compile(r"~~(.+?)~~", re.DOTALL)
_stemming = threading.Lock()  # A stemmer keeps state.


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


@lru_cache(maxsize=16384)
def stem(word: str, tag: str = "en") -> str:
    """So that `refunds`, `refunded` and `refund's` agree, and `max` and `maximum`."""
    word = _CLITIC.sub("", word)
    word = language(tag).abbreviations.get(word, word)
    if not (stemmer := _stemmer(tag or "en")):
        return word
    with _stemming:
        return str(stemmer.stemWord(word))


@cache
def _stemmer(tag: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer("no" if tag in ("nb", "nn") else tag, 0)
    except KeyError:
        return None


def is_struck(text: str, position: int) -> bool:
    return any(match.start() <= position < match.end() for match in STRUCK.finditer(text))


def is_negator(token: Token, tag: str = "en") -> bool:
    return token.value in language(tag or "en").negators or token.value.endswith("n't")


def is_content(token: Token, tag: str = "en") -> bool:
    is_grammar = _CLITIC.sub("", token.value) in language(tag or "en").stop_words
    return token.kind != "sign" and not is_grammar and not is_negator(token, tag)


@lru_cache(maxsize=4096)
def meaning(text: str, tag: str = "en") -> frozenset[str]:
    """What a text is about: its numbers, and the stems of its content words."""
    return frozenset(stem(one.value, tag) for one in tokenize(text) if is_content(one, tag))


def key_span(text: str, key: str) -> list[tuple[int, int]]:
    """Where a model's copy of some words stands in the text, grown to whole words; or nothing.

    A model may drop characters, change the spacing, or stop in the middle of a word.
    """
    if not key.isascii() and (start := text.find(key)) >= 0 and re.search(f"[{UNSPACED}]", key):
        return [(start, start + len(key))]
    letters = re.findall(r"[^\W_]", key)
    pattern = r"[^A-Za-z0-9]{0,3}?".join(map(re.escape, letters))
    whole = rf"[$€£¥]?(?<![^\W_])(?<!\d[.,]){pattern}"
    match = letters and (
        re.search(rf"{whole}(?![^\W_]|[.,]\d)%?", text, re.IGNORECASE)
        or (len(letters) > 6 and re.search(rf"{whole}[^\W_]*(?:[.,]\d+)*%?", text, re.IGNORECASE))
    )
    return [match.span()] if match else []
