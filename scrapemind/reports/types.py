"""What a report gives. Ages and times are in seconds, and shares run from 0 to 1."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Bar:
    """One bar of the histogram: the pages younger than `under` that no earlier bar has."""

    label: str
    under: float | None
    pages: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TypeStaleness:
    page_type: str
    pages: int
    target: float
    p50: float
    p90: float
    late: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Staleness:
    """How long ago the stored pages, duplicates included, were last known to be current."""

    p50: float
    p90: float
    p90_to_target: float
    """The P90 of each page's age divided by its own target. Above 1 is a breach."""
    late: int
    """Pages older than their target."""
    histogram: list[Bar]
    by_type: list[TypeStaleness]


@dataclass(frozen=True, slots=True, kw_only=True)
class Locale:
    locale: str
    pages: int
    missing: int
    """Pages that the site has only in other locales."""
    coverage: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Week:
    """The site at the end of a week, and the work done during it."""

    start: date
    """Its Monday, in UTC."""
    pages: int
    staleness_p50: float
    staleness_p90: float
    worst_p90: float
    """The highest that P90 rose to in the week."""
    thin: int
    duplicates: int
    near_duplicates: int
    locale_gaps: int
    failures: int
    render_rate: float
    quality: float

    runs: int
    fetched: int
    """Pages that were new or had changed."""
    failed_reads: int
    renders: int
    render_seconds: float
    render_aborts: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The freshness and quality of a site, or of one page."""

    site: str
    as_of: datetime
    breached: bool
    """P90 staleness is past the target: more than a tenth of the pages are late."""
    message: str
    """The verdict on staleness, with the next step if there is one."""
    pages: int
    """Those that answer questions."""
    waiting: int
    """Allowed URLs that were never fetched."""
    staleness: Staleness
    thin: int
    thinnest: list[str]
    """The URLs of up to 20 thin pages, fewest words first."""
    duplicates: int
    near_duplicates: int
    locales: list[Locale]
    locale_gaps: int
    failures: int
    """URLs whose last reading failed."""
    failures_by_cause: dict[str, int]
    rendered: int
    """Stored pages that were read in a browser."""
    render_rate: float
    seconds_per_render: float
    """The mean over all runs; 0 if there was none."""
    quality: float
    """The mean score of the pages that answer."""
    weeks: list[Week]
    """Oldest first, with no week left out."""
