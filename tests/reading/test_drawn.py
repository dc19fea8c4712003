"""A page that looks whole in its HTML is still read as its visitor sees it."""

import json

import pytest

from scrapemind.reading import limits, read
from scrapemind.settings import Settings
from tests.support.html import LONG_PROSE
from tests.support.server import Reply, article

CSS, SCRIPT = {"Content-Type": "text/css"}, {"Content-Type": "text/javascript"}


def page_with(body):
    return article("Harbour dues", LONG_PROSE + body)


@pytest.mark.parametrize(
    "rule",
    [
        "@media (min-width: 600px) { main > article { display: none } }",
        "article { opacity: 0 }",
        "article { position: absolute; left: -9999px }",
        "article { max-height: 0; overflow: hidden }",
    ],
)
def test_what_an_imported_style_sheet_hides_is_not_read(server, reader, rule):
    server.add("/old.css", Reply(rule, headers=CSS))
    body = "<style>@import '/old.css'</style><article>Dues are £4.</article><p>Dues are £9."

    text = reader.read(server.add("/", page_with(body))).markdown

    assert ("£4" in text, "£9" in text) == (False, True)


def test_text_that_leaves_no_ink_is_not_read(server, reader):
    css = """#a { transform: scale(0) } #b { color: transparent } #c { content-visibility: hidden }
        #d { color: transparent; background: red; background-clip: text } #e { rotate: 90deg }"""
    server.add("/a.css", Reply(css, headers=CSS))
    dues = "".join(f"<p id={name}><b>Dues are £{n}.</b></p>" for n, name in enumerate("abcde"))

    text = reader.read(
        server.add("/", page_with(f"<link rel=stylesheet href=/a.css>{dues}"))
    ).markdown

    assert [n for n in range(5) if f"£{n}" in text] == [3, 4]


def test_words_that_a_linked_style_sheet_writes_are_read_and_ornaments_are_not(server, reader):
    css = """#due::before { content: "£" } #due::after { content: " a " attr(data-per) }
        p::before { content: "»" } i::before { content: "N"; font-family: ShopIcons }"""
    server.add("/a.css", Reply(css, headers=CSS))
    body = "<link rel=stylesheet href=/a.css><p><i></i>Pay <b id=due data-per=night>14</b> here."

    page = reader.read(server.add("/", page_with(body)))

    assert page.blocks[-1].text == "Pay £14 a night here."


def test_stars_that_only_their_colour_tells_apart_are_read_as_such(server, reader):
    server.add("/a.css", Reply("u:nth-child(n+3) { color: #ccc }", headers=CSS))
    body = f"<link rel=stylesheet href=/a.css><p>Guests give it <span>{'<u>★</u>' * 5}</span>"

    assert "★★☆☆☆" in reader.read(server.add("/", page_with(body))).markdown


@pytest.mark.parametrize(
    ("body", "script"),
    [
        ("<p>Dues: <b id=x>TBC</b>", "setTimeout(() => x.textContent = '£9', 300)"),
        ("<table><tr><th>Dues:<td id=x></table>", "fetch('/due').then(r => r.text()).then(show)"),
        ("<div id=x class=wait><p>Dues: £9</div>", "x.className = ''"),
        ("<template id=t><p>Dues: £9</template><div id=x></div>", "x.append(t.content)"),
        ("<div id=x></div>", "window.STATE = {body: 'Dues: £9'}; show(STATE.body)"),
        ("<p>Dues: <span id=x>9£</span>", "show([...x.textContent].reverse().join(''))"),
        ("<p>Dues: <b id=x>TBC</b>", "const t = setInterval(() => show('£9'), 400)"),
    ],
    ids=["stand-in", "fetched", "hydrated", "streamed", "state", "masked", "polled"],
)
def test_what_scripts_put_into_a_full_page_is_read(server, reader, body, script):
    server.add("/due", "£9")
    head = "<style>.wait { display: none }</style>"
    script = f"<script>const show = text => x.textContent = text; {script}</script>"

    page = reader.read(server.add("/", page_with(head + body + script)))

    assert (page.status, page.render_changed) == ("ok", True)
    assert ("£9" in page.markdown, "TBC" in page.markdown) == (True, False)


@pytest.mark.parametrize(
    "script",
    [
        "document.body.innerHTML = '<p>Ein Fehler. Bitte neu laden.</p>'",
        "document.body.style.visibility = 'hidden'",
        "location = '/join'",
        "location = 'http://127.0.0.1:1/join'",
    ],
    ids=["replaced", "hidden", "led on", "led away"],
)
def test_the_html_is_kept_if_the_browser_loses_its_text(server, reader, script):
    server.add("/join", article("Join us", "<p>Members read everything.</p>"))
    url = server.add("/", page_with(f"<p>Dues are £9.</p><script>{script}</script>"))

    page = reader.read(url)

    assert (page.status, page.final_url, "£9" in page.markdown) == ("ok", url, True)
    assert "the HTML was read" in page.reason


def test_rows_that_a_script_moves_to_later_pages_of_a_table_are_kept(server, reader):
    rows = "".join(f"<tr><td>Berth {n}<td>£{n}" for n in range(1, 9))
    script = "<script>[...t.rows].slice(4).forEach(row => row.remove())</script>"
    url = server.add("/", page_with(f"<table id=t><tr><th>Berth<th>Due{rows}</table>{script}"))

    assert "| Berth 8 | £8 |" in reader.read(url).markdown


def test_a_page_is_drawn_again_only_when_something_that_it_is_made_from_changes(server, reader):
    def serve_script(price):
        reply = Reply(f"x.textContent = '{price}'", headers=SCRIPT | {"ETag": f'"{price[1:]}"'})
        server.add("/due.js", reply)

    serve_script("£9")
    url = server.add("/", page_with("<p>Dues: <b id=x></b><script src=/due.js></script>"))
    first = reader.read(url)
    again = reader.read(url, known=first)
    serve_script("£12")
    changed = reader.read(url, known=again)

    assert (again.blocks, again.rendered, again.render_seconds) == (first.blocks, True, 0)
    assert "£12" in changed.markdown


def test_a_page_that_fetches_data_is_drawn_each_time(server, reader):
    server.add("/due", [Reply(price, headers={"ETag": '"same"'}) for price in ("£9", "£12")])
    script = "<script>fetch('/due').then(r => r.text()).then(t => x.textContent = t)</script>"
    url = server.add("/", page_with(f"<p>Dues: <b id=x></b>{script}"))

    assert "£12" in reader.read(url, known=reader.read(url)).markdown


def test_a_copy_that_was_never_seen_in_the_browser_is_not_taken_for_current(server, reader):
    html = page_with("<p id=x>Dues are £4.</p><script>x.textContent = 'Dues are £9.'</script>")
    url = server.add(
        "/",
        lambda request: (
            Reply(status=304)
            if "If-None-Match" in request.headers
            else Reply(html, headers={"ETag": '"1"'})
        ),
    )
    unseen = read(url, settings=Settings(render="never"))

    assert unseen.render_skipped
    assert "£9" in reader.read(url, known=unseen).markdown


@pytest.mark.parametrize("settings", [{"render": "never"}, {"browser": "/none"}], ids=str)
def test_without_a_browser_only_signs_of_missing_text_make_a_page_partial(server, settings):
    def without_browser(body):
        url = server.add("/", page_with(f"{body}<script src=/app.js></script>"))
        return read(url, settings=Settings(**settings))

    whole, waiting = without_browser(""), without_browser("<p>Dues: <b id=x></b></p>")

    assert (whole.status, waiting.status, waiting.problem) == ("ok", "partial", "needs_browser")
    assert whole.reason.count("not seen in a browser") == 1
    assert waiting.reason.count("not seen in a browser") == 1


def test_without_a_browser_the_simple_rules_of_linked_style_sheets_hold(server):
    server.add("/a.css", Reply(".winter { display: none }", headers=CSS))
    body = "<link href='/a.css' rel=stylesheet><p class=winter>Dues are £4.<p>Dues are £9."

    text = read(server.add("/", page_with(body)), settings=Settings(browser="/none")).markdown

    assert ("£4" in text, "£9" in text) == (False, True)


def test_rows_that_are_reused_as_a_box_scrolls_are_all_read_once(server, reader):
    script = """const draw = () => [...list.children].forEach((row, n) => {
            const at = Math.min(Math.floor(box.scrollTop / 30), 45) + n;
            row.style.cssText = `position: absolute; top: ${at * 30}px; height: 30px; margin: 0`;
            row.textContent = `Berth ${at} is free.` });
        list.innerHTML = '<p></p>'.repeat(15); box.onscroll = draw; draw()"""
    box = "<div id=box style='height: 300px; overflow: auto'>"
    body = f"{box}<div id=list style='position: relative; height: 1800px'></div></div>"

    page = reader.read(server.add("/", page_with(f"{body}<script>{script}</script>")))

    berths = [block.text for block in page.blocks if block.text.startswith("Berth")]
    assert (page.status, berths) == ("ok", [f"Berth {n} is free." for n in range(60)])


@pytest.mark.parametrize(("batches", "status"), [(3, "ok"), (999, "partial")])
def test_a_list_that_grows_as_it_is_scrolled_is_followed(server, reader, batches, status):
    script = f"""let n = 0; new IntersectionObserver(([{{isIntersecting}}]) => {{
        if (isIntersecting && n < {batches}) end.insertAdjacentHTML('beforebegin',
            `<p style="height: 1000px">Notice ${{++n}} is on the board.</p>`) }}).observe(end)"""

    page = reader.read(server.add("/", page_with(f"<hr id=end><script>{script}</script>")))

    assert (page.status, "Notice 3 is" in page.markdown) == (status, True)


def test_answers_that_close_each_other_each_stand_under_their_question(server, reader):
    script = """const all = [['Are dogs allowed?', 'On a lead.'], ['Can I pay by card?', 'No.']];
        function draw(open) { faq.innerHTML = all.map(([question, answer], n) =>
            `<div><button onclick="draw(${n})">${question}</button>
             ${n === open ? `<p>${answer}</p>` : ''}</div>`).join('') }
        draw()"""

    page = reader.read(server.add("/", page_with(f"<div id=faq></div><script>{script}</script>")))

    assert [block.text for block in page.blocks[-4:]] == [
        "Are dogs allowed?",
        "On a lead.",
        "Can I pay by card?",
        "No.",
    ]


def test_a_value_that_a_tab_changes_is_read_under_each_tabs_name(server, reader):
    body = """<div role=tablist><a role=tab aria-selected=true href=#>Monthly</a>
        <a role=tab href=# onclick="setTimeout(() => due.textContent = '£90', 200)">Yearly</a></div>
        <div role=tabpanel><p>A berth costs <b id=due>£9</b>.</p></div><script></script>"""

    page = reader.read(server.add("/", page_with(body)))

    assert [(block.kind, block.text) for block in page.blocks[-4:]] == [
        ("term", "Monthly"),
        ("paragraph", "A berth costs £9."),
        ("term", "Yearly"),
        ("paragraph", "A berth costs £90."),
    ]


def test_a_disclosure_that_is_filled_when_opened_is_read(server, reader):
    server.add("/rules", "Engines stay off after ten.")
    body = """<details id=d><summary>Rules</summary></details><script>d.ontoggle = async () =>
        d.insertAdjacentHTML('beforeend', `<p>${await (await fetch('/rules')).text()}`)</script>"""

    page = reader.read(server.add("/", page_with(body)))

    assert [block.text for block in page.blocks[-2:]] == ["Rules", "Engines stay off after ten."]


def more(action, last=3):
    script = f"""let n = 0; async function more(button) {{ await {action};
        list.innerHTML += `<li>Boat ${{++n}} is for sale`; if (n == {last}) button.remove() }}"""
    button = "<button onclick='more(this)'>Mehr anzeigen</button>"
    return page_with(f"<ul id=list></ul>{button}<script>{script}</script>")


def test_more_is_loaded_until_there_is_none(server, reader):
    page = reader.read(server.add("/", more("fetch('/')")))

    assert (page.status, "Boat 3 is" in page.markdown) == ("ok", True)


def test_what_is_past_the_limit_of_presses_is_named(server, reader, monkeypatch):
    monkeypatch.setattr(limits, "PRESSES", 2)

    page = reader.read(server.add("/", more("0")))

    assert (page.status, "Boat 2 is" in page.markdown) == ("partial", True)
    assert '"Mehr anzeigen"' in page.reason


@pytest.mark.parametrize(
    "action", ["fetch('/act', {method: 'POST'})", "new Promise(() => location = '/act')"]
)
def test_a_press_can_neither_send_nor_leave(server, reader, action):
    page = reader.read(url := server.add("/", more(action)))

    assert (page.status, page.final_url, server.hits("/act")) == ("partial", url, 0)


def test_nothing_that_submits_buys_or_leaves_is_pressed(server, reader):
    act = "aria-expanded=false onclick=\"fetch('/act')\""
    body = f"""<form action=/act><button {act}>Details</button></form><button {act}>Buy now</button>
        <button {act}>Sign in</button><a href=/act role=tab {act}>Reviews</a>
        <button onclick="fetch('/act')">Wave</button><script></script>"""

    page = reader.read(server.add("/", page_with(body)))

    assert (page.rendered, server.hits("/act")) == (True, 0)


def test_with_credentials_only_declared_tabs_and_disclosures_are_pressed(server):
    show = json.dumps("this.insertAdjacentHTML('afterend', '<p>Your dues are paid.</p>')")
    body = f"""<button aria-expanded=false onclick={show}>Account</button>
        <button onclick="fetch('/act')">Load more</button><script></script>"""

    page = read(server.add("/", page_with(body)), settings=Settings(headers={"X-Key": "k"}))

    assert ("dues are paid" in page.markdown, server.hits("/act")) == (True, 0)
    assert (page.status, '"Load more"' in page.reason) == ("partial", True)


def test_controls_that_the_markup_does_not_declare_are_opened(server, reader):
    body = """<div><button class=active>Summer</button><button id=w>Winter</button></div>
        <div><p id=due>In this season a berth is £9.</p></div>
        <div id=q>Is there fuel?</div><div id=a></div><script>
        w.addEventListener('click', () => due.textContent = 'In this season a berth is £4.');
        q.addEventListener('click', () => a.textContent = 'Diesel is sold at the slip.')</script>"""

    page = reader.read(server.add("/", page_with(body)))

    assert [block.text for block in page.blocks[-5:]] == [
        "In this season a berth is £9.",
        "Winter",
        "In this season a berth is £4.",
        "Is there fuel?",
        "Diesel is sold at the slip.",
    ]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("<div class=pagination><button>1</button><button>2</button></div>", "later pages"),
        ("<a href=/rest>Load more</a>", '"Load more"'),
        ("<iframe src=https://docs.google.com/document/d/1/pub></iframe>", "docs.google.com"),
        ("<p>Loading…</p>", "scripts add a value"),
    ],
)
def test_what_the_browser_cannot_reach_is_named(server, reader, body, named):
    page = reader.read(server.add("/", page_with(f"{body}<script></script>")))

    assert (page.status, named in page.reason) == ("partial", True)


def test_a_stand_in_is_not_read_when_its_script_does_not_arrive(server, reader, tmp_path):
    html = page_with("<p>A berth costs <b id=due>£0.00</b> a night.<script src=due.js></script>")
    (tmp_path / "saved.html").write_text(html, "utf-8")

    for page in (reader.read(server.add("/", html)), read("saved.html")):
        assert (page.status, "£0.00" in page.markdown) == ("partial", False)


@pytest.mark.parametrize("hidden", ["", "class=old"])
def test_a_table_is_not_taken_for_the_first_page_of_a_longer_one(server, reader, hidden):
    def table(name, *rows, attributes=""):
        rows = [("Boat", name), ("Built", f"For {name}"), *rows, ("Port", "Arden"), ("Flag", "UK")]
        cells = "".join(f"<tr><th>{label}:</th><td>{value}</td></tr>" for label, value in rows)
        return f"<table {attributes}>{cells}</table>"

    body = table("Tern") + table("Gull", ("Crew", "Nine"), attributes=hidden)
    style = "<style>main .old { display: none }</style><script></script>"

    page = reader.read(server.add("/", page_with(style + body)))

    tables = [block.text for block in page.blocks if block.kind == "table"]
    assert (page.rendered, "Tern" in tables[0], "Nine" in tables[0]) == (True, True, False)


def test_choices_made_of_spans_and_a_button_in_another_language_are_pressed(server, reader):
    body = """<div><span class=active>Summer</span> <span id=w>Winter</span></div>
        <p id=due>In this season a berth is £9.</p><ul id=l><li>Tern is for sale</ul>
        <button id=m>Näytä lisää</button><script>
        w.addEventListener('click', () => due.textContent = 'In this season a berth is £4.');
        m.onclick = () => { l.innerHTML += '<li>Gull is for sale'; m.remove() }</script>"""

    text = reader.read(server.add("/", page_with(body))).markdown

    assert all(words in text for words in ("£9", "£4", "Gull is for sale"))


@pytest.fixture
def read_switched(server, reader):
    css = ".one, .two, .old { display: none } #a:checked ~ * .one, #b:checked ~ * .two"
    server.add("/tabs.css", Reply(css + "{ display: block }", headers=CSS))
    rest = "<p class=old>A berth is £1.</p><link rel=stylesheet href=/tabs.css>"
    return lambda body: reader.read(server.add("/", page_with(body + rest)))


def test_tabs_that_a_style_sheet_alone_switches_are_read_under_their_names(read_switched):
    page = read_switched("""<input type=radio name=t id=a checked><input type=radio name=t id=b>
        <div><label for=a>Summer</label><label for=b>Winter</label></div><div>
        <div class=one><p>A berth is £9.</p></div>
        <div class=two><p>A berth is £4.</p></div></div>""")

    texts = [block.text for block in page.blocks]
    assert (page.status, texts[-3:]) == ("ok", ["A berth is £9.", "Winter", "A berth is £4."])


def test_words_behind_a_tick_box_are_read_and_a_nameless_figure_is_owned_up_to(read_switched):
    page = read_switched("""<label for=b>Winter</label><input type=checkbox id=b><div>
        <p>A berth is £9.</p><p class=two>A berth is £4.</p>
        <p class=two>The slip is shut.</p></div>
        <pre><code>moor(1)</code><code class=two>moor(2)</code></pre>""")

    codes = [block.text for block in page.blocks if block.kind == "code"]
    assert codes == ["```\nmoor(1)\n```", "```\nmoor(2)\n```"]
    assert ("The slip is shut" in page.markdown, "£4" in page.markdown) == (True, False)
    assert (page.status, '"Winter"' in page.reason) == ("partial", True)
