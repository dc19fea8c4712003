"""The words of a text and of a question, as SQLite's full-text search should see them."""

import re

TOKENIZER = "porter unicode61 remove_diacritics 2"
MAX_TERMS = 32

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[-._/:+]+[^\W_]+)+")
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:s|m|d|re|ve|ll)\b")

STOP_WORDS = frozenset(
    """a about am an and any anyone anything are as at be been being but by can could did do does
    doing for from get gets got had has have he her his how hows i if im in into is it its many me
    much my of on or our please said say says she should so some tell than that the their them
    then there these they this those to u us was we were what whats when whens where wheres which
    who whom whos whose why will with would you your""".split()  # noqa: SIM905
)


def searchable(text: str) -> str:
    """Make `1,200` one word, and pair up the characters of scripts written without spaces."""
    text = _THOUSANDS.sub("", text)
    return text if text.isascii() else _UNSPACED.sub(_pairs, text)


def keywords(question: str) -> list[str]:
    """The words that carry a question's meaning, lower-cased and once each."""
    words = _WORD.findall(_CONTRACTION.sub("", searchable(question).lower()))
    return list(dict.fromkeys([word for word in words if word not in STOP_WORDS] or words))


def terms(question: str) -> list[str]:
    """Quoted FTS5 phrases: the keywords, and tokens such as `7.0.20` as a whole besides."""
    compounds = [
        " ".join(_WORD.findall(c)) for c in _COMPOUND.findall(searchable(question).lower())
    ]
    return [f'"{term}"' for term in dict.fromkeys(keywords(question) + compounds)][:MAX_TERMS]


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[n : n + 2] for n in range(max(len(text) - 1, 1)))} "
