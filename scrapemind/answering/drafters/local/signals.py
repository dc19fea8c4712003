"""The signals by which a gate judges a written answer."""

import re
from math import exp, log

from scrapemind.answering.drafters.local.calibration import Signals, clip
from scrapemind.answering.drafters.local.choosing import Choice
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.models.local.reader import Reader, Reading, Stance
from scrapemind.text.tokens import is_negator, key_span, tokenize

_WORD = re.compile(r"[\w'-]+")
_NO_ANSWER = re.compile(
    r"(?:not |no (?:info|ans)|n/?a\b|unanswer|unknown|none$|it (?:is not|does not))", re.I
)


def of_answer(choice: Choice, text: str, inquiry: Inquiry) -> Signals:
    """What can be told of a written answer without the reader."""
    seed = choice.option.seed
    title = seed.statement.chunk.title
    lacking = inquiry.missing(f"{title} {seed.statement.heading} {text}")
    around = inquiry.missing(f"{title} {seed.passage.passage.text} {text}")
    return choice.signals | {
        "coverage_by_answer": inquiry.coverage(text),
        "lacks_nothing": not lacking,
        "lacks_most": max(lacking.values(), default=0),
        "lacks_word_seen_elsewhere": max(
            (around[word] for word in around.keys() - inquiry.unseen), default=0
        ),
        "lacks_name": bool(inquiry.names & set(around)),
        "lacks_number": bool(inquiry.numbers & set(lacking)),
        "unseen_words": min(len(inquiry.unseen), 3),
        "unseen_on_site": inquiry.on_site and bool(inquiry.unseen & lacking.keys()),
        "words": log(1 + len(inquiry.weights)),
    }


def of_gaps(choice: Choice, text: str, inquiry: Inquiry, reader: Reader) -> Signals:
    """The question's words that an answer lacks. One that the reader must spell out is a name."""
    statement = choice.option.seed.statement
    lacking = inquiry.missing(f"{statement.chunk.title} {statement.heading} {text}").keys()
    words = [w for w in _WORD.findall(inquiry.question.lower()) if inquiry.meaning(w) & lacking]
    pieces = {word: min(reader.length(word), 4) for word in words}
    unseen = (pieces[word] for word in words if inquiry.meaning(word) & inquiry.unseen)
    return {
        "lacks_words": min(len(words), 4),
        "lacks_rare_word": max(pieces.values(), default=0),
        "lacks_rare_unseen_word": max(unseen, default=0),
        "lacks_focus": bool(inquiry.focus & lacking),
        "lacks_last_word": bool(words) and inquiry.question.lower().rstrip("?").endswith(words[-1]),
    }


def of_readings(own: Reading, key: str, text: str, inquiry: Inquiry) -> Signals:
    """`own` is the reading of the answer alone, and the inquiry's that of the whole shortlist."""
    first, said = inquiry.reading, inquiry.meaning(key)
    refusals = clip(first.refusal, 7), clip(own.refusal, 7)
    with_unit = next((text[start : end + 8] for start, end in key_span(text, key)), text)
    return {
        "refusal": refusals[0],
        "own_refusal": refusals[1],
        "worst_refusal": max(refusals),
        "refusal_if_echoed": refusals[0] * inquiry.coverage(text),
        "likelihood": clip(first.likelihood, 5),
        "own_likelihood": clip(own.likelihood, 5),
        "reader_gave_up": sum(bool(_NO_ANSWER.match(one.answer)) for one in (first, own)),
        "has_key": bool(key),
        "key_words": log(1 + len(key.split())),
        "key_has_digit": any(map(str.isdigit, key)),
        "key_has_capital": key != key.lower(),
        "keys_match": key.lower() == inquiry.key.lower(),
        "keys_agree": bool(said & inquiry.meaning(inquiry.key)),
        "key_echoes": bool(key) and said <= inquiry.meaning(inquiry.question),
        "key_misfits": inquiry.fits(with_unit) < 0,
        "negation_differs": _negates(inquiry.question) and not _negates(text),
    }


def of_stances(own: Stance, whole: Stance, says_yes: bool, text: str, inquiry: Inquiry) -> Signals:
    leans = [clip(one.yes - one.no, 6) * (1 if says_yes else -1) for one in (own, whole)]
    return {
        "says_yes": says_yes,
        "own_lean": leans[0],
        "whole_lean": leans[1],
        "least_lean": min(leans),
        "own_silence": clip(own.silent, 6),
        "whole_silence": clip(whole.silent, 6),
        "own_chance": exp(own.yes if says_yes else own.no),
        "whole_chance": exp(whole.yes if says_yes else whole.no),
        "no_with_negation": not says_yes and _negates(text),
        "yes_with_negation": says_yes and _negates(text),
        "no_with_unseen_word": not says_yes and bool(inquiry.unseen),
    }


def _negates(text: str) -> bool:
    return any(map(is_negator, tokenize(text)))
