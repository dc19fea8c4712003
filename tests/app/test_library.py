"""The sidebar's library in a real browser."""

import re
import threading
import zipfile

from playwright.sync_api import expect

import scrapemind
from tests.support.app import Visit
from tests.support.server import Reply, article
from tests.support.stored import files_holding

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
    expect(visit.page.locator("body")).not_to_contain_text("1822")
    assert not files_holding(app.home, "mandarin")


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


def test_what_is_forgotten_goes_from_every_tab_with_its_export(quick, context, app, site):
    site.page("/", FACTS["maze"])
    site.crawl(name="broken", embed=True)
    quick.ask("When was the hedge maze planted?", "site:Broken")
    quick.choose("broken", "Export")
    expect(quick.button("Download the export")).to_be_visible()

    other = Visit(context, app.url)
    other.open_sidebar()
    other.forget("broken")
    expect(quick.card).to_have_count(0)
    expect(quick.button("Download the export")).to_have_count(0)
    expect(quick.url).to_have_value("")
    expect(quick.page.locator("body")).not_to_contain_text("1822")


def test_a_refresh_names_its_pages_and_history_and_the_report_keep_them(visit, site):
    paths = site.pages(6)
    site.crawl()
    site.crawl(name="twin")
    site.page("/", to=[*paths, "/late"])
    site.page("/late")
    site.page("/p0", "It holds another fact.")
    site.server.add("/p1", Reply("", 404))
    site.server.add("/p2", Reply("", 403))
    visit.open_sidebar()
    visit.choose(re.compile("^site"), "Refresh")
    for what, path in {
        "Added": "/late",
        "Changed": "/p0",
        "Removed": "/p1",
        "Failed": "/p2",
    }.items():
        expect(visit.job.locator("details", has_text=what)).to_contain_text(path)

    visit.choose(re.compile("^site"), "Report")
    expect(visit.dialog.locator("details", has_text="Failed or gone")).to_contain_text("/p1")
    visit.close_dialog()
    visit.choose(re.compile("^site"), "History")
    for path, event in {"/late": "New", "/p0": "Changed", "/p1": "Removed"}.items():
        expect(visit.dialog.get_by_role("row").filter(has_text=path)).to_contain_text(event)
    expect(visit.dialog).to_contain_text("in site")
    expect(visit.dialog).not_to_contain_text("in twin")
    visit.button("Forget this page").click()
    visit.button("Forget it").click()
    expect(visit.job).to_contain_text("Forgot 127.0.0.1")


def test_refresh_finishes_a_crawl_and_an_empty_limit_lifts_the_last_one(visit, site):
    site.pages(3, "/docs/")
    site.server.add("/start", Reply("", 302, {"Location": "/docs/"}))
    (stop := threading.Event()).set()
    site.crawl("/start", name="cut", stop=stop)
    site.crawl("/docs/", name="short", max_pages=2)
    visit.open_sidebar()
    expect(visit.entry("cut")).to_contain_text("unfinished")
    visit.choose("cut", "Refresh")
    expect(visit.job).to_contain_text("4 new or changed")
    expect(visit.entry("cut")).not_to_contain_text("unfinished")

    expect(visit.entry("cut")).not_to_contain_text("page limit")
    expect(visit.entry("short")).to_contain_text("stopped at its page limit")
    visit.choose("short", "Refresh")
    expect(visit.job).to_contain_text("a higher “Page limit”")
    visit.crawl(site.base + "/docs/", "short")
    expect(visit.entry("short")).to_contain_text("4 pages")
    expect(visit.entry("short")).not_to_contain_text("page limit")

    visit.crawl(site.base + "/mistyped/", "typo")
    expect(visit.job).to_contain_text("No page was taken")
    expect(visit.entry("typo")).to_have_count(0)


def test_a_page_that_was_gone_comes_back_and_is_exported_in_view_by_its_name(visit, app, site):
    site.pages(2)
    site.page("/p1", "It holds fact0.", like="/p0")
    for name in "abcde":
        site.crawl(name=f"copy-{name}")
    scrapemind.index(site.base + "/p0", settings=app.settings)
    site.server.add("/p0", Reply("", 404))
    visit.open_sidebar()
    visit.choose("About /p0", "Refresh")
    expect(visit.entry("/p0")).to_contain_text("Gone from its site")
    site.page("/p0", "It is back.")
    visit.choose("/p0", "Refresh")
    expect(visit.entry("/p0")).not_to_contain_text("Gone from its site")

    visit.choose("/p0", "Export")
    expect(visit.button("Download the export")).to_be_in_viewport()
    with visit.page.expect_download() as download:
        visit.button("Download the export").click()
    assert "-p0-" in download.value.suggested_filename
    with zipfile.ZipFile(download.value.path()) as archive:
        assert any(b"It is back." in archive.read(name) for name in archive.namelist())

    visit.button("Dismiss").click()
    expect(visit.entry("copy-a")).to_contain_text("2 pages")
    visit.choose("copy-a", "Report")
    expect(visit.dialog.locator("dl > div").first).to_have_text("Pages2")
