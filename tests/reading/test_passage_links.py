from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from scrapemind.passage_links import passage_link
from scrapemind.reading import read
from scrapemind.reading.browser.launch import SWITCHES, find_browser
from scrapemind.settings import Settings
from tests.support.server import article

OPENING = "If the data being read is not"
# What stands earlier on the page, and the passage.
PAGES = {
    "same first words": (
        f"<p>{OPENING} text, it is skipped.</p>",
        f"<p>{OPENING} valid, an error is raised.</p>",
    ),
    "other case and accents": (
        "<p>THE CAFE ON THE PIER SHUTS AT NOON IN WINTER.</p>",
        "<p>The café on the pier shuts at six on all the days of the summer.</p>",
    ),
    "same sentence": (
        "<h2>Dogs</h2><p>They travel free of charge.</p>",
        "<h2>Bicycles</h2><p>They travel free of charge.</p>",
    ),
    "same first cells": (
        "<table><tr><th>Route<th>Day<th>Fare<tr><td>North quay<td>Monday<td>12</table>",
        "<table><tr><td>North quay<td>Sunday<td>15</table>",
    ),
    "same first item": (
        "<ol><li>Open the valve slowly<li>Drain the tank</ol>",
        "<ol><li>Open the valve slowly<li>Fill the tank to the mark</ol>",
    ),
    "code": (
        "<pre>import ferry\nferry.stop()</pre>",
        "<pre>import ferry\nferry.start(speed   = 3,\n            heading = 90)</pre>",
    ),
    "alt text": (
        "",
        "<p>Press <img src=x alt='the green lever'> to lower the ramp onto the quay.</p>",
    ),
    "ruby": (
        "",
        "<p><ruby>貸出<rp>(</rp><rt>かしだし</rt><rp>)</rp></ruby>期間は"
        "<ruby>十八日間<rt>じゅうはちにちかん</rt></ruby>までとなります。</p>",
    ),
    "adjacent spans": ("", "<p><span>Solo</span><span>£12</span><span>Monthly</span></p>"),
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_browser(None, playwright), args=SWITCHES
        )


@pytest.mark.parametrize("name", PAGES)
def test_a_link_lands_on_its_passage(server, browser, name):
    before, passage = PAGES[name]
    gap = "<p style='margin:99em 0'>Timetables are on the quay.</p>"
    url = server.add("/", article("Notes", f"{before}{gap}{passage}<hr style='margin:0 0 99em'>"))
    blocks = read(url, settings=Settings(render="never")).blocks
    texts = [block.text for block in blocks]
    start = texts.index("Timetables are on the quay.") + 1 + passage.startswith("<h2>")

    with browser.new_page() as tab:
        tab.goto(passage_link(url, "", "\n".join(texts[start:]), "\n".join(texts[:start])))
        end = tab.wait_for_function(
            "scrollY && document.querySelector('hr').getBoundingClientRect().top", timeout=60000
        )
        assert 0 < end.json_value() < tab.viewport_size["height"]


def test_words_that_cannot_be_told_from_earlier_ones_leave_only_the_anchor():
    link = passage_link("https://example.com/", "bikes", "Free.", "Fare\nFree.\nFare\n")

    assert link == "https://example.com/#bikes"


@given(st.text("ab -|\n&,'。", max_size=300), st.text("ab -|\n", max_size=300))
def test_a_link_is_well_formed_and_quotes_only_the_page(text, earlier):
    link = passage_link("https://example.com/", "", text, earlier)

    for directive in link.partition(":~:")[2].split("&") if ":~:" in link else []:
        terms = directive.removeprefix("text=").replace("-,", ",", 1).split(",")
        assert len(terms) <= 3
        for term in terms:
            assert term
            assert "-" not in term
            assert "".join(unquote(term).split()) in "".join((earlier + text).split())
