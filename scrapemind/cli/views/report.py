"""A site's report, and what an export wrote."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scrapemind.cli.views.sheet import Piece, Sheet
from scrapemind.text.humanize import counted, dotted, size, span

if TYPE_CHECKING:
    from scrapemind.exporting import Exported
    from scrapemind.reports.types import Report, Staleness, Week

_BAR_WIDTH, _LAST_WEEKS, _THINNEST = 24, 12, 5


def report_view(sheet: Sheet, report: "Report") -> None:
    mark, style = ("✗", "bold red") if report.breached else ("✓", "bold green")
    waiting = report.waiting and f"{report.waiting:,} never fetched"
    sheet.add(
        (f"{mark} {report.site}", style), "  ", dotted(counted(report.pages, "page"), waiting)
    )
    sheet.add(report.message, margin="  ")
    _staleness(sheet, report.staleness)
    sheet.heading("Quality")
    sheet.table(_quality(report), right=[1])
    for url in report.thinnest[:_THINNEST]:
        sheet.add(("thin: ", "dim"), url, margin="  ", wrap=False)
    if len(report.locales) > 1:
        sheet.heading("Locales")
        rows = ([x.locale, f"{x.pages:,}", f"{x.coverage:.0%}"] for x in report.locales)
        sheet.table(rows, ("locale", "pages", "coverage"), right=(1, 2))
    sheet.heading("By week")
    header = ("from", "pages", "P50", "P90", "thin", "dupl.", "gaps", "failed", "rendered")
    sheet.table(map(_week, report.weeks[-_LAST_WEEKS:]), header, right=range(1, len(header)))


def _staleness(sheet: Sheet, staleness: "Staleness") -> None:
    sheet.heading("Staleness")
    rows = (
        [x.page_type, f"{x.pages:,}", span(x.p50), span(x.p90), span(x.target), f"{x.late:,}"]
        for x in staleness.by_type
    )
    sheet.table(rows, ("type", "pages", "P50", "P90", "target", "late"), right=range(1, 6))
    sheet.gap()
    most = max([1, *(bar.pages for bar in staleness.histogram)])
    sheet.table(
        (
            [bar.label, f"{bar.pages:,}", ("■" * math.ceil(_BAR_WIDTH * bar.pages / most), "cyan")]
            for bar in staleness.histogram
        ),
        right=[1],
    )


def _quality(report: "Report") -> Iterator[list[Piece]]:
    causes = dotted(*(f"{count:,} {cause}" for cause, count in report.failures_by_cause.items()))
    renders = f"{report.render_rate:.0%}, {span(report.seconds_per_render)} each"
    yield ["mean score", f"{report.quality:.2f}", ""]
    yield ["duplicates", f"{report.duplicates:,}", (f"{report.near_duplicates:,} near", "dim")]
    yield ["failures", f"{report.failures:,}", (causes, "dim")]
    yield ["rendered", f"{report.rendered:,}", (renders * bool(report.rendered), "dim")]
    yield ["thin pages", f"{report.thin:,}", ""]


def _week(week: "Week") -> list[Piece]:
    counts = (week.thin, week.duplicates, week.locale_gaps, week.failures)
    return [
        str(week.start),
        f"{week.pages:,}",
        span(week.staleness_p50),
        span(week.staleness_p90),
        *(f"{count:,}" for count in counts),
        f"{week.render_rate:.0%}",
    ]


def exported_view(sheet: Sheet, exported: "Exported") -> None:
    sheet.add((f"✓ {exported.name}", "bold green"), f"  exported to {exported.folder}", wrap=False)
    counts = {"page": exported.pages, "chunk": exported.chunks, "file": exported.files}
    amounts = (counted(count, noun) for noun, count in counts.items())
    vectors = exported.embedder and f"vectors by {exported.embedder}"
    sheet.add(dotted(*amounts, size(exported.bytes), vectors), margin="  ")
    sheet.warn(exported.warnings)
