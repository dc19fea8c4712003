import gzip
import threading
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.sites.engine.pacing import UNPACED_CONCURRENCY, Pace
from scrapemind.sites.scope import sitemaps
from scrapemind.sites.scope.robots import Robots
from scrapemind.sites.scope.sitemaps import parse_listing
from tests.support.server import Reply, article
from tests.support.site import links, prose

HOME = "https://example.com/"


def gaps(site):
    return [later.at - earlier.at for earlier, later in pairwise(site.server.requests)]


def test_robots_rules_for_us_are_obeyed_even_through_a_redirect(site):
    site.page("/", to=["/shut/a", "/shut/open", "/file.txt", "/hop"])
    site.page("/shut/open")
    site.server.add("/hop", Reply("", 302, {"Location": "/shut/b"}))
    rules = "User-agent: scrapemind\r\nDisallow: /shut\r\nAllow: /shut/open\r\nDisallow: /*.txt$"
    site.text("/robots.txt", f"\ufeff{rules}\r\n\r\nUser-agent: *\r\nDisallow: /")
    assert site.crawl().denied_by_rule == {"robots.txt": 3}
    assert site.server.requests[0].path == "/robots.txt"
    assert sorted(site.asked()) == ["/", "/hop", "/shut/open"]


def test_a_barred_seed_is_not_fetched_and_the_summary_says_so(site):
    site.pages(1)
    site.text("/robots.txt", "User-agent: *\nDisallow: /")
    summary = site.crawl()
    assert [request.path for request in site.server.requests] == ["/robots.txt"]
    assert not summary.ok and "robots.txt" in summary.warnings[0]


@pytest.mark.parametrize(("status", "fetched"), [(403, 2), (404, 2), (429, 0), (500, 0)])
def test_a_missing_robots_file_allows_all_and_a_failing_one_nothing(site, status, fetched):
    site.pages(1)
    site.server.add("/robots.txt", Reply("User-agent: *\nDisallow: /", status))
    assert site.crawl().fetched == len(site.asked()) == fetched


def test_no_delay_of_our_own_does_not_lift_the_crawl_delay(site):
    site.pages(2)
    site.server.add("/p0", Reply("", 301, {"Location": "/p1"}))
    site.text("/robots.txt", "User-agent: *\nCrawl-delay: 0.1")
    site.crawl(delay=0)
    assert min(gaps(site)) >= 0.1


def test_retry_after_is_waited_for(site):
    site.server.add("/", [Reply("", 429, {"Retry-After": "0.3"}), article("Home", prose(1))])
    assert site.crawl().fetched == 1
    assert gaps(site)[-1] >= 0.3


def test_a_long_retry_after_ends_the_run(site):
    site.server.add("/", Reply("", 429, {"Retry-After": "7200"}))
    summary = site.crawl()
    assert (summary.stopped, site.asked()) == ("errors", ["/"])
    assert "120 minutes" in summary.warnings[0]


@pytest.mark.parametrize(("delay", "most"), [(0.001, 1), (0, UNPACED_CONCURRENCY)])
def test_a_host_gets_few_requests_at_once(site, delay, most):
    inside, counts = set(), []

    def page(request):
        inside.add(threading.get_ident())
        counts.append(len(inside))
        time.sleep(0.02)
        inside.remove(threading.get_ident())
        return article(request.path, prose(request.path))

    for path in site.pages(10):
        site.server.add(path, page)
    site.crawl(delay=delay)
    assert len(counts) == 10 and max(counts) <= most


def test_the_pause_follows_latency_and_doubles_under_strain():
    def pauses(*responses):
        pace, found = Pace(delay=0.5), []
        for n, (seconds, strained) in enumerate(responses):
            pace.answered(100 * n, seconds, strained=strained)
            found.append(pace.ready_at - 100 * n)
        return found

    assert pauses((0.1, False), (3.9, False), (90, False)) == [0.5, 2, 10]
    assert pauses(*[(0.1, True)] * 3, *[(0.1, False)] * 2) == [1, 2, 4, 1, 0.5]


def test_the_stop_switch_trips_when_errors_climb_and_a_later_crawl_goes_on(site):
    for path in site.pages(18):
        site.server.add(path, Reply("", 503))
    summary = site.crawl()
    assert (summary.stopped, summary.ok) == ("errors", False)
    assert summary.waiting > 0 and len(site.asked()) < 19
    site.pages(18)
    assert site.crawl().fetched == 18


def test_noindex_and_nofollow_in_tags_headers_and_links(site):
    nofollow = '<a rel="nofollow" href="/no1">Sponsor</a>'
    site.page("/", nofollow, to=["/hidden", "/end", "/header"])
    site.page("/hidden", to=["/through"], head='<meta name="ROBOTS" content="NoIndex">')
    site.page("/end", to=["/no2"], head='<meta name="robots" content="nofollow">')
    closed = article("Closed", prose(1) + links("/no3"))
    site.server.add("/header", Reply(closed, headers={"X-Robots-Tag": "noindex, nofollow"}))
    site.page("/through")
    summary = site.crawl()
    assert site.stored() == {"/", "/end", "/through"}
    assert (summary.denied_by_rule, summary.failed) == ({"noindex": 2}, 0)


def test_sitemaps_and_feeds_bring_in_pages_that_nothing_links_to(site):
    site.page("/a/", head='<link rel="alternate" type="application/atom+xml" href="/feed.xml">')
    site.text("/robots.txt", f"Sitemap: {site.base}/index.xml")
    index = "".join(f"<sitemap><loc>/{name}</loc></sitemap>" for name in ("index.xml", "z.xml"))
    site.text("/index.xml", f"<sitemapindex>{index}</sitemapindex>")
    listed = f"<urlset><url><loc>{site.base}/a/mapped</loc></url><url><loc>/b/</loc></url></urlset>"
    site.text("/z.xml", gzip.compress(listed.encode()), "application/gzip")
    site.text("/feed.xml", '<feed><entry><link href="/a/fed"/></entry></feed>')
    site.page("/a/mapped")
    site.page("/a/fed")
    site.crawl("/a/")
    assert site.server.hits("/index.xml") == 1
    assert sorted(site.asked()) == ["/a/", "/a/fed", "/a/mapped"]


@pytest.mark.parametrize(
    ("body", "date"),
    [
        (
            "\ufeff\n<?xml version='1.0'?><urlset><url><loc> /a </loc><lastmod>X</lastmod></url>",
            "X",
        ),
        ("<urlset><url><loc>/a</loc><i:image><i:loc>/i</i:loc></i:image></url></urlset>", ""),
        ("<rss><channel><link>/</link><item><link>/a</link><pubDate>X</pubDate></item>", "X"),
        ("<feed><entry><link rel='edit' href='/e'/><link href='/a'/></entry></feed>", ""),
        (f"{HOME}a\r\n\r\n", ""),
    ],
)
def test_each_kind_of_listing(body, date):
    assert parse_listing(body.encode(), HOME).pages == {f"{HOME}a": date}


def test_listings_are_read_within_bounds(monkeypatch):
    entity = b'<!DOCTYPE a [<!ENTITY e "/a">]><urlset><url><loc>&e;</loc></url></urlset>'
    assert parse_listing(entity, HOME).pages == {}
    many = b"<urlset>" + b"".join(b"<url><loc>/%03d</loc></url>" % n for n in range(100))
    monkeypatch.setattr(sitemaps, "MAX_URLS", 50)
    assert len(parse_listing(many, HOME).pages) == 50
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 8 + 26 * 10)
    assert len(parse_listing(gzip.compress(many), HOME).pages) == 10


_PIECES = [b"<url>", b"</url>", b"<loc>", b"</loc>", b"//[", b"/a", b"\x1f\x8b", b"\xff", b"&"]


@given(st.lists(st.sampled_from([*_PIECES, b"<?xml version='1.0' encoding='sjis'?>"])))
def test_a_damaged_listing_gives_only_absolute_urls(pieces):
    assert all(url.startswith("https:") for url in parse_listing(b"".join(pieces), HOME).pages)


@pytest.mark.parametrize("failures", [2, 3])
def test_a_sitemap_that_fails_is_tried_again_and_then_warned_of(site, failures):
    site.pages(1)
    site.server.add("/sitemap.xml", [*[Reply("", 503)] * failures, site.page("/unlinked")])
    warned = any("sitemap.xml could not be read" in w for w in site.crawl().warnings)
    assert (warned, "/unlinked" in site.stored()) == (failures == 3, failures == 2)


@pytest.mark.parametrize(
    ("text", "allowed", "delay"),
    [
        ("User-agent: Scrape\nAllow: /\nUser-agent: *\nDisallow: /", False, 0),
        ("User-agent: ScrapeMind-Pro\nDisallow: /\nCrawl-delay: 9", True, 0),
        ("User-agent: ScrapeMind/0.1.0\nDisallow: /", False, 0),
        ("User-agent: *\nDisallow: /\nuser-agent: SCRAPEMIND # us\nDisallow:", True, 0),
        ("User-agent: scrapemind\nCrawl-delay: 2\nUser-agent: b\nDisallow: /", False, 2),
        ("User-agent: b\nCrawl-delay: 9\n\nUser-agent: *\nDisallow: /", False, 0),
        ("User-agent: *\nSitemap: /s\nNoindex: /\nUser-agent: b\nDisallow: /", False, 0),
        ("User-agent: *\nAllow: /b\nUser-agent: b\nDisallow: /", True, 0),
        (
            "User-agent: *\rDisallow: /b\rUser-agent: b\rAllow: /\rUser-agent: *\rDisallow: /a",
            False,
            0,
        ),
        ("Disallow: /\nUser-agent: *\nCrawl-delay: 3", True, 3),
    ],
)
def test_groups_in_robots_txt_are_formed_and_chosen_as_rfc_9309_says(text, allowed, delay):
    assert (Robots(text).allows(f"{HOME}a"), Robots(text).crawl_delay) == (allowed, delay)


@pytest.mark.parametrize(
    ("loc", "path"),
    [
        (b"/b?x=1&y=2&amp;z=3&copy", "b?x=1&y=2&z=3&copy"),
        (b"<![CDATA[/b?x=1&y=2]]>", "b?x=1&y=2"),
        (b"/b\x01", None),
        (b"/b\xff", None),
        (b"/b</lo>", None),
    ],
)
def test_a_fault_in_a_sitemap_costs_one_url_at_most(loc, path):
    rows = b"".join(b"<url><loc>%s</loc></url>" % each for each in (b"/a?b&c", loc, b"/z"))
    listing = parse_listing(b"<urlset>%s</urlset>" % rows, HOME)
    assert list(listing.pages) == [HOME + each for each in ("a?b&c", path, "z") if each]
    assert listing.partial == (not path)


def test_a_damaged_sitemap_is_warned_of_and_a_web_page_in_its_place_is_not(site):
    site.pages(1)
    site.server.add("/sitemap.xml", article("Not found", "<p>Try<br>again & again</p>"))
    assert site.crawl().warnings == []
    site.text("/sitemap.xml", "<urlset><url><loc>/p0</loc></url><url><loc>/p")
    assert "sitemap.xml could be read only in part" in site.crawl().warnings[0]
