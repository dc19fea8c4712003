import json
import shlex
import sys
from pathlib import Path

import pytest

import scrapemind
from tests.support.gemini import ended, says
from tests.support.server import Reply, article
from tests.support.terminal import PLANS, PRICE, run, run_json

COST, CALL = "The Team plan costs £40 a month.", "Call us for a quote."
DEARER, ELSEWHERE = PLANS.replace("£40", "£45"), PLANS.replace("30 days", "14 days")
ABSENT, UNSURE = says(verdict="absent"), says(verdict="unsure")


@pytest.fixture
def edit(server, chat):
    """The price is tracked. Serve another page, with the model's replies, and check it."""
    chat.replies = [says("", COST, key="£40")]
    scrapemind.track(server.add("/plans", PLANS), PRICE)

    def edit(page, *replies):
        server.add("/plans", page)
        chat.replies = list(replies)
        return scrapemind.changes()

    return edit


def stored_bytes(settings):
    return b"".join(file.read_bytes() for file in settings.home.rglob("*") if file.is_file())


def test_the_local_model_tells_a_new_price_once(server):
    url = server.add("/plans", PLANS)
    assert "£40" in run("track", url, PRICE).stdout
    assert run_json("changes") == (0, [])
    server.add("/plans", DEARER)
    code, [change] = run_json("changes")
    assert (code, change["id"], change["url"], change["question"]) == (1, 1, url, PRICE)
    assert "£40" in change["before"]["value"] and "£45" in change["after"]["value"]
    assert run_json("changes") == (0, [])
    assert "£40 a month → £45 a month" in run("changes", "--past").stdout
    assert "£45" in run("track", "--list").stdout
    assert run("track", "--remove", 1).exit_code == 0
    assert run("track", "--remove", 1).exit_code == 2
    assert scrapemind.tracked() == scrapemind.past_changes() == []


def test_a_count_changes_with_a_row_that_is_not_quoted(server, chat):
    def serve(lamps):
        items = "".join(f"<li>Brass lamp number {n}" for n in range(100, 100 + lamps))
        return server.add("/lamps", article("Shop", f"<h2>Lamps</h2><ul>{items}</ul>"))

    assert scrapemind.track(serve(30), "How many lamps are there?").answer.count == 30
    serve(31)
    assert "30 → 31" in run("changes").stdout


def test_a_changed_page_is_read_once_for_each_selector(server, chat, settings):
    def serve(price):
        cost = COST.replace("£40", price)
        chat.replies = [says("", cost, key=price)]
        return server.add("/plans", article("Plans", f'<div><p id="cost">{cost}</div>'))

    url = serve("£40")
    for n, selector in enumerate(("#cost", "#cost", "div")):
        question = f"What does the Team plan cost for {n + 2} people?"
        scrapemind.track(url, question, settings=settings.replace(selector=selector))
    hits = server.hits("/plans")
    serve("£45")
    assert ["£45" in one.after.value for one in scrapemind.changes().changes] == [True] * 3
    assert server.hits("/plans") == hits + 2


def test_an_unchanged_page_costs_no_model_time(edit, chat, server):
    scrapemind.clear_answers()
    report = edit(PLANS)
    assert (report.checked, report.changes) == (1, [])
    assert (len(chat.calls), server.hits("/plans")) == (1, 2)


@pytest.mark.parametrize("mood", [ABSENT, UNSURE, says("", "It includes ten seats.", key="ten")])
def test_an_edit_elsewhere_is_no_change_whatever_the_model_says(edit, mood):
    report = edit(ELSEWHERE, mood, mood)
    assert report.changes == report.unchecked == []
    assert scrapemind.tracked()[0].answer.value == "£40 a month"


def test_a_price_that_gives_way_to_other_words_is_shown_with_them(edit):
    [change] = edit(PLANS.replace(COST, CALL), ABSENT, ABSENT).changes
    assert change.after.status == "not_found"
    assert [quote.text for quote in change.after.quotes] == [CALL]
    assert f"£40 a month → not found: “{CALL}”" in run("changes", "--past").stdout
    assert edit(ELSEWHERE.replace(COST, CALL), UNSURE).changes == []
    assert "£45" in edit(DEARER).changes[0].after.answer


def test_new_words_that_say_otherwise_are_a_change_though_the_old_stand(edit):
    news = "From May the Team plan costs £50 a month."
    page = PLANS.replace("<h2>Refunds", f"<h2>News</h2><p>{news}</p><h2>Refunds")
    [change] = edit(page, says("", news, key="£50")).changes
    assert change.after.value == "£50 a month"


def test_the_same_words_under_another_heading_are_judged_again(edit):
    assert not edit(PLANS.replace("Prices", "Our prices"), says("", COST, key="£40")).changes
    assert edit(PLANS.replace("Prices", "Former prices"), ABSENT, ABSENT).changes


def test_of_a_tables_row_only_the_cell_asked_about_counts(server, chat):
    def serve(price, seats):
        head = "<tr><th>Plan</th><th>Price</th><th>Seats</th></tr><tr><td>Solo<td>£9<td>1</tr>"
        row = f"<tr><td>Team</td><td>{price}</td><td>{seats}</td></tr>"
        chat.replies = [says("", f"| Team | {price} | {seats} |", key=price)]
        return server.add("/plans", article("Plans", f"<table>{head}{row}</table>"))

    assert scrapemind.track(serve("£40", 10), PRICE).answer.value == "£40"
    serve("£40", 12)
    assert scrapemind.changes().changes == []
    serve("£45", 12)
    assert scrapemind.changes().changes[0].after.value == "£45"


def test_an_item_that_joins_or_leaves_a_list_is_a_change(server, chat):
    def serve(*colours):
        items = "".join(f"<li>{colour}</li>" for colour in colours)
        chat.replies = [says("", *colours)]
        page = article("Kettle", f"<p>The kettle comes in these colours:</p><ul>{items}</ul>")
        return server.add("/kettle", page)

    scrapemind.track(serve("Brick red", "Sky blue"), "Which colours does the kettle come in?")
    serve("Brick red", "Sky blue", "Moss green")
    assert "Moss green" in scrapemind.changes().changes[0].after.answer
    serve("Brick red", "Moss green")
    assert "Sky blue" not in scrapemind.changes().changes[0].after.answer


def test_a_not_found_that_becomes_an_answer_is_a_change(server, chat):
    chat.replies = [ABSENT, ABSENT]
    url = server.add("/plans", PLANS.replace(COST, ""))
    assert scrapemind.track(url, PRICE).answer.status == "not_found"
    chat.replies = []
    server.add("/plans", PLANS)
    [change] = scrapemind.changes().changes
    assert (change.before.status, change.after.status) == ("not_found", "answered")


@pytest.mark.parametrize(
    "outage", [Reply("Oops", 500), article("Sorry", "<p>We are down for maintenance today.</p>")]
)
def test_an_outage_is_told_as_one_and_is_no_change(edit, outage):
    report = edit(outage, ABSENT, ABSENT)
    assert (report.checked, report.changes) == (0, [])
    assert report.unchecked[0].answer.value == "£40 a month"
    result = run("changes")
    assert result.exit_code == 0 and "Could not check" in result.stderr
    assert edit(PLANS) == scrapemind.ChangeReport(checked=1, changes=[], unchecked=[])


def test_a_model_that_fails_puts_the_judgement_off(edit):
    report = edit(DEARER, *[ended("SAFETY")] * 3)
    assert report.unchecked and not report.changes
    assert edit(DEARER).changes


def test_a_page_that_goes_and_comes_back_is_told_each_time(edit):
    [change] = edit(Reply("Not found", 404)).changes
    assert change.after.status == "gone"
    assert edit(Reply("Not found", 404)).changes == []
    assert edit(PLANS).changes[0].after.status == "answered"


def test_a_page_that_leaves_a_site_is_told_by_refresh(server, chat):
    server.add("/plans", PLANS)
    home = article("Home", '<p>We open at nine. See <a href="/plans">what we offer</a>.</p>')
    scrapemind.crawl(server.add("/", home), name="shop", delay=0)
    scrapemind.track(scrapemind.Site("shop"), PRICE)
    server.add("/plans", Reply("Gone", 410))
    chat.replies = [ABSENT, ABSENT]
    assert "page gone" in run("refresh", "shop", "--all").stdout


def test_tracking_again_loses_no_change(edit, server):
    again = run_json("track", server.add("/plans", DEARER), PRICE)[1]
    assert [one["id"] for one in again] == [1]
    assert len(scrapemind.changes().changes) == 1


def test_an_unreadable_page_is_not_tracked(server):
    assert run("track", f"{server.base}/missing", PRICE).exit_code == 4
    assert scrapemind.tracked() == []


def test_credentials_are_not_kept_and_go_nowhere_else(edit, server, settings):
    header = "-H", "X-Token: sesame-123"
    assert "none are kept" in run("track", server.add("/mine", PLANS), PRICE, *header).stdout
    [unchecked] = edit(PLANS).unchecked
    assert "credentials" in unchecked.problem and server.hits("/mine") == 1
    server.add("/mine", DEARER)
    assert run("changes", *header).exit_code == 1
    assert {r.path for r in server.requests if "sesame-123" in r.headers.values()} == {"/mine"}
    assert b"sesame-123" not in stored_bytes(settings)


def test_refresh_names_the_change_and_hands_it_to_a_command(edit, server):
    server.add("/plans", PLANS.replace("£40 a month", "£45 a month $(touch owned)"))
    keep = "import sys; open('told.json', 'wb').write(sys.stdin.buffer.read())"
    hook = shlex.join([sys.executable, "-c", keep])
    code, [summary] = run_json("refresh", "--all", "--on-change", hook)
    assert code == 0 and summary["changed_answers"] == [json.loads(Path("told.json").read_bytes())]
    assert not Path("owned").exists()
    assert run_json("refresh", "--all")[1][0]["changed_answers"] == []
    assert run("changes").exit_code == 1

    server.add("/plans", PLANS)
    failed = run("refresh", "--all", "--on-change", "false")
    assert failed.exit_code == 5 and "exited with 1" in failed.stderr and PRICE in failed.stdout
    assert run("refresh", "--on-change", "no-such-program").exit_code == 2


def test_forget_erases_tracked_answers_down_to_the_bytes(edit, server, settings):
    assert edit(DEARER).changes
    assert scrapemind.forget(f"{server.base}/plans").tracked == 1
    assert scrapemind.tracked() == scrapemind.past_changes() == []
    assert b"Team plan" not in stored_bytes(settings)


def test_a_sites_answer_is_tracked_and_goes_with_its_page(server, chat, settings):
    opening = '<p>The office opens at nine.</p><p>See <a href="/plans">what we offer</a>.</p>'
    url = server.add("/plans", PLANS)
    scrapemind.crawl(server.add("/", article("Home", opening)), name="shop", delay=0)
    assert run("track", "--site", "shop", PRICE).exit_code == 0
    assert run("track", "--site", "shop", "When does the office open?").exit_code == 0
    asked = len(chat.calls)
    assert run("changes").exit_code == 0 and len(chat.calls) == asked
    server.add("/plans", DEARER)
    [change] = scrapemind.changes("shop").changes
    assert (change.site, change.url) == ("shop", url) and "£45" in change.after.answer
    assert scrapemind.forget(url).tracked == 1
    assert [one.id for one in scrapemind.tracked()] == [2]
    assert b"plan costs" not in stored_bytes(settings)
