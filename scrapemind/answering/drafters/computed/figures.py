"""The figure that a row gives for a measure: its price, its saving, its date or some amount."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import zip_longest
from typing import Literal

from scrapemind.answering.drafters.computed.rows import DataRow, Field
from scrapemind.answering.drafters.computed.task import Computation, words_of
from scrapemind.text.quantities import CURRENCIES, Quantity, quantities

Role = Literal["due", "former", "saving", "other"]

_ROLES: tuple[tuple[Role, str, str], ...] = (
    # What a sum of money is, by the words before it or by those after it.
    ("other", r"over|worth|value|up to|shipping|delivery|set-?up|deposit", r"credits?|value"),
    ("saving", r"save|savings?|discount", r"off"),
    ("former", r"was|rrp|msrp|list|regular|original|compare at", r"rrp|msrp"),
    ("other", r"used for", r"delivery|shipping|set-?up|deposit"),
)
_FREE = re.compile(r"(?:price\W+)?(free)(?: forever| of charge| to play)?\W*", re.IGNORECASE)
_UNLIMITED = re.compile(r"\bunlimited\b|∞", re.IGNORECASE)
_RANGE = re.compile(r" ?(?:[-–—]|to) ?")
_CODED = re.compile(r"(?<=\b[A-Z]{3})(?=\d)")
_DOLLAR = re.compile(r"\b(?!US)[A-Z]{1,2}(?=\$ ?$)")
_BOUND = re.compile(r"(?:up to|from|about|approx|around|max|min)\W*", re.IGNORECASE)
_DIMENSIONS = re.compile(r"\d\W{0,2}[x×] ?\d")
_SUFFIX = re.compile(r"[^\W\d]+")
_STARS = re.compile(r"(\d(?:\.\d+)?) ?(?:out of 5(?: stars)?|/ ?5\b|stars?\b)", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[/.](\d\d?)[/.]([12]\d{3})\b")
_RANGE_END = re.compile(r" ?[-–—] ?\d\d?,? ([12]\d{3})\b")
_AGO = re.compile(r"\b(\d+|an?) ?(mo|m|h|d|w|y)[a-z]* ago\b", re.IGNORECASE)
_MINUTES = {"m": 1, "h": 60, "d": 1440, "w": 10_080, "mo": 43_800, "y": 525_600}
_PARTS = {("lb", "oz"): 16, ("ft", "inch"): 12, ("hour", "minute"): 60, ("minute", "second"): 60}
_DATELINE_CHARS = 60
_TALLY = re.compile(r".*\w \((?!(?:19|20)\d\d\))(\d[\d,]*)\)")
TALLY = "count"
"""The series of `Boots (12)`, which does not say what it counts."""
NO_YEAR = "dates without a year"


@dataclass(frozen=True, slots=True)
class Figure:
    low: Decimal
    high: Decimal
    """The same as `low`, unless it is a range."""
    unit: str
    """Figures can be compared only if they agree in this. `any` goes with every unit."""
    text: str
    field: Field
    series: str = ""
    """Figures of one series, one from each row, are compared: a column, say."""


def figures(row: DataRow, task: Computation) -> list[Figure]:
    """The row's first figure in each series that could be the measure."""
    read = {"price": _prices, "saving": _savings, "date": _dates}.get(task.measure, _amounts)
    first: dict[str, Figure] = {}
    for figure in read(row, task):
        first.setdefault(figure.series, figure)
    return list(first.values())


def _numbers(field: Field) -> Iterator[tuple[Figure, Quantity, str, str]]:
    """Each number or range in a field, with the text before and after it."""
    text = _CODED.sub(" ", field.text)
    found = [
        (one, one.amount)
        for one in quantities(text, field.place.chunk.language)
        if one.amount is not None and text[one.start].isdigit() | (text[one.start] in "-−.")
    ]
    done = 0
    while found:
        (first, low), *found = found
        last, high, unit = first, low, first.unit
        if found:
            second, amount = found[0]
            between = text[first.end : second.start].rstrip("$€£")
            if _RANGE.fullmatch(between) and amount >= low:
                last, high, unit = second, amount, unit or second.unit
            elif len(between) < 3 and (parts := _PARTS.get((unit, second.unit))):
                last, low, high = second, low + amount / parts, low + amount / parts
            found = found[last is second :]
        suffix = _SUFFIX.match(text, last.end)
        end = suffix.end() if suffix else last.end
        if suffix and suffix[0] in "kK":
            low, high = low * 1000, high * 1000
        elif suffix:
            unit += suffix[0].lower()
        country = _DOLLAR.search(text[: first.start])
        unit = (country[0] if country else "") + unit + (f" a {last.per}" if last.per else "")
        start = first.start - (text[first.start - 1 : first.start] in CURRENCIES)
        figure = Figure(low, high, unit, text[start:end], field, field.column)
        yield figure, first, text[done:start], text[end : found[0][0].start if found else None]
        done = end


def _money(row: DataRow) -> Iterator[tuple[Figure, Role]]:
    for field in row.fields:
        if free := _FREE.fullmatch(field.text):
            yield Figure(Decimal(0), Decimal(0), "any", free[1], field, field.column), "due"
        is_priced = re.search(r"price|cost|fee|fare|[$€£]", field.column, re.IGNORECASE)
        for figure, quantity, before, after in _numbers(field):
            is_bare = is_priced and figure.text == field.text and not quantity.unit
            if is_bare or any(sign in figure.unit for sign in CURRENCIES):
                yield figure, "former" if quantity.struck else _role(field, before, after)


def _role(field: Field, before: str, after: str) -> Role:
    for role, precede, follow in _ROLES:
        words = f"{field.column} {before}" if role == "saving" else before
        if re.search(rf"\b(?:{precede})\b(?: price)?\W*$", words, re.IGNORECASE):
            return role
        if re.match(rf" ?(?:{follow})\b", after, re.IGNORECASE):
            return role
    return "due"


def _prices(row: DataRow, task: Computation) -> Iterator[Figure]:
    """Of two prices side by side, the higher is the former one. A bare `Free` yields to a sum."""
    due = [figure for figure, role in _money(row) if role == "due"]
    if any(one.low for one in due):
        due = [one for one in due if one.unit != "any" or one.series]
    for figure, after in zip_longest(due, due[1:]):
        if not (after and _are_paired(figure, after, row) and after.low < figure.low):
            yield replace(figure, high=figure.low) if "start" in task.words else figure


def _are_paired(first: Figure, second: Figure, row: DataRow) -> bool:
    if (first.unit, first.series) != (second.unit, second.series):
        return False
    if first.field is second.field:
        between = first.field.text.partition(first.text)[2].partition(second.text)[0]
        return not re.search(r"\w", between)
    are_next = row.fields.index(second.field) - row.fields.index(first.field) == 1
    return are_next and not re.search(r"[a-z]{4}", first.field.text + second.field.text)


def _savings(row: DataRow, task: Computation) -> Iterator[Figure]:
    """As a sum and as a share, unless the question says which. No reduction is a saving of 0."""
    price = next(_prices(row, task), None)
    if not price:
        return
    saved = Decimal(0)
    for other, role in _money(row):
        is_beside = _are_paired(other, price, row) or _are_paired(price, other, row)
        if other.unit == price.unit and role == "saving":
            price, saved = replace(price, text=other.text, field=other.field), other.low
            break
        if other.unit == price.unit and (role == "former" or (role == "due" and is_beside)):
            saved = max(saved, other.low - price.low)
    share = 100 * saved / (saved + price.low) if saved else saved
    if "percent" not in task.phrase:
        yield replace(price, low=saved, high=saved, series="saving")
    if not re.search(r"dollar|pound|euro|cash", task.phrase):
        yield replace(price, low=share, high=share, unit="%", series="saving in percent")


def _dates(row: DataRow, task: Computation) -> Iterator[Figure]:
    """Later is more. `03/04/2025` is read both ways, as two series."""
    for field in row.fields:
        for value, unit, text, reading in _moments(field):
            yield Figure(Decimal(value), Decimal(value), unit, text, field, field.column + reading)


def _moments(field: Field) -> Iterator[tuple[int, str, str, str]]:
    text = field.text
    if field.column.casefold() == "age" and text.isdecimal():
        yield -int(text), "ages", text, ""
    elif ago := _AGO.search(text):
        count = int(ago[1]) if ago[1].isdecimal() else 1
        yield -count * _MINUTES[ago[2].lower()], "time ago", ago[0], ""
    elif numeric := _NUMERIC_DATE.search(text):
        first, second, year = map(int, numeric.groups())
        for month, day, reading in ((first, second, " "), (second, first, "  ")):
            if month <= 12:
                yield year * 10_000 + month * 100 + day, "dates", numeric[0], reading
    else:
        for one in quantities(text, field.place.chunk.language):
            written = text[one.start : one.end]
            is_in_prose = one.start > 0 and one.end < len(text) and len(text) > _DATELINE_CHARS
            if one.struck or (is_in_prose and not field.column):
                continue
            if one.kind == "date":
                year, month, day = (int(part or 0) for part in one.value)
                if not year and (end := _RANGE_END.match(text, one.end)):
                    year, written = int(end[1]), written + end[0]
                yield year * 10_000 + month * 100 + day, "dates" if year else NO_YEAR, written, ""
            elif one.kind == "time" and field.column:
                yield int(one.value[0]) * 60 + int(one.value[1]), "times", written, ""
            elif one.shape[0] == "date" and field.column and written == text:
                yield int(text) * 10_000, "dates", written, ""


def _amounts(row: DataRow, task: Computation) -> Iterator[Figure]:
    """Those in a column, or beside words, that the question or its superlative names."""
    wanted = task.measured
    for n, field in enumerate(row.fields):
        if task.phrase in ("most", "fewest") and (tally := _TALLY.fullmatch(field.text)):
            number = Decimal(tally[1].replace(",", ""))
            yield Figure(number, number, "", tally[1], field, TALLY)
        if stars := _STARS.search(field.text):
            if task.phrase.endswith("rated") or re.search(
                r"\b(?:rating|score|stars)\b", task.after
            ):
                score = Decimal(stars[1])
                yield Figure(score, score, "", stars[1], field, field.column or "rating")
                continue
            if rest := re.fullmatch(r"\W*([\d,]+)\W*", field.text[stars.end() :]):
                field = replace(field, text=f"{rest[1]} ratings")
        if field.column and _UNLIMITED.search(field.text):
            endless = Decimal("Infinity")
            yield Figure(endless, endless, "any", field.text, field, field.column)
        for figure, quantity, before, after in _numbers(field):
            if quantity.struck or _DIMENSIONS.search(field.text):
                continue
            if field.column:
                if not re.search(r"[^\W\d]\W*$", before) or _BOUND.fullmatch(before):
                    yield figure
                continue
            label = field.text.partition(":")[0] if before.rstrip().endswith(":") else ""
            if n > 1 and not before and len(after.split()) <= 1:  # A value under its label.
                above = row.fields[n - 1].text
                is_label = re.fullmatch(r"\D{1,30}", above) and words_of(above) & set(task.nouns)
                label = above if is_label else ""
            beside = " ".join([label, figure.text, *re.findall(r"^ ?[^\W\d]+(?: \w+)?", after)])
            if named := words_of(beside) & wanted:
                yield replace(figure, series=label or " ".join(sorted(named)))
