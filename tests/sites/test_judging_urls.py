import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind import urls
from scrapemind.page_types import page_type, split_locale
from scrapemind.sites.analysis.locales import product_area
from scrapemind.sites.scope.definition import Scope
from scrapemind.sites.scope.rules import Rules, folder_of
from scrapemind.sites.scope.traps import without_noise

HOME = "https://example.com"


def denial(path, seed="/", **keys):
    url = HOME + path if path.startswith("/") else path
    verdict = Rules(Scope(seeds=[HOME + seed], **keys)).judge(url)
    return None if verdict.allowed else verdict.rule


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("/search", "search"),
        ("/?s=shoes", "search"),
        ("/shop?sort=price", "search"),
        ("/blog/tag/rust/", "tags"),
        ("/account/orders", "account"),
        ("/wp-login.php", "account"),
        ("/Sign-Out", "account"),
        ("/cart", "cart"),
        ("/shoe?add-to-cart=4", "cart"),
        ("/calendar/2026/05/", "calendar"),
        ("/events?month=2026-05", "calendar"),
        ("/2099/01/", "calendar"),
        ("/blog/page/51/", "pagination"),
        ("/list?offset=5000", "pagination"),
        ("/a/b/a/b/a/b/a/b", "loop"),
        ("/logo.PNG", "content type"),
        ("/src.tar.gz", "content type"),
        ("https://example.com.other.org/", "outside"),
        ("https://example.com:8443/", "outside"),
    ],
)
def test_what_is_denied_by_default(path, rule):
    assert denial(path) == rule


@pytest.mark.parametrize(
    "path",
    [
        "/docs/search/",
        "/help/account/close",
        "/api/cart",
        "/research",
        "/accounting",
        "/docs/node.js",
        "/events/2026/05/12/launch-party",
        "/blog/2020/05/12/",
        "/calendar",
        "/blog/page/2/",
        "/?p=5120",
        "/index.php?page=pricing",
        "/v1/1/1/1/1",
        "/terms.pdf",
        "http://www.example.com/a",
    ],
)
def test_pages_that_only_resemble_traps_are_taken(path):
    assert denial(path) is None


def test_a_crawl_with_the_users_session_never_signs_out():
    scope, url = Scope(seeds=[HOME]), f"{HOME}/help/logout"
    assert Rules(scope).judge(url).allowed
    assert not Rules(scope, signed_in=True).judge(url).allowed


def test_a_folder_asked_for_by_name_or_a_lifted_rule_is_no_trap():
    assert denial("/account/fees", seed="/account/") is None
    assert denial("/tag/rust", lift=["tags"]) is None


@pytest.mark.parametrize(
    ("url", "folder"),
    [("/a/index.html", "/a/"), ("/a/", "/a/"), ("/a", "/a/"), ("/3.11", "/3.11/"), ("/?a=/b", "/")],
)
def test_the_folder_of_a_url(url, folder):
    assert folder_of(HOME + url) == HOME + folder


def test_the_longer_prefix_wins():
    keys = {"allow": ["/a/", "/a/old/kept/"], "deny": ["/a/old/"], "deny_regex": [r"draft$"]}
    assert denial("/a", **keys) is None
    assert denial("/ab", **keys) == "outside"
    assert denial("/a/old/x", **keys) == "deny /a/old/"
    assert denial("/a/old/kept/x", **keys) is None
    assert denial("/a/draft", **keys) == "deny draft$"
    assert denial("/caf%C3%A9/x", deny=["/café/"]) == "deny /café/"


def test_a_regex_never_leads_to_another_host():
    assert denial("/v2/x", allow_regex=[r"/v\d/"]) is None
    assert denial("/x", allow_regex=[r"/v\d/"]) == "outside"
    assert denial("https://other.org/v2/x", allow_regex=[r"/v\d/"]) == "outside"


def test_depth_types_and_languages():
    depth = {"/": 3, "/blog/": 1}
    assert [denial(p, depth=depth) for p in ("/blog/a", "/blog/a/b", "/x/y/z", "/w/x/y/z")] == [
        *(None, "depth /blog/", None, "depth /")
    ]
    assert denial("/blog/a", page_types=["docs"]) == "page type"
    assert denial("/a.pdf", content_types=["html"]) == "content type"
    assert denial("/fr/a", languages=["en"]) == "language"
    assert denial("/en-gb/a", languages=["en"]) is None
    assert denial("/hr/holidays", languages=["en"]) is None


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        ("/a?utm_source=x&id=3&fbclid=1", ("/a?id=3", "campaign")),
        ("/a;jsessionid=AB12?x=1", ("/a?x=1", "session")),
        ("/a?PHPSESSID=1", ("/a", "session")),
        ("/a?sid=12&ref=main", ("/a?sid=12&ref=main", None)),
    ],
)
def test_campaign_and_session_parameters_are_taken_off(url, clean):
    assert without_noise(url) == clean


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://docs.example.com/start", "docs"),
        (f"{HOME}/docs/api/users", "api"),
        (f"{HOME}/blog/pricing", "blog"),
        (f"{HOME}/pricing.html", "pricing"),
        (f"{HOME}/privacy-policy", "legal"),
        (f"{HOME}/docs/release_notes", "changelog"),
        ("https://docs.io/about", "other"),
    ],
)
def test_page_types(url, kind):
    assert page_type(url) == kind


@pytest.mark.parametrize(
    ("url", "locale"),
    [
        (f"{HOME}/de/a/b.html", "de"),
        (f"{HOME}/a/pt_BR/b.html", "pt-br"),
        (f"{HOME}/a/b.html?hl=ja", "ja"),
        (f"{HOME}/a/b.fr.html", "fr"),
        (f"{HOME}/a/b.html.ko", "ko"),
        ("https://es.example.com/a/b.html", "es"),
        ("https://www.example.com/a/b.html", ""),
    ],
)
def test_translations_share_a_slug(url, locale):
    assert split_locale(url) == (locale, "example.com/a/b.html")


def test_a_product_area_is_the_first_folder_below_the_root():
    paths = ("/docs/de/billing/tax", "/docs/billing/", "/docs/intro", "/docs/de/")
    assert [product_area(HOME + p, f"{HOME}/docs/") for p in paths] == ["billing"] * 2 + [""] * 2


@given(st.lists(st.sampled_from([*"/?&=;.%[#²", "page", "year", "utm_a", "de", "9" * 12])))
def test_any_link_can_be_judged_and_cleaning_it_twice_changes_nothing(pieces):
    url = urls.identity(urls.join(HOME, "/x" + "".join(pieces)))
    clean, _ = without_noise(url)
    assert without_noise(clean) == (clean, None)
    assert Rules(Scope(seeds=[HOME], languages=["en"], depth={"/": 3})).judge(url).rule
