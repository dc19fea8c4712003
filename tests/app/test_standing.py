"""What the app asks the store in order to stay true to it, checked without a browser."""

from datetime import UTC, datetime

import scrapemind
from scrapemind.store.upkeep.pages import standing, store_state
from tests.support.server import Reply, article
from tests.support.site import NAME, Site


def test_a_page_is_current_then_changed_then_gone_then_forgotten(server, settings):
    url = server.add("/", article("Tea", "<p>Tea costs 5.</p>"))
    read, seen = scrapemind.index(url), []
    states = {store_state()}
    for reply in (server.pages["/"], article("Tea", "<p>Tea costs 6.</p>"), Reply("", 404)):
        server.add("/", reply)
        scrapemind.index(url, settings=settings.replace(max_age=0))
        seen.append(standing(read))
        states.add(store_state())
    scrapemind.forget(url)
    assert [*seen, standing(read)] == ["current", "changed", "gone", "forgotten"]
    assert len(states) == 3


def test_a_new_page_outdates_only_what_spoke_of_the_whole_site(server, settings):
    site = Site(server, settings)
    site.pages(1)
    site.crawl()
    sources, asked = scrapemind.site_pages(NAME), datetime.now(UTC)
    assert standing(sources, site=NAME, whole_since=asked) == "current"
    site.pages(2)
    site.refresh()
    unchanged = [source for source in sources if source.url.endswith("/p0")]
    assert standing(unchanged, site=NAME) == "current"
    assert standing(unchanged, site=NAME, whole_since=asked) == "changed"


def test_a_tenant_sees_no_copy_but_their_own(server, settings):
    ann, bob = settings.replace(tenant="ann"), settings.replace(tenant="bob")
    (page,) = scrapemind.index(url := server.add("/", article("Tea", "<p>Tea.</p>")), settings=ann)
    assert scrapemind.stored_page(url, content_hash=page.content_hash, settings=bob) is None
    scrapemind.index(url, settings=bob)
    assert server.hits("/") == 2
