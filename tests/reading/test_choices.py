"""Text behind a drop-down list, or behind a control that only its shape gives away."""

import pytest

from scrapemind.reading import PageReader, limits
from scrapemind.settings import Settings
from tests.reading.test_drawn import page_with

SIZES = "<option value=9>Small<option value=9>Medium<option value=14>Large"
DUE = "<p>A berth costs <b id=due>£9</b> a night.</p>"
SHOW = "due.textContent = '£' + this.value"
BOATS = "<ul id=list><li>Tern is for sale<li>Gull is for sale<li>Skua is for sale</ul>"
SEASONS = """<div><button onclick="due.textContent = '£9'">Kesä</button>
    <button onclick="due.textContent = '£4'">Talvi</button></div>"""


def sizes(action, options=SIZES):
    return f'<label>Size <select onchange="{action}">{options}</select></label>'


@pytest.fixture
def read_body(server, reader):
    return lambda body: reader.read(server.add("/", page_with(f"{body}<script></script>")))


def test_a_price_is_read_for_each_option_under_its_name(read_body):
    page = read_body(sizes(SHOW) + DUE)

    assert page.status == "ok"
    assert page.blocks[-1].text.splitlines() == [
        "A berth costs £9 a night. (Size: Small, Medium)",
        "A berth costs £14 a night. (Size: Large)",
    ]


def test_a_currency_in_the_header_is_fetched_and_each_price_stays_in_its_row(server, reader):
    server.add("/EUR", "€11")
    server.add("/GBP", "£9")
    header = "<header><select id=c><option>GBP<option>EUR</select></header>"
    body = """<table><tr><th>Boat<th>Due<tr><td>Tern<td id=due>£9<tr><td>Gull<td>Free</table>
        <script>document.addEventListener('change', async () =>
        due.textContent = await (await fetch('/' + c.value)).text())</script>"""

    page = reader.read(server.add("/", page_with(body).replace("<main", f"{header}<main")))

    row = next(line for line in page.markdown.splitlines() if line.startswith("| Tern"))
    assert (page.status, "£9 (GBP)" in row, "€11 (EUR)" in row) == ("ok", True, True)


def test_panels_that_an_option_unhides_stand_under_its_name(read_body):
    switch = sizes("a.hidden = this.value > 9; b.hidden = !a.hidden")
    page = read_body(f"{switch}<div><p id=a>Moor at the quay.<p id=b hidden>Moor at a buoy.</div>")

    assert [block.text for block in page.blocks[-4:]] == [
        "Size: Small, Medium",
        "Moor at the quay.",
        "Size: Large",
        "Moor at a buoy.",
    ]


def test_a_list_that_is_drawn_again_with_its_price_is_read(read_body):
    page = read_body("""<div id=app></div><script>function draw(n) { app.innerHTML =
        `<select aria-label=Size onchange="draw(this.selectedIndex)"><option>Small<option>Medium
        <option>Large</select><p>A berth costs £${[9, 12, 14][n]} a night.</p>`;
        app.firstChild.selectedIndex = n } draw(0)</script>""")

    assert [block.text for block in page.blocks[-6:]] == [
        "Size: Small (chosen)",
        "A berth costs £9 a night.",
        "Size: Medium",
        "A berth costs £12 a night.",
        "Size: Large",
        "A berth costs £14 a night.",
    ]


@pytest.mark.parametrize("action", ["this.form.submit()", "fetch('/act', {method: 'POST'})"])
def test_an_option_submits_nothing_and_is_then_named_as_unread(server, read_body, action):
    page = read_body(f"<form action=/act>{sizes(action)}</form>{DUE}")

    assert (page.status, server.hits("/act")) == ("partial", 0)
    assert 'other options of "Size"' in page.reason
    assert "Size: Small (chosen)" in [block.text for block in page.blocks]


def test_options_past_the_limit_and_combinations_are_named(read_body, monkeypatch):
    assert "combinations" in read_body(sizes(SHOW) * 2 + DUE).reason
    monkeypatch.setattr(limits, "OPTIONS", 1)
    assert '"Size"' in read_body(sizes(SHOW, "<option>9<option>12<option>14") + DUE).reason


@pytest.mark.parametrize(
    "grow",
    ["list.innerHTML += item", "list.innerHTML = item.repeat(3)"],
    ids=["added", "swapped"],
)
def test_a_button_that_ends_a_list_is_pressed_whatever_its_label(read_body, grow):
    page = read_body(f"""{BOATS}<div><button id=b>Rohkem paate</button></div><script>let n = 0;
        b.onclick = () => {{ const item = `<li>Boat ${{++n}} is for sale`; {grow};
        if (n == 2) b.remove() }}</script>""")

    assert page.status == "ok"
    assert all(f"- {boat} is" in page.markdown for boat in ("Tern", "Boat 1", "Boat 2"))


def test_such_a_button_is_named_if_it_has_to_post(server, read_body):
    page = read_body(f"{BOATS}<button onclick=\"fetch('/act', {{method: 'POST'}})\">Veel</button>")

    assert (page.status, '"Veel"' in page.reason, server.hits("/act")) == ("partial", True, 0)


def test_tabs_that_are_drawn_again_keep_their_names(read_body):
    page = read_body("""<div id=app></div><script>const draw = n => app.innerHTML =
        `<div><button onclick=draw(9)>Kesä</button><button onclick=draw(4)>Talvi</button></div>
        <p>A berth costs £${n} a night.</p>`; draw(9)</script>""")

    assert [block.text for block in page.blocks[-2:]] == ["Talvi", "A berth costs £4 a night."]


def test_tabs_with_none_marked_as_chosen_are_opened(read_body):
    texts = [block.text for block in read_body(SEASONS + DUE).blocks]

    assert texts[-3:] == ["A berth costs £9 a night.", "Talvi", "A berth costs £4 a night."]


ACT = "onclick=\"fetch('/act')\""


@pytest.mark.parametrize(
    "body",
    [
        sizes("0", "".join(f"<option>Land {n}" for n in range(40))),
        sizes("location = this.value", "<option value=/>May<option value=/act>June"),
        "<select name=sort onchange=\"location = '/act'\"><option>New<option>Old</select>",
        f"<div><p>£40</p>{BOATS}<button {ACT}>Osta</button></div>",
        f"<div class=plan>{BOATS}<button {ACT}>Osta</button></div>" * 2,
        f"<p>Kas oli abi?</p><div><button {ACT}>Jah</button><button {ACT}>Ei</button></div>",
        f"<div class=share><button {ACT}>Jaga</button><button {ACT}>Saada</button></div>",
    ],
    ids=["field", "links", "sorting", "offer", "plans", "feedback", "sharing"],
)
def test_ordinary_controls_leave_a_page_whole_and_nothing_is_done(server, read_body, body):
    page = read_body(body + DUE)

    assert (page.status, page.rendered, server.hits("/act")) == ("ok", True, 0)
    assert "chosen" not in page.markdown


MORE, OTHER = f"<button {ACT}>Rohkem paate</button>", f"<button {ACT}>Osta</button>"


def estonian(body):
    return f"<section lang=et>{body}</section>"


@pytest.mark.parametrize(
    "row",
    [MORE + OTHER, OTHER + MORE, f"<div>{OTHER}{MORE}</div>", f"{MORE}<a href=/act>Üles</a>"],
    ids=["first", "last", "boxed", "by a link"],
)
def test_buttons_that_end_a_list_side_by_side_are_named_and_left_alone(server, read_body, row):
    page = read_body(estonian(BOATS + row))

    assert (page.status, server.hits("/act")) == ("partial", 0)
    assert '"Rohkem paate"' in page.reason


def test_a_button_that_looks_like_a_tab_and_lengthens_a_list_is_named(read_body):
    more = "<button onclick=\"list.innerHTML += '<li>Auk is for sale'\">Veel</button>"
    page = read_body(estonian(f"{BOATS}<div>{more}<button>Üles</button></div><p>Kai on lahti.</p>"))

    assert (page.status, '"Veel"' in page.reason, "Üles" in page.reason) == ("partial", True, False)


@pytest.mark.parametrize(
    "body",
    [
        estonian(BOATS + SEASONS + DUE.replace("a night", "a night in this season")),
        estonian(f"{BOATS}<button>Mehr laden</button>{OTHER}"),
        f"{BOATS}<button {ACT}>Edit</button><button {ACT}>Reset</button>",
    ],
    ids=["tabs", "known label", "English"],
)
def test_a_row_of_buttons_that_is_understood_leaves_a_page_whole(server, read_body, body):
    assert (read_body(body).status, server.hits("/act")) == ("ok", 0)


def test_buttons_that_copy_code_are_not_taken_for_folded_answers(server, read_body):
    code = f"<div><span class=copybutton {ACT}>&gt;&gt;&gt;</span><pre>moor(1)</pre></div>"
    fold = "<span onclick=\"a.textContent = 'Diesel is sold.'\">Fuel</span><p id=a></p>"

    page = read_body(f"<section id=boat-faq>{code}{fold}</section>")

    assert ("Diesel is sold." in page.markdown, server.hits("/act")) == (True, 0)


def test_with_credentials_they_are_named_and_left_alone(server):
    cases = {
        '"Size"': sizes("fetch('/act')"),
        '"Veel"': f"{BOATS}<button {ACT}>Veel</button>",
        '"Talvi"': f"<div><button {ACT}>Kesä</button><button {ACT}>Talvi</button></div>",
    }
    with PageReader(Settings(headers={"X-Key": "k"}), [f"{server.base}/"]) as reader:
        for named, body in cases.items():
            html = page_with(f"{body}<p>The quay is open.</p><script></script>")
            page = reader.read(server.add("/", html))
            assert (page.status, server.hits("/act")) == ("partial", 0), named
            assert named in page.reason
