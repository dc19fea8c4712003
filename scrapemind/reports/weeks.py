"""A site's trend, from the numbers that each run recorded as it ended."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from scrapemind.reports.types import Week
from scrapemind.sites.analysis.health import Health
from scrapemind.store.crawls import CrawlRun

WEEK = timedelta(days=7)
_SUMMED = ("fetched", "failed", "rendered", "render_seconds", "render_aborts")


@dataclass(slots=True)
class _WeekRuns:
    """The runs that ended in one week."""

    totals: dict[str, Any] = field(default_factory=lambda: defaultdict(int))
    worst_p90: float = 0
    last: tuple[Health, float] | None = None
    """The site as the last of them left it, and when."""


def weeks(runs: Iterable[CrawlRun], current: Health, now: float) -> list[Week]:
    """Between runs nothing changes but the pages' ages, which all grow alike."""
    this_week, work = _monday(now), defaultdict[date, _WeekRuns](_WeekRuns)
    for run in runs:
        _add(work[min(_monday(run.finished_at or 0), this_week)], run)
    work[this_week].last = (current, now)
    trend, start, last = [], min(work), (current, now)
    while start <= this_week:
        last = work[start].last or last
        end = min(now, datetime.combine(start + WEEK, time(), UTC).timestamp())
        trend.append(_week(start, work[start], last[0], aged=end - last[1]))
        start += WEEK
    return trend


def share(part: float, whole: float) -> float:
    return round(part / whole, 3) if whole else 0.0


def _monday(moment: float) -> date:
    day = datetime.fromtimestamp(moment, UTC).date()
    return day - timedelta(days=day.weekday())


def _add(work: _WeekRuns, run: CrawlRun) -> None:
    work.totals["runs"] += 1
    for name in _SUMMED:
        work.totals[name] += run.summary[name]
    work.worst_p90 = max(work.worst_p90, run.health["staleness_p90_before"])
    health = Health(**{name: run.health[name] for name in Health.__dataclass_fields__})
    work.last = (health, run.finished_at or 0)


def _week(start: date, work: _WeekRuns, health: Health, *, aged: float) -> Week:
    aged = aged if health.pages else 0
    p90, totals = round(health.staleness_p90 + aged), work.totals
    return Week(
        start=start,
        pages=health.pages,
        staleness_p50=round(health.staleness_p50 + aged),
        staleness_p90=p90,
        worst_p90=max(p90, round(work.worst_p90)),
        thin=health.thin,
        duplicates=health.duplicates,
        near_duplicates=health.near_duplicates,
        locale_gaps=health.locale_gaps,
        failures=health.failures,
        render_rate=share(health.rendered, health.pages + health.duplicates),
        quality=health.quality,
        runs=totals["runs"],
        fetched=totals["fetched"],
        failed_reads=totals["failed"],
        renders=totals["rendered"],
        render_seconds=round(totals["render_seconds"], 2),
        render_aborts=totals["render_aborts"],
    )
