"""The figures in a text as people mean them: "about a third", "over 2 km", "half an hour"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from scrapemind.answering.claims.grammar import is_verb_form
from scrapemind.text.languages import language
from scrapemind.text.quantities import CURRENCIES, Quantity, number_in_words, quantities
from scrapemind.text.tokens import is_content, is_struck, meaning, tokenize

Hedge = Literal["", "about", "nearly", "just over", "over", "under", "at least", "at most"]

_HEDGES: dict[Hedge, str] = {
    "at least": "at least|no (?:less|fewer) than|minimum of|≥",
    "at most": "at most|up to|within|no more than|maximum of|as (?:much|many|long) as|≤",
    "nearly": "nearly|almost|(?:just|a little|slightly) (?:under|below|short of|less than)",
    "just over": "(?:just|a little|slightly) (?:over|above|more than)",
    "about": "about|around|roughly|approximately|approx\\.?|some|circa|close to|(?<!~)~|≈",
    "over": "over|above|(?:more|greater|longer|higher) than|upwards of|exceed(?:s|ed|ing)?|>",
    "under": "under|below|(?:less|fewer|shorter|lower) than|<",
}
_BEFORE = {
    hedge: re.compile(rf"(?<!\w)(?:{words}) ?$", re.IGNORECASE) for hedge, words in _HEDGES.items()
}
_AFTER: dict[Hedge, re.Pattern[str]] = {
    "at least": re.compile(r"\+| (?:or|and) (?:more|over|above|older|up)\b"),
    "at most": re.compile(r" (?:or|and) (?:less|fewer|under|below|younger)\b"),
}
_SIZES: dict[str, dict[str, float]] = {
    "time": {"ms": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
    | {"month": 2629800, "year": 31557600},
    "length": {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "inch": 0.0254, "ft": 0.3048}
    | {"yd": 0.9144, "mile": 1609.344},
    "mass": {"mg": 0.001, "g": 1, "kg": 1000, "ton": 1e6, "oz": 28.3495, "lb": 453.592},
    "volume": {"ml": 0.001, "l": 1, "gallon": 3.78541},
    "area": {"m2": 1, "acre": 4046.86, "hectare": 1e4},
    "speed": {"kph": 1, "mph": 1.609344, "knots": 1.852},
    "data": {"byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12}
    | {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    "data rate": {"kbps": 1, "mbps": 1e3, "gbps": 1e6},
    "frequency": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "power": {"w": 1, "kw": 1e3, "mw": 1e6, "hp": 745.7},
    "energy": {"wh": 1, "kwh": 1e3},
    "temperature": {"celsius": 1, "fahrenheit": 5 / 9},
    "$": {"$": 1, "¢": 0.01},
    "£": {"£": 1, "pence": 0.01},
}
_DIMENSIONS = {unit: dimension for dimension, sizes in _SIZES.items() for unit in sizes}
_ZEROS = {"fahrenheit": 32}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_SPANS = {"fortnight": (14, "day"), "decade": (10, "year"), "centur": (100, "year")}
_SMALL = r"an?|one|two|three|four|five|six|seven|eight|nine|ten|\d{1,2}"
_FRACTION = re.compile(
    rf"""\b(?:(?P<count>{_SMALL})[ -](?P<part>third|quarter|fifth|sixth|tenth)s?
        (?=\ (?:of|off|from|more|less|to|in|are|were)\b|[.,;]|$)
    | (?<!first\ )(?<!second\ )(?<!and\ a\ )(?P<half>half)(?!-)
    | (?P<some>{_SMALL})\ (?:in|out\ of)\ (?:every\ )?(?P<all>three|four|five|six|ten|10|twenty)\b
        (?!\ stars))
    (?:\ (?:of\ )?(?P<whole>an?\ \w+))?""",
    re.IGNORECASE | re.VERBOSE,
)
_SPAN = re.compile(rf"\b({_SMALL}) (fortnight|decade|centur)(?:s|y|ies)?\b", re.IGNORECASE)
_AND_A_HALF = re.compile(rf"\b({_SMALL}) and a half (\w+)", re.IGNORECASE)
_TWO = re.compile(r"\b(?:both|dual|twin|pair)\b", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:aged?|must|needs?|require[sd]?|ha(?:ve|s) to|if|when|only|who|that|anyone|those)\b",
    re.IGNORECASE,
)
_SUFFIXES = {"K": 10**3, "k": 10**3, "M": 10**6, "B": 10**9}
_SUFFIX = re.compile(r"(?<=\d)[KkMB]\b")
_NAMING = re.compile(r"\b(?:[a-z]?[A-Z]\w*|version|release|section|clause|model) $")
_RANGE = re.compile(r" ?(?:[-–]|to|and|or) ?")


@dataclass(frozen=True, slots=True)
class Measure:
    """A quantity with its hedge. `start` and `end` take in its currency sign, but not the hedge."""

    quantity: Quantity
    start: int
    end: int
    hedge: Hedge = ""
    hedge_start: int = 0
    is_threshold: bool = False
    """The bound of "orders over £50" picks orders out. That of "costs over £50" is an estimate."""
    is_fraction: bool = False
    is_label: bool = False
    """The number of "Python 3.10" is part of a name, and is never rounded."""

    @property
    def dimension(self) -> str:
        kind, unit = self.quantity.shape
        if kind != "number":
            return f"a {kind}"
        return "version" if self.quantity.amount is None else _DIMENSIONS.get(unit, unit)

    def amount_in(self, unit: str) -> float | None:
        """None if it cannot be put in that unit. A bare number may be in any."""
        amount, own = self.quantity.amount, self.quantity.unit
        if amount is None:
            return None
        if own == unit or not (self.is_fraction or (own and unit)):
            return float(amount)
        if "mass" in (_DIMENSIONS.get(own), _DIMENSIONS.get(unit)):  # "Pounds" are read as money.
            own, unit = own.replace("£", "lb"), unit.replace("£", "lb")
        sizes = _SIZES.get(_DIMENSIONS.get(own, ""), {})
        if unit not in sizes:
            return None
        return (float(amount) - _ZEROS.get(own, 0)) * sizes[own] / sizes[unit] + _ZEROS.get(unit, 0)


@lru_cache(maxsize=512)
def measures(text: str, tag: str = "en") -> tuple[Measure, ...]:
    found: list[Measure] = []
    plain = quantities(text, tag)
    pairs = zip(plain, [*plain[1:], None], strict=False)
    for one in (*_fractions(text), *_worded(text), *(_measure(*pair, text) for pair in pairs)):
        if not any(other.start <= one.quantity.start < other.end for other in found):
            found.append(one)
    return tuple(_hedged(one, text) for one in sorted(found, key=lambda one: one.start))


def _measure(one: Quantity, following: Quantity | None, text: str) -> Measure:
    """`5k` is 5,000, and the 10 of `10-20%` is a percentage too."""
    start, end = one.start, one.end
    suffix = _SUFFIX.search(text, start, end + 1)
    if suffix and one.amount is not None and one.unit in ("", "m"):
        one = replace(one, value=(f"{(one.amount * _SUFFIXES[suffix[0]]).normalize():f}",), unit="")
        end = suffix.end()
    elif following and one.shape == ("number", "") and _RANGE.fullmatch(text, end, following.start):
        one = replace(one, unit=following.unit)
    has_sign = one.unit in CURRENCIES and text[start - 1 : start] in CURRENCIES
    before = _NAMING.search(text, max(start - 30, 0), start)
    is_label = not one.unit and (text[start] == "v" or bool(before and meaning(before[0])))
    return Measure(one, start - has_sign, end, is_label=is_label)


def _count(word: str) -> int:
    return int(word) if word.isdigit() else number_in_words(word.lower(), "en") or 1


def _made(amount: float, unit: str, text: str, start: int, end: int) -> Measure:
    value = f"{Decimal(f'{amount:.4f}').normalize():f}"
    return Measure(
        Quantity("number", (value,), start, end, unit, struck=is_struck(text, start)), start, end
    )


def _fractions(text: str) -> Iterator[Measure]:
    for match in _FRACTION.finditer(text):
        if match["all"]:
            share = _count(match["some"]) / _count(match["all"])
        else:
            share = _count(match["count"] or "1") / _DENOMINATORS[(match["part"] or "half").lower()]
        named = match["whole"] or ""
        whole = next(iter([*(one.quantity for one in _worded(named)), *quantities(named)]), None)
        if whole and whole.amount:
            made = _made(share * float(whole.amount), whole.unit, text, *match.span())
        else:
            end = max(match.end(name) for name in ("part", "half", "all"))
            made = _made(100 * share, "%", text, match.start(), end + (text[end : end + 1] == "s"))
        yield replace(made, is_fraction=True)


def _worded(text: str) -> Iterator[Measure]:
    for match in _AND_A_HALF.finditer(text):
        unit = language("en").units.get(match[2].lower(), "")
        yield _made(
            _count(match[1]) + 0.5,
            unit,
            text,
            match.start(),
            match.end(2) if unit else match.start(2) - 1,
        )
    for match in _TWO.finditer(text):
        two = _made(2, "", text, *match.span())
        yield replace(two, quantity=replace(two.quantity, vague=True))
    for match in _SPAN.finditer(text):
        size, unit = _SPANS[match[2].lower()]
        yield _made(_count(match[1]) * size, unit, text, *match.span())


def _hedged(measure: Measure, text: str) -> Measure:
    for hedge, pattern in _BEFORE.items():
        if match := pattern.search(text, max(measure.start - 24, 0), measure.start):
            before = tokenize(text[max(match.start() - 30, 0) : match.start()])[-1:]
            follows_noun = any(is_content(one) and not is_verb_form(one.value) for one in before)
            is_threshold = follows_noun or bool(_CONDITION.search(text))
            return replace(
                measure, hedge=hedge, hedge_start=match.start(), is_threshold=is_threshold
            )
    after = (hedge for hedge, pattern in _AFTER.items() if pattern.match(text, measure.end))
    return replace(measure, hedge=next(after, ""), hedge_start=measure.start)
