"""What a crawl or a refresh did, and by which rules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.sheet import Sheet
from scrapemind.text.humanize import counted, dotted, span

if TYPE_CHECKING:
    from scrapemind.sites.summary import CrawlSummary, Decision


def crawl_view(sheet: Sheet, summary: "CrawlSummary") -> None:
    if summary.dry_run:
        sheet.add((f"Dry run of {summary.site}", "bold"), ("  nothing was stored", "dim"))
        sheet.gap()
        for url in summary.planned:
            sheet.add(url, margin="  ", wrap=False)
    else:
        _outcome(sheet, summary)
    for title, total, rules in (
        ("Allowed", summary.allowed, summary.allowed_by_rule),
        ("Denied", summary.denied, summary.denied_by_rule),
    ):
        if rules:
            sheet.gap()
            new = title == "Allowed" and f"{summary.new_share:.0%} new"
            sheet.add(dotted(f"{title} {counted(total, 'URL')}", new), margin="  ")
            ranked = sorted(rules.items(), key=lambda rule: -rule[1])
            sheet.table((["", f"{n:,}", (rule, "dim")] for rule, n in ranked), right=[1])
    sheet.warn(summary.warnings)


def refresh_view(sheet: Sheet, summary: "CrawlSummary") -> None:
    _outcome(sheet, summary)
    sheet.warn(summary.warnings)


def _outcome(sheet: Sheet, summary: "CrawlSummary") -> None:
    mark = (f"✓ {summary.site}", "bold green") if summary.ok else (f"! {summary.site}", "bold red")
    run = dotted(summary.resumed and "resumed", summary.stopped and "stopped early")
    pages = f"{counted(summary.pages, 'page')} to answer from"
    if summary.duplicates:  # They are stored too, so `list` counts them.
        pages += f", of {summary.pages + summary.duplicates:,} stored"
    sheet.add(mark, f"  {pages}", (f"  {run}", "dim"))
    counts = {
        "fetched": summary.fetched,
        "unchanged": summary.unchanged,
        "removed": summary.removed,
        "failed": summary.failed,
        "waiting": summary.waiting,
        "rendered": summary.rendered,
    }
    sheet.add(
        dotted(
            *[f"{count:,} {name}" for name, count in counts.items() if count] or ["none fetched"],
            summary.duplicates and counted(summary.duplicates, "duplicate"),
            summary.embedded and f"{counted(summary.embedded, 'chunk')} embedded",
            span(summary.seconds),
        ),
        margin="  ",
    )


def decisions_view(sheet: Sheet, decisions: Sequence["Decision"]) -> None:
    for decision in decisions:
        elsewhere = decision.canonical not in ("", decision.url) and f"→ {decision.canonical}"
        why = dotted(decision.reason or decision.rule, elsewhere)
        status = (f"{decision.status:<10}", "red" if decision.status == "failed" else "")
        sheet.add(status, decision.url, (f"  {why}", "dim"), wrap=False)
