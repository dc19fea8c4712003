"""The sidebar's library in a real browser."""

import threading
import zipfile

from playwright.sync_api import expect

from tests.support.app import Visit
from tests.support.server import Reply, article

FACTS = {
    "pond": "The pond is home to 14 mandarin ducks.",
    "maze": "The hedge maze was planted in 1822.",
}


def serve_park(server):
    for name, fact in FACTS.items():
        server.add(f"/park/{name}", article(f"The {name}", f"<p>{fact}</p>"))
    links = "".join(f'<a href="{name}">The {name}</a> ' for name in FACTS)
    return server.add("/park/", article("Park", f"<p>Welcome to the park. See: {links}</p>"))


def test_a_site_is_crawled_asked_refreshed_reported_exported_and_forgotten(visit, app, server):
    visit.open_sidebar()
    visit.crawl(serve_park(server), "park")
    expect(visit.sidebar).to_contain_text("park: 3 new or changed")

    visit.entry("park").get_by_role("button", name="Ask this site").click()
    expect(visit.url).to_have_value("site:park")
    visit.ask("When was the hedge maze planted?")
    expect(visit.card.locator(".sm-quote").first).to_contain_text(FACTS["maze"])

    server.add("/park/pond", server.pages["/park/pond"].replace("14", "15"))
    visit.choose("park", "Refresh")
    expect(visit.sidebar).to_contain_text("1 new or changed, 2 unchanged")
    visit.choose("park", "History")
    expect(visit.dialog.locator("del")).to_contain_text("14 mandarin")
    expect(visit.dialog.locator("ins")).to_contain_text("15 mandarin")
    visit.close_dialog()

    visit.choose("park", "Report")
    expect(visit.dialog.locator("dl > div").first).to_have_text("Pages3")
    ages = visit.dialog.get_by_role("table", name="Pages by age")
    expect(ages.get_by_role("row").first).to_contain_text("3")
    visit.close_dialog()

    visit.choose("park", "Export")
    with visit.page.expect_download() as download:
        visit.button("Download the export").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert any(b"15 mandarin" in archive.read(name) for name in archive.namelist())

    visit.choose("park", "Forget")
    expect(visit.dialog).to_contain_text("3 pages and 4 versions")
    visit.button("Keep it").click()
    expect(visit.dialog).to_be_hidden()
    visit.choose("park", "Forget")
    visit.button("Forget it").click()
    expect(visit.sidebar).to_contain_text("Forgot park")
    expect(visit.entry("park")).to_have_count(0)
    assert "1822" not in visit.page.content()
    assert not any(b"mandarin" in f.read_bytes() for f in app.home.rglob("*") if f.is_file())


def test_a_crawl_outlives_its_tab_and_can_be_stopped_from_another(visit, context, app, server):
    def endless(handler):
        number = int(handler.path.rpartition("/")[2] or 0)
        started.set()
        body = f'<p>Bench {number} seats {number + 2}. <a href="{number + 1}">Next</a></p>'
        return Reply(article(f"Bench {number}", body), delay=0.3)

    started = threading.Event()
    server.fallback = lambda h: endless(h) if h.path.startswith("/b/") else Reply("", 404)
    visit.open_sidebar()
    visit.crawl(server.base + "/b/", "benches")
    expect(visit.sidebar.get_by_role("progressbar")).to_be_visible()
    assert started.wait(100)
    visit.page.close()

    other = Visit(context, app.url)
    other.open_sidebar()
    expect(other.sidebar).to_contain_text("Crawling")
    other.crawl(serve_park(server), "second")
    expect(other.sidebar.get_by_role("alert")).to_contain_text("library is busy")
    other.button("Stop").click()
    expect(other.sidebar).to_contain_text("Stopped. benches")


def test_a_scope_file_cannot_be_typed_into_the_crawl_form(visit, server, tmp_path):
    scope = tmp_path / "scope.toml"
    scope.write_text(f'seeds = ["{serve_park(server)}"]', encoding="utf-8")
    visit.open_sidebar()
    visit.crawl(str(scope), "scoped")
    expect(visit.sidebar.get_by_role("alert")).to_contain_text("Local files are not read")
    assert server.requests == []
