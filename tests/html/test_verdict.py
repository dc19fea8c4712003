import pytest

from tests.support.html import PROSE, read

SCRIPT = "<script src=/app.js></script>"
LOGIN = "<form><input name=user><input type=password></form>"


@pytest.mark.parametrize(
    ("html", "status", "problem"),
    [
        ("<title>Just a moment...</title>" + SCRIPT, "unreadable", "wall"),
        ("<h1>shop.test</h1><p>Verify you are human to go on.</p>", "unreadable", "wall"),
        (f"<title>Sign in | Shop</title>{LOGIN}", "unreadable", "wall"),
        ("<p>You must be logged in to view this page.</p>", "unreadable", "wall"),
        (f"<h1>Rates rise</h1>{PROSE * 3}<p>Subscribe to continue reading.</p>", "partial", "wall"),
        ("<title>Page not found – Shop</title><p>Try the search.</p>", "unreadable", "soft_404"),
        ("<h1>Oops! That page can’t be found.</h1>", "unreadable", "soft_404"),
        ("<h1>404</h1>", "unreadable", "soft_404"),
        ("<main><p>Sorry, the page you requested was not found.</main>", "unreadable", "soft_404"),
        ("<p>One more step.</p><div class=cf-turnstile></div>", "unreadable", "wall"),
        ("<h1>Before you continue to Shop</h1><p>We use cookies.</p>", "unreadable", "wall"),
        ("<h1>Are you 21 or older?</h1><button>Yes</button>", "unreadable", "wall"),
        ("<h1>This content is not available in your region</h1>", "unreadable", "wall"),
        ("<h1>We'll be back soon!</h1><p>Sorry for the trouble.</p>", "unreadable", "empty"),
        ("<title>503 Service Unavailable</title><p>Try later.</p>", "unreadable", "empty"),
        ("<h1>Error establishing a database connection</h1>", "unreadable", "empty"),
        ("<h1>Report</h1><embed src=report.swf>", "partial", "unsupported"),
        ("<h1>Fees</h1><iframe srcdoc='<p>30 pounds'></iframe>", "partial", "needs_browser"),
        (f"<p>Redirecting to the new page…</p>{SCRIPT}", "unreadable", "needs_browser"),
        ("", "unreadable", "empty"),
        (f"<div id=root></div>{SCRIPT}", "unreadable", "needs_browser"),
        (f"<h1>Prices</h1><div>Loading…</div>{SCRIPT}", "unreadable", "needs_browser"),
        ("<frameset><frame src=a.html></frameset>", "unreadable", "needs_browser"),
    ],
)
def test_what_is_not_the_page_is_named(html, status, problem):
    result = read(html)
    assert (result.status, result.problem) == (status, problem)
    assert result.needs_browser == (problem == "needs_browser")
    assert result.why


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Closed today</h1><p>Back on Monday.</p>{SCRIPT}",
        f"<span id=index-0></span><h1>None</h1>{PROSE}{SCRIPT}",
        f"<h1>How to fix a 404 Not Found error</h1>{PROSE}",
        f"<h1>404 Not Found</h1>{PROSE * 20}",
        f"<h1>Service Unavailable</h1>{PROSE * 20}",
        "<h1>Maintenance</h1><p>Oil the chain each month.</p>",
        "<h1>Write to us</h1><textarea></textarea><div class=g-recaptcha></div>",
        f"<h1>Captchas</h1><p>They ask: verify you are human.</p>{PROSE * 20}",
        f"<header>{LOGIN}</header><h1>Opening hours</h1>{PROSE}",
        f"<h1>Rates rise</h1>{PROSE * 60}<p>Subscribe to continue reading.</p>",
        f"<h1>Office</h1>{PROSE * 20}<div id=app></div>{SCRIPT}",
    ],
)
def test_a_real_page_is_ok_however_short_and_whatever_it_is_about(html):
    result = read(html)
    assert (result.status, result.needs_browser) == ("ok", False)


@pytest.mark.parametrize("slot", ["<div id=prices></div>", "<div class=skeleton></div>"])
def test_a_short_page_with_an_empty_slot_is_worth_a_browser(slot):
    result = read(f"<main><h1>Prices</h1>{PROSE}{slot}</main>{SCRIPT}")
    assert (result.status, result.needs_browser) == ("ok", True)


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 2500,
        "<div>" * 500_000,
        "<div></span>" * 100_000,
        "<div><!-- </div> -->" * 100_000,
        "<table><tr><td>" * 100_000,
        "<li><dd>" * 100_000,
        "".join(f"<p><b id={n}>x</p>" for n in range(5000)),
        "<table>" + "<tr><td colspan=1000 rowspan=0>x<td>y" * 3000,
        "<table><tr><th rowspan=0>" + "word " * 900 + "<tr><td>y" * 3000,
    ],
    ids=range(9),
)
def test_past_a_limit_the_page_is_refused(html):
    result = read(html)
    assert (result.status, result.problem) == ("unreadable", "limit")


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 1500 + "End",
        "<p><font size=2>Line" * 16_000 + "<p>End",
        "<li><span>a" * 16_000 + "<h2>End",
    ],
    ids=range(3),
)
def test_untidy_pages_within_the_limits_are_read(html):
    assert read(html).document.blocks[-1].text == "End"
