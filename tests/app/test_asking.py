"""Asking in a real browser: the four outcomes, and the ways to put a question."""

import re
import threading
from urllib.parse import urlencode

from playwright.sync_api import expect

from scrapemind.ui import sample
from tests.support.app import Visit
from tests.support.gemini import KEY, says
from tests.support.server import Reply, article
from tests.support.stored import files_holding

HOURS = "The walled garden opens at 9 in the morning."
TICKET = "An adult ticket costs £7."
GARDEN = article("Walled garden", f"<p>{HOURS}</p><h2>Tickets</h2><p>{TICKET}</p>")
WHEN = "When does the walled garden open?"


def test_the_sample_page_shows_answers_and_a_refusal(visit, context):
    fare, refund, staff = sample.QUESTIONS
    visit.button("Try the sample page").click()

    visit.button(fare).click()
    expect(visit.verdict).to_have_text("Answered")
    expect(visit.card.locator('td[data-column="Adult return"] b')).to_have_text("£18.40")
    expect(visit.chunks.get_by_role("columnheader", name="Adult return")).to_be_visible()
    expect(visit.chunks).to_have_count(4)
    expect(visit.chunks.locator("td mark b")).to_be_in_viewport()

    visit.button(refund).click()
    expect(visit.card).to_contain_text("up to 48 hours before departure")
    with context.expect_page() as opened:
        visit.card.get_by_role("link", name="Open at this passage").first.click()
    expect(opened.value.get_by_text("up to 48 hours")).to_be_in_viewport()

    visit.button(staff).click()
    expect(visit.verdict).to_have_text(re.compile("Not found|Not confirmed"))
    expect(visit.card).to_contain_text("100th employee in 1987")


def test_a_question_that_the_page_does_not_touch_is_not_found(quick, server):
    quick.ask("Who won the football World Cup in 1966?", server.add("/", GARDEN))
    expect(quick.verdict).to_have_text("Not found")
    expect(quick.chunks).to_contain_text([HOURS])


def test_chunks_come_first_and_an_answer_that_fails_the_check_never_does(visit, server, gemini):
    reply = threading.Event()
    gemini.replies = [lambda _: reply.wait(100) and says("It costs about a tenner, £10.", TICKET)]
    visit.use_gemini(KEY)
    visit.enter_url(server.add("/", GARDEN))
    visit.submit("How much is a ticket?")
    expect(visit.chunks).to_contain_text([TICKET])
    expect(visit.card.get_by_role("progressbar")).to_be_visible()
    reply.set()
    expect(visit.verdict).to_have_text("Not confirmed")
    expect(visit.card).to_contain_text(TICKET)
    assert "tenner" not in visit.page.content()


def test_an_unreadable_page_says_what_arrived_and_can_be_rendered(visit, server):
    shell = f'<body><div id="root"></div><script>root.innerHTML = "<p>{HOURS}</p>"</script>'
    visit.ask(WHEN, server.add("/", shell))
    expect(visit.verdict).to_have_text("Could not read the page")
    expect(visit.card).to_contain_text("scripts")
    visit.button("Render it in a browser").click()
    expect(visit.verdict).to_have_text("Answered")
    expect(visit.card).to_contain_text(HOURS)


def test_a_page_that_was_missing_can_be_tried_again(visit, server):
    visit.ask(WHEN, server.base + "/late")
    expect(visit.card).to_contain_text("404")
    server.add("/late", GARDEN)
    visit.button("Try again").click()
    expect(visit.verdict).to_have_text("Answered")
    expect(visit.status).to_contain_text("Walled garden · read")


def test_a_follow_up_carries_the_earlier_questions_of_its_own_page_only(visit, server, gemini):
    gemini.replies = [says(HOURS, HOURS), says(TICKET, TICKET), says(verdict="absent")]
    visit.use_gemini(KEY)
    visit.ask(WHEN, server.add("/", GARDEN))
    visit.ask("And how much is it?")
    assert WHEN in gemini.calls[-1].prompt
    expect(visit.card).to_contain_text(TICKET)
    earlier = visit.page.locator(".sm-earlier")
    earlier.locator("summary").first.click()
    expect(earlier.locator(".sm-quote")).to_contain_text(HOURS)

    visit.ask("Is there a café?", server.add("/other", GARDEN))
    assert WHEN not in gemini.calls[-1].prompt
    visit.button("Start a new conversation").click()
    expect(visit.page.locator(".sm-card")).to_have_count(0)


def test_several_urls_name_the_page_quoted_and_the_one_not_read(visit, server):
    other = article("Bakery", "<p>The bakery sells rye bread and buns.</p>")
    urls = [server.add("/garden", GARDEN), server.add("/bakery", other), server.base + "/gone"]
    visit.ask(WHEN, " ".join(urls))
    expect(visit.card.locator(".sm-quote").first).to_contain_text("/garden")
    expect(visit.card).to_contain_text("404")
    expect(visit.status).to_contain_text("/gone · not read")


def test_reading_starts_with_the_url_and_can_be_seen_and_repeated(visit, server):
    arrive = threading.Event()
    visit.enter_url(server.add("/", lambda _: arrive.wait(100) and Reply(GARDEN)))
    expect(visit.status).to_contain_text("Fetching")
    arrive.set()
    visit.button("What I read").click()
    expect(visit.dialog).to_contain_text(TICKET)
    assert server.hits("/") == 1
    server.add("/", GARDEN.replace("£7", "£8"))
    visit.button("Read it again").click()
    expect(visit.dialog).to_contain_text("costs £8")


def test_a_link_fills_the_form_and_fetches_nothing_until_enter(context, app, server):
    url = server.add("/", GARDEN)
    visit = Visit(context, f"{app.url}/?{urlencode({'url': url, 'q': WHEN})}")
    expect(visit.url).to_have_value(url)
    expect(visit.question).to_have_value(WHEN)
    visit.url.focus()
    visit.open_sidebar()
    expect(visit.status).to_be_hidden()
    assert server.requests == []
    visit.url.press("Enter")
    expect(visit.verdict).to_have_text("Answered")
    assert server.hits("/") == 1


def test_by_keyboard_at_phone_width_an_answer_is_got_copied_and_downloaded(visit, server):
    page, url = visit.page, server.add("/", GARDEN)
    page.set_viewport_size({"width": 360, "height": 740})
    visit.url.focus()
    page.keyboard.type(url + "\n")
    expect(visit.question).to_be_focused()
    page.keyboard.type(WHEN + "\n")
    expect(visit.verdict).to_have_text("Answered")
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")

    visit.button("Copy").press("Enter")
    expect(visit.button("Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert all(part in copied for part in (WHEN, f"“{HOURS}”", f"{url}#:~:text="))
    with page.expect_download() as download:
        visit.button("Download").press("Enter")
    assert download.value.path().read_text(encoding="utf-8") == copied
    visit.button("Show in chunk 1").press("Enter")
    expect(visit.chunks.first).to_be_focused()


def test_bad_input_gets_a_sentence_and_keeps_what_was_typed(visit, server, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(GARDEN, encoding="utf-8")
    visit.question.fill(WHEN)
    for typed, cause in [
        ("", "URL is empty"),
        (str(secret), "Local files are not read"),
        (secret.as_uri(), "reads no local files"),
    ]:
        visit.enter_url(typed)
        visit.question.press("Enter")
        expect(visit.status.get_by_role("alert")).to_contain_text(cause)
        expect(visit.question).to_have_value(WHEN)
    visit.enter_url(server.add("/", GARDEN))
    visit.button("What I read").wait_for()
    visit.submit(" ")
    expect(visit.status.get_by_role("alert")).to_contain_text("question is empty")
    visit.ask(WHEN, "site:nowhere")
    expect(visit.card.get_by_role("alert")).to_contain_text("No site is called")


def test_two_tabs_share_neither_keys_nor_conversations(visit, context, app, server, gemini):
    gemini.replies = [says(HOURS, HOURS)]
    visit.use_gemini(KEY)
    visit.ask(WHEN, server.add("/", GARDEN))
    expect(visit.card).to_contain_text("Model: gemini")
    calls = len(gemini.calls)

    other = Visit(context, app.url)
    other.open_sidebar()
    expect(other.sidebar).to_contain_text("Page text stays on this machine")
    expect(other.sidebar.get_by_label("Gemini key")).to_have_value("")
    other.use_gemini("")
    other.ask("How much is an adult ticket?", server.base + "/")
    expect(other.card).to_contain_text("key")
    assert len(gemini.calls) == calls
    assert WHEN not in other.page.content()
    assert "How much" not in visit.page.content()

    assert not files_holding(app.log.parent, KEY)
    assert KEY not in visit.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
