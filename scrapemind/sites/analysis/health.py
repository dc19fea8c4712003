"""The state of a site in a few numbers. Each run records them, so that trends can be shown."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

from scrapemind.store.crawls import Entry, Profile


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    pages: int
    """Pages that answer questions."""
    staleness_p50: float
    """Seconds since a page was last known to be current."""
    staleness_p90: float
    thin: int
    duplicates: int
    near_duplicates: int
    locale_gaps: int
    """Pairs of a slug and a locale in which it has no page."""
    failures: int
    rendered: int
    quality: float
    """The mean score."""


class HealthTally:
    """Counts in one pass, keeping no page's record."""

    def __init__(self, now: float) -> None:
        self._now, self._quality = now, 0.0
        self._ages: list[float] = []
        self._counts = Counter[str]()
        self._slugs: set[str] = set()
        self.locale_gaps = Counter[str]()

    def add(self, entry: Entry, profile: Profile | None, *, duplicate: bool) -> None:
        """Count a URL. It has a `profile` if its page is in service."""
        self._counts["failures"] += entry.failed
        if not profile:
            return
        self._ages.append(max(0, self._now - entry.read_at))
        self._counts.update(rendered=profile.rendered, duplicates=duplicate)
        if duplicate:
            return
        self._counts.update(pages=1, thin=profile.thin, near=bool(profile.similar_to))
        self._quality += profile.quality
        if profile.missing_locales and profile.slug_hash not in self._slugs:
            self._slugs.add(profile.slug_hash)
            self.locale_gaps.update(profile.missing_locales)

    def health(self) -> Health:
        counts = self._counts
        return Health(
            pages=counts["pages"],
            staleness_p50=percentile(self._ages, 50),
            staleness_p90=percentile(self._ages, 90),
            thin=counts["thin"],
            duplicates=counts["duplicates"],
            near_duplicates=counts["near"],
            locale_gaps=self.locale_gaps.total(),
            failures=counts["failures"],
            rendered=counts["rendered"],
            quality=round(self._quality / max(counts["pages"], 1), 3),
        )


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank; 0 if there are no values."""
    ranked = sorted(values)
    return ranked[ceil(len(ranked) * percent / 100) - 1] if ranked else 0
