"""The numbers, prices, times and dates in a text, each with what qualifies it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from text_to_num import text2num

from scrapemind.text.languages import language
from scrapemind.text.tokens import Token, is_struck, tokenize

if TYPE_CHECKING:
    from babel import Locale

_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:,?\s(?:de\s)?(?P<year>[12]\d{3})(?!\d))"
_TIME = re.compile(
    r"""(?<![\w.,:])(?P<hour>[0-2]?\d)
    (?: (?:[:.](?P<minute>[0-5]\d))?\s?(?P<half>[ap])\.?m\b | :(?P<exact>[0-5]\d)(?![\d:]) )""",
    re.IGNORECASE | re.VERBOSE,
)
_GAP = re.compile(r"[ \u00a0\u202f*_`~°-]*")
_PLAIN = re.compile(r"-?\d{1,18}(?:\.\d+)?")
_BETWEEN_NUMBER_AND_UNIT = {"business", "working", "calendar", "full", "us", "degrees", "square"}
_SCALES = {"dozen": 12, "bn": 10**9, "mn": 10**6, "lakh": 10**5, "crore": 10**7, "trillion": 10**12}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_PER = ("a", "an", "per", "each", "every", "pro", "par", "por", "al")
PERIODS = ("second", "minute", "hour", "day", "night", "week", "month", "quarter", "year")
CURRENCIES = (*"$€£¥₹₩₽¢", *"chf cad aud nzd cny sek nok dkk pln brl mxn pence".split())  # noqa: SIM905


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
    def amount(self) -> Decimal | None:
        """None for a date, a time or a version."""
        is_plain = self.kind == "number" and _PLAIN.fullmatch(self.value[0])
        return Decimal(self.value[0]) if is_plain else None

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
def quantities(text: str, tag: str = "en") -> tuple[Quantity, ...]:
    """`tag` is the text's language, which says how it writes numbers and months."""
    found: list[Quantity] = []
    taken: set[int] = set()
    for quantity in (*_dates(text, tag or "en"), *_times(text), *_numbers(text, tag or "en")):
        if quantity.start not in taken and quantity.end - 1 not in taken:
            taken.update(range(quantity.start, quantity.end))
            found.append(quantity)
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def number_in_words(words: str, tag: str) -> int | None:
    """None if they are no number, or if numbers in that language cannot be read."""
    with suppress(ValueError):
        return int(text2num(words, tag))
    return None


@cache
def _locale(tag: str) -> "Locale":
    from babel import Locale, localedata

    return Locale(tag if localedata.exists(tag) else "en")


@cache
def _calendar(tag: str) -> tuple[dict[str, int], list[re.Pattern[str]]]:
    """The names of the months, in English too, and the patterns of dates."""
    months = {"sept": 9} | {
        name.casefold().rstrip("."): month
        for locale in (_locale(tag), _locale("en"))
        for use in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for month, name in locale.months[use][width].items()
        if not name[0].isdigit()
    }
    month = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    patterns = (
        r"(?<![\d.])(?P<year>[12]\d{3})[-/年](?P<month>[01]?\d)[-/月](?P<day>[0-3]?\d)(?!\d)",
        r"(?<![\d/.])(?P<day>1[3-9]|2\d|3[01])[/.](?P<month>[01]?\d)[/.](?P<year>[12]\d{3})\b",
        r"(?<![\d/.])(?P<month>[01]?\d)/(?P<day>1[3-9]|2\d|3[01])/(?P<year>[12]\d{3})\b",
        rf"(?<![\w.,:]){_DAY}\s(?:of\s|de\s)?(?P<month>{month})\b\.?{_YEAR}?",
        rf"\b(?P<month>{month})\.?\s(?:the\s)?{_DAY}(?![\w:]|[.,]\d{{1,3}}\b){_YEAR}?",
        rf"\b(?P<month>{month})\.?(?:\sof)?{_YEAR}",
    )
    return months, [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _dates(text: str, tag: str) -> Iterator[Quantity]:
    months, patterns = _calendar(tag)
    for match in (match for pattern in patterns for match in pattern.finditer(text)):
        fields = match.groupdict()
        if fields["month"] not in ("may", "march", "mar"):  # "5 may attend" is no date.
            month = months.get(fields["month"].casefold(), fields["month"])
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


def _numbers(text: str, tag: str) -> Iterator[Quantity]:
    tokens = tokenize(text)
    for n, token in enumerate(tokens):
        is_article = tag == "en" and token.value in ("a", "an")
        if token.kind == "number" or is_article or number_in_words(token.value, tag) is not None:
            number = _number(text, tokens, n, tag)
            if not is_article or number.unit or number.value != ("1",):
                yield number


def _number(text: str, tokens: Sequence[Token], n: int, tag: str) -> Quantity:
    first = tokens[n]
    before = tokens[n - 1] if n and _GAP.fullmatch(text, tokens[n - 1].end, first.start) else None
    unit = _unit(before, tag) if before and len(before.value) <= 3 else ""
    follows_number = before and n > 1 and tokens[n - 2].kind == "number"
    if unit not in CURRENCIES or (follows_number and before and before.end < first.start):
        unit = ""  # In `5 € 10 %`, the sign belongs to the number before.
    run = _run(text, tokens[n : n + 10])
    value, rest = _scaled(text, run, tag, money=bool(unit))
    end = run[len(run) - len(rest) - 1].end
    if len(rest) > 1 and rest[0].value in _BETWEEN_NUMBER_AND_UNIT:
        rest = rest[1:]
    if [token.value for token in rest[:2]] == ["per", "cent"]:
        unit, end, rest = "%", rest[1].end, rest[2:]
    elif rest and not unit and (named := _unit(rest[0], tag)):
        prefix_of_next = rest[0].kind == "sign" and text[rest[0].end : rest[0].end + 1].isdigit()
        if not prefix_of_next:
            unit, end, rest = named, rest[0].end, rest[1:]
    per = _period(text, rest, tag) if unit or first.kind == "number" else ""
    if unit in CURRENCIES and re.fullmatch(r"\d+\.\d0", value):
        value = value[:-1]
    is_one = first.kind == "word" and value == "1"
    vague = is_one and (first.value != "one" or not unit)
    struck = is_struck(text, first.start)
    return Quantity("number", (value,), first.start, end, unit, per, struck, vague)


def _run(text: str, tokens: Sequence[Token]) -> list[Token]:
    """The first tokens, as far as nothing but spaces and marks part them."""
    run = [tokens[0]]
    for token in tokens[1:]:
        gap = text[run[-1].end : token.start]
        if not _GAP.fullmatch(gap) and gap.strip() != "/":
            break
        run.append(token)
    return run


def _scaled(text: str, run: list[Token], tag: str, *, money: bool) -> tuple[str, list[Token]]:
    """The value of `12`, `twenty-five`, `1.2 million` or `$5k`, and the tokens after it."""
    value, rest = "1", run[1:]
    if run[0].kind == "number":
        value = _digits(text[run[0].start : run[0].end], run[0].value, tag)
    for length in range(len(run), 0, -1) if run[0].kind == "word" else ():
        last = number_in_words(run[length - 1].value, tag)
        count = number_in_words(" ".join(token.value for token in run[:length]), tag)
        if count is not None and last is not None:
            value, rest = str(count), run[length:]
            break
    scales = _SCALES | (_MONEY_SCALES if money else {})
    while rest and _PLAIN.fullmatch(value):
        scale = scales.get(word := rest[0].value) or number_in_words(word, tag) or 0
        if word not in scales and not re.fullmatch("100+", str(scale)):
            break
        value, rest = f"{(Decimal(value) * scale).normalize():f}", rest[1:]
    return value, rest


def _digits(written: str, value: str, tag: str) -> str:
    """`1.200` and `1,200` are read as the language writes numbers."""
    is_doubtful = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", written)
    if is_doubtful and _locale(tag).number_symbols["latn"]["decimal"] == ",":
        value = written.replace(".", "").replace(",", ".")
    return value if value.count(".") > 1 else re.sub(r"^0+(?=\d+$)|(?<=\d)\.00?$", "", value)


def _period(text: str, rest: list[Token], tag: str) -> str:
    """The period in `a month`, `/mo`, `monthly` or `per user per month`."""
    for n, token in enumerate(rest[:4]):
        if token.kind == "number" or token.value in ("or", "and", "for", "in", "after", "within"):
            break
        if (period := _unit(token, tag)) in PERIODS:
            linked = n > 0 and rest[n - 1].value in _PER
            if linked or token.value.endswith("ly") or text[: token.start].rstrip().endswith("/"):
                return period
    return ""


def _unit(token: Token, tag: str) -> str:
    return language(tag).units.get(token.value) or language("en").units.get(token.value, "")
