from pathlib import Path

from tests.support.server import Reply, article
from tests.support.terminal import PLANS, run, run_json


def test_prints_markdown_and_stores_nothing(plans, settings):
    result = run("read", plans)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("# Larkspur plans\n\n## Prices\n\nThe Team plan costs £40")
    assert not settings.home.exists()


def test_json_has_the_documented_keys(plans):
    code, [page] = run_json("read", plans)
    expected = {"url": plans, "final_url": plans, "status": "ok", "reason": None}
    expected |= {"http_status": 200, "title": "Larkspur plans", "links": [], "rendered": False}
    assert code == 0
    assert expected.items() <= page.items()
    assert "£40" in page["markdown"]


def test_an_unreadable_page_leaves_standard_output_empty(server):
    result = run("read", server.add("/gone", Reply("No such page", 404)))
    assert (result.exit_code, result.stdout) == (4, "")
    assert "404" in result.stderr


def test_several_urls_give_a_result_each_in_order(server, plans):
    slow = server.add("/slow", Reply(PLANS, delay=0.2))
    code, pages = run_json("read", slow, "not a url", f"{server.base}/gone", plans)
    assert code == 4
    assert [page["status"] for page in pages] == ["ok", "unreadable", "unreadable", "ok"]
    assert (pages[0]["url"], pages[3]["url"]) == (slow, plans)


def test_urls_come_from_standard_input_as_people_save_them(plans):
    Path("saved.html").write_text(PLANS, "utf-8")
    code, pages = run_json("read", "-", stdin=f"\ufeff{plans}\r\n\r\nsaved.html\r\n")
    assert code == 0
    assert [page["title"] for page in pages] == ["Larkspur plans"] * 2


def test_a_selector_picks_the_content(server):
    url = server.add("/", article("Two", "<p id=a>The first part.</p><p id=b>The second.</p>"))
    assert run("read", url, "--selector", "#b").stdout == "The second.\n"


def test_a_screenshot_is_saved(plans):
    assert run("read", plans, "--screenshot", "page.png").exit_code == 0
    assert Path("page.png").read_bytes().startswith(b"\x89PNG")
