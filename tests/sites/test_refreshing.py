import threading
from datetime import UTC, datetime, timedelta

import pytest

from scrapemind.errors import UsageError
from scrapemind.freshness.schedule import interval
from scrapemind.models.embedders import embedder_for
from scrapemind.reading import read
from scrapemind.sites import refresh, refreshing, watch
from scrapemind.store import Collection, Store, embed, forget, search
from scrapemind.store.crawls import CrawlRun, Entry
from tests.support.server import Reply, Server, article
from tests.support.site import SITE, Site, prose, with_etag

DAY = 86_400
WALL = article("Just a moment...", "<p>Checking your browser before you go on.</p>")
BAD_DAYS = {
    "5xx": Reply("", 503),
    "hang-up": lambda request: None,
    "wall": WALL,
    "empty": "<html><body></body></html>",
    "emptied": article("About /p0", ""),
    "outage": article("Sorry", "<p>We are down for maintenance until noon.</p>"),
    "cut short": Reply(article("About /p0", prose(1) + prose(2)), cut_at=800),
    "sign-in": Reply("", 302, {"Location": "/login?next=/p0"}),
}


def test_a_refresh_takes_changes_and_new_pages_and_revalidates_the_rest(site):
    site.pages(3)
    site.server.add("/p2", article("No validators", prose(2)))
    site.crawl()
    site.page("/p0", "It holds news.", to=["/fresh"])
    site.page("/fresh", "Fresh news.")
    summary = site.refresh()
    assert (summary.fetched, summary.new, summary.unchanged) == (2, 1, 3)
    assert (site.found("news"), site.found("fact0")) == ({"/p0", "/fresh"}, set())
    conditional = {r.path for r in site.server.requests if "if-none-match" in r.headers}
    assert conditional == {"/", "/p0", "/p1"}


def test_a_refresh_reads_pages_as_the_crawl_did(site, settings):
    page = article("Rates", f'{prose(1)}<p id="rate">Four percent.</p>')
    site.server.add("/", page)
    site.crawl(settings=settings.replace(selector="#rate", render="never"))
    site.server.add("/", page.replace("Four", "Five"))
    site.refresh()
    with Store(settings) as store:
        assert store.page(SITE, f"{site.base}/").markdown == "Five percent."


def test_a_new_way_of_reading_reaches_pages_that_have_not_changed(site, settings):
    page = article("Rates", f'{prose(1)}<p id="rate">Ask ann@example.org.</p>')
    site.server.add("/", with_etag(page))
    site.crawl(site.scoped(redact=True))
    for keys, begins in [({}, "# Rates"), ({"selector": "#rate"}, "Ask ann@"), ({}, "# Rates")]:
        site.crawl(site.scoped(**keys))
        with Store(settings) as store:
            markdown = store.page(SITE, f"{site.base}/").markdown
        assert markdown.startswith(begins) and "ann@" in markdown


def test_only_what_is_due_is_fetched(site):
    site.page("/", to=["/pricing", "/blog/a", "/legal"])
    for path in ("/pricing", "/blog/a", "/legal"):
        site.page(path)
    site.crawl(site.scoped(refresh={"legal": "12h"}))
    site.asked()
    for days, due in [(0, []), (0.6, ["/legal"]), (0.5, ["/pricing"])]:
        site.age(days)
        site.refresh(everything=False)
        assert site.asked() == due


def test_a_page_that_keeps_changing_comes_sooner_and_a_still_one_later(site):
    site.pages(2)
    site.crawl()
    for week in range(3):
        site.age(7)
        site.page("/p0", f"Week {week}.")
        site.refresh()
    waits = {path: (e.due_at - e.checked_at) / DAY for path, e in site.records(Entry).items()}
    assert (waits["/p0"], waits["/p1"]) == pytest.approx((4, 14), abs=0.01)
    assert interval(DAY, watched=0, changes=0) == 4 * interval(DAY, watched=DAY, changes=99) == DAY


def test_a_new_sitemap_date_makes_a_page_due(site):
    def sitemap(*dates):
        rows = (f"<url><loc>/p{n}</loc><lastmod>{d}</lastmod></url>" for n, d in enumerate(dates))
        site.text("/sitemap.xml", f"<urlset>{''.join(rows)}</urlset>")

    site.pages(2)
    sitemap("2026-01-01", "2026-01-01")
    site.crawl()
    site.asked()
    sitemap("2026-01-01", "2026-02-01", "2026-02-01")
    site.page("/p2")
    for due in (["/p1", "/p2"], []):
        site.refresh(everything=False)
        assert sorted(site.asked()) == due


def test_a_page_newly_linked_from_the_changelog_is_read_at_once(site):
    site.page("/", to=[*site.pages(2), "/changelog"])
    site.page("/changelog", to=["/p0"])
    site.crawl()
    site.asked()
    site.age(1.1)
    site.page("/changelog", "Changed p1.", to=["/p1", "/p0"])
    site.refresh(everything=False)
    assert site.asked() == ["/changelog", "/p1"]


@pytest.mark.parametrize("how", ["404", "410", "soft", "robots", "noindex", "scope", "moved"])
def test_a_page_that_is_gone_stops_answering_and_can_come_back(site, how):
    site.pages(2)
    site.crawl()
    if how == "robots":
        site.text("/robots.txt", "User-agent: *\nDisallow: /p0")
    elif how == "noindex":
        site.page("/p0", "It holds fact0.", head='<meta name="robots" content="noindex">')
    elif how == "soft":
        site.server.add("/p0", article("Page not found", "<p>Sorry, there is nothing here.</p>"))
    elif how == "moved":
        site.server.add("/p0", Reply("", 301, {"Location": "/p1"}))
    elif how != "scope":
        site.server.add("/p0", Reply("", int(how)))
    summary = site.crawl(site.scoped(deny=["/p0"])) if how == "scope" else site.refresh()
    assert (summary.removed, summary.failed, summary.ok, site.found("fact0")) == (1, 0, True, set())

    site.pages(2)
    site.text("/robots.txt", "")
    assert site.crawl(site.scoped()).new == 1
    assert site.found("fact0") == {"/p0"}


@pytest.mark.parametrize("fault", BAD_DAYS)
def test_a_bad_day_keeps_the_last_good_copy_and_says_so(site, fault):
    site.pages(1)
    site.crawl()
    read_at = site.copies()["/p0"].fetched_at
    site.server.add("/p0", BAD_DAYS[fault])
    summary = site.refresh()
    copy = site.copies()["/p0"]
    assert (summary.failed, summary.removed, site.found("fact0")) == (1, 0, {"/p0"})
    assert (copy.stale, copy.fetched_at) == (True, read_at) and copy.reason
    site.pages(1)
    site.age(0.02)
    assert site.refresh(everything=False).unchanged == 1
    assert not site.copies()["/p0"].stale


def test_a_page_about_signing_in_is_no_sign_in_form(site):
    site.pages(1, "/docs/")
    site.crawl("/docs/")
    site.server.add("/docs/p0", Reply("", 301, {"Location": "/docs/auth"}))
    site.page("/docs/auth", "It holds fact0.")
    site.refresh()
    assert site.found("fact0") == {"/docs/auth"}


def test_a_failing_robots_file_removes_nothing(site):
    site.pages(2)
    site.crawl()
    site.server.add("/robots.txt", Reply("", 503))
    assert site.refresh().stopped == "errors"
    assert [copy.stale for copy in site.copies().values()] == [True] * 3


@pytest.mark.parametrize("count", [0, 2, 18])
def test_a_whole_site_turning_to_404_deletes_nothing(site, count):
    site.pages(count)
    site.crawl()
    site.server.pages.clear()
    for _ in range(2):
        summary = site.refresh()
        assert (summary.stopped, summary.removed, len(site.stored())) == ("vanished", 0, count + 1)
        site.age(30)


def test_a_small_site_that_redirects_to_one_notice_deletes_nothing(site):
    site.pages(3)
    site.crawl()
    site.server.pages = {"/robots.txt": Reply("", 404), "/notice": article("Wartung", prose(9))}
    site.server.fallback = Reply("", 302, {"Location": "/notice"})
    summary = site.refresh()
    assert (summary.stopped, summary.removed, site.found("fact1")) == ("vanished", 0, {"/p1"})


@pytest.mark.parametrize("everywhere", [True, False])
def test_a_notice_on_every_page_is_an_outage_and_on_some_a_change(site, everywhere):
    paths = site.pages(3)
    site.crawl()
    notice = article("Wartung", "<p>Wir sind ab Montag wieder für Sie da.</p>", "de")
    for path in ["/", *paths] if everywhere else paths:
        site.server.add(path, notice)
    for _ in range(2):
        assert site.refresh().ok != everywhere
        assert (bool(site.found("fact1")), bool(site.found("Montag"))) == (
            everywhere,
            not everywhere,
        )


def test_one_host_turning_to_404_deletes_nothing_while_another_answers(site, settings):
    with Server() as second:
        Site(second, settings).pages(1)
        site.pages(4)
        scope = site.scoped()
        scope.write_text(scope.read_text().replace("[", f'["{second.base}/", ', 1))
        site.crawl(scope)
        second.pages.clear()
        assert (site.refresh().stopped, len(site.stored())) == ("vanished", 7)


def test_one_due_page_that_is_gone_is_checked_against_the_seed(site):
    site.page("/", to=["/pricing"])
    site.page("/pricing")
    site.crawl()
    site.age(2)
    del site.server.pages["/pricing"]
    assert site.refresh(everything=False).removed == 1


def test_most_of_a_site_vanishing_is_believed_only_after_a_week(site):
    paths = site.pages(14)
    site.crawl()
    for path in paths[1:]:
        del site.server.pages[path]
    assert (site.refresh().stopped, len(site.stored())) == ("vanished", 15)
    site.age(8)
    assert (site.refresh().removed, site.stored()) == (13, {"/", "/p0"})


def test_a_forgotten_page_does_not_return(site):
    site.pages(2)
    site.crawl()
    forget(f"{site.base}/p0")
    site.page("/p1", to=["/p0", "/p0?utm_source=x", "/p0/", "/p0/index.html"])
    site.asked()
    site.refresh()
    assert site.stored() == set(site.decisions()) == set(site.asked()) == {"/", "/p1"}


def test_only_changed_chunks_are_embedded(site):
    def manual(changed):
        parts = (f"<h2>Part {n}</h2>{prose(n, 200)}" for n in range(8))
        html = article("Manual", "".join(parts))
        site.server.add("/", html.replace("Part 4</h2>", f"Part 4</h2><p>{changed}</p>"))

    manual("The fee is ten.")
    assert site.crawl().embedded == 0
    assert site.refresh(embed=True).embedded >= 5
    assert site.refresh(embed=True).embedded == 0
    manual("The fee is twelve, as of today.")
    assert 1 <= site.refresh(embed=True).embedded <= 3


def test_a_search_during_a_refresh_sees_one_whole_version(site):
    site.server.add("/", article("Rates", f"<p>Marker v0.</p>{prose(1, 500)}<p>Marker v0.</p>"))
    site.crawl()
    done, seen = threading.Event(), []

    def keep_searching():
        with Store(site.settings) as store:
            while not done.wait(0.002):
                hits = search(store, SITE, "marker").by_keywords
                seen.append([hit.chunk.text.split("Marker ")[1][:2] for hit in hits])

    thread = threading.Thread(target=keep_searching)
    thread.start()
    for n in range(1, 6):
        body = f"<p>Marker v{n}.</p>{prose(1, 500)}<p>Marker v{n}.</p>"
        site.server.add("/", article("Rates", body))
        site.refresh()
    done.set()
    thread.join()
    assert seen and all(len(marks) >= 2 and len(set(marks)) == 1 for marks in seen)


def store_page(url, settings, days_ago=0):
    page = read(url, settings=settings)
    page.fetched_at = datetime.now(UTC) - timedelta(days=days_ago)
    with Store(settings) as store:
        store.put(Collection.page(url), page)
        embed(store, Collection.page(url), embedder_for(settings, ["en"]))


def text_of(url):
    with Store() as store:
        page = store.page(Collection.page(url))
    return page and " ".join(block.text for block in page.blocks)


def test_single_pages_are_refreshed_when_due(site, settings, monkeypatch):
    monkeypatch.setattr("scrapemind.sites.single_pages.DELAY", 0)
    names = ("recent", "same", "changed", "gone", "walled")
    urls = {name: site.page(f"/{name}", "Old text.") for name in names}
    for name, url in urls.items():
        store_page(url, settings, days_ago=1 if name == "recent" else 8)
    for name in ("recent", "changed"):
        site.page(f"/{name}", "New text.")
    site.server.pages |= {"/gone": Reply("", 410), "/walled": WALL}
    site.text("/robots.txt", "User-agent: *\nDisallow: /")

    (summary,) = refresh()
    assert (summary.fetched, summary.unchanged, summary.removed, summary.failed) == (1, 1, 1, 1)
    assert "New" in text_of(urls["changed"]) and text_of(urls["gone"]) is None
    assert "Old" in text_of(urls["walled"]) and "Old" in text_of(urls["recent"])
    site.asked()
    assert refresh()[0].failed == 0 and site.asked() == []
    assert refresh(urls["recent"], everything=True)[0].fetched == 1


def test_headers_go_only_to_what_was_read_with_them(site, settings):
    store_page(site.page("/alone"), settings)
    site.pages(1, "/docs/")
    site.crawl("/docs/")
    site.asked()
    with_token = settings.replace(headers={"X-Token": "secret"})
    summaries = refresh(everything=True, embed=False, settings=with_token)
    assert [summary.unchanged for summary in summaries] == [2, 1]
    assert "secret" not in repr(site.server.requests)


def test_refreshing_nothing_or_something_unknown():
    assert refresh() == []
    for name in ("docs", "docs.example.com", "https://example.com/a"):
        with pytest.raises(UsageError):
            refresh(name)


def test_watching_refreshes_again_until_it_is_stopped(site, monkeypatch):
    monkeypatch.setattr(refreshing, "LONGEST_WAIT", 0.01)
    site.pages(1)
    site.crawl()
    stop = threading.Event()
    rounds = watch(embed=False, stop=stop)
    assert next(rounds).fetched == 0
    site.page("/p0", "Changed.")
    site.age(8)
    assert next(rounds).fetched == 1
    stop.set()
    assert list(rounds) == []


def test_a_run_names_its_pages_and_the_record_of_it_does_not(site):
    paths = site.pages(4)
    assert sorted(site.crawl().added_urls) == [site.base + path for path in ["/", *paths]]
    site.page("/p0", "It holds news.", to=["/fresh"])
    site.page("/fresh")
    site.server.pages |= {"/p1": Reply("", 410), "/p2": Reply("", 500)}
    summary = site.refresh()
    named = [summary.added_urls, summary.changed_urls, summary.removed_urls, summary.failed_urls]
    assert named == [[site.base + path] for path in ("/fresh", "/p0", "/p1", "/p2")]
    assert "/fresh" not in repr(site.records(CrawlRun))  # `forget` would have to erase it.
