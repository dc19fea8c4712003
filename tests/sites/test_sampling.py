"""A crawl renders a sample of each kind of page, and the rest only where that changed the text."""

import threading

import pytest

from tests.support.server import Reply, article
from tests.support.site import prose, with_etag

IDLE = "<script>window.seen = true</script>"


def priced(price):
    return f'<p>It costs <b id="n">zero</b> pounds.</p><script>n.textContent = "{price}"</script>'


def serve(site, pages):
    site.page("/", to=pages)
    for path, body in pages.items():
        site.server.add(path, with_etag(article(path, prose(path) + body)))


def test_only_a_kind_whose_text_scripts_change_is_rendered_whole(site):
    shop = {f"/shop/p{n}": priced("ninety") for n in range(3)}
    serve(site, {f"/docs/p{n}": IDLE for n in range(6)} | shop)
    summary = site.crawl()
    assert (site.found("ninety"), site.found("zero")) == (set(shop), set())
    assert (summary.rendered, summary.fetched) == (2 + 3, 10)


def test_pages_read_before_their_kind_was_found_out_are_read_again_and_a_refresh_remembers(site):
    pages = {f"/shop/p{n}": IDLE for n in range(8)}
    serve(site, pages | {"/shop/p3": priced("ninety"), "/shop/p7": priced("ninety")})
    summary = site.crawl(delay=0.001)
    assert site.found("ninety") == {"/shop/p3", "/shop/p7"}
    assert (summary.fetched, summary.new, summary.unchanged, summary.changed_urls) == (9, 9, 0, [])

    site.page("/", to=["/shop/a", "/shop/b", "/shop/c"])
    for path, body in {"/shop/a": "", "/shop/b": "", "/shop/c": priced("eighty")}.items():
        site.server.add(path, article(path, prose(path) + body))
    site.server.add("/shop/p3", article("Gone plain", prose(3)))
    site.refresh()
    assert site.found("eighty") == {"/shop/c"}


def test_pages_to_read_again_outlast_an_interruption(site):
    serve(site, {f"/shop/p{n}": priced("ninety") if n in (3, 7) else IDLE for n in range(8)})
    stop, page = threading.Event(), site.server.pages["/shop/p2"]
    site.server.add("/shop/p2", [page, lambda request: stop.set() or page(request), page])
    assert site.crawl(delay=0.001, stop=stop).stopped == "interrupted"
    site.refresh(everything=False)
    assert site.found("ninety") == {"/shop/p3", "/shop/p7"}


def test_a_page_without_scripts_is_no_sample(site):
    serve(site, {f"/shop/p{n}": priced("ninety") * (n == 4) for n in range(5)})
    site.crawl(delay=0.001)
    assert site.found("ninety") == {"/shop/p4"}


CODE = "<pre>print(1)</pre><p id=n>Then run it.</p>"
CONTENTS = '<div id=n><h2>Topics</h2><ul><li><a href="#a">Getting started</a></li></ul></div>'


@pytest.mark.parametrize(
    ("body", "script", "rendered"),
    [
        (CODE, "n.insertAdjacentHTML('beforebegin', '<p>Copy</p><p>»</p>')", 2),
        (CONTENTS, "n.hidden = true", 2),
        ("<p id=n>Dogs are welcome.</p>", "n.hidden = true", 4),
        ("<p id=n>Dogs are welcome.</p>", "n.textContent = 'Dogs are not welcome.'", 4),
        ("<h2 id=n>From £11</h2><p>Book now.</p>", "n.textContent = 'From £19'", 4),
    ],
)
def test_scripts_that_only_decorate_a_page_need_no_browser(site, body, script, rendered):
    serve(site, {f"/docs/p{n}": f"{body}<script>{script}</script>" for n in range(4)})
    assert site.crawl().rendered == rendered


def test_folders_that_share_a_template_share_its_sample_and_another_template_gets_its_own(site):
    fill = "for (const b of document.querySelectorAll('.fee')) b.textContent = 'ninety'"
    script = f"<script>{fill}</script>"
    guides = {
        f"/part{n}/p{m}": f"<h2 id=s{'x' * n}>More</h2>{script}" for n in range(4) for m in "12"
    }
    serve(site, guides)
    assert site.crawl(delay=0.001).rendered == 2

    shop = {f"/shop/p{n}": f"<p>It costs <b class=fee>some</b> pounds.</p>{script}" for n in "12"}
    serve(site, guides | shop)
    site.crawl(delay=0.001)
    assert site.found("ninety") == set(shop)


def test_an_anchor_before_a_heading_makes_no_new_template(site):
    def guide(name):
        return f"<section><span id={name}></span><h2>More</h2><p>Read on.</p></section>{IDLE}"

    serve(site, {f"/{name}/p{n}": guide(name) for name in ("oak", "elm", "ash") for n in "12"})
    assert site.crawl(delay=0.001).rendered == 2


def linked(site, path, source):
    kind = "text/css" if path.endswith("css") else "text/javascript"
    site.server.add(path, Reply(source, headers={"Content-Type": kind, "ETag": '"1"'}))
    is_sheet = kind == "text/css"
    return f"<link rel=stylesheet href={path}>" if is_sheet else f"<script src={path}></script>"


def guides(code):
    """Folders that differ in a class, for which no code asks."""
    body = "<p class={}>Read on.</p>"
    return {f"/{tree}/p{n}": body.format(tree) + code for tree in ("oak", "elm") for n in "12"}


FILL = "for (const b of {}) b.textContent = 'ninety'"


@pytest.mark.parametrize(
    ("path", "source", "slot"),
    [
        ("/a.js", FILL.format("document.querySelectorAll('p > b.fee, i')"), "class=fee"),
        ("/a.js", FILL.format("document.getElementsByClassName(`fee`)"), "class='big fee'"),
        ("/a.js", FILL.format("document.querySelectorAll('.fee-' + 'day')"), "class=fee-day"),
        ("/a.js", FILL.format("document.querySelectorAll(`#${'day'}-fee`)"), "id=day-fee"),
        ("/a.js", FILL.format("document.querySelectorAll('[class*=fee]')"), "class=day_fee"),
        ("/a.css", "[id^='fee']::after {content: ' ninety'}", "id=fee-day"),
        ("/a.js", "if (window.fee) fee.textContent = 'ninety'", "id=fee"),
        ("/a.css", ".oak {color: red} @media all {.fee::after {content: ' ninety'}}", "class=fee"),
    ],
)
def test_only_a_class_or_id_that_the_linked_code_names_calls_for_a_sample(site, path, source, slot):
    code = linked(site, path, source)
    shop = {f"/shop/p{n}": f"<p>It costs <b {slot}>some</b> pounds.</p>{code}" for n in "12"}
    serve(site, guides(code) | shop)
    assert site.crawl(delay=0.001).rendered == 2 + len(shop)
    assert site.found("ninety") == set(shop)


def test_scripts_that_fetch_data_may_name_any_class(site):
    site.text("/slot", ".fee")
    fill = FILL.format("document.querySelectorAll(await (await fetch('/slot')).text())")
    code = linked(site, "/a.js", f"(async () => {{ {fill} }})()")
    serve(site, guides(code) | {"/shop/p": f"<p>It costs <b class=fee>some</b> pounds.</p>{code}"})
    site.crawl(delay=0.001)
    assert site.found("ninety") == {"/shop/p"}


def test_a_crawl_on_several_workers_finds_what_scripts_write(site):
    shop = {f"/shop/p{n}": priced("ninety") for n in range(3)}
    serve(site, {f"/docs/p{n}": IDLE for n in range(22)} | shop)
    summary = site.crawl()
    assert (site.found("ninety"), site.found("zero")) == (set(shop), set())
    assert summary.fetched == summary.new == 26
    assert summary.rendered < 13


def test_a_sample_that_is_read_in_part_leaves_its_code_known(site):
    code = linked(site, "/a.js", "window.seen = true")
    first = {f"/ash/p{n}": f"<p>Read on.</p>{code}" for n in "12"}
    serve(site, first | {"/birch/p": f"<p>Loading…</p>{code}"} | guides(code))
    assert site.crawl(delay=0.001).rendered == 3
