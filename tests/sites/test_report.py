import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from scrapemind.errors import UsageError
from scrapemind.reports.verbs import report
from scrapemind.store import Collection, Store, forget
from scrapemind.store.crawls import CrawlRun
from tests.support.exported import keep
from tests.support.server import Reply, article
from tests.support.site import NAME, SITE, prose
from tests.support.stored import URL, page_of

DAY = 86_400
WEDNESDAY = datetime(2026, 3, 4, 12, tzinfo=UTC).timestamp()


def age(site, days, *paths):
    """Make some pages look as if they had been read, for the first time, days ago."""
    with Store(site.settings) as store:
        store.db.run_many(
            "UPDATE crawl_urls SET read_at = ?1, found_at = ?1 WHERE url = ?2",
            [(time.time() - days * DAY, site.base + path) for path in paths],
        )


def bars(found):
    return {bar.label: bar.pages for bar in found.staleness.histogram if bar.pages}


def test_staleness_has_percentiles_and_a_histogram(site):
    paths = site.pages(9)
    site.crawl()
    age(site, 2, *paths[:4])
    age(site, 5, *paths[4:8])
    age(site, 100, paths[8])
    site.asked()
    found = report(NAME)
    assert (found.staleness.p50, found.staleness.p90) == pytest.approx((2 * DAY, 5 * DAY), abs=60)
    assert bars(found) == {
        "under 1 hour": 1,
        "1 to 3 days": 4,
        "3 to 7 days": 4,
        "90 days or more": 1,
    }
    assert not site.asked()


def test_the_target_is_breached_when_over_a_tenth_of_the_pages_are_late(site):
    paths = site.pages(9)
    site.crawl()
    age(site, 8, paths[0])
    assert (report(NAME).breached, report(NAME).staleness.late) == (False, 1)
    age(site, 7.0001, paths[1])
    assert report(NAME).breached
    assert (
        f"2 of 10 pages past their target. Run `scrapemind refresh {NAME}`" in report(NAME).message
    )
    site.refresh()
    assert not report(NAME).breached


def test_each_page_is_held_to_the_target_that_the_scope_sets_for_its_type(site):
    site.page("/", to=["/pricing", "/blog/a"])
    site.page("/pricing"), site.page("/blog/a")
    site.crawl(site.scoped(refresh={"pricing": "2h"}))
    age(site, 20, "/blog/a")
    assert not report(NAME).breached
    age(site, 0.1, "/pricing")
    found = report(NAME)
    assert found.breached
    assert {row.page_type: (row.target, row.late) for row in found.staleness.by_type} == {
        "blog": (30 * DAY, 0),
        "other": (7 * DAY, 0),
        "pricing": (7200, 1),
    }


def test_there_is_no_breach_while_a_refresh_would_find_nothing_due(site):
    site.pages(2)
    site.crawl()
    site.age(30)
    site.refresh()
    site.age(10)
    site.asked()
    assert not report(NAME).breached
    site.age(5)
    assert report(NAME).breached
    assert site.refresh(everything=False).unchanged == 3


def test_a_failed_reading_does_not_make_a_page_fresh(site):
    site.pages(2)
    site.crawl()
    site.age(8)
    site.server.add("/p0", Reply("Busy", 503))
    site.refresh()
    found = report(NAME)
    assert (found.breached, found.pages, found.failures_by_cause) == (True, 3, {"http 503": 1})


def test_thin_pages_duplicates_locales_and_failures_are_counted(site):
    site.page("/", to=["/en/a", "/de/a", "/en/b", "/en/b-copy", "/en/stub", "/broken", "/de/a/"])
    site.page("/de/a/", like="/de/a", lang="de")
    site.page("/en/a"), site.page("/de/a", lang="de")
    site.page("/en/b"), site.page("/en/b-copy", like="/en/b")
    stub = site.server.add("/en/stub", article("Stub", prose("stub", words=20)))
    summary = site.crawl()
    found = report(NAME)
    assert (found.pages, found.duplicates) == (summary.pages, summary.duplicates) == (5, 2)
    assert (found.thin, found.thinnest) == (1, [stub])
    assert (found.failures, found.failures_by_cause) == (1, {"http 404": 1})
    assert [(row.locale, row.pages, row.missing, row.coverage) for row in found.locales] == [
        ("en", 5, 0, 1),
        ("de", 1, 3, 0.25),
    ]
    recorded = site.records(CrawlRun)[-1].health  # Past weeks must count as this one does.
    for name in ("thin", "near_duplicates", "locale_gaps", "failures", "rendered", "quality"):
        assert getattr(found, name) == recorded[name]


def test_rendering_has_a_rate_and_a_time(site):
    site.page("/", to=["/app"])
    script = f"<script>document.getElementById('root').innerHTML = '{prose('app')}'</script>"
    site.server.add("/app", f"<!doctype html><title>App</title><div id='root'></div>{script}")
    summary = site.crawl()
    found = report(NAME)
    assert (found.rendered, found.render_rate, found.weeks[-1].renders) == (1, 0.5, 1)
    assert found.seconds_per_render == pytest.approx(summary.render_seconds, abs=0.01) != 0


def test_the_trend_has_every_week_and_ages_grow_in_those_without_a_run(site, monkeypatch):
    site.pages(2)
    for day in (0, 15, 16):
        with monkeypatch.context() as clock:
            clock.setattr(time, "time", lambda day=day: WEDNESDAY + day * DAY)
            if day == 15:
                site.server.add("/p1", Reply("Not for you", 403))
            site.refresh() if day else site.crawl()
        with Store(site.settings) as store:  # Pages are dated by the real clock.
            sql = "UPDATE crawl_urls SET read_at = checked_at WHERE state = 'stored'"
            store.db.run(sql)
            runs = list(store.crawl_tables(SITE).load(CrawlRun))
            runs[-1].health |= {"staleness_p50": 0, "staleness_p90": day * DAY}
            store.crawl_tables(SITE).save(CrawlRun, runs)
    monkeypatch.setattr(time, "time", lambda: WEDNESDAY + 21 * DAY)
    weeks = report(NAME).weeks
    assert [str(week.start)[5:] for week in weeks] == ["03-02", "03-09", "03-16", "03-23"]
    assert [(week.runs, week.fetched) for week in weeks] == [(1, 3), (0, 0), (2, 0), (0, 0)]
    assert [(week.failures, week.failed_reads) for week in weeks] == [
        (0, 0),
        (0, 0),
        (1, 2),
        (1, 0),
    ]
    assert [week.staleness_p50 / DAY for week in weeks] == [4.5, 11.5, 2.5, 5]
    assert [week.staleness_p90 / DAY for week in weeks] == [4.5, 11.5, 18.5, 21]


def test_a_week_remembers_how_stale_the_site_got_before_its_refresh(site):
    site.pages(2)
    site.crawl()
    site.age(9)
    site.refresh()
    week = report(NAME).weeks[-1]
    assert (week.staleness_p90, week.worst_p90) == pytest.approx((0, 9 * DAY), abs=60)


def test_a_killed_run_and_a_clock_set_back_do_no_harm(site, monkeypatch):
    site.pages(2)
    site.crawl()
    with Store(site.settings) as store:
        killed = CrawlRun(started_at=time.time(), kind="refresh", since=0)
        store.crawl_tables(SITE).save(CrawlRun, [killed])
    monkeypatch.setattr(time, "time", lambda: WEDNESDAY - 3000 * DAY)
    found = report(NAME)
    assert ([week.runs for week in found.weeks], found.staleness.p90) == ([1], 0)


def test_a_forgotten_page_is_gone_from_the_report(site):
    site.page("/", to=["/stub"])
    stub = site.server.add("/stub", article("Stub", prose("stub", words=20)))
    site.crawl()
    forget(stub)
    assert "stub" not in repr(report(NAME))
    assert report(NAME).weeks[-1].pages == 1


def test_a_page_that_was_asked_about_has_a_report(settings):
    page = page_of("Open daily.", fetched_at=datetime.now(UTC) - timedelta(days=8))
    keep(settings, page)
    with Store(settings) as store:
        failed = replace(page, status="unreadable", problem="timeout", fetched_at=datetime.now(UTC))
        store.note_failure(Collection.page(URL), failed)
    found = report(URL.removeprefix("https://"))
    assert (found.site, found.pages, found.thin, found.breached) == (URL, 1, 1, True)
    assert (bars(found), found.failures_by_cause) == ({"7 to 14 days": 1}, {"timeout": 1})


def test_an_empty_site_and_an_unknown_name_are_explained(site):
    site.server.add("/", Reply("", 503))
    site.crawl()
    found = report(NAME)
    assert (found.pages, found.failures, found.breached) == (0, 1, False)
    assert found.message.startswith("No page is stored")
    with pytest.raises(UsageError, match="scrapemind list"):
        report("other")


def test_a_link_that_broke_after_the_crawl_is_a_failure_until_it_is_taken_down(site):
    site.pages(2)
    site.crawl()
    del site.server.pages["/p0"]
    for _ in range(2):
        site.refresh()
        assert report(NAME).failures_by_cause == {"http 404": 1}
        assert set(site.decisions(failed=True)) == {"/p0"}
    site.page("/", to=["/p1"])
    site.refresh()
    assert report(NAME).failures == 0
