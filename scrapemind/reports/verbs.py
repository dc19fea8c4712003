"""How fresh and how good a stored site is, now and week by week."""

import shlex
import time
from bisect import insort
from collections import Counter, defaultdict
from datetime import UTC, datetime

from scrapemind.reports.staleness import Ages
from scrapemind.reports.subject import Held, Subject, subject_named
from scrapemind.reports.types import Locale, Report, Staleness
from scrapemind.reports.weeks import share, weeks
from scrapemind.settings import Settings
from scrapemind.sites.analysis.health import Health
from scrapemind.store import Store
from scrapemind.store.crawls import Entry
from scrapemind.store.database import explained

THINNEST = 20


def report(name: str, *, settings: Settings | None = None) -> Report:
    """Report on a site, or on one stored page, from the record alone. Nothing is fetched."""
    with Store(settings) as store, explained(store.db.path):
        subject = subject_named(store, name)
        with store.db.reading():
            return report_on(subject, time.time())


def report_on(subject: Subject, now: float) -> Report:
    tally = _Tally(now)
    for entry, page in subject.records():
        tally.add(entry, page)
    staleness = tally.ages.staleness()
    health = tally.health(staleness)
    trend = weeks(subject.runs(), health, now)
    return Report(
        site=subject.name,
        as_of=datetime.fromtimestamp(now, UTC),
        breached=staleness.p90_to_target > 1,
        message=_verdict(subject.name, staleness, health),
        pages=health.pages,
        waiting=tally.counts["waiting"],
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
    if entry.state not in ("failed", "missing"):
        return ""
    if entry.problem == "http" and entry.http_status:
        return f"http {entry.http_status}"
    return entry.problem or "other"


class _Tally:
    """Counts in one pass, keeping no page's record."""

    def __init__(self, now: float) -> None:
        self.ages = Ages(now)
        self.counts, self.causes = Counter[str](), Counter[str]()
        self.thinnest: list[tuple[int, str]] = []
        self._quality = 0.0
        self._covered: dict[str, set[str]] = defaultdict(set)
        self._missing = Counter[str]()
        self._slugs: set[str] = set()

    def add(self, entry: Entry, page: Held | None) -> None:
        self.counts["waiting"] += entry.state == "waiting"
        if cause := cause_of(entry):
            self.causes[cause] += 1
        if not page:
            return
        profile = page.profile
        self.ages.add(page)
        self.counts["rendered"] += profile.rendered
        if profile.locale and not profile.untranslated:
            self._covered[profile.locale].add(profile.slug_hash or profile.url)
        if page.copy.duplicate:
            self.counts["duplicates"] += 1
            return
        self.counts.update(pages=1, thin=profile.thin, near=bool(profile.similar_to))
        self._quality += profile.quality
        if profile.missing_locales and profile.slug_hash not in self._slugs:
            self._slugs.add(profile.slug_hash)
            self._missing.update(profile.missing_locales)
        if profile.thin:
            insort(self.thinnest, (profile.words, profile.url))
            del self.thinnest[THINNEST:]

    def locales(self) -> list[Locale]:
        sizes = Counter({locale: len(slugs) for locale, slugs in self._covered.items()})
        return [
            Locale(
                locale=locale,
                pages=pages,
                missing=self._missing[locale],
                coverage=share(pages, pages + self._missing[locale]),
            )
            for locale, pages in sizes.most_common()
        ]

    def health(self, staleness: Staleness) -> Health:
        return Health(
            pages=self.counts["pages"],
            staleness_p50=staleness.p50,
            staleness_p90=staleness.p90,
            thin=self.counts["thin"],
            duplicates=self.counts["duplicates"],
            near_duplicates=self.counts["near"],
            locale_gaps=self._missing.total(),
            failures=self.causes.total(),
            rendered=self.counts["rendered"],
            quality=share(self._quality, self.counts["pages"]),
        )


def _verdict(name: str, staleness: Staleness, health: Health) -> str:
    held, name = health.pages + health.duplicates, shlex.quote(name)
    if not held:
        return f"No page is stored. `scrapemind decisions {name}` says why."
    late = f"{staleness.late:,} of {held:,} pages past their target"
    if staleness.p90_to_target <= 1:
        return f"P90 staleness is within the target, with {late}."
    return f"P90 staleness breaches the target, with {late}. Run `scrapemind refresh {name}`."
