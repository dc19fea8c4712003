"""What is said of stored pages and sites: crawls, reports, versions and erasures."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.text.humanize import counted, dotted, span

if TYPE_CHECKING:
    from scrapemind.reports.types import Report, Week
    from scrapemind.sites.summary import CrawlSummary
    from scrapemind.store import Forgotten, Stored, Version

SHOWN_WEEKS = 12
SHOWN_URLS = 5

count, percent = "{:,.0f}".format, "{:.0%}".format


class Trend(NamedTuple):
    """A figure that a report follows from week to week."""

    title: str
    column: str
    field: str
    words: Callable[[float], str] = count

    def of(self, week: "Week") -> tuple[float, str]:
        value = getattr(week, self.field)
        return value, self.words(value)


TRENDS = (
    Trend("Pages", "pages", "pages"),
    Trend("Staleness P50", "P50", "staleness_p50", span),
    Trend("Staleness P90", "P90", "staleness_p90", span),
    Trend("Thin pages", "thin", "thin"),
    Trend("Duplicates", "dupl.", "duplicates"),
    Trend("Locale gaps", "gaps", "locale_gaps"),
    Trend("Failures", "failed", "failures"),
    Trend("Render rate", "rendered", "render_rate", percent),
    Trend("Render time", "time", "render_seconds", span),
)


def report_figures(report: "Report") -> list[tuple[str, str, str]]:
    """Each figure's name, its value, and a remark on it."""
    causes = dotted(*(f"{n:,} {cause}" for cause, n in report.failures_by_cause.items()))
    renders = f"{counted(report.rendered, 'page')}, {span(report.seconds_per_render)} each"
    return [
        ("Pages", count(report.pages), of_stored(report)),
        ("Not yet fetched", count(report.waiting), ""),
        ("Staleness P50", span(report.staleness.p50), ""),
        ("Staleness P90", span(report.staleness.p90), ""),
        ("Mean score", f"{report.quality:.2f}", ""),
        ("Thin pages", count(report.thin), ""),
        ("Duplicates", count(report.duplicates), f"{report.near_duplicates:,} near"),
        ("Failures", count(report.failures), causes),
        ("Rendered", percent(report.render_rate), renders if report.rendered else ""),
    ]


def crawl_counts(summary: "CrawlSummary", fetched: str = "fetched") -> list[str]:
    """What a run did, less what it did not. `fetched` is the word for new and changed pages."""
    counts = {
        fetched: summary.fetched,
        "unchanged": summary.unchanged,
        "removed": summary.removed,
        "duplicate": summary.duplicates,
        "failed": summary.failed,
        "still to fetch": summary.waiting,
        "rendered": summary.rendered,
    }
    return [f"{n:,} {what}" for what, n in counts.items() if n] or ["nothing to fetch"]


def named_pages(
    summary: "CrawlSummary", most: int = SHOWN_URLS
) -> list[tuple[str, list[str], str]]:
    """For each thing that happened to pages: its word, the first URLs, and how many more."""
    groups = {
        "added": summary.added_urls,
        "changed": summary.changed_urls,
        "removed": summary.removed_urls,
        "failed": summary.failed_urls,
    }
    return [
        (what, urls[:most], f"and {len(urls) - most:,} more" if len(urls) > most else "")
        for what, urls in groups.items()
        if urls
    ]


def of_stored(site: "CrawlSummary | Report") -> str:
    """Duplicates are stored, but are not among the pages that answer."""
    return f"of {site.pages + site.duplicates:,} stored" if site.duplicates else ""


def stale_note(entry: "Stored") -> str:
    pages = entry.stale_pages
    return f"{counted(pages, 'page')} could not be read again" if pages else ""


def unfinished_note(entry: "Stored") -> str:
    return "The crawl is unfinished" if entry.unfinished else ""


def limit_note(entry: "Stored") -> str:
    return "The crawl stopped at its page limit" if entry.at_limit else ""


def version_state(version: "Version", when: Callable[[datetime], str]) -> str:
    return f"until {when(version.until)}" if version.until else "current"


def version_facts(version: "Version") -> str:
    changes = f"{counted(version.added, 'line')} added, {version.removed:,} removed"
    return dotted(
        changes if version.diff else "The oldest version kept",
        version.site and f"in {version.site}",
        f"content hash {version.content_hash[:12]}",
        version.retired,
    )


def extent(erased: "Forgotten") -> str:
    return f"{counted(erased.pages, 'page')} and {counted(erased.versions, 'version')}"
