"""The few words that answer, fit for a spreadsheet cell."""

import re
from collections.abc import Sequence

from scrapemind.answering.wording.excerpts import Excerpt, changed_by
from scrapemind.text.questions import asks_for_all, asks_for_code, asks_for_several, asks_how
from scrapemind.text.tokens import is_content, is_struck, key_span, meaning, tokenize

MAX_CHARS = 60
_SURELY_WHOLE_WORDS = 7  # The reader stops after a few tokens, perhaps in the middle of a phrase.

_CLAUSE = re.compile(r"(?:[^,;:|·()\n.!?。—]|[.,:](?=\S))+")
_FORMER = re.compile(r"\b(?:was|were|before|original\w*|regular|former\w*|old|list)\b", re.I)
_BOUND = re.compile(r"(?:up to|at least|at most|from|over|under|less than|more than) ?$", re.I)
_UNIT = re.compile(
    r"""(?:\ ?[-–]\ ?[$€£]?\d[\d.,]*\d?)? (?:\+|\ ?[€%])?
    (?:[ -](?:business\ |working\ )?(?:second|minute|hour|day|week|month|year|[mb]illion|[KMGT]i?B
        |kg|km|mile|feet|inche?|percent)s?\b)?
    (?:\ ?/\ ?[a-z]+\b|\ (?:per|a)\ (?:day|night|week|month|year|hour|user)\b)?""",
    re.VERBOSE | re.IGNORECASE,
)


def value_of(excerpts: Sequence[Excerpt], key: str, question: str) -> str | None:
    """An exact slice of an excerpt: the key with its bound and unit, or else the telling clause."""
    pieces = [piece for excerpt in excerpts for piece in excerpt.pieces]
    code = [piece.text for piece in pieces if piece.part.kind == "code"]
    if len(code) == 1 and len(code[0]) <= MAX_CHARS and "\n" not in code[0]:
        return code[0]
    lines = sum(p.text.count("\n") + 1 for p in pieces if p.part.kind in ("item", "code"))
    wants_all = any(
        asks(question) for asks in (asks_how, asks_for_code, asks_for_all, asks_for_several)
    )
    if lines > 1 and (wants_all or not key):  # A few words would be only a piece of it.
        return None
    notes = list(filter(changed_by, pieces))
    if len(notes) > 1 and any(key_span(note.text, key) for note in notes):  # It may be outdated.
        return None
    labels = [piece.chunk.slice(label) for piece in pieces[:1] for label in piece.labels]
    for text in [*(piece.text for piece in pieces), *labels[::-1]]:
        for start, end in key_span(text, key):
            if is_struck(text, start) and not _FORMER.search(question):
                return None
            return _with_unit(text, start, end)
    if len(pieces) > 1:
        return None
    topic = meaning(question)
    clauses = [clause.strip() for clause in _CLAUSE.findall(pieces[0].body) if clause.strip()]
    is_all = len(clauses) == 1 and len(clauses[0]) <= MAX_CHARS and clauses[0] in pieces[0].text
    return clauses[0] if is_all and topic else None


def sole_name(names: Sequence[str]) -> str | None:
    """One name of several that tie would mislead."""
    return names[0] if len(names) == 1 and 0 < len(names[0]) <= MAX_CHARS else None


def _with_unit(text: str, start: int, end: int) -> str | None:
    """A former price keeps its marks, so that it is not taken for the present one."""
    value = text[start:end]
    words = tokenize(value)
    is_cut_off = len(words) > _SURELY_WHOLE_WORDS or (len(words) > 2 and not is_content(words[-1]))
    if is_cut_off and words[-1].kind == "word" and (rest := _CLAUSE.match(text, end)):
        end = rest.start() + len(rest[0].rstrip())
    elif re.search(r"\d", value):
        bound, unit = _BOUND.search(text[max(start - 12, 0) : start]), _UNIT.match(text, end)
        start -= len(bound[0]) if bound else 0
        end = unit.end() if unit and value[-1].isdigit() else end
    end += text.startswith(")", end) and value.count("(") > value.count(")")
    if text[start - 2 : start] == text[end : end + 2] == "~~":
        start, end = start - 2, end + 2
    return text[start:end] if end - start <= MAX_CHARS else None
