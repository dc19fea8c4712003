"""The state of a site in a few numbers. Each run records them, so that trends can be shown."""

from collections.abc import Collection, Iterable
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


def health(entries: Collection[Entry], profiles: Collection[Profile], now: float) -> Health:
    served = [profile for profile in profiles if not profile.duplicate]
    ages = [now - entry.read_at for entry in entries if entry.held]
    return Health(
        pages=len(served),
        staleness_p50=percentile(ages, 50),
        staleness_p90=percentile(ages, 90),
        thin=sum(profile.thin for profile in served),
        duplicates=len(profiles) - len(served),
        near_duplicates=sum(bool(profile.similar_to) for profile in served),
        locale_gaps=sum({p.slug: len(p.missing_locales) for p in served}.values()),
        failures=sum(entry.state in ("failed", "missing") for entry in entries),
        rendered=sum(profile.rendered for profile in profiles),
        quality=round(sum(profile.quality for profile in served) / max(len(served), 1), 3),
    )


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank; 0 if there are no values."""
    ranked = sorted(values)
    return ranked[ceil(len(ranked) * percent / 100) - 1] if ranked else 0
