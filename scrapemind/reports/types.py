"""What a report gives. Ages and times are in seconds, and shares run from 0 to 1."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Bar:
    """One bar of the histogram: the pages younger than `under` that no earlier bar has."""

    label: str
    """Such as `1 to 3 days`."""
    under: float | None
    """Its upper edge; null for the last."""
    pages: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TypeStaleness:
    page_type: str
    """Such as `docs` or `pricing`."""
    pages: int
    target: float
    """The type's target, before any stretching."""
    p50: float
    p90: float
    late: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Staleness:
    """How long ago the stored pages, duplicates included, were last known to be current."""

    p50: float
    """The median age."""
    p90: float
    """The age that nine pages in ten do not exceed."""
    p90_to_target: float
    """The P90 of each page's age divided by its own target. Above 1 is a breach."""
    late: int
    """Pages older than their target."""
    histogram: list[Bar]
    """Eight bars, cut at 1 hour and at 1, 3, 7, 14, 30 and 90 days."""
    by_type: list[TypeStaleness]


@dataclass(frozen=True, slots=True, kw_only=True)
class Locale:
    locale: str
    """Such as `en` or `pt-br`."""
    pages: int
    """Each page once, whatever its addresses. An untranslated copy in its folder does not count."""
    missing: int
    """Pages that the site has only in other locales."""
    coverage: float
    """`pages / (pages + missing)`."""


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
    """Crawls and refreshes."""
    fetched: int
    """Pages that were new or had changed."""
    failed_reads: int
    """URLs that failed, counted once in each run."""
    renders: int
    """Readings in a browser."""
    render_seconds: float
    """The time that they took."""
    render_aborts: int
    """Those that ran out of time."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The freshness and quality of a site, or of one page."""

    site: str
    """The site's name, or the page's URL."""
    as_of: datetime
    """The moment to which ages are counted."""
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
    """Answering pages with under 50 words of main content."""
    thinnest: list[str]
    """The URLs of up to 20 thin pages, fewest words first."""
    duplicates: int
    """Pages left out because another says all that they say."""
    near_duplicates: int
    """Pages that resemble another, and still answer."""
    locales: list[Locale]
    """Largest first."""
    locale_gaps: int
    """Pairs of a page and a locale of the site in which that page is missing."""
    failures: int
    """URLs whose last reading failed, and pages that are gone but still linked to."""
    failures_by_cause: dict[str, int]
    """Those by cause, such as `http 503`, `timeout` or `wall`."""
    rendered: int
    """Stored pages whose text the browser changed."""
    render_rate: float
    """Their share of the stored pages."""
    seconds_per_render: float
    """The mean over all runs; 0 if there was none."""
    quality: float
    """The mean score of the pages that answer."""
    weeks: list[Week]
    """Oldest first, with no week left out."""
