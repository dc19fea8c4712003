import pytest

from scrapemind.errors import ScrapeMindError
from scrapemind.passage_links import passage_link
from scrapemind.reading import limits, read
from scrapemind.reading.browser.launch import SWITCHES, find_browser
from scrapemind.settings import Settings
from tests.support.server import Reply, article

FEE = "The fee is 12 pounds."


def shell(script, head=""):
    """An empty app, whose script may call `show(html)`."""
    return (
        f"<!doctype html><title>App</title>{head}<div id=root></div><script>"
        f"const show = html => root.innerHTML = html; {script}</script>"
    )


@pytest.mark.parametrize(
    ("extra", "look", "rendered", "changed"),
    [
        ("", True, False, False),
        ("<script>1</script>", False, False, False),
        ("<script>1</script>", True, True, False),
        ("<script>document.write('<p>Dogs go free.</p>')</script>", True, True, True),
    ],
)
def test_a_whole_page_is_looked_at_if_it_may_differ(server, reader, extra, look, rendered, changed):
    page = reader.read(server.add("/", article("Fees", f"<p>{FEE * 9}</p>{extra}")), look=look)

    assert (page.status, page.rendered, page.render_changed) == ("ok", rendered, changed)


def test_waits_for_timers_and_data_and_loads_no_pictures(server, reader):
    server.add("/fee", Reply(FEE, delay=0.3))
    script = """show('<p>Prices are on their way to you.</p><img src=/a.png>');
        setTimeout(async () => show(await (await fetch('/fee')).text()), 500)"""

    page = reader.read(server.add("/", Reply(shell(script), headers={"ETag": '"1"'})))

    assert (page.markdown, page.rendered, page.render_aborted, page.etag) == (FEE, True, False, "")
    assert page.render_seconds > 0
    assert (server.hits("/"), server.hits("/a.png")) == (1, 0)


def test_a_linked_style_sheet_can_raise_a_digit_or_part_two_numbers(server, reader):
    css = ".e {vertical-align: super} .row {display: flex}"
    server.add("/app.css", Reply(css, headers={"Content-Type": "text/css"}))
    script = """show(`<p>10<span class=e>6</span> of it are used.
        <p class=row><span>20</span><span>45</span>`)"""

    page = reader.read(server.add("/", shell(script, "<link rel=stylesheet href=/app.css>")))

    assert page.markdown == "10^6 of it are used.\n\n20 45"


def test_reads_what_is_drawn(server, reader):
    css = ".a p {display: none} b {text-decoration: line-through} p.hidden {display: block}"
    server.add("/app.css", Reply(css, headers={"Content-Type": "text/css"}))
    server.add("/inner/frame", "<p>Dogs go free, as <a href=rules>the rules</a> say.</p>")
    script = """show(`<div class=a><p>The code is COMET.</div><p>It costs <b>£15</b> £12.
        <p class=hidden>Bikes are welcome.</p><x-card>Sunday</x-card>
        <iframe src=/inner/frame></iframe>`);
        document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML =
            '<p>Closed on <slot>Monday</slot>.</p>'"""

    page = reader.read(server.add("/", shell(script, "<link rel=stylesheet href=/app.css>")))

    assert [block.text for block in page.blocks] == [
        "It costs ~~£15~~ £12.",
        "Bikes are welcome.",
        "Closed on Sunday.",
        "Dogs go free, as the rules say.",
    ]
    assert page.links == [server.base + "/inner/rules"]


def test_reads_a_frameset(server, reader):
    server.add("/body", f"<p>{FEE}</p>")

    assert reader.read(server.add("/", "<frameset><frame src=/body></frameset>")).markdown == FEE


def test_an_apps_route_is_kept(server, reader):
    url = server.add("/", shell("show(`<p>You are at ${location.hash}.</p>`)")) + "#/fees"

    page = reader.read(url)

    assert (page.url, page.markdown) == (url, "You are at #/fees.")


@pytest.mark.parametrize(
    ("target", "status"),
    [
        (f"<p>{FEE}</p>", "ok"),
        (Reply(FEE, headers={"Content-Type": "text/plain"}), "ok"),
        (Reply(f"<p>{FEE}</p>", 404), "unreadable"),
    ],
    ids=["page", "file", "error"],
)
def test_follows_a_script_to_another_page(server, reader, target, status):
    url = server.add("/b", target)

    page = reader.read(server.add("/", shell("location.replace('/b')")))

    assert (page.final_url, page.status) == (url, status)
    assert FEE in (page.reason or page.markdown)


def test_a_scripts_move_can_be_vetoed(server, reader):
    page = reader.read(server.add("/", shell("location = '/b'")), may_follow=lambda url: False)

    assert (page.problem, page.final_url, server.hits("/b")) == ("refused", server.base + "/b", 0)


def test_a_page_that_is_still_loading_is_partial(server, reader, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_SECONDS", 6)
    server.add("/slow", Reply(delay=30))

    page = reader.read(server.add("/", shell(f"show('<p>{FEE}</p>'); fetch('/slow')")))

    assert (page.status, page.render_aborted, page.markdown) == ("partial", True, FEE)


def test_all_traffic_obeys_the_guard_and_secrets_stay_at_home(server, network, at, tmp_path):
    private, own = at("intranet.test", "/secret"), at("shop.test")
    server.add("/to-private", Reply(status=302, headers={"Location": private}))
    server.add("/to-other", Reply(status=302, headers={"Location": at("other.test", "/other")}))
    network.names["www.google-analytics.com"] = ["8.3.3.3"]
    script = f"""
        const socket = new WebSocket('{private.replace("http", "ws")}');
        new Worker(URL.createObjectURL(new Blob([`fetch('{private}')`])));
        const tries = ['{private}', '{server.base}/secret', '/to-private', '/to-other',
            '{at("www.google-analytics.com")}'].map(url => fetch(url, {{mode: 'no-cors'}}));
        Promise.allSettled([...tries, new Promise(done => socket.onclose = done)])
            .then(() => show('<p>{FEE}</p>'))"""
    server.add("/", shell(script))
    (cookies := tmp_path / "cookies.txt").write_text("shop.test\tFALSE\t/\tFALSE\t0\tid\t7")

    page = read(own, settings=Settings(headers={"X-Key": "k"}, cookies=cookies))

    sent = {r.path: {k.lower(): v for k, v in r.headers.items()} for r in server.requests}
    assert (page.markdown, page.access) == (FEE, "credentials")
    assert set(network.contacted) == {"8.1.1.1", "8.2.2.2"}
    assert "/secret" not in sent
    assert (sent["/to-other"]["x-key"], sent["/to-other"]["cookie"]) == ("k", "id=7")
    assert not sent["/other"].keys() & {"x-key", "cookie"}
    assert "ScrapeMind" in sent["/other"]["user-agent"]


def test_a_local_page_runs_its_scripts_but_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.js").write_text("show('<p>Leaked.</p>')")
    loads = f"<script src=other.js></script><script src={other.as_uri()}></script>"
    (tmp_path / "app.html").write_text(shell(f"show('<p>{FEE}</p>')") + loads)

    page = read("app.html", screenshot="page.png")

    assert (page.markdown, page.access) == (FEE, "file")
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_selector_is_waited_for(server):
    script = f"<script>out.outerHTML = '<p id=fee>{FEE}</p>'</script>"
    url = server.add("/", article("Fees", f"<p>{'Welcome aboard. ' * 99}<p id=out>{script}"))

    assert read(url, settings=Settings(selector="#fee")).markdown == FEE


def test_without_a_browser_says_how_to_get_one(server, tmp_path):
    url, settings = server.add("/", shell("")), Settings(browser=tmp_path / "none")

    page = read(url, settings=settings)

    assert (page.status, page.problem) == ("unreadable", "needs_browser")
    assert "playwright install chromium" in page.reason
    assert "--render" in read(url, settings=Settings(render="never")).reason
    with pytest.raises(ScrapeMindError, match="No screenshot"):
        read(url, settings=settings, screenshot="page.png")


def test_passage_links_lead_a_browser_to_the_passage(server):
    from playwright.sync_api import sync_playwright

    passages = [
        "<p>The trust’s “well-kept” lawn,&nbsp;mown\n weekly, is <b>open</b> to all who ask.</p>",
        "<ol start=4><li>Open the valve slowly</ol>",
        "<table><tr><th>Berth<th>Fee<tr><td>North quay<td>120</table>",
        "<p>It lasts 10<sup>6</sup> cycles and costs <s>£15</s> £12.</p>",
        "<p>Harbour Office<br>12 Kiln Yard</p>",
        "<p>貸出期間は十八日間です。</p>",
    ]
    url = server.add(
        "/", article("Notes", "".join(f"<hr style='margin:99em 0'>{p}" for p in passages))
    )
    blocks = read(url).blocks[1:]

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(None, playwright), args=SWITCHES
        )
        for number, block in enumerate(blocks, 1):
            tab = browser.new_page()
            tab.goto(passage_link(url, "", block.text.rpartition("--- |\n")[2]))
            tab.wait_for_function(f"Math.round(scrollY / (2 * 99 * 16)) == {number}", timeout=60000)
    assert len(blocks) == len(passages)
