"""Whether a passage bears out a claim's figures and dates. A small model is poor at arithmetic."""

from collections.abc import Sequence
from decimal import Decimal
from math import isclose
from typing import NamedTuple

from scrapemind.answering.claims.measures import Measure, measures

_ABOUT = 0.1
"""The furthest that "about" stretches, as a share of the figure."""
_JUST_OVER = 0.15
_LAST_DIGIT = 0.05
"""How much may be lost when 29.6 is written as 30 with no hedge."""
_ROUND_NUMBER = 0.01
"""The same, when 899 is written as 900."""
_DIRECTIONS = {"over": 1, "just over": 1, "at least": 1, "under": -1, "nearly": -1, "at most": -1}


class FigureMatch(NamedTuple):
    """One figure of a claim, and what a passage has for it."""

    claimed: Measure
    stated: Measure | None
    """One that bears it out."""
    rivals: list[Measure]
    """If none does, those that stand in its place."""

    @property
    def is_rounded(self) -> bool:
        """It is borne out only by rounding, converting or comparing."""
        return self.stated is not None and not _is_written_alike(self.stated, self.claimed)


def match_figures(claim: str, text: str, tags: tuple[str, str] = ("en", "en")) -> list[FigureMatch]:
    """`tags` are their languages. The "a" of "an hour" counts only beside another span of time."""
    claimed, known = measures(claim, tags[0]), measures(text, tags[1])
    current = [one for one in known if not one.quantity.struck]
    stated = [_best(one, current) or _former(one, known, current, claim) for one in claimed]
    spare = [one for one in current if one not in stated and not one.quantity.vague]
    matches = []
    for n, (one, bearer) in enumerate(zip(claimed, stated, strict=True)):
        rivals = [] if bearer else [other for other in spare if _are_rivals(other, one)]
        is_rate = n > 0 and one.start - claimed[n - 1].end < 20
        says_nothing = not one.quantity.unit or is_rate or not (bearer or rivals or one.hedge)
        if not (one.quantity.vague and says_nothing):
            matches.append(FigureMatch(one, bearer, rivals))
    return matches


def restated(claim: str, text: str) -> str:
    """The claim in the passage's own figures, where those bear it out."""
    for match in reversed(match_figures(claim, text)):
        if match.stated and match.is_rounded:
            figure = text[match.stated.hedge_start : match.stated.end]
            claim = claim[: match.claimed.hedge_start] + figure + claim[match.claimed.end :]
    return claim


def _best(claimed: Measure, known: Sequence[Measure]) -> Measure | None:
    bearers = [one for one in known if bears(one, claimed)]
    return min(bearers, key=lambda one: not _is_written_alike(one, claimed), default=None)


def _former(
    claimed: Measure, known: Sequence[Measure], current: Sequence[Measure], claim: str
) -> Measure | None:
    """A struck-out price bears out only a claim about the past."""
    is_past = {"was", "were", "from", "formerly", "originally"} & set(claim.lower().split())
    return _best(claimed, [one for one in known if one not in current]) if is_past else None


def _is_written_alike(known: Measure, claimed: Measure) -> bool:
    is_compared = claimed.hedge in ("over", "under") and known.hedge != claimed.hedge
    return known.quantity.bears(claimed.quantity) and not is_compared


def _are_rivals(known: Measure, claimed: Measure) -> bool:
    return known.dimension == claimed.dimension


def bears(known: Measure, claimed: Measure) -> bool:
    """Honest rounding and conversion bear a figure out, and another figure never does."""
    own, wanted = known.quantity, claimed.quantity
    directions = _DIRECTIONS.get(known.hedge, 0), _DIRECTIONS.get(claimed.hedge, 0)
    is_dated = "a date" in (known.dimension, claimed.dimension)
    if (
        own.amount is None
        or wanted.amount is None
        or is_dated
        or (claimed.is_label and not claimed.hedge)
    ):
        return own.bears(wanted)
    amount, target = known.amount_in(wanted.unit), float(wanted.amount)
    other_period = own.per and wanted.per and own.per != wanted.per
    if amount is None or other_period or directions[0] * directions[1] < 0:
        return False
    if isclose(amount, target):
        is_strict = claimed.hedge in ("over", "under") and not claimed.is_threshold
        return bool(directions[0]) or not is_strict
    if bool(own.unit) != bool(wanted.unit) or (own.vague and not own.unit):
        return False
    return _is_near(
        amount, claimed, is_limit=bool(directions[0]), is_converted=own.unit != wanted.unit
    )


def _is_near(amount: float, claimed: Measure, *, is_limit: bool, is_converted: bool) -> bool:
    written = claimed.quantity.amount or Decimal(0)
    gap, size = amount - float(written), abs(float(written))
    step = 10.0 ** int(written.normalize().as_tuple().exponent)
    match claimed.hedge:
        case "over" | "under" if not (is_limit or claimed.is_threshold):
            return gap * _DIRECTIONS[claimed.hedge] > 0
        case "just over":
            return 0 < gap <= _JUST_OVER * size
        case "nearly":
            return 0 < -gap <= _ABOUT * size
        case "about":
            reach = step * (2.5 if written.normalize().as_tuple().digits[-1] == 5 else 0.5)
            return abs(gap) <= (
                _ABOUT * size
                if claimed.is_fraction
                else min(max(reach, 0.03 * size), _ABOUT * size)
            )
    if claimed.is_fraction:
        return abs(gap) <= _LAST_DIGIT / 2 * size
    last_digit = step if is_converted or size >= 10**6 else min(step, 1)
    return abs(gap) <= max(
        min(last_digit / 2, _LAST_DIGIT * size), min(step / 2, _ROUND_NUMBER * size)
    )
