"""A conversation stays true to the store, and outlives a slow line, a reload and a failure."""

import re

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import scrapemind
from tests.support.app import USABLE, Visit
from tests.support.gemini import KEY, error, says
from tests.support.relays import slow_line
from tests.support.server import Reply, article

PRICE = "The yearly pass costs $30."
PASSES = article("Passes", f"<p>{PRICE}</p><h2>Dogs</h2><p>Dogs travel on the lower deck.</p>")
COST = "What does the yearly pass cost?"
ROUTES = {"Holm": 7, "Skerry": 11}
# As a stalled browser gets them: with no time between them for the page to catch up.
PASTE_AND_ENTER = """(box, text) => {
    box.focus();
    box.select();
    document.execCommand("insertText", false, text);
    for (const type of ["keydown", "keypress", "keyup"]) {
        const key = { key: "Enter", keyCode: 13, charCode: 13, bubbles: true, cancelable: true };
        box.dispatchEvent(new KeyboardEvent(type, key));
    }
}"""


def test_thirty_follow_ups_survive_a_slow_line_and_then_a_reload(context, app, server, gemini):
    rows = "".join(f"<tr><td>Locker {n}</td><td>{n + 100} coins</td></tr>" for n in range(150))
    table = f"<table><tr><th>Locker</th><th>Rent</th></tr>{rows}</table>"
    url = server.add("/", article("Lockers", f"<p>{PRICE}</p>{table}"))
    with slow_line(app.url, 0.1) as address:
        visit, frames = Visit(context, address), []
        visit.page.on(
            "websocket", lambda line: line.on("framereceived", lambda f: frames.append(f))
        )
        visit.page.reload()
        visit.use_gemini(KEY)
        visit.ask(COST, url)
        for n in range(1, 31):
            visit.ask(f"What does the yearly pass cost{'?' * (n % 2 + 1)}" + "!" * (n // 2))
        # A reference to a message that the browser has dropped meanwhile would end the session.
        assert {ForwardMsg.FromString(frame).ref_hash for frame in frames} == {""}
        expect(visit.earlier).to_have_count(30)

        visit.page.reload()
        expect(visit.earlier).to_have_count(30)
        expect(visit.url).to_have_value(url)
        visit.ask("And what is the rent of Locker 7?")
        expect(visit.card).to_contain_text("Model: gemini")
        assert "yearly pass cost?" in gemini.calls[-1].prompt
        visit.page.close()


def test_an_address_that_is_passed_on_shows_nothing_of_the_conversation(quick, browser, server):
    quick.ask(COST, server.add("/", PASSES))
    expect(quick.page).to_have_url(re.compile("tab="))
    with browser.new_context() as elsewhere:
        other = Visit(elsewhere, quick.page.url)
        expect(other.button("Try the sample page")).to_be_visible()
        assert COST not in other.page.content()


def test_an_answer_whose_page_has_changed_says_so_in_every_tab(quick, context, app, server):
    quick.ask(COST, url := server.add("/", PASSES))
    other = Visit(context, app.url)
    other.enter_url(url)
    other.button("What I read").click()
    server.add("/", PASSES.replace("$30", "$45"))
    other.button("Read it again").click()
    expect(quick.verdict).to_have_text("Out of date")
    expect(quick.card).to_contain_text("has changed")
    quick.button("Ask again").click()
    expect(quick.verdict).to_have_text("Answered")
    expect(quick.card).to_contain_text("$45")

    quick.enter_url(server.add("/other", article("Other", "<p>Nothing is sold here.</p>")))
    expect(quick.card).to_have_count(0)
    expect(quick.earlier.locator("summary").first).to_contain_text(url.split("/")[2])


def test_an_earlier_answer_is_asked_again_of_its_page_after_its_own_questions(
    quick, app, server, gemini
):
    quick.ask(COST, url := server.add("/", PASSES))
    quick.ask("Where do dogs travel?")
    quick.enter_url(server.add("/other", article("Other", "<p>Nothing is sold here.</p>")))
    expect(quick.earlier).to_have_count(2)
    server.add("/", PASSES.replace("$30", "$45"))
    scrapemind.index(url, settings=app.settings.replace(max_age=0))
    expect(quick.earlier.last).to_contain_text("Out of date")
    quick.earlier.last.locator("summary").first.click()
    expect(quick.earlier.last.get_by_text("Open at this passage")).to_be_hidden()
    quick.button("Ask again").click()
    expect(quick.verdict).to_have_text("Answered")
    expect(quick.card).to_contain_text("$45")
    expect(quick.url).to_have_value(url)
    assert "Where do dogs" not in gemini.calls[-1].prompt


def test_no_question_is_lost_or_asked_twice(quick, server, gemini):
    page, urls = quick.page, [server.add(f"/{n}", PASSES.replace("30", f"3{n}")) for n in range(4)]
    for n, url in enumerate(urls[:3]):
        quick.question.fill(COST)
        quick.url.fill(url)
        (quick.url if n % 2 else quick.question).press("Enter")
        expect(quick.card).to_contain_text(f"$3{n}")
    quick.question.fill(COST)
    quick.url.evaluate(PASTE_AND_ENTER, urls[3])
    expect(quick.card).to_contain_text("$33")

    for delay in (0, 60):  # The second click finds the question still in its box, or gone.
        quick.button("Start a new conversation").click()
        expect(quick.card).to_have_count(0)
        quick.question.fill("Where do dogs travel?")
        page.locator(".st-key-ask button").dblclick(delay=delay)
        expect(quick.verdict).to_have_text("Answered")
        expect(quick.earlier).to_have_count(0)
        expect(quick.status.get_by_role("alert")).to_have_count(0)

    quick.submit(long := "Why " * 600)
    expect(quick.status.get_by_role("alert")).to_contain_text("is over")
    expect(quick.question).to_have_value(long)

    quick.ask(COST, f"{urls[0]},{urls[3]}")
    expect(quick.card.locator(".sm-source")).to_have_count(2)


def test_a_question_leaves_its_box_even_if_the_servers_word_is_lost(quick, server):
    def pass_on(browser_side, frame):
        message = ForwardMsg.FromString(frame)
        if (box := message.delta.new_element.text_input).label == "Question":
            box.set_value = False
        browser_side.send(message.SerializeToString())

    quick.enter_url(server.add("/", PASSES))
    expect(quick.page).to_have_url(re.compile("tab="))
    quick.page.route_web_socket(
        "**/stream", lambda line: line.connect_to_server().on_message(lambda f: pass_on(line, f))
    )
    quick.page.reload()
    quick.page.wait_for_function(USABLE)
    quick.ask(COST)
    expect(quick.question).to_have_value("")


def test_gemini_answers_follows_up_fails_and_is_tried_again(quick, server, gemini):
    quick.ask(COST, server.add("/", PASSES))
    gemini.replies = [says("Dogs travel on the lower deck.", "Dogs travel on the lower deck.")]
    quick.ask("And what about dogs?")
    assert COST in gemini.calls[-1].prompt
    gemini.replies = [error(401, "UNAUTHENTICATED", "API key expired.")]
    quick.ask("Which deck do dogs travel on?")
    expect(quick.card).to_contain_text("under “Gemini key”")
    expect(quick.card).not_to_contain_text("GOOGLE_API_KEY")
    quick.button("Try again").click()
    expect(quick.verdict).to_have_text("Answered")
    expect(quick.earlier).to_have_count(2)


def test_a_sign_in_wall_takes_cookies_or_the_saved_page(quick, app, server):
    def members_only(request):
        return PASSES if "id=ann" in request.headers.get("Cookie", "") else Reply("Sign in", 403)

    quick.ask(COST, server.add("/", members_only))
    expect(quick.card).not_to_contain_text("--cookies")
    quick.button("Upload the saved page").click()
    quick.give_file("Our passes.html", PASSES.replace("$30", "$35"))
    quick.button("Read it").click()
    expect(quick.card).to_contain_text("$35")
    expect(quick.url).to_have_value("upload:Our-passes.html")
    (saved,) = (app.home / "uploads").iterdir()
    assert scrapemind.stored_page(saved.as_uri(), settings=app.settings)[0].access == "file"
    quick.forget("Our-passes.html")
    assert not saved.exists()

    quick.ask(COST, server.base + "/")
    quick.button("Give cookies").click()
    quick.give_file("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tann\n")
    expect(quick.dialog).to_contain_text("cookies for 127.0.0.1")
    quick.button("Apply").click()
    expect(quick.card).to_contain_text("$30")


def test_a_copied_row_names_the_value_and_arabic_runs_right_to_left(quick, server, gemini):
    sentence = "iPhone هو الهاتف الذي نبيعه في متجرنا الكبير."
    rows = "<tr><th>المنتج</th><th>السعر</th></tr><tr><td>USB كابل طويل</td><td>40 ريال</td></tr>"
    body = f"<p>{sentence}</p><table>{rows}<tr><td>شاحن سريع</td><td>90 ريال</td></tr></table>"
    quick.enter_url(server.add("/ar", article("المتجر", body, "ar")))
    quick.button("What I read").click()
    for text in (sentence, "USB كابل طويل"):
        expect(quick.dialog.get_by_text(text)).to_have_css("direction", "rtl")
    first, second = (cell.bounding_box()["x"] for cell in quick.dialog.locator("th").all())
    assert first > second
    quick.close_dialog()

    fares = "<tr><th>Route</th><th>Single</th><th>Return</th></tr>" + "".join(
        f"<tr><td>{name}</td><td>£{n}</td><td>£{2 * n}</td></tr>" for name, n in ROUTES.items()
    )
    gemini.replies = [says("£14", "| Holm | £7 | £14 |", key="£14")]
    quick.ask("How much is a return to Holm?", server.add("/", article("F", f"<table>{fares}")))
    quick.button("Copy").click()
    expect(quick.button("Copied")).to_be_visible()
    assert "Answered: £14\n" in quick.page.evaluate("navigator.clipboard.readText()")


def test_the_keyboard_skips_the_closed_sidebar_and_a_phone_reaches_the_form(visit, site):
    page, stops = visit.page, []
    site.pages(1)
    site.crawl()
    visit.sidebar.get_by_text("Ask this site").wait_for(state="attached")
    for _ in range(12):
        page.keyboard.press("Tab")
        stops.append(visit.sidebar.evaluate("e => e.contains(document.activeElement)"))
    assert not any(stops)

    visit.url.focus()
    page.set_viewport_size({"width": 360, "height": 740})
    visit.open_sidebar()
    visit.button("Ask this site").click()
    expect(visit.url).to_have_value("site:site")
    expect(visit.sidebar).to_have_attribute("data-collapsed", "true")
    expect(visit.question).to_be_focused()
