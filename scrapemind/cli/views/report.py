"""A site's report, and what an export wrote."""

import math
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Printout
from scrapemind.presentation.library import SHOWN_WEEKS, TRENDS, report_figures
from scrapemind.text.humanize import counted, dotted, size, span

if TYPE_CHECKING:
    from scrapemind.exporting import Exported
    from scrapemind.reports.types import Report, Staleness

_BAR_WIDTH, _THINNEST = 24, 5


def report_view(out: Printout, report: "Report") -> None:
    mark, style = ("✗", "bold red") if report.breached else ("✓", "bold green")
    out.add((f"{mark} {report.site}", style), "  ", counted(report.pages, "page"))
    out.add(report.message, margin="  ")
    _staleness(out, report.staleness)
    out.heading("Quality")
    out.table(([name, n, (remark, "dim")] for name, n, remark in report_figures(report)), right=[1])
    for url in report.thinnest[:_THINNEST]:
        out.add(("thin: ", "dim"), url, margin="  ", wrap=False)
    if len(report.locales) > 1:
        out.heading("Locales")
        rows = ([x.locale, f"{x.pages:,}", f"{x.coverage:.0%}"] for x in report.locales)
        out.table(rows, ("locale", "pages", "coverage"), right=(1, 2))
    out.heading("By week")
    header = ("from", *(trend.column for trend in TRENDS))
    weeks = ([str(x.start), *(t.of(x)[1] for t in TRENDS)] for x in report.weeks[-SHOWN_WEEKS:])
    out.table(weeks, header, right=range(1, len(header)))


def _staleness(out: Printout, staleness: "Staleness") -> None:
    out.heading("Staleness")
    rows = (
        [x.page_type, f"{x.pages:,}", span(x.p50), span(x.p90), span(x.target), f"{x.late:,}"]
        for x in staleness.by_type
    )
    out.table(rows, ("type", "pages", "P50", "P90", "target", "late"), right=range(1, 6))
    out.gap()
    most = max([1, *(bar.pages for bar in staleness.histogram)])
    out.table(
        (
            [bar.label, f"{bar.pages:,}", ("■" * math.ceil(_BAR_WIDTH * bar.pages / most), "cyan")]
            for bar in staleness.histogram
        ),
        right=[1],
    )


def exported_view(out: Printout, exported: "Exported") -> None:
    out.add((f"✓ {exported.name}", "bold green"), f"  exported to {exported.folder}", wrap=False)
    counts = {"page": exported.pages, "chunk": exported.chunks, "file": exported.files}
    amounts = (counted(count, noun) for noun, count in counts.items())
    vectors = exported.embedder and f"vectors by {exported.embedder}"
    out.add(dotted(*amounts, size(exported.bytes), vectors), margin="  ")
    out.warn(exported.warnings)
