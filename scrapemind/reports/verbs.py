"""How fresh and how good a stored site is, now and week by week."""

import shlex
import time
from bisect import insort
from collections import Counter, defaultdict
from datetime import UTC, datetime

from scrapemind.reports.page_set import PageSet, ServedPage
from scrapemind.reports.staleness import Ages
from scrapemind.reports.types import Locale, Report, Staleness
from scrapemind.reports.weeks import share, weeks
from scrapemind.settings import Settings
from scrapemind.sites.analysis.health import Health, HealthTally
from scrapemind.store import Store
from scrapemind.store.crawls import Entry

THINNEST = 20


def report(name: str, *, settings: Settings | None = None) -> Report:
    """Report on a site, or on one stored page, from the record alone. Nothing is fetched."""
    with Store(settings) as store:
        page_set = PageSet.named(store, name)
        with store.reading():
            return report_on(page_set, time.time())


def report_on(page_set: PageSet, now: float) -> Report:
    tally = _Tally(now)
    for entry, page in page_set.records():
        tally.add(entry, page)
    staleness = tally.ages.staleness()
    health = tally.totals.health()
    trend = weeks(page_set.runs(), health, now)
    return Report(
        site=page_set.name,
        as_of=datetime.fromtimestamp(now, UTC),
        breached=staleness.p90_to_target > 1,
        message=_verdict(page_set.name, staleness, health),
        pages=health.pages,
        waiting=tally.waiting,
        staleness=staleness,
        thin=health.thin,
        thinnest=[url for _, url in tally.thinnest],
        duplicates=health.duplicates,
        near_duplicates=health.near_duplicates,
        locales=tally.locales(),
        locale_gaps=health.locale_gaps,
        failures=health.failures,
        failures_by_cause=dict(tally.causes.most_common()),
        rendered=health.rendered,
        render_rate=trend[-1].render_rate,
        seconds_per_render=share(
            sum(week.render_seconds for week in trend), sum(week.renders for week in trend)
        ),
        quality=health.quality,
        weeks=trend,
    )


def cause_of(entry: Entry) -> str:
    """Why the last reading of a URL failed; empty if it did not."""
    if not entry.failed:
        return ""
    if entry.problem == "http" and entry.http_status:
        return f"http {entry.http_status}"
    return entry.problem or "other"


class _Tally:
    """What a report tells beyond the site's health."""

    def __init__(self, now: float) -> None:
        self.totals, self.ages = HealthTally(now), Ages(now)
        self.waiting, self.causes = 0, Counter[str]()
        self.thinnest: list[tuple[int, str]] = []
        self._covered: dict[str, set[str]] = defaultdict(set)

    def add(self, entry: Entry, page: ServedPage | None) -> None:
        duplicate = bool(page and page.copy.duplicate)
        self.totals.add(entry, page.profile if page else None, duplicate=duplicate)
        self.waiting += entry.state == "waiting"
        if cause := cause_of(entry):
            self.causes[cause] += 1
        if not page:
            return
        profile = page.profile
        self.ages.add(page)
        if profile.locale and not profile.untranslated:
            self._covered[profile.locale].add(profile.slug_hash or profile.url)
        if profile.thin and not duplicate:
            insort(self.thinnest, (profile.words, profile.url))
            del self.thinnest[THINNEST:]

    def locales(self) -> list[Locale]:
        sizes = Counter({locale: len(slugs) for locale, slugs in self._covered.items()})
        gaps = self.totals.locale_gaps
        return [
            Locale(
                locale=locale,
                pages=pages,
                missing=gaps[locale],
                coverage=share(pages, pages + gaps[locale]),
            )
            for locale, pages in sizes.most_common()
        ]


def _verdict(name: str, staleness: Staleness, health: Health) -> str:
    held, name = health.pages + health.duplicates, shlex.quote(name)
    if not held:
        return f"No page is stored. `scrapemind decisions {name}` says why."
    late = f"{staleness.late:,} of {held:,} pages past their target"
    if staleness.p90_to_target <= 1:
        return f"P90 staleness is within the target, with {late}."
    return f"P90 staleness breaches the target, with {late}. Run `scrapemind refresh {name}`."
