"""Statements that read like an answer and are not one. Rules, since a small model misses these."""

import re

from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.chunking.statements import Statement
from scrapemind.text.questions import compares, is_about_change, is_yes_or_no
from scrapemind.text.tokens import meaning

_YEAR = r"(?:1[5-9]|20)\d\d"
_ASKS_FOR_NOW = re.compile(
    r"\bhow (?:many|much)\b.*\b(?:does|do|is|are|has|have)\b|\b(?:now|today|currently|current)\b",
    re.IGNORECASE,
)
_ASKS_FOR_THEN = re.compile(
    rf"\b(?:{_YEAR}|did|was|were|had|when|been|\w{{3,}}ed)\b", re.IGNORECASE
)
_DATED = re.compile(rf"\b(?:in|by|during|until) (?:\w+ ){{0,3}}{_YEAR}\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:had|was|were|grew|rose|fell|sold|became|stood|took|ran|\w{3,}ed)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have|now|today|currently|since|still)\b", re.IGNORECASE)
_BLANK = re.compile(r"n/a|tb[acd]|[-–—?]+", re.IGNORECASE)
_BOUND = re.compile(
    r"\b(?:under|over|below|above|(?:\w+er|more|less) than|at (?:least|most)|within)"
    r" [$€£]?(\d[\d.,]*\d|\d|half\b)",
    re.IGNORECASE,
)
_SUPERLATIVE = re.compile(
    r"\b(?:\w{3,}est|most|least|max|min|maximum|minimum|up to|first|last|limit|capacity"
    r"|start(?:s|ing)? (?:at|from))\b",
    re.IGNORECASE,
)


def is_history(statement: Statement, question: str) -> bool:
    """That it had 500 stores in 2008 does not say how many it has."""
    if not _ASKS_FOR_NOW.search(question) or _ASKS_FOR_THEN.search(question):
        return False
    text = statement.body
    return bool(_DATED.search(text) and _PAST.search(text) and not _PRESENT.search(text))


def is_other_voice(statement: Statement, question: str) -> bool:
    """Whether someone other than the page speaks, and the question is not about them."""
    voice = statement.part.voice
    if voice == "changelog":
        return not is_about_change(question)
    return bool(voice) and not re.search(rf"\b(?:{voice}|people|users|customers)", question, re.I)


def is_beside_the_point(answer: str, inquiry: Inquiry) -> bool:
    """However sure the model is, the answer cannot be given.

    "N/A" is no value, nor is a line that only announces one. One price does not say which is the
    cheapest, unless the page calls it so. The reader cannot tell whether one number is under
    another. And a page that never mentions a name or number in the question is speaking of another.
    """
    question = inquiry.question
    if is_yes_or_no(question):
        if (bound := _BOUND.search(question)) and not meaning(bound[1]) <= meaning(answer):
            return True
    elif _BLANK.fullmatch(inquiry.key) or answer.endswith(":"):
        return True
    if compares(question) and not _SUPERLATIVE.search(answer):
        return True
    pinned = inquiry.names | (set() if is_yes_or_no(question) else inquiry.numbers)
    return bool(pinned & inquiry.unseen & inquiry.missing(answer).keys())
