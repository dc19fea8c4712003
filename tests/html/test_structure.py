import pytest

from tests.support.html import blocks, markdown, outline, texts


def test_headings_skip_no_level_and_lose_their_permalinks():
    html = """<h2>Fees<a href="#fees">¶</a></h2><h5>Boats<br>and rafts</h5>
        <div role=heading aria-level=3>Cars</div><h1>Times</h1>"""
    assert markdown(html) == "# Fees\n\n## Boats and rafts\n\n## Cars\n\n# Times"


def test_each_block_has_the_nearest_anchor():
    html = """<section id=fees><h1>Fees</h1><p>One</p>
        <dl><dt id=os.open>open()<dd>Two</dl><p>Three</p>
        <h2><a name=cars></a>Cars</h2><p id=":r1:">Four</p><h2>Vans</h2></section>"""
    anchors = [block.anchor for block in blocks(html)]
    assert anchors == ["fees", "fees", "os.open", "os.open", "fees", "cars", "cars", "fees"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol start=4><li>a<li value=9>b<li>c</ol>", "4. a\n9. b\n10. c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol type=I start=4><li>x</ol>", "- IV. x"),
        ("<ol><li>a<ul><li>b</ul><li><p>c</p></ol>", "1. a\n    - b\n2. c"),
        ("<ul><li>a<pre>x</pre><ul><li>b</ul></ul>", "- a\n\n```\nx\n```\n\n- b"),
    ],
)
def test_lists_keep_the_numbers_and_depth_that_readers_see(html, expected):
    assert markdown(html) == expected


def test_descriptions_stand_under_their_signatures():
    html = """<dl><dt>class Pool<dd><p>Holds workers.</p>
        <dl><dt>map(f)<dt>map(f, n)<dd>Applies f.</dl><p>Close it after use.</p></dl><p>Next.</p>"""
    assert outline(html) == [
        ("term", 0, "class Pool"),
        ("paragraph", 1, "Holds workers."),
        ("term", 1, "map(f); map(f, n)"),
        ("paragraph", 2, "Applies f."),
        ("paragraph", 1, "Close it after use."),
        ("paragraph", 0, "Next."),
    ]


@pytest.mark.parametrize(
    "item",
    [
        "<details><summary>{}</summary><p>{}</p></details>",
        "<details><summary>{}</summary>{}</details>",
        "<div><div><button aria-expanded=false>{}</button></div><div hidden>{}</div></div>",
        "<div class=faq-question>{}</div><div class=faq-answer style='display:none'>{}</div>",
        "<p><strong>{}</strong></p><p>{}</p>",
        "<div><p><b>{}</b></p><p>{}</p></div>",
    ],
)
def test_a_title_governs_what_follows_it(item):
    pairs = [("Dogs?", "They are welcome on deck."), ("Bikes?", "They travel free of charge.")]
    assert outline("".join(item.format(*pair) for pair in pairs)) == [
        line for title, text in pairs for line in [("term", 0, title), ("paragraph", 1, text)]
    ]


def test_a_tab_names_its_panel():
    html = """<div role=tablist><button role=tab id=t1>Resume</button>
        <button role=tab aria-controls=p2>CV</button></div>
        <div role=tabpanel aria-labelledby=t1>$90</div><div role=tabpanel id=p2 hidden>$140</div>"""
    assert outline(html)[1:] == [
        ("term", 0, "Resume"),
        ("paragraph", 1, "$90"),
        ("term", 0, "CV"),
        ("paragraph", 1, "$140"),
    ]


def card(name, price, more=""):
    return (
        f"<div class=card><img src=a.png alt='{name} lamp'><div>{price}</div>"
        f"<h3>{name} lamp</h3><p>In stock</p>{more}</div>"
    )


def test_each_card_of_a_grid_is_one_record():
    rows = [card("Oak", "£10") + card("Ash", "£20"), card("Elm", "£30") + card("Fir", "£40")]
    assert outline("".join(f"<div class=row>{row}</div>" for row in rows)) == [
        ("record", 0, f"£{price} · {name} lamp · In stock")
        for name, price in [("Oak", 10), ("Ash", 20), ("Elm", 30), ("Fir", 40)]
    ]


def test_long_cards_keep_their_headings_ahead_of_their_prices():
    found = texts(card("Oak", "£10", f"<p>{'It is tall. ' * 40}</p>") + card("Ash", "£20"))
    assert [text for text in found if "£" in text or "lamp" in text] == [
        "Oak lamp",
        "£10",
        "Ash lamp",
        "£20",
    ]


def test_sections_of_prose_are_not_cards():
    html = "".join(f"<div><h2>{n}</h2><p>The rent is {n}00 pounds a week.</p></div>" for n in "45")
    assert [block.kind for block in blocks(html)] == ["heading", "paragraph"] * 2


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div><div>Weight</div><div>2 kg</div></div>", ["Weight · 2 kg"]),
        (
            "<div>Weight:</div><div>2 kg</div><div>Size:</div><div>XL</div>",
            ["Weight: 2 kg", "Size: XL"],
        ),
        ("<div><div>$</div><div>19</div><div>/month</div></div>", ["$19/month"]),
        ("<table><tr><td>Weight<td>2 kg</table>", ["Weight · 2 kg"]),
    ],
)
def test_a_label_stays_with_its_value(html, expected):
    assert texts(html) == expected


def test_wrapped_items_are_numbered_and_unmarked_ones_are_not():
    assert texts("<ol><div><li>One</li></div><div><li>Two</li></div></ol>") == ["1. One", "2. Two"]
    assert texts("<ol style='list-style:none'><li>4.2 Fees</ol>") == ["- 4.2 Fees"]
