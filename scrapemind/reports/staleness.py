"""How old a site's pages are, against how old they should get."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import zip_longest
from math import ceil

from scrapemind.reports.page_set import ServedPage
from scrapemind.reports.types import Bar, Staleness, TypeStaleness
from scrapemind.sites.analysis.health import percentile

HOUR, DAY = 3600, 86_400

_EDGES = (HOUR, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY, 90 * DAY)
_LABELS = (
    *("under 1 hour", "1 to 24 hours", "1 to 3 days", "3 to 7 days"),
    *("7 to 14 days", "14 to 30 days", "30 to 90 days", "90 days or more"),
)


class Ages:
    """Gathers two numbers a page, which is all that percentiles need."""

    def __init__(self, now: float) -> None:
        self._now = now
        self._ages = defaultdict[str, list[float]](list)
        self._ratios = defaultdict[str, list[float]](list)
        self._targets: dict[str, float] = {}

    def add(self, page: ServedPage) -> None:
        kind, age = page.profile.page_type, age_of(page, self._now)
        self._ages[kind].append(age)
        self._ratios[kind].append(age / page.target)
        self._targets[kind] = page.entry.target

    def staleness(self) -> Staleness:
        ages = [age for of_type in self._ages.values() for age in of_type]
        ratios = (ratio for of_type in self._ratios.values() for ratio in of_type)
        bars = Counter(bisect_right(_EDGES, age) for age in ages)
        by_type = [self._of_type(kind) for kind in sorted(self._ages)]
        return Staleness(
            p50=percentile(ages, 50),
            p90=percentile(ages, 90),
            p90_to_target=ceil(percentile(ratios, 90) * 1000) / 1000,  # A breach stays above 1.
            late=sum(row.late for row in by_type),
            histogram=[
                Bar(label, edge, bars[n])
                for n, (label, edge) in enumerate(zip_longest(_LABELS, _EDGES))
            ],
            by_type=by_type,
        )

    def _of_type(self, kind: str) -> TypeStaleness:
        ages = self._ages[kind]
        return TypeStaleness(
            page_type=kind,
            pages=len(ages),
            target=self._targets[kind],
            p50=percentile(ages, 50),
            p90=percentile(ages, 90),
            late=sum(ratio > 1 for ratio in self._ratios[kind]),
        )


def age_of(page: ServedPage, now: float) -> int:
    """Never negative, even if the clock has been set back."""
    return max(0, round(now - page.entry.read_at))
