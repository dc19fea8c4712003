import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from scrapemind.exporting.markup import table_html
from scrapemind.exporting.snapshot import snapshot
from scrapemind.page import Block
from scrapemind.reading.browser.launch import SWITCHES, find_browser
from scrapemind.reading.html import extract
from tests.support.exported import keep
from tests.support.server import article
from tests.support.site import prose
from tests.support.stored import URL, page_of

ACTIVE = [
    "<script>document.title = 'ran'</script>",
    "<img src='BASE/img' srcset='BASE/set' alt='A chart' onerror=\"document.title = 'ran'\">",
    "<a href=' JaVa\tScript:void(0)' onclick='void(0)' ping='BASE/ping'>Run</a>",
    "<a href='data:text/html,x'>Data</a>",
    "<iframe src='BASE/frame'></iframe><object data='BASE/object'></object>",
    "<span style='background: url(BASE/style)'>Styled</span>",
    "<style>@import 'BASE/import';</style><link rel='stylesheet' href='BASE/sheet'>",
    "<video src='BASE/video' poster='BASE/poster'></video>",
    "<svg onload='void(0)'><image href='BASE/svg'/></svg>",
    "<form action='BASE/form'><input type='image' src='BASE/input'></form>",
    "&lt;img src=BASE/text&gt; ![x](BASE/markdown) [y](javascript:void(0))",
]
PIECES = st.sampled_from(
    [*ACTIVE, *"\"'<>`*[]()|\n\\&", "~~", "</title>", "-->", "x. ", "[a](//b)", "[a](file:///b)"]
)
TEXT = st.lists(PIECES, max_size=6).map("".join)
KINDS = st.sampled_from(["heading", "paragraph", "item", "term", "record", "table", "code"])
BLOCKS = st.builds(
    Block, KINDS, TEXT, TEXT, st.integers(1, 3), st.integers(0, 2), TEXT, caption=TEXT
)
NEVER = "script, style, link, base, meta, iframe, object, embed, video, audio, svg, form, input"


def assert_inert(root):
    assert not root.css(NEVER)
    for node in root.traverse():
        for name, value in node.attributes.items():
            assert not name.startswith(("on", "src", "ping", "background", "poster", "data"))
            assert name != "href" or value.startswith(("http://", "https://"))
            assert name != "style" or "(" not in value


def shown(body):
    page = page_of()
    page.blocks = extract(article("Title", body), URL).document.blocks
    return LexborHTMLParser(snapshot(page)).css_first("main")


@given(st.lists(BLOCKS, max_size=5), TEXT)
def test_no_stored_text_becomes_active_markup(blocks, text):
    page = page_of(url=text, title=text, language=text, reason=text)
    page.blocks = blocks
    tree = LexborHTMLParser(snapshot(page))
    assert_inert(tree.body)
    assert [node.tag for node in tree.head.iter()] == [*["meta"] * 5, "style", "title"]
    assert set(tree.root.attributes) == {"lang"}


@given(TEXT, TEXT)
def test_no_table_markup_stays_active(cell, attributes):
    html = table_html(f"<table background='/x'><tr><td {attributes}>{cell}</table>", URL)
    assert_inert(LexborHTMLParser(html).body)


@pytest.mark.parametrize("hiding", ["hidden", "style='color: rgb(0,0,0); display: none'"])
def test_what_a_table_hid_stays_hidden(hiding):
    html = table_html(f"<table><tr><td><span {hiding}>000</span>9</table>", URL)
    assert LexborHTMLParser(html).css_first("[hidden], [style*='display:none']").text() == "000"


def test_in_a_browser_nothing_runs_and_nothing_loads(server, settings, exported):
    active = [markup.replace("BASE", server.base) for markup in ACTIVE]
    rows = "".join(f"<tr><td>Row {n}<td>Cell {markup}" for n, markup in enumerate(active))
    table = f"<table background='{server.base}/table'><tr><th>Name<th>Value{rows}</table>"
    served = server.add("/", article("Safe", prose(1) + "".join(active) + table))
    url = keep(settings.replace(render="never"), served)
    out = exported(url)
    page = out.pages()[url]
    (out.path / "table.html").write_text(f"<title>Safe</title>{page['tables'][0]['html']}")
    files = [(out.path / name).as_uri() for name in (page["snapshot"], "table.html")]
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(settings.browser, playwright),
            args=SWITCHES,
            chromium_sandbox=os.geteuid() != 0,
        )
        tab = browser.new_page()
        tab.on("request", lambda request: requested.append(request.url))
        for file in files:
            tab.goto(file)
            assert (tab.title(), tab.locator("tr").count()) == ("Safe", len(active) + 1)
            assert f"<img src={server.base}/text>" in tab.inner_text("table")
    assert requested == files


def test_lists_keep_their_nesting_and_their_numbers():
    main = shown(
        """<ol start="4"><li>Notify <b>us</b> in writing.
        <ol type="i"><li>By <i>post</i>.<li>By hand.</ol>
        <li>Wait for a reply.<ul><li>-5 degrees is too cold.</ul></ol><p>That is all.</p>"""
    )
    assert [item.attrs["value"] for item in main.css("main > ol > li")] == ["4", "5"]
    inner = main.css("li[value='4'] > ol > li")
    assert [item.text().strip() for item in inner] == ["By post.", "By hand."]
    assert inner[1].attrs["style"] == "list-style-type: 'ii. '"
    assert main.css_first("li[value='5'] > ul > li").text() == "-5 degrees is too cold."
    assert main.css_first("main > p").text() == "That is all."


def test_definitions_code_links_and_struck_text_keep_their_meaning():
    main = shown(
        """<dl><dt id="open">open(*args)<dd><p>Opens <a href="/a?b=1&amp;c">a <code>f_x</code></a>.
        <pre>if a &lt; b:\n    go()</pre><dl><dt>mode<dd>Either r or w.</dl></dl>
        <p>Was <del>£12</del>, now £9.<br>2*3*4 is 24.</p>"""
    )
    assert main.css_first("dt#open").text() == "open(*args)"
    assert main.css_first("dd a:has(code)").attrs["href"] == "https://example.org/a?b=1&c"
    assert main.css_first("dd > pre").text() == "if a < b:\n    go()"
    assert main.css_first("dd dd").text().strip() == "Either r or w."
    assert main.css_first("main > p").inner_html == "Was <s>£12</s>, now £9.<br>\n2*3*4 is 24."


def test_a_snapshot_has_the_main_content_and_says_what_it_is_a_copy_of():
    page = page_of("Open daily.", status="partial", reason="The rest did not arrive.")
    page.blocks.append(Block("paragraph", "Follow us.", main=False))
    tree = LexborHTMLParser(snapshot(page))
    assert tree.css_first("main").text().split() == ["Part", "0", "Open", "daily."]
    for fact in (URL, page.content_hash, page.reason, f"{page.fetched_at:%Y-%m-%d}"):
        assert fact in tree.css_first("header").text()
