"""A site's report as figures and bar charts."""

from collections.abc import Iterable, Sequence

from scrapemind.presentation.library import (
    SHOWN_WEEKS,
    TRENDS,
    Trend,
    count,
    percent,
    report_figures,
)
from scrapemind.reports.types import Report, Week
from scrapemind.sites.summary import Decision
from scrapemind.text.humanize import counted, dotted
from scrapemind.ui.views.markup import Html, link, note, problem, short, tag, when

_LISTED = 200
_UNTAKEN = (
    ("Failed or gone", ("failed", "missing", "gone")),
    ("Not yet fetched", ("waiting",)),
    ("Duplicates", ("duplicate",)),
    ("Denied by a rule", ("denied",)),
)

Bar = tuple[str, float, str]
"""A label, a length, and that length in words."""


def charts(report: Report, untaken: Sequence[Decision] = ()) -> Html:
    """`untaken` are the URLs that its crawls met, and that do not answer."""
    thinnest = (tag("p", link(url, short(url))) for url in report.thinnest)
    return tag(
        "div.sm-report",
        note(dotted(report.site, when(report.as_of)), "library_books"),
        problem(report.message) if report.breached else note(report.message, "check"),
        tag("dl", (tag("div", tag("dt", a), tag("dd", b)) for a, b, _ in report_figures(report))),
        tag("div.charts", _now(report)),
        tag("details", tag("summary", "The thinnest pages"), thinnest) if report.thin else None,
        (_listed(title, [d for d in untaken if d.status in kinds]) for title, kinds in _UNTAKEN),
        _trends(report.weeks[-SHOWN_WEEKS:]),
    )


def _listed(title: str, decisions: list[Decision]) -> Html | None:
    lines = (
        tag("p", link(one.url, short(one.url)), tag("span.sm-page", _cause(one)))
        for one in decisions[:_LISTED]
    )
    more = len(decisions) - _LISTED
    summary = tag("summary", f"{title}: {counted(len(decisions), 'URL')}")
    rest = tag("p", f"and {more:,} more") if more > 0 else None
    return tag("details", summary, lines, rest) if decisions else None


def _cause(decision: Decision) -> str:
    return f"The rule: {decision.rule}" if decision.status == "denied" else decision.reason


def _now(report: Report) -> Iterable[Html]:
    ages = report.staleness
    bars: dict[str, list[Bar]] = {
        "Pages by age": [(bar.label, bar.pages, count(bar.pages)) for bar in ages.histogram],
        "Pages by type": [
            (
                kind.page_type,
                kind.pages,
                dotted(count(kind.pages), kind.late and f"{kind.late} late"),
            )
            for kind in ages.by_type
        ],
        "Locale coverage": [
            (one.locale or "unknown", one.coverage, percent(one.coverage)) for one in report.locales
        ],
        "Failures by cause": [
            (cause, number, counted(number, "URL"))
            for cause, number in report.failures_by_cause.items()
        ],
    }
    return (_chart(title, rows) for title, rows in bars.items() if rows)


def _trends(weeks: list[Week]) -> Iterable[Html]:
    """A single week has no trend, and its figures stand above."""
    if len(weeks) > 1:
        yield tag("h3.sm-heading", "Week by week")
        yield tag("div.charts", (_chart(trend.title, _by_week(trend, weeks)) for trend in TRENDS))


def _by_week(trend: Trend, weeks: list[Week]) -> list[Bar]:
    return [(f"{week.start.day} {week.start:%b}", *trend.of(week)) for week in weeks]


def _chart(title: str, bars: list[Bar]) -> Html:
    """A table, so that it reads as well aloud as it does on screen."""
    longest = max((length for _, length, _ in bars), default=0) or 1
    rows = (
        tag(
            "tr",
            tag("th", label, scope="row"),
            tag("td.bar", tag("div", style=f"width: {length / longest:.1%}") if length else None),
            tag("td", words),
        )
        for label, length, words in bars
    )
    return tag("table.sm-chart", tag("caption", title), rows)
