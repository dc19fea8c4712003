"""What the calibrated models look at: named numbers that describe a candidate or an answer."""

import re
from dataclasses import dataclass, field
from math import log

from scrapemind.answering.drafters.local.shortlist import Candidate
from scrapemind.answering.evidence import key_span
from scrapemind.chunking.outline import LABELS
from scrapemind.models.local.reader import Reading
from scrapemind.text.questions import is_yes_or_no
from scrapemind.text.tokens import meaning, stem, tokenize

Signals = dict[str, float]

_NUMBER = r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|dozen|half|unlimited)\b"
_MONEY = r"[$€£¥₹]|\d.{0,12}(?:usd|eur|gbp|dollar|pound|cent|%)|\bfree\b"
_DATE = (
    r"\b(?:1[5-9]|20)\d\d\b|\d ?[ap]\.?m\b|\d[:/]\d|century"
    r"|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|\b(?:jan|feb|march|apr|may \d|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:[a-z]*ary|il|e|y|ust|[a-z]*ber)?\b"
)
_WANTS = [
    (re.compile(asked, re.IGNORECASE), re.compile(given, re.IGNORECASE))
    for asked, given in (
        (r"\b(?:costs?|prices?|fees?|how much (?:is|are|for))\b", _MONEY),
        (r"\b(?:phone|telephone|fax)\b.*\b(?:number|no)\b", r"(?:\d[ ().-]*){7}"),
        (r"\b(?:street|mailing|postal|office) address\b", r"\d \w+ [a-z]|\bbox \d|[a-z] \d+, "),
        (r"\bweighs?\b|\bhow heavy\b", r"\d ?(?:k?g|oz|lbs?|t)\b|gram|kilo|ounce|pound|ton"),
        (r"\be-?mail(?: address|\W*$)", r"@"),
        (r"^when\b|\bwh(?:at|ich) (?:year|date|day|time|month)\b|\bdate\b|\bdeadline\b", _DATE),
        (r"\bhow (?:many|much|long|old|far|big|tall|high|heavy|wide|fast)\b", _NUMBER),
        (r"\b(?:max|min|maximum|minimum|limit|size|weight|length|height|rate|version)\b", _NUMBER),
        (r"\bnumber of\b|\bpercent", _NUMBER),
    )
]
"""What a question asks for, with what an answer to it must look like."""
_NO_ANSWER = re.compile(
    r"(?:not |no (?:info|ans)|n/?a\b|unanswer|unknown|none$|it (?:is not|does not))", re.I
)
_ASKS_HOW = re.compile(r"\bhow (?:do|to|can|should|does)\b|\bwhy\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=\s)[A-Z][^\W_]+")


@dataclass(slots=True)
class Inquiry:
    """A question, with the weight of each of its words on this page."""

    question: str
    rarity: dict[str, float]
    reading: Reading
    weights: dict[str, float] = field(init=False)

    def __post_init__(self) -> None:
        topic = meaning(self.question)
        self.weights = {
            stem(term): rare for term, rare in self.rarity.items() if stem(term) in topic
        }

    @property
    def key(self) -> str:
        """The reader's answer, unless it is of a kind that does not stand on the page."""
        answer = self.reading.answer
        return "" if answer.lower().strip(".") in ("yes", "no", "unanswerable") else answer

    @property
    def names(self) -> frozenset[str]:
        """Capitalised words, unless the whole question is typed that way."""
        shouts = self.question.isupper() or self.question.istitle()
        return meaning("" if shouts else " ".join(_NAME.findall(self.question)))

    @property
    def numbers(self) -> set[str]:
        return {token.value for token in tokenize(self.question) if token.kind == "number"}

    @property
    def unseen(self) -> set[str]:
        """The question's words that are nowhere on the page."""
        return {word for word, weight in self.weights.items() if weight > 0.999}

    def missing(self, text: str) -> dict[str, float]:
        """The question's words that a text lacks. `max` stands for `maximum`, and the reverse."""
        held = meaning(text)
        return {
            word: weight
            for word, weight in self.weights.items()
            if word not in held and not any(_akin(word, other) for other in held)
        }

    def coverage(self, text: str) -> float:
        return 1 - sum(self.missing(text).values()) / (sum(self.weights.values()) or 1)

    def fits(self, text: str) -> float:
        """1 if the text has the kind of value that is asked for, -1 if not, 0 if none is."""
        given = next((given for asked, given in _WANTS if asked.search(self.question)), None)
        return 0 if given is None else 1 if given.search(text) else -1


def _akin(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    return len(short) >= 3 and short.isalpha() and long.startswith(short)


def of_candidate(candidate: Candidate, inquiry: Inquiry) -> Signals:
    """For choosing among the statements."""
    statement, key = candidate.statement, inquiry.key
    body, kind = statement.body, statement.part.kind
    holds = bool(key_span(body, key))
    news = meaning(key) - meaning(inquiry.question)
    fits = inquiry.fits(body)
    return {
        "holds_key": holds,
        "holds_new_key": holds and bool(news),
        "holds_sure_key": holds * _clip(-inquiry.reading.refusal, 4),
        "holds_likely_key": holds * _clip(inquiry.reading.likelihood, 4),
        "share_of_key": len(news & meaning(body)) / (len(news) or 1),
        "key_with_heading": not holds and bool(key_span(statement.alone, key)),
        "relevance_if_key": candidate.relevance * holds,
        "relevance": candidate.relevance,
        "relevance_if_no_key": candidate.relevance * (not key),
        "passage": candidate.passage.score,
        "cosine": candidate.passage.cosine,
        "coverage": inquiry.coverage(statement.alone),
        "coverage_by_body": inquiry.coverage(body),
        "fits": fits > 0,
        "misfits": fits < 0,
        "asks": body.endswith("?"),
        "introduces": body.endswith(":"),
        "label": kind in LABELS,
        "record": kind in ("row", "record"),
        "code_for_how": kind == "code" and bool(_ASKS_HOW.search(inquiry.question)),
        "main": statement.part.main,
        "length": log(len(body) + 10),
    }


def of_answer(
    text: str, candidate: Candidate, inquiry: Inquiry, *, chance: float, verdict: float
) -> Signals:
    """For judging a worded answer. `chance` is the chooser's, `verdict` the reader's on `text`."""
    question, reading = inquiry.question, inquiry.reading
    title = candidate.statement.chunk.title
    in_place = f"{title} {candidate.statement.heading} {text}"
    lacking = inquiry.missing(in_place)
    around = inquiry.missing(f"{title} {candidate.passage.passage.text}")
    yes_or_no, fits = is_yes_or_no(question), inquiry.fits(text)
    return {
        "refusal": _clip(reading.refusal, 6),
        "refusal_above_0": max(_clip(reading.refusal, 6), 0),
        "refusal_if_yes_or_no": _clip(reading.refusal, 6) * yes_or_no,
        "refusal_if_echoed": _clip(reading.refusal, 6) * inquiry.coverage(in_place),
        "likelihood": _clip(reading.likelihood, 5),
        "reader_gave_up": bool(_NO_ANSWER.match(reading.answer)),
        "verdict": _clip(verdict, 6),
        "verdict_if_yes_or_no": _clip(verdict, 6) * yes_or_no,
        "chance": log(max(chance, 0.01)),
        "holds_key": bool(key_span(text, inquiry.key)),
        "key_echoes": bool(inquiry.key) and meaning(inquiry.key) <= meaning(question),
        "relevance": candidate.relevance,
        "passage": candidate.passage.score,
        "cosine": candidate.passage.cosine,
        "coverage": inquiry.coverage(text),
        "lacks_nothing": not lacking,
        "lacks_word_seen_elsewhere": max(
            (around[word] for word in around.keys() - inquiry.unseen), default=0
        ),
        "lacks_name": bool(inquiry.names & set(around)),
        "lacks_number": bool(inquiry.numbers & set(lacking)),
        "unseen_words": min(len(inquiry.unseen), 3),
        "fits": fits > 0,
        "misfits": fits < 0,
        "key_misfits": not yes_or_no and inquiry.fits(_with_unit(text, inquiry.key)) < 0,
        "both_sure": min(_clip(-reading.refusal, 6), _clip(verdict, 6)),
        "either_sure": max(_clip(-reading.refusal, 6), _clip(verdict, 6)),
        "yes_or_no": yes_or_no,
        "asks_how": bool(_ASKS_HOW.search(question)),
        "record": candidate.statement.part.kind in ("row", "record"),
    }


def _with_unit(text: str, key: str) -> str:
    """The key as the text has it, with the few characters after it; else the whole text."""
    return next((text[start : end + 8] for start, end in key_span(text, key)), text)


def _clip(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))
