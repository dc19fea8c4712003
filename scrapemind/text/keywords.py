"""The words of a text and of a question, as SQLite's full-text search should see them."""

import re

from scrapemind.text.languages import UNSPACED, language
from scrapemind.text.tokens import stem

TOKENIZER = "porter unicode61 remove_diacritics 2"
MAX_TERMS = 32
_SHORTEST_STEM = 4

_UNSPACED = re.compile(f"[{UNSPACED}]+")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_VERSION_MARK = re.compile(r"v(?=\d+\.\d)(?<!\wv)")
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[-._/:+]+[^\W_]+)+")
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:s|m|d|re|ve|ll)\b")

_IMPLIED = [
    (word, re.compile(sign))  # Each starts with a literal, which a search can skip to.
    for word, sign in (
        ("price", r"[$€£¥₹](?: ?\d|(?<=\d.)|(?<=\d .))"),
        ("email", r"@[\w-]+\.[a-z]{2}"),
        ("phone", r"\+\d[\d ().-]{8}"),
        ("phone", r"-\d{4}\b(?<=[-) ]\d{3}-\d{4})"),
        ("author", r"y:? [A-Z](?:(?<=\bBy .)|(?<=\bBy: .)|(?<=\nby .)|(?<=(?:tten|sted) by .))"),
    )
]
"""Words that a text says without spelling them out."""
_SYNONYMS = [
    (re.compile(rf"\b(?:{asked})\b"), also.split())
    for asked, also in {
        "how much|costs?|prices?|pricing|fees?|charges?|cheap(?:est)?|expensive": "price cost fee",
        "phone|telephone|call": "phone tel call",
        "e-?mail": "email",
        "author|who (?:wrote|posted|started)|written by": "author",
        "max|maximum|largest|biggest": "max maximum limit",
        "min|minimum|smallest": "min minimum least",
        "ship(?:s|ping)?|deliver(?:s|y)?|postage": "shipping delivery",
        "refunds?|money back|send (?:it|them) back": "refund return",
        "warranty|guarantee": "warranty guarantee",
        "hours|opening times": "hours open",
        "address|located|headquartered": "address located",
        "heavy|weighs?|weight": "weight weigh",
        "how big|size|dimensions": "size dimensions",
        "founded|established": "founded established",
        "made (?:of|from)|materials?": "material made",
        "published|posted|updated": "published posted updated",
    }.items()
]
"""What people ask with, and the words that pages use for it."""


def searchable(text: str) -> str:
    """The text to index."""
    return " ".join([_spaced(text), *(word for word, sign in _IMPLIED if sign.search(text))])


def _spaced(text: str) -> str:
    """`1,200` as `1200`, `v1.2` as `1.2`, and scripts without spaces as pairs of characters."""
    text = _VERSION_MARK.sub("", _THOUSANDS.sub("", text))
    return text if text.isascii() else _UNSPACED.sub(_pairs, text)


def keywords(question: str, tag: str = "en") -> list[str]:
    """The words that carry a question's meaning, lower-cased and once each."""
    words, stop_words = (
        _WORD.findall(_CONTRACTION.sub("", _spaced(question).lower())),
        language(tag).stop_words,
    )
    return list(dict.fromkeys([word for word in words if word not in stop_words] or words))


def terms(question: str, tag: str = "en") -> list[str]:
    """Quoted FTS5 phrases: the keywords, tokens such as `7.0.20` as a whole, and synonyms."""
    text = _spaced(question).lower()
    words = [term for word in keywords(question, tag) for term in _stemmed(word, tag)]
    compounds = [" ".join(_WORD.findall(token)) for token in _COMPOUND.findall(text)]
    others = [f'"{term}"' for term in compounds + (_synonyms(text) if tag == "en" else [])]
    return list(dict.fromkeys(words + others))[:MAX_TERMS]


def _stemmed(word: str, tag: str) -> list[str]:
    """The index stems English. In another language, any word that starts with the stem matches."""
    root = stem(word, tag)
    if tag in ("en", "") or len(root) < _SHORTEST_STEM or not word.isalpha():
        return [f'"{word}"']
    is_prefix = word.startswith(root[:2])
    return [f'"{root}"*'] if is_prefix else [f'"{word}"', f'"{root}"*']


def reworded(question: str, tag: str = "en") -> str:
    """The question's keywords, with the words that pages use for them."""
    return " ".join(dict.fromkeys(keywords(question, tag) + _synonyms(question.lower())))


def _synonyms(text: str) -> list[str]:
    return [word for asked, words in _SYNONYMS if asked.search(text) for word in words]


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[n : n + 2] for n in range(max(len(text) - 1, 1)))} "
