"""What a crawl or a refresh did, and by which rules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Printout
from scrapemind.presentation.library import crawl_counts, named_pages, of_stored
from scrapemind.text.humanize import counted, dotted, span

if TYPE_CHECKING:
    from scrapemind.sites.summary import CrawlSummary, Decision


def crawl_view(out: Printout, summary: "CrawlSummary") -> None:
    if summary.dry_run:
        out.add((f"Dry run of {summary.site}", "bold"), ("  nothing was stored", "dim"))
        out.gap()
        for url in summary.planned:
            out.add(url, margin="  ", wrap=False)
    else:
        _outcome(out, summary)
    for title, total, rules in (
        ("Allowed", summary.allowed, summary.allowed_by_rule),
        ("Denied", summary.denied, summary.denied_by_rule),
    ):
        if rules:
            out.gap()
            new = title == "Allowed" and f"{summary.new_share:.0%} new"
            out.add(dotted(f"{title} {counted(total, 'URL')}", new), margin="  ")
            ranked = sorted(rules.items(), key=lambda rule: -rule[1])
            out.table((["", f"{n:,}", (rule, "dim")] for rule, n in ranked), right=[1])
    out.warn(summary.warnings)


def refresh_view(out: Printout, summary: "CrawlSummary") -> None:
    _outcome(out, summary)
    out.warn(summary.warnings)


def _outcome(out: Printout, summary: "CrawlSummary") -> None:
    mark = (f"✓ {summary.site}", "bold green") if summary.ok else (f"! {summary.site}", "bold red")
    run = dotted(summary.resumed and "resumed", summary.stopped and "stopped early")
    pages = f"{counted(summary.pages, 'page')} to answer from"
    pages = ", ".join(filter(None, [pages, of_stored(summary)]))
    out.add(mark, f"  {pages}", (f"  {run}", "dim"))
    embedded = summary.embedded and f"{counted(summary.embedded, 'chunk')} embedded"
    out.add(dotted(*crawl_counts(summary), embedded, span(summary.seconds)), margin="  ")
    for what, urls, more in named_pages(summary):
        out.gap()
        for url in urls:
            out.add(
                (f"{what:<9}", "red" if what == "failed" else "dim"), url, margin="  ", wrap=False
            )
        if more:
            out.add((more, "dim"), margin=" " * 11)


def decisions_view(out: Printout, decisions: Sequence["Decision"]) -> None:
    for decision in decisions:
        elsewhere = decision.canonical not in ("", decision.url) and f"→ {decision.canonical}"
        why = dotted(decision.reason or decision.rule, elsewhere)
        status = (f"{decision.status:<10}", "red" if decision.status == "failed" else "")
        out.add(status, decision.url, (f"  {why}", "dim"), wrap=False)
