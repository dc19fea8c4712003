"""When a page is next due: its type's target, times a multiplier from how often it has changed."""

import re
from collections.abc import Mapping

from scrapemind.page_types import PageType

TARGETS: dict[PageType, str] = {
    "changelog": "1d",
    "pricing": "1d",
    "docs": "7d",
    "api": "7d",
    "legal": "7d",
    "other": "7d",
    "blog": "30d",
}
FASTEST, SLOWEST = 0.25, 2.0
FIRST_RETRY = 900
SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)")


def seconds(duration: str) -> float:
    match = _DURATION.fullmatch(duration)
    if not match or not float(match[1]):
        raise ValueError('Write a duration such as "30m", "12h", "7d" or "2w"')
    return float(match[1]) * SECONDS[match[2][0]]


def target(kind: PageType, overrides: Mapping[PageType, str]) -> float:
    return seconds(overrides.get(kind, TARGETS[kind]))


def interval(target: float, *, watched: float, changes: int) -> float:
    """Half the mean time between the changes seen in `watched` seconds; at first, the target."""
    multiplier = (watched + target) / (2 * changes + 1) / target
    return target * min(max(multiplier, FASTEST), SLOWEST)


def retry_interval(target: float, *, failures: int) -> float:
    """A quarter of an hour after the first failure, doubling up to the target."""
    return min(target, FIRST_RETRY * 2.0 ** min(failures - 1, 20))
