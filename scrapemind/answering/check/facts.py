"""Each number, date and name of an answer must stand in its quotes, or in what governs them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scrapemind.answering.check.quantities import Quantity, quantities, units_named
from scrapemind.answering.check.quotes import Span
from scrapemind.text import vocabulary as words
from scrapemind.text.tokens import Token, is_content, meaning, sentences, stem, tokenize

_ADDRESS = re.compile(r"(?:\w{2,12}://|www\.|[\w.+-]{1,64}@(?=\w+\.))[^\s<>\"'`|()\[\]*…]+")
_CODE = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|\b[A-Za-z_]\w+(?:\.[A-Za-z_]\w+)+")
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}")
_OPENS_CLAUSE = re.compile(r"(?:^|[.!?:;›—|\n•]|\s-)[\s\"“‘'(*_`#>-]*$")
_COMMON_ENDING = re.compile(
    r"\w{3}(?:ed|\wly|[st]ions?|ists|ments?|ness|able|ities|ity|ives?|ous)$"
)
_CODES_OF_SIGNS = {code for code, sign in words.CURRENCIES.items() if len(sign) == 1}
_OPENERS = frozenset(map(stem, words.SENTENCE_OPENERS))


class Unsupported(Exception):
    """Something in the answer does not hold. The message says what."""


@dataclass(frozen=True)
class Evidence:
    """A quote, or something that governs one."""

    span: Span
    sentence: Span
    """The span with the rest of its sentences, without which its numbers could be misread."""

    @cached_property
    def quantities(self) -> list[Quantity]:
        start, end = self.span.start - self.sentence.start, self.span.end - self.sentence.start
        return [q for q in quantities(self.sentence.text) if q.start < end and start < q.end]


def check_quantities(answer: str, evidence: Sequence[Evidence]) -> Iterator[Span]:
    """The spans that bear out the answer's numbers, prices, times and dates."""
    for claim in quantities(answer):
        if claim.vague:
            continue
        written = answer[claim.start : claim.end]
        found = [(e.span, q) for e in evidence for q in e.quantities if q.bears(claim)]
        if not found and claim.kind == "date":
            yield from _date_in_pieces(claim, written, evidence)
            continue
        if not found:
            raise Unsupported(f"“{written}” does not stand in its quotes")
        if not _is_called_former(claim, answer):
            found = [(span, quantity) for span, quantity in found if not quantity.struck]
        if not found:
            raise Unsupported(f"“{written}” is struck out on the page")
        span, source = min(found, key=lambda pair: len(_unstated(claim, pair[1])))
        if span.context and _displaces(claim, answer, evidence):
            raise Unsupported(f"its quotes give another value than “{written}”")
        yield span
        for unit in _unstated(claim, source):
            named = (e.span for e in evidence if unit in units_named(e.sentence.text))
            yield _first(named, f"its quotes do not give “{written}” with the unit “{unit}”")


def _displaces(claim: Quantity, answer: str, evidence: Sequence[Evidence]) -> bool:
    """Whether a date or measure from a heading has taken the place of one in the sentence."""
    quoted = [q for e in evidence if not e.span.context for q in e.quantities if not q.vague]
    return claim.shape != ("number", "") and any(
        q.shape == claim.shape and not any(map(q.bears, quantities(answer))) for q in quoted
    )


def _unstated(claim: Quantity, source: Quantity) -> list[str]:
    """Units that must be found apart from the number: in a header, or at the end of a range."""
    pairs = (claim.unit, source.unit), (claim.per, source.per)
    return [claimed for claimed, stated in pairs if claimed and not stated]


def _date_in_pieces(claim: Quantity, written: str, evidence: Sequence[Evidence]) -> Iterator[Span]:
    """A year may come from a heading, and a day from a range such as `3–5 March`."""
    year, month, day = claim.value
    fault = f"the date “{written}” does not stand in its quotes"
    found = [(e, q) for e in evidence for q in e.quantities]
    numbers = [(e, q.value[0]) for e, q in found if q.kind == "number" and not q.unit]
    for e, date in found:
        if date.kind == "date" and date.value[1] == month:
            ranged = re.search(
                rf"\b{day}\w{{0,2}}\s?(?:[-–]|to|and)\s?$", e.sentence.text[: date.start]
            )
            ranged = ranged or re.match(rf"\s?[-–]\s?{day}\b", e.sentence.text[date.end :])
            if (day in ("", date.value[2]) or ranged) and (not year or date.value[0] in ("", year)):
                yield e.span
                if year and not date.value[0]:
                    years = [*numbers, *((e, q.value[0]) for e, q in found if q.kind == "date")]
                    yield _first((e.span for e, value in years if value == year), fault)
                return
    raise Unsupported(fault)


def _is_called_former(claim: Quantity, answer: str) -> bool:
    before = tokenize(re.split(r"[,;(]|\. |\bnow\b|\bto\b", answer[: claim.start])[-1])
    return claim.struck or any(token.value in words.FORMERLY for token in before[-5:])


def check_names(answer: str, evidence: Sequence[Evidence], ordinary: set[str]) -> Iterator[Span]:
    """The spans that hold the answer's names. `ordinary` are roots of words known to be none."""
    for match in (*_ADDRESS.finditer(answer), *_CODE.finditer(answer)):
        literal = match[0].rstrip(".,;:!?/")
        edge = r"[\w-]" if literal.startswith("-") else r"\w"
        whole = re.compile(rf"(?<!{edge}){re.escape(literal)}(?!{edge})", re.IGNORECASE)
        spans = (e.span for e in evidence if whole.search(e.span.text))
        yield _first(spans, f"“{literal}” does not stand in its quotes")
    held = [(e.span, _spellings(e)) for e in evidence]
    answer = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), answer)
    for token in _names(answer, ordinary):
        spans = (span for span, known in held if _name(token.value) in known)
        yield _first(spans, f"“{answer[token.start : token.end]}” does not stand in its quotes")


def _names(answer: str, ordinary: set[str]) -> Iterator[Token]:
    counted = {n for q in quantities(answer) for n in range(q.start, q.end)}
    for token in tokenize(answer):
        written = answer[token.start : token.end]
        if token.kind != "word" or token.start in counted or token.value in _CODES_OF_SIGNS:
            continue
        if re.search(r"[\d_]", written) or (len(written) > 1 and not written[1:].islower()):
            if written.lower() != written.upper() and token.value not in ("yes", "no", "not"):
                yield token
        elif written[0].isupper() and (is_content(token) or written == "May"):
            opens = _OPENS_CLAUSE.search(answer[max(token.start - 12, 0) : token.start])
            if not opens or not _is_ordinary(token.value, ordinary):
                yield token


def _is_ordinary(word: str, ordinary: set[str]) -> bool:
    """A capital at the start of a sentence says nothing, so a word is a name unless known."""
    known = stem(word) in _OPENERS or stem(word) in ordinary
    return word not in words.CALENDAR and (known or bool(_COMMON_ENDING.search(word)))


def _name(word: str) -> str:
    word = word.removesuffix("'s").removesuffix("s")
    return words.CALENDAR.get(word) or words.CALENDAR.get(f"{word}s") or word


def _spellings(evidence: Evidence) -> set[str]:
    """The words of a quote, the months of its dates, and initials such as `UK` for `U.K.`."""
    text = evidence.span.text
    months = {q.value[1] for q in evidence.quantities if q.kind == "date"}
    spelled = [token.value for token in tokenize(f"{text} {text.replace('.', '')}")]
    spelled += [name for name, month in words.MONTHS.items() if str(month) in months]
    return {_name(word) for word in spelled}


def check_relevance(answer: str, question: str, evidence: Sequence[Evidence]) -> None:
    """Each sentence must take its substance from the quotes, not from the question or nowhere."""
    if answer.rstrip().endswith("?") and not any("?" in e.span.text for e in evidence):
        raise Unsupported("it asks rather than answers")
    given = meaning(" ".join(e.span.text for e in evidence))
    asked = meaning(question)
    for start, end in sentences(answer):
        sentence = answer[start:end].strip()
        if any(not quantity.vague for quantity in quantities(sentence)):
            continue
        said = meaning(sentence)
        new = said - asked
        repeats_question = len(new) < 2 and bool(said & given & asked)
        if said and not repeats_question and len(new & given) < max(len(new) / 4, 1):
            raise Unsupported(f"its quotes do not say “{_short(sentence)}”")


def ordinary_words(texts: Sequence[str]) -> set[str]:
    """The roots of the words that these texts write in lower case."""
    return {
        stem(token.value)
        for text in texts
        for token in tokenize(text)
        if text[token.start].islower()
    }


def _first(spans: Iterator[Span], fault: str) -> Span:
    if span := next(spans, None):
        return span
    raise Unsupported(fault)


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59].rstrip()}…"
