import threading

import pytest

from scrapemind.store import PageFilter, Store, crawls
from tests.support.server import Reply, article
from tests.support.site import SITE, prose


def unsearched(site, **narrow):
    with Store(site.settings) as store:
        return crawls.unsearched(store, SITE, PageFilter(**narrow))


def test_what_hides_no_content_is_not_counted(site):
    harmless = ["/logout", "/tag/a", "/a?utm_source=x", "/logo.png", "/old/x.css", "/lost"]
    site.page("/", to=[*harmless, "/copy", "https://example.com/"])
    site.page("/a")
    site.page("/copy", like="/a")
    assert site.crawl(site.scoped(deny=["/old/"])).duplicates == 1
    assert not unsearched(site)


def test_each_gap_is_counted_under_its_cause_and_within_the_filter(site):
    denied = ["/old/a", "/shut", "/docs/hidden", "/docs/talk.odp", "/de/old/b"]
    site.page("/", to=[*denied, "/docs/busy", "/cut"])
    site.text("/robots.txt", "User-agent: *\nDisallow: /shut")
    site.page("/docs/hidden", head='<meta name="robots" content="noindex">')
    site.text("/docs/talk.odp", "x", "application/vnd.oasis.opendocument.presentation")
    site.server.add("/docs/busy", Reply("", 503))
    site.server.add("/cut", Reply(article("Cut", prose(1) + prose(2)), cut_at=900))
    site.crawl(site.scoped(deny=["/old/", "/de/"], content_types=["html"]))
    assert unsearched(site) == crawls.Unsearched(denied=5, failed=1, partial=1)
    for narrow in ({"path": "docs/"}, {"page_type": "Docs"}):
        assert unsearched(site, **narrow) == crawls.Unsearched(denied=2, failed=1)
    assert [unsearched(site, language=tag).denied for tag in ("en", "de-AT")] == [4, 5]
    assert not unsearched(site, path="/api/")


@pytest.mark.parametrize("cause", ["over_budget", "not_reached"])
def test_pages_over_the_budget_are_told_from_those_not_yet_reached(site, cause):
    site.pages(5)
    stop = threading.Event()
    if cause == "not_reached":
        site.server.add("/p0", lambda _: stop.set() or article("Late", prose(1)))
    summary = site.crawl(max_pages=2 if cause == "over_budget" else 9, delay=0.001, stop=stop)
    assert summary.waiting >= 4
    assert unsearched(site) == crawls.Unsearched(**{cause: summary.waiting})
