"""Verify, Compare, and being told of a change."""

import csv
import io

from playwright.sync_api import expect

import scrapemind
from tests.support.app import Visit
from tests.support.gemini import says
from tests.support.server import article

PRICE, DOGS = "The yearly pass costs $30.", "Dogs travel on the lower deck."
PASSES = article("Passes", f"<p>{PRICE}</p><h2>Dogs</h2><p>{DOGS}</p>")
COST = "What does the yearly pass cost?"


def downloaded(visit, name):
    with visit.page.expect_download() as download:
        visit.button(name).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_draft_is_shown_with_each_verdict_and_its_passage(quick, server, gemini):
    page = quick.page
    gemini.replies = [
        says("Yes", DOGS, yes_no="yes"),
        says("No", PRICE, yes_no="no"),
        says(verdict="absent"),
    ]
    quick.enter_url(url := server.add("/", PASSES))
    quick.question.fill("Half a question")
    quick.do("Verify", f"{DOGS} The yearly pass costs $45.\n\nThe <b>captain</b> was born in Oslo.")
    expect(quick.url).to_have_value(url)

    marked, cards = page.locator(".sm-claimed"), page.locator(".sm-draft .sm-claim")
    expect(cards.locator(".sm-verdict")).to_have_text(["Supported", "Contradicted", "Not found"])
    for claim, line in zip(marked.all(), ("solid", "wavy", "dotted"), strict=True):
        expect(claim.locator("u")).to_have_css("text-decoration-style", line)
    expect(marked.nth(1).locator("b")).to_contain_text("45")
    expect(cards.nth(1).locator("blockquote b")).to_contain_text("30")
    draft, passage = marked.first.bounding_box(), cards.first.bounding_box()
    assert draft["x"] + draft["width"] <= passage["x"]
    quick.button("Claim 2: Contradicted").press("Enter")
    expect(cards.nth(1)).to_be_focused()
    assert "Contradicted" in downloaded(quick, "Markdown")

    page.get_by_role("radio", name="Ask").click()
    expect(quick.question).to_have_value("Half a question")
    quick.ask(COST)


def test_pages_are_compared_in_a_table_whose_cells_open_to_their_quotes(quick, server):
    dear = server.add("/dear", PASSES.replace("$30", "$45").replace("Passes", "Dear"))
    quick.enter_url(f"{server.add('/', PASSES)} {dear} {server.base}/gone")
    quick.do("Compare", f"{COST}\n\nWho owns that harbour?")
    expect(quick.button("Excel")).to_be_visible()
    cells = quick.page.locator(".sm-comparison td > details")
    expect(cells.locator("> summary")).to_contain_text(
        ["$30", "not found", "$45", "not found", "could not read", "could not read"]
    )
    cells.nth(2).locator("summary").press("Enter")
    expect(cells.nth(2).get_by_role("link", name="Open at this passage")).to_be_visible()
    rows = list(csv.reader(io.StringIO(downloaded(quick, "CSV"))))
    assert rows[2][0] == dear
    assert "$45" in rows[2][1]

    quick.page.set_viewport_size({"width": 360, "height": 740})
    assert quick.page.locator(".sm-comparison").evaluate("e => e.scrollWidth <= e.clientWidth")
    quick.page.set_viewport_size({"width": 1280, "height": 720})
    server.add("/dear", PASSES.replace("$30", "$50"))
    quick.choose("Dear", "Refresh")
    quick.button("Compare again").click()
    expect(cells.nth(2)).to_contain_text("$50")


def test_a_tracked_answer_that_changes_is_shown_in_the_library(quick, context, app, server):
    quick.ask(COST, server.add("/", PASSES))
    other = Visit(context, app.url)
    other.open_sidebar()
    quick.button("Tell me if this changes").click()
    tracked = other.sidebar.locator(".sm-entry.tracked")
    expect(tracked).to_contain_text("$30")

    server.add("/", PASSES.replace("$30", "$45"))
    quick.button("Check for changes").click()
    expect(quick.job).to_contain_text("1 change")
    expect(tracked).to_contain_text("Changed")
    other.button("What changed").click()
    expect(other.dialog.get_by_label("Before")).to_contain_text(PRICE)
    expect(other.dialog.get_by_label("Now")).to_contain_text("costs $45")
    other.close_dialog()
    other.button("Stop tracking").click()
    expect(quick.sidebar).not_to_contain_text("Tracked answers")

    quick.ask("And where do they travel, the dogs?")
    quick.button("Tell me if this changes").click()
    quick.dialog.get_by_role("textbox").fill("Where do dogs travel?")
    quick.button("Track it").click()
    expect(tracked).to_contain_text("Where do dogs travel?")
    other.button("Stop tracking").click()
    expect(quick.button("Tell me if this changes")).to_be_visible()


def test_an_earlier_answer_about_another_page_can_be_tracked(quick, app, server):
    quick.ask(COST, url := server.add("/", PASSES))
    quick.ask("Where do dogs travel?", server.add("/other", PASSES))
    offers = quick.button("Tell me if this changes")
    expect(offers).to_have_count(1)
    quick.earlier.locator("summary").first.click()
    expect(offers).to_have_count(2)
    offers.last.click()
    expect(quick.page.locator(".st-key-earlier").get_by_text("Tracked.")).to_be_visible()
    (tracked,) = scrapemind.tracked(settings=app.settings)
    assert (tracked.url, tracked.question) == (url, COST)
