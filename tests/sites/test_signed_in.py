"""A crawl with the user's credentials changes nothing, and one without them loses nothing."""

import pytest

from scrapemind.sites import crawl
from scrapemind.sites.scope.definition import Scope
from scrapemind.sites.scope.rules import Rules
from tests.support.server import Reply, article
from tests.support.site import prose

HOME = "https://example.com"


@pytest.fixture
def member(site, settings):
    site.settings = settings.replace(headers={"Authorization": "Bearer ann"})
    return site


def denial(path, seed="/", *, signed_in=True, **keys):
    ruling = Rules(Scope(seeds=[HOME + seed], **keys), signed_in=signed_in).judge(HOME + path)
    return None if ruling.allowed else ruling.rule


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("/wiki/p1/delete", "action"),
        ("/wiki/unsubscribe?id=4", "action"),
        ("/wiki/Delete/17", "action"),
        ("/wiki/index.php?title=Rates&action=purge", "action"),
        ("/wiki/removePage.do?pageId=7", "action"),
        ("/wiki/cancel-subscription", "possible action"),
        ("/wiki/index.php?title=Special:UserLogout", "possible action"),
        ("/wiki/17/poista", "possible action"),
        ("/wiki/17/l%C3%B6schen/", "possible action"),
        ("/wiki/peruuta?id=4", "possible action"),
        ("/wiki/rates?_nonce=3fa9", "possible action"),
        ("/wiki/rates?vahvista", "possible action"),
        ("/wiki/how-to-delete-a-page", None),
        ("/wiki/deleted", None),
        ("/wiki/v2/setup", None),
        ("/wiki/2026/05/launch", None),
        ("/wiki/pages/12345/Onboarding", None),
        ("/wiki/17/notes.html", None),
        ("/wiki/list?page=2&lang=de", None),
        ("/wiki/index.php?title=Rates", None),
        ("/wiki/viewpage.action?pageId=7", None),
    ],
)
def test_what_may_be_an_action_is_known_by_its_words_or_its_shape(path, rule):
    assert denial(path) == rule


def test_a_stranger_follows_all_but_the_plainest_actions():
    paths = ["/docs/sql/delete", "/docs/17/poista", "/docs/a?b=1", "/docs/unsubscribe?id=4"]
    assert [denial(path, signed_in=False) for path in paths] == [None] * 3 + ["possible action"]


def test_the_user_can_vouch_for_a_doubtful_link_but_not_for_an_action():
    assert denial("/sivu?nimi=b", seed="/sivu?nimi=a") is None
    assert denial("/sivu?nimi=b&tee=1", seed="/sivu?nimi=a") == "possible action"
    assert denial("/wiki/17/notes", lift=["possible action"]) is None
    assert denial("/wiki/17/delete", lift=["possible action"]) == "action"


def test_no_action_is_reached_by_a_link_a_redirect_a_sitemap_or_a_refresh(member):
    server, actions = member.server, [f"/wiki/p{n}/delete" for n in range(7)]
    feed = f'<link rel="alternate" type="application/rss+xml" href="{actions[0]}">'
    member.page("/wiki/", to=[actions[1], "unsubscribe?id=4", "hop", "meta", "p1"], head=feed)
    member.page("/wiki/p1")
    server.add("/wiki/hop", Reply("", 302, {"Location": actions[2]}))
    member.page("/wiki/meta", head=f'<meta http-equiv="refresh" content="0; url={actions[3]}">')
    member.text("/sitemap.xml", member.base + actions[4])
    server.add("/wiki/sitemap.xml", Reply("", 302, {"Location": actions[5]}))
    server.add("/robots.txt", Reply("", 302, {"Location": "/logout"}))
    member.crawl("/wiki/")
    server.add("/wiki/", Reply("", 302, {"Location": actions[6]}))
    member.refresh()
    assert set(member.asked()) == {"/wiki/", "/wiki/hop", "/wiki/meta", "/wiki/p1"}


def test_a_password_in_the_url_counts_as_signing_in(site):
    site.page("/wiki/", to=["logout", "17/poista"])
    crawl(site.base.replace("//", "//ann:hunter2@") + "/wiki/", delay=0, embed=False)
    assert site.asked() == ["/wiki/"]


def test_a_word_that_hangs_on_several_pages_is_not_followed_and_the_summary_says_so(member):
    member.page("/wiki/", to=["rates", "leave"])
    member.page("/wiki/rates", to=["/wiki/rates/poista", "/wiki/rates/history-of-fees"])
    slow = article("Leave", prose(1) + '<a href="leave/poista">x</a> <a href="leave/sick">y</a>')
    member.server.add("/wiki/leave", Reply(slow, delay=0.3))
    summary = member.crawl("/wiki/")
    assert {path.rpartition("/")[2] for path in member.asked()} == {
        *("", "rates", "leave", "history-of-fees", "sick")
    }
    assert any("2 links" in warning and "lift" in warning for warning in summary.warnings)


def test_translations_are_no_repeated_action(member):
    member.page("/", to=["/en", "/de", "/en/about", "/de/about"])
    member.crawl()
    assert {"/en/about", "/de/about"} <= set(member.asked())


def test_a_stored_page_that_may_be_an_action_is_neither_requested_nor_lost(site, settings):
    site.page("/", to=["/17/notes"])
    site.page("/17/notes", "It holds ninety.")
    site.crawl()
    site.asked()
    summary = site.crawl(settings=settings.replace(headers={"X-Token": "ann"}))
    assert (site.asked(), summary.removed, site.found("ninety")) == (["/"], 0, {"/17/notes"})


@pytest.mark.parametrize("headers", [{}, {"Accept-Language": "de"}])
def test_a_run_without_the_credentials_that_a_site_needed_asks_for_nothing(member, headers):
    member.pages(6)
    member.crawl()
    member.asked()
    stranger = member.settings.replace(headers=headers)
    for summary in (member.crawl(settings=stranger), member.refresh(settings=stranger)):
        assert not summary.ok and "credentials" in summary.warnings[0]
    assert (member.asked(), len(member.stored())) == ([], 7)


HIDDEN = article("Members", prose(0)).replace("</head>", '<meta name="robots" content="noindex">')


@pytest.mark.parametrize("reply", [Reply("", 404), Reply("", 302, {"Location": "/"}), HIDDEN])
@pytest.mark.parametrize("lost", [1, 6])
def test_credentials_that_have_expired_remove_nothing(member, reply, lost):
    paths = member.pages(6)
    member.crawl()
    for path in paths[:lost]:
        member.server.add(path, reply)
    for _ in range(2):
        summary = member.refresh()
        assert (summary.removed, len(member.stored())) == (0, 7)
        assert not summary.ok and "credentials" in summary.warnings[0]
        member.age(30)


@pytest.mark.parametrize("stranger_gets", [Reply("", 401), article("Welcome", prose(0))])
def test_a_page_is_removed_while_the_credentials_still_open_the_site(member, stranger_gets):
    member.pages(3)
    for path, page in member.server.pages.items():
        member.server.add(
            path, lambda r, page=page: page(r) if r.headers["Authorization"] else stranger_gets
        )
    member.crawl()
    del member.server.pages["/p0"]
    summary = member.refresh()
    assert (summary.ok, summary.removed) == (True, 1)


MARKS = [
    "data-method=delete",
    "data-turbo-method=POST",
    "data-confirm='Oletko varma?'",
    "hx-post=/x",
    "role=button",
    "onclick='return confirm(1)'",
    "wire:click=poista",
]


def test_a_link_marked_up_as_an_action_is_left_alone_in_this_run_and_later_ones(member):
    links = [f"<a href=/tee{'x' * n} {mark}>Go</a>" for n, mark in enumerate(MARKS)]
    links += ["<a href=/pois rel=nofollow>Go</a>", "<a href=/rates data-method=get>Rates</a>"]
    member.server.add("/", article("Home", prose(0) + "".join(links)))
    member.page("/rates")
    summary = member.crawl()
    member.refresh()
    assert set(member.asked()) == {"/", "/rates"}
    assert summary.denied_by_rule == {"marked action": len(MARKS)}
    assert any("7 links" in warning and "lift" in warning for warning in summary.warnings)
    member.crawl(member.scoped(lift=["possible action"]))
    assert "/tee" in member.asked()


def test_a_button_is_followed_by_a_stranger_or_if_it_is_also_a_plain_link(site, settings):
    buttons = "".join(f"<a href=/{name} role=button>Go</a>" for name in ("tour", "rates", "leave"))
    site.server.add("/", article("Home", f"{prose(0)}{buttons}<a href=/rates>Rates</a>"))
    site.page("/rates", to=["/leave"])
    site.crawl(settings=settings.replace(headers={"X-Token": "ann"}))
    assert site.asked() == ["/", "/rates", "/leave"]
    site.crawl(name="stranger")
    assert "/tour" in site.asked()
