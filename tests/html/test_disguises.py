"""What a visitor sees, read without a browser."""

import json

import pytest

from tests.support.html import LONG_PROSE, read, texts

SCRIPT = "<script src=/app.js></script>"


@pytest.mark.parametrize(
    ("stars", "said"),
    [
        ("<span class='star-rating Four'></span>", "4 stars"),
        ("<i class='icon a-star-4-5'></i>", "4.5 stars"),
        ("<span data-rating=2.5>★★★★★</span>", "2.5 out of 5 stars"),
        ("<span class=stars style='--rating: 3.8'>★★★★★</span>", "3.8 out of 5 stars"),
        ("<span role=img aria-label='Note : 2 sur 5'>★★★★★</span>", "Note : 2 sur 5"),
        ("<span class=stars>★★★★★<b style='width:60%'>★★★★★</b></span>", "60% of the stars"),
        (
            f"<span class=rating>{'<i class=on>★</i>' * 2}{'<i>★</i>' * 3}</span>",
            "2 out of 5 stars",
        ),
        (
            f"<span class=rating>{'<i class=star></i>' * 4}<i class=star-o></i></span>",
            "4 out of 5 stars",
        ),
        ("<span class=stars>★★★☆☆</span>", "★★★☆☆"),
        ("<span class=col-start-3>good</span>", "good"),
    ],
)
def test_a_rating_is_read_from_what_draws_it(stars, said):
    assert texts(f"<p>Guests say: {stars}</p>") == [f"Guests say: {said}"]


def test_the_third_star_of_a_row_is_no_rating():
    row = "".join(f"<i class=star-{n}></i>" for n in range(1, 6))

    assert texts(f"<p>Rate us {row}</p>") == ["Rate us"]


def test_a_masked_address_is_restored():
    code = bytes([7, *(byte ^ 7 for byte in b"pkg@2.1")]).hex()

    assert texts(f"<pre>npm i <span data-cfemail={code}>[email protected]</span></pre>") == [
        "```\nnpm i pkg@2.1\n```"
    ]


def test_words_that_a_rule_writes_are_read_and_ornaments_are_not():
    css = r"""<style>.due:before { content: "\a3" } .gone::after { content: '(sold out)' }
        p::before { content: "\f101" } .due:hover::after { content: "Click" }</style>"""

    assert texts("<p class=gone>Berth: <b class=due>14</b></p>", css) == ["Berth: £14 (sold out)"]


def test_readings_in_brackets_stay_out_of_the_words():
    ruby = "<ruby><rb>港</rb><rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>"

    assert texts(f"<p>{ruby}は九時に開きます。</p>") == ["港は九時に開きます。"]


@pytest.mark.parametrize(
    "sign",
    [
        "<p>Berths left: <strong id=left></strong></p>",
        "<p>It costs <span id=total>0,00 €</span> a night.</p>",
        "<p>It costs {{ berth.price }} a night.</p>",
        "<button aria-expanded=false aria-controls=a>Dogs?</button><div id=a></div>",
        "<details><summary>Dogs?</summary><p id=a></p></details>",
        "<p>Loading…</p>",
        "<button>Show 20 more boats</button>",
        "<div style='visibility: hidden'><h2>Dues</h2><p>They are £9.</p></div>",
    ],
)
def test_signs_that_scripts_fill_a_page_make_it_partial(sign):
    with_scripts, without = (read(f"<main>{LONG_PROSE}{sign}</main>{s}") for s in (SCRIPT, ""))

    assert (with_scripts.status, with_scripts.needs_browser) == ("partial", True)
    assert without.status == "ok"
    assert "0,00" not in with_scripts.document.markdown


@pytest.mark.parametrize(
    "harmless",
    [
        "<header>Basket: <span id=total>£0.00</span></header><main>{}</main>",
        "<main>{}<p>Write <code>{{{{ name }}}}</code> there.</p></main>",
        "<main>{}<p>See also: <span id=index-1></span><a href=/b>berths</a></p></main>",
        "<main>{}<p>The first night costs <span class=price>£0.00</span>.</p></main>",
    ],
)
def test_a_page_with_scripts_and_no_such_sign_is_whole(harmless):
    assert read(harmless.format(LONG_PROSE) + SCRIPT).status == "ok"


def test_the_text_of_a_shell_is_taken_from_its_state():
    body = "<p>The harbour closes for dredging in the first week of May.</p>"
    state = {"post": {"bodyHtml": body}, "messages": {"text": "Do not show this line " * 3}}
    script = f"<script type=application/json>{json.dumps(state)}</script>"

    found = read(f"<div id=app></div>{script}{SCRIPT}")

    assert (found.status, found.document.markdown) == ("partial", body[3:-4])


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        ("<p>Подтвердите, что вы не робот.</p><form action=/checkcaptcha></form>", "wall"),
        ("<h1>Bitte bestätigen</h1><form><input type=checkbox><button>Weiter</button>", "wall"),
        ("<p>アクセスが拒否されました。</p><p>ID: 7f3a9c0d2b6e4f18</p>", "wall"),
        ("<h1>잠시만 기다려 주세요</h1><p>Ref: 8f3a9c2b7d1e4f60</p>", "wall"),
        (f"<p>Hetkinen, tarkistamme yhteyttä.</p><p class=spinner></p>{SCRIPT}", "needs_browser"),
        (f"<p>Satama avataan kello 9.</p><p hidden><i class=spinner></i></p>{SCRIPT}", None),
        ("<h1>Kirjaudu</h1><form><input name=u><input type=password></form>", "wall"),
        ("<title>404 – Sivua ei löytynyt</title><p>Palaa etusivulle.</p>", "soft_404"),
        ("<body class=maintenance><p>잠시 후 다시 오세요.</p>", "empty"),
        ("<h1>Raum 404</h1><p>Der Kurs beginnt um 9 Uhr.</p>", None),
        ("<main><p>港は九時に開きます。</p><a class=btn href=/map>地図</a></main>", None),
        ("<p>Les billets coûtent 12 €.</p><form><button>Acheter</button></form>", None),
    ],
)
def test_a_notice_is_known_by_its_shape_in_any_language(html, problem):
    assert read(html).problem == problem
