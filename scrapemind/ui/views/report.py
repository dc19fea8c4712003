"""A site's report as figures and bar charts."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from scrapemind.reports.types import Report, Week
from scrapemind.text.humanize import counted, dotted, span
from scrapemind.ui.views.markup import Html, link, note, problem, short, tag, when

SHOWN_WEEKS = 12

Bar = tuple[str, float, str]
"""A label, a length, and that length in words."""

_count, _share = "{:,.0f}".format, "{:.0%}".format
_TRENDS: dict[str, tuple[str, Callable[[float], str]]] = {
    "Staleness P90": ("staleness_p90", span),
    "Thin pages": ("thin", _count),
    "Duplicates": ("duplicates", _count),
    "Locale gaps": ("locale_gaps", _count),
    "Failures": ("failures", _count),
    "Render rate": ("render_rate", _share),
    "Render time": ("render_seconds", span),
}


def charts(report: Report) -> Html:
    thinnest = (tag("p", link(url, short(url))) for url in report.thinnest)
    return tag(
        "div.sm-report",
        note(dotted(report.site, when(report.as_of)), "library_books"),
        problem(report.message) if report.breached else note(report.message, "check"),
        tag("dl", (tag("div", tag("dt", a), tag("dd", b)) for a, b in _figures(report).items())),
        tag("div.charts", _now(report)),
        tag("details", tag("summary", "The thinnest pages"), thinnest) if report.thin else None,
        tag("h3.sm-heading", "Week by week"),
        tag("div.charts", _trends(report.weeks[-SHOWN_WEEKS:])),
    )


def _figures(report: Report) -> dict[str, str]:
    return {
        "Pages": _count(report.pages),
        "Not yet fetched": _count(report.waiting),
        "Staleness P50": span(report.staleness.p50),
        "Staleness P90": span(report.staleness.p90),
        "Thin pages": _count(report.thin),
        "Duplicates": _count(report.duplicates),
        "Failures": _count(report.failures),
        "Rendered": _share(report.render_rate),
    }


def _now(report: Report) -> Iterable[Html]:
    ages = report.staleness
    bars: dict[str, list[Bar]] = {
        "Pages by age": [(bar.label, bar.pages, _count(bar.pages)) for bar in ages.histogram],
        "Pages by type": [
            (
                kind.page_type,
                kind.pages,
                dotted(_count(kind.pages), kind.late and f"{kind.late} late"),
            )
            for kind in ages.by_type
        ],
        "Locale coverage": [
            (one.locale or "unknown", one.coverage, _share(one.coverage)) for one in report.locales
        ],
        "Failures by cause": [
            (cause, number, counted(number, "URL"))
            for cause, number in report.failures_by_cause.items()
        ],
    }
    return (_chart(title, rows) for title, rows in bars.items() if rows)


def _trends(weeks: list[Week]) -> Iterable[Html]:
    for title, (field, words) in _TRENDS.items():
        values = zip(weeks, map(attrgetter(field), weeks), strict=True)
        yield _chart(title, [(f"{w.start.day} {w.start:%b}", v, words(v)) for w, v in values])


def _chart(title: str, bars: list[Bar]) -> Html:
    """A table, so that it reads as well aloud as it does on screen."""
    longest = max((length for _, length, _ in bars), default=0) or 1
    rows = (
        tag(
            "tr",
            tag("th", label, scope="row"),
            tag("td.bar", tag("div", style=f"width: {length / longest:.1%}")),
            tag("td", words),
        )
        for label, length, words in bars
    )
    return tag("table.sm-chart", tag("caption", title), rows)
