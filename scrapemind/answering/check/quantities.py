"""The numbers, prices, times and dates in a text, each with what qualifies it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from scrapemind.answering.check.quotes import is_struck
from scrapemind.text import vocabulary as words
from scrapemind.text.tokens import Token, tokenize

_MONTH = "|".join(sorted(words.MONTHS, key=len, reverse=True))
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:,?\s(?:de\s)?(?P<year>[12]\d{3})(?!\d))"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?<![\d.])(?P<year>[12]\d{3})[-/年](?P<month>[01]?\d)[-/月](?P<day>[0-3]?\d)(?!\d)",
        r"(?<![\d/.])(?P<day>1[3-9]|2\d|3[01])[/.](?P<month>[01]?\d)[/.](?P<year>[12]\d{3})\b",
        r"(?<![\d/.])(?P<month>[01]?\d)/(?P<day>1[3-9]|2\d|3[01])/(?P<year>[12]\d{3})\b",
        rf"(?<![\w.,:]){_DAY}\s(?:of\s|de\s)?(?P<month>{_MONTH})\b\.?{_YEAR}?",
        rf"\b(?P<month>{_MONTH})\.?\s(?:the\s)?{_DAY}(?![\w:]|[.,]\d{{1,3}}\b){_YEAR}?",
        rf"\b(?P<month>{_MONTH})\.?(?:\sof)?{_YEAR}",
    )
]
_TIME = re.compile(
    r"""(?<![\w.,:])(?P<hour>[0-2]?\d)
    (?: (?:[:.](?P<minute>[0-5]\d))?\s?(?P<half>[ap])\.?m\b | :(?P<exact>[0-5]\d)(?![\d:]) )""",
    re.IGNORECASE | re.VERBOSE,
)
_GAP = re.compile(r"[ \u00a0\u202f*_`~°-]*")
_BETWEEN_NUMBER_AND_UNIT = {"business", "working", "calendar", "full", "us", "degrees", "square"}


@dataclass(frozen=True, slots=True)
class Quantity:
    kind: Literal["number", "time", "date"]
    value: tuple[str, ...]
    """A number; an hour and a minute; or a year, a month and a day, any of which may be empty."""
    start: int
    end: int
    unit: str = ""
    """Its currency or measure."""
    per: str = ""
    """The period of a rate: `month` in `£12 a month`."""
    struck: bool = False
    vague: bool = False
    """`one` or `a`, which are seldom counts: they can be evidence, but claim nothing."""

    @property
    def shape(self) -> tuple[str, str]:
        """Values of one shape can be mistaken for each other."""
        is_year = not self.unit and re.fullmatch(r"(?:1[5-9]|20)\d\d", self.value[0])
        return "date" if is_year else self.kind, self.unit

    def bears(self, claim: "Quantity") -> bool:
        """Whether this states the claimed value, leaving aside units that it is silent on."""
        if self.kind == "date" and claim.kind == "number":
            return not claim.unit and claim.value[0] in (self.value[0], self.value[2])
        if self.kind != claim.kind:
            return False
        values = zip(self.value, claim.value, strict=True)
        units = (self.unit, claim.unit), (self.per, claim.per)
        return all(wanted in ("", own) for own, wanted in values) and all(
            own == wanted or not own or not wanted or {own, wanted} == {"£", "lb"}
            for own, wanted in units
        )


@lru_cache(maxsize=512)
def quantities(text: str) -> tuple[Quantity, ...]:
    found: list[Quantity] = []
    taken: set[int] = set()
    for quantity in (*_dates(text), *_times(text), *_numbers(text)):
        if quantity.start not in taken and quantity.end - 1 not in taken:
            taken.update(range(quantity.start, quantity.end))
            found.append(quantity)
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def units_named(text: str) -> set[str]:
    """The currencies and measures that a text mentions, with or without a number."""
    return {_unit(token) for token in tokenize(text)} - {""}


def _dates(text: str) -> Iterator[Quantity]:
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        fields = match.groupdict()
        if fields["month"] not in ("may", "march", "mar"):  # "5 may attend" is no date.
            month = words.MONTHS.get(fields["month"].casefold(), fields["month"])
            value = fields["year"] or "", str(month), fields.get("day") or ""
            yield Quantity(
                "date",
                tuple(field.lstrip("0") for field in value),
                *match.span(),
                struck=is_struck(text, match.start()),
            )


def _times(text: str) -> Iterator[Quantity]:
    for match in _TIME.finditer(text):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] in "pP" else 0)
        value = str(hour), match["minute"] or match["exact"] or "00"
        yield Quantity("time", value, *match.span(), struck=is_struck(text, match.start()))


def _numbers(text: str) -> Iterator[Quantity]:
    tokens = tokenize(text)
    for n, token in enumerate(tokens):
        if token.kind == "number" or token.value in (*words.NUMBER_WORDS, "a", "an"):
            number = _number(text, tokens, n)
            if token.value not in ("a", "an") or number.unit or number.value != ("1",):
                yield number


def _number(text: str, tokens: tuple[Token, ...], n: int) -> Quantity:
    first = tokens[n]
    before = tokens[n - 1] if n and _GAP.fullmatch(text, tokens[n - 1].end, first.start) else None
    unit = words.CURRENCIES.get(before.value, "") if before and len(before.value) <= 3 else ""
    if before and n > 1 and tokens[n - 2].kind == "number" and before.end < first.start:
        unit = ""  # In `5 € 10 %`, the sign belongs to the number before.
    run = _run(text, tokens[n : n + 8])
    value, rest = _scaled(run, money=bool(unit))
    end = run[len(run) - len(rest) - 1].end
    if len(rest) > 1 and rest[0].value in _BETWEEN_NUMBER_AND_UNIT:
        rest = rest[1:]
    if [token.value for token in rest[:2]] == ["per", "cent"]:
        unit, end, rest = "%", rest[1].end, rest[2:]
    elif rest and not unit and (named := _unit(rest[0])):
        prefix_of_next = rest[0].kind == "sign" and text[rest[0].end : rest[0].end + 1].isdigit()
        if not prefix_of_next:
            unit, end, rest = named, rest[0].end, rest[1:]
    per = _period(text, rest) if unit or first.kind == "number" else ""
    if unit in words.CURRENCIES and re.fullmatch(r"\d+\.\d0", value):
        value = value[:-1]
    vague = first.value in ("a", "an") or (first.value == "one" and not unit and value == "1")
    struck = is_struck(text, first.start)
    return Quantity("number", (value,), first.start, end, unit, per, struck, vague)


def _run(text: str, tokens: tuple[Token, ...]) -> list[Token]:
    """The first tokens, as far as nothing but spaces and marks part them."""
    run = [tokens[0]]
    for token in tokens[1:]:
        gap = text[run[-1].end : token.start]
        if not _GAP.fullmatch(gap) and gap.strip() != "/":
            break
        run.append(token)
    return run


def _scaled(run: list[Token], *, money: bool) -> tuple[str, list[Token]]:
    """The value of `12`, `twenty-five`, `1.2 million` or `$5k`, and the tokens after it."""
    first, *rest = run
    if first.kind == "number":
        value = re.sub(r"^0+(?=\d+$)|(?<=\d)\.00?$", "", first.value)
        value = first.value if first.value.count(".") > 1 else value
    else:
        count = words.NUMBER_WORDS.get(first.value, 1)
        if count >= 20 and rest and 0 < words.NUMBER_WORDS.get(rest[0].value, 0) < 10:
            count += words.NUMBER_WORDS[rest.pop(0).value]
        value = str(count)
    scales = words.SCALES | (words.MONEY_SCALES if money else {})
    while rest and rest[0].value in scales and re.fullmatch(r"-?\d{1,15}(?:\.\d+)?", value):
        value = f"{(Decimal(value) * scales[rest.pop(0).value]).normalize():f}"
    return value, rest


def _period(text: str, rest: list[Token]) -> str:
    """The period in `a month`, `/mo`, `monthly` or `per user per month`."""
    for n, token in enumerate(rest[:4]):
        if token.kind == "number" or token.value in ("or", "and", "for", "in", "after", "within"):
            break
        if token.value in words.PERIODS:
            linked = n > 0 and rest[n - 1].value in (
                "a",
                "an",
                "per",
                "each",
                "every",
                "pro",
                "par",
            )
            if linked or token.value.endswith("ly") or text[: token.start].rstrip().endswith("/"):
                return words.PERIODS[token.value]
    return ""


def _unit(token: Token) -> str:
    return words.CURRENCIES.get(token.value) or words.UNITS.get(token.value, "")
