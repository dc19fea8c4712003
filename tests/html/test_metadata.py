import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind import urls
from scrapemind.page import Media
from tests.support.html import PROSE, URL, read


def test_what_a_page_says_about_itself():
    document = read(
        """<html lang=DE-at><title> Preise
        2027 </title><base href=/v3/><link rel=canonical href=preise>
        <link rel=alternate hreflang=en-GB href=/en/prices>
        <link rel=alternate type=application/rss+xml href=feed><meta name=ROBOTS content=None>
        <meta property=article:published_time content=2026-03-04T10:00:00Z>
        <meta property=article:modified_time content=2026-13-45>
        <svg><title>Icon</title></svg><a href="a#top">A</a><a href=a rel=nofollow>A</a>
        <a href=b rel=nofollow>B</a><a href=mailto:a@b.test>C</a><a href=#x>D</a>"""
    ).document
    assert (document.title, document.language) == ("Preise 2027", "de")
    assert document.canonical == "https://shop.test/v3/preise"
    assert document.alternates == {"en-gb": "https://shop.test/en/prices"}
    assert document.feeds == ["https://shop.test/v3/feed"]
    assert {"noindex", "nofollow"} <= set(document.robots)
    assert (document.published, document.updated) == ("2026-03-04", "")
    assert document.links == ["https://shop.test/v3/a", "https://shop.test/v3/b"]
    assert document.nofollow == ["https://shop.test/v3/b"]


@given(
    st.sampled_from(["/", "https://A.test/", "http://0x7f.1/"]), st.text("aB1/._-~%?=", max_size=8)
)
def test_links_lead_where_a_browser_would_go(start, path):
    expected = urls.join(URL, start + path)
    assert read(f"<a href='{start}{path}'>A</a>").document.links == [expected] * bool(expected)


def test_media_is_listed_without_decoration():
    html = """<img src="data:," data-src=/chart.png><img src=/i.png width=16><img src=/d.png alt="">
        <video title=Tour><source src=/t.mp4><track src=/fr.vtt><track src=/c.vtt kind=chapters>
        <track src=/en.vtt label=English default></video>"""
    assert read(html).document.media == [
        Media("image", "https://shop.test/chart.png"),
        Media("video", "https://shop.test/t.mp4", "Tour"),
        Media("captions", "https://shop.test/en.vtt", "English"),
    ]


@pytest.mark.parametrize(
    ("content", "body", "target"),
    [
        ("0; URL='/new'", PROSE * 9, "https://shop.test/new"),
        ("5;url=/new", "Moved", "https://shop.test/new"),
        ("5;url=/new", PROSE * 9, None),
        ("0", "", None),
        ("0;url=page.html", "", None),
        ("0;url=javascript:go()", "", None),
    ],
)
def test_only_an_immediate_refresh_is_a_redirect(content, body, target):
    assert read(f'<meta http-equiv=Refresh content="{content}">{body}').refresh_to == target
