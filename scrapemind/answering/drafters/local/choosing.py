"""Choose the few options that are worth the reader's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from scrapemind.answering.drafters.local.calibration import Scorer, Signals
from scrapemind.answering.drafters.local.options import Option
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.text.tokens import meaning

_NEGLIGIBLE = 0.003
_ALIKE = 0.6
_WIDER_SHARE = 0.35
_WIDER_CHARS = 1000

Shared = tuple[Option, float]
"""With the chance that it, and no other, is the answer."""


@dataclass(frozen=True, slots=True)
class Choice:
    option: Option
    signals: Signals
    """The option's own, and how it stands among the others."""
    wider: Excerpt | None
    """A larger excerpt around it, if that is nearly as likely."""


def choose(options: Sequence[Option], chooser: Scorer, most: int, least: float) -> list[Choice]:
    """The best options that do not overlap. A rival needs a chance of `least`."""
    shares = chooser.shares([option.signals for option in options])
    left = sorted(zip(options, shares, strict=True), key=lambda pair: -pair[1])
    everyone = [pair for pair in left if pair[1] > _NEGLIGIBLE]
    chosen: list[Choice] = []
    while left and len(chosen) < most and (not chosen or left[0][1] >= least):
        near = [_overlap(left[0][0].excerpt, other.excerpt) for other, _ in left]
        chance = sum(share for (_, share), is_near in zip(left, near, strict=True) if is_near)
        chosen.append(_choice(left[0], chance, everyone))
        left = [pair for pair, is_near in zip(left, near, strict=True) if not is_near]
    return chosen


def _choice(best: Shared, chance: float, everyone: Sequence[Shared]) -> Choice:
    """A page that says a thing twice splits the chance, and is no less sure of it."""
    option, share = best
    own = option.excerpt
    around = [(other.excerpt, its) for other, its in everyone if _holds(other.excerpt, own)]
    agreeing = (its for other, its in everyone if _agrees(option, other))
    signals = option.signals | {
        "share": log(share + 0.01),
        "chance": log(max(chance, 0.01)),
        "agreeing_share": log(sum(agreeing) + 0.01),
        "wider_share": log(sum(its for _, its in around) + 0.01),
    }
    likely = (one for one, its in around if its >= _WIDER_SHARE * share)
    return Choice(option, signals, next((e for e in likely if len(e.text) <= _WIDER_CHARS), None))


def _overlap(one: Excerpt, other: Excerpt) -> bool:
    return any(map(one.covers, other.pieces)) or any(map(other.covers, one.pieces))


def _holds(outer: Excerpt, inner: Excerpt) -> bool:
    return len(outer.text) > len(inner.text) and all(map(outer.covers, inner.pieces))


def _agrees(one: Option, other: Option) -> bool:
    if _overlap(one.excerpt, other.excerpt):
        return True
    ours, theirs = meaning(one.excerpt.text), meaning(other.excerpt.text)
    share_key = one.signals["key_inside"] and other.signals["key_inside"]
    return bool(share_key) or len(ours & theirs) >= _ALIKE * len(ours | theirs)
