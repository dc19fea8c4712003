import json

import pytest

from scrapemind.errors import UsageError
from tests.support.html import PROSE, read, texts

PARAGRAPHS = [f"{PROSE[3:-4]} Berth {n} takes boats of up to {n + 5} metres." for n in range(20)]
ARTICLE = "<h1>Harbour office</h1><p>" + "<p>".join(PARAGRAPHS)
MENU = "<ul>" + "".join(f"<li><a href=/{n}>{n}</a>" for n in ("Home", "Boats", "News")) + "</ul>"


def sorted_out(html, **options):
    blocks = read(html, **options).document.blocks
    return [{block.text for block in blocks if block.main == main} for main in (True, False)]


@pytest.mark.parametrize(
    "html",
    [
        "<div hidden>Secret</div>",
        "<p style='DISPLAY: none'>Secret</p>",
        "<p class=d-none>Secret</p>",
        "<style>.draft, #x { display: none }</style><p class=draft>Secret</p>",
        "<template><p>Secret</p></template><!-- Secret -->",
        "<noscript>Secret needs JavaScript</noscript>",
    ],
)
def test_text_that_nothing_reveals_does_not_count(html):
    assert texts(f"<p>Shown</p>{html}") == ["Shown"]


@pytest.mark.parametrize(
    "html",
    [
        "<a href=#more>Terms</a><p>Text</p><div id=more hidden>Folded</div>",
        "<p>Text</p><p id=a hidden>Folded</p><script>document.getElementById('a')</script>",
        "<p>Text</p><p class=a hidden>Folded</p><script>$('.a').show()</script>",
        "<div hidden=until-found>Folded</div>",
        "<p class='hidden md:block'>Folded</p>",
        "<style>.a { display: none } .open .a { display: block }</style><p class=a>Folded</p>",
        "<style>@media print { .b { color: red } .a { display: none } }</style><p class=a>Folded",
        "<x-box><template shadowrootmode=open><p>Folded</p></template></x-box>",
    ],
)
def test_text_that_a_reader_can_reach_counts(html):
    assert "Folded" in texts(html)


def test_streamed_parts_are_read_in_their_place():
    html = '<p>One</p><template id="B:0"></template><p>Three</p><div hidden id="S:0">Two</div>'
    assert texts(html) == ["One", "Two", "Three"]


@pytest.mark.parametrize("wrapper", ["main", "div"])
def test_facts_around_the_content_stay_and_clutter_goes(wrapper):
    html = f"""<header><a href=/ship>Free shipping over £50</a><nav>{MENU}</nav></header>
        <{wrapper}>{ARTICLE}<div class=ad-slot>Advertisement</div></{wrapper}>
        <footer>{MENU}<p>Call <a href=tel:1>020 7946 0000</a></p></footer>
        <div class=cookie-banner>We use cookies. <button>Accept</button></div>"""
    main, around = sorted_out(html)
    assert main == {"Harbour office", *PARAGRAPHS}
    assert around == {"Free shipping over £50", "Call 020 7946 0000"}
    assert "https://shop.test/Boats" in read(html).document.links


def test_a_policy_on_cookies_is_not_a_consent_dialog():
    html = "<section id=cookies><p>Cookies last 30 days.</p><a href=/s>Settings</a></section>"
    assert "Cookies last 30 days." in texts(html)


def test_a_page_that_is_only_a_menu_is_read():
    assert sorted_out(f"<nav>{MENU}</nav>")[0] == {"- Home", "- Boats", "- News"}


def test_a_heading_around_the_content_does_not_claim_the_text_after_it():
    html = "<h1>Fees</h1><aside><h2>Offers</h2><p>Half price</p></aside><p>Ten pounds</p>"
    blocks = read(html, selector="h1, body > p").document.blocks
    assert [(b.kind, b.within, b.main) for b in blocks] == [
        ("heading", 0, True),
        ("term", 0, False),
        ("paragraph", 1, False),
        ("paragraph", 0, True),
    ]


def test_a_selector_that_matches_nothing_asks_for_a_browser():
    result = read(ARTICLE, selector="#prices")
    assert (result.status, result.needs_browser) == ("partial", True)
    with pytest.raises(UsageError, match="not a CSS selector"):
        read(ARTICLE, selector="p[[")


def test_json_ld_adds_only_what_the_text_lacks():
    offer = {"price": 19.5, "priceCurrency": "GBP", "availability": "https://schema.org/InStock"}
    data = {"@graph": [{"name": "Lamp", "sku": "L-7", "offers": [offer], "brand": {"name": "Oak"}}]}
    script = f"<script type=application/ld+json>{json.dumps(data)}</script>"
    broken = "<script type=application/ld+json>{oops</script>"
    _, around = sorted_out(f"{broken}{script}<main><h1>Oak lamp</h1><p>Item L-7</p></main>")
    assert around == {"Lamp · Price: 19.5 GBP (In Stock)"}


def test_an_article_only_in_json_ld_is_the_main_content():
    data = json.dumps({"articleBody": "The bridge cost 412,000 pounds.\nIt opens in May."})
    html = f"<script type=application/ld+json>{data}</script><main><h1>Bridge</h1></main>"
    expected = "# Bridge\n\nThe bridge cost 412,000 pounds.\n\nIt opens in May."
    assert read(html).document.markdown == expected


def test_a_short_last_paragraph_in_main_is_kept():
    long = "".join(PROSE.replace("ten", str(days)) for days in range(30))
    page = read(f"<main><h1>Office</h1>{long}<p>No refunds</p></main><footer>Acme Ltd</footer>")
    assert page.document.markdown.endswith("No refunds")


def test_the_end_of_a_long_reference_in_main_is_kept():
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS * 2)
    end = "<dl><dt>size</dt><dd>Bytes, as <a href=c>calcsize()</a> gives them</dd></dl>"
    page = read(f"<main><h1>Struct</h1>{body}{end}</main><footer>Acme Ltd</footer>")
    assert page.document.markdown.endswith("gives them")


def test_a_permalink_that_shows_on_hover_is_not_read():
    link = "<a class=headerlink style='visibility:hidden' href=#expand>¶</a>"

    assert texts(f"<p id=expand>Tabs become spaces.{link}</p>") == ["Tabs become spaces."]


def test_a_picture_amid_the_text_is_content_only_if_it_gives_a_figure():
    view, chart = "A smiling woman on a sunny quay", "A chart of 240 berths let in June"
    pictures = {5: view, 12: chart}
    parts = (
        f"<p>{text}</p>" + (f"<img src={n}.jpg alt='{pictures[n]}'>" if n in pictures else "")
        for n, text in enumerate(PARAGRAPHS)
    )
    main, around = sorted_out(f"<h1>Harbour office</h1>{''.join(parts)}")
    assert chart in main
    assert view in around
