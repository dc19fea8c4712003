import re
import subprocess
import sys
import threading

import psutil
import pytest

from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.sites import crawl, decisions
from scrapemind.sites.engine import visit, workers
from scrapemind.store import PageFilter, Store, forget
from scrapemind.store.crawls import CrawlRun, Entry, unsearched
from tests.support.server import Reply, Server, article
from tests.support.site import SITE, Site, links, prose


def test_a_crawl_stays_under_its_folder_and_records_every_decision(site):
    site.page("/a/index.html", to=["one", "two?utm_source=x", "/b/", "tag/x", "lost", "x.zip"])
    site.page("/a/one", "The fee is ninety.", to=["index.html#top"])
    site.page("/a/two")
    summary = site.crawl("/a/index.html")

    assert sorted(site.asked()) == ["/a/index.html", "/a/lost", "/a/one", "/a/two"]
    assert (summary.fetched, summary.failed, summary.denied, summary.ok) == (3, 1, 4, True)
    assert summary.denied_by_rule == dict.fromkeys(
        ["outside", "campaign", "tags", "content type"], 1
    )
    assert summary.allowed_by_rule == {"seed": 1, f"allow {site.base}/a/": 3}
    assert site.found("ninety") == {"/a/one"}
    one = site.decisions()["/a/one"]
    assert (one.status, one.http_status, one.access) == ("stored", 200, "private")
    assert one.content_hash == site.copies()["/a/one"].content_hash
    assert ["404" in decision.reason for decision in site.decisions(failed=True).values()] == [True]
    (run,) = site.records(CrawlRun)
    assert (run.summary["fetched"], run.health["pages"], run.health["failures"]) == (3, 3, 1)


def test_a_session_id_is_neither_fetched_nor_put_on_record(site):
    site.page("/", to=["/a?PHPSESSID=abc123", "/a?PHPSESSID=def456"])
    site.page("/a")
    assert not site.crawl().failed
    assert set(site.decisions()) == {"/", "/a"}


def test_a_session_id_in_a_redirect_is_not_stored(site):
    site.server.add("/", Reply("", 302, {"Location": site.page("/home?PHPSESSID=s3cr3t")}))
    site.crawl()
    with Store(site.settings) as store:
        assert store.page(SITE, f"{site.base}/home").final_url == f"{site.base}/home"


def test_a_site_is_named_for_its_folder_and_can_be_crawled_again_by_name(site):
    site.pages(1, "/docs/")
    name = site.crawl("/docs/", name=None).site
    assert name == site.base.removeprefix("http://").replace(":", "-") + "-docs"
    assert crawl(name, embed=False).unchanged == 2


def test_the_licence_note_goes_on_record(site):
    site.pages(1)
    site.crawl(site.scoped(licence="CC BY 4.0"))
    assert site.decisions()["/p0"].licence == "CC BY 4.0"


def test_a_crawl_that_took_one_page_says_why(site):
    site.page("/a/start.html", to=["/b/one", "/b/two"])
    (warning,) = site.crawl("/a/start.html").warnings
    assert f'"outside" (not under {site.base}/a/) excluded 2' in warning


def test_a_seed_that_is_a_page_and_no_folder_takes_its_neighbours(site):
    site.page("/docs/intro", to=["install", "/pricing"])
    site.page("/docs/install")
    site.crawl("/docs/intro")
    assert site.stored() == {"/docs/intro", "/docs/install"}


def test_a_seed_that_has_moved_is_followed_to_its_new_folder(site):
    site.server.add("/old/", Reply("", 301, {"Location": "/new/"}))
    site.pages(2, "/new/")
    site.crawl("/old/")
    assert site.stored() == {"/new/", "/new/p0", "/new/p1"}
    assert site.refresh().unchanged == site.crawl("/old/").unchanged == 3


def test_redirects_stay_in_scope_and_store_a_page_once(site):
    site.page("/a/", to=["out", "old", "new", "ping"])
    site.page("/a/new", "Moved here.")
    for path, target in {"out": "/secret", "old": "new", "ping": "pong", "pong": "ping"}.items():
        site.server.add(f"/a/{path}", Reply("", 302, {"Location": target}))
    summary = site.crawl("/a/")
    assert (summary.fetched, summary.unchanged, summary.failed) == (2, 0, 1)
    assert "/secret" not in site.asked()
    assert site.found("moved") == {"/a/new"}
    assert site.decisions()["/a/old"].canonical == f"{site.base}/a/new"


@pytest.mark.parametrize("budget", [1, 7])
def test_the_budget_is_exact_and_broken_links_spend_none(site, budget):
    for path in site.pages(15)[:4]:
        del site.server.pages[path]
    summary = site.crawl(max_pages=budget)
    assert summary.fetched == len(site.stored()) == budget
    assert len(site.asked()) == budget + summary.failed
    assert f"budget of {budget} pages" in summary.warnings[0]
    assert site.refresh().fetched == 0
    assert site.crawl(max_pages=budget + 2).new == 2


def test_each_host_has_its_own_budget(site, settings):
    with Server() as second:
        Site(second, settings).pages(4)
        site.pages(4)
        scope = site.scoped(max_pages=3)
        scope.write_text(scope.read_text().replace("[", f'["{second.base}/", ', 1))
        assert site.crawl(scope).fetched == 6
        assert sum(path.startswith("/") for path in site.stored()) == 3


def test_the_queue_goes_by_type_and_links_and_keeps_files_for_last(site):
    order = ["/docs/a", "/api/a", "/pricing", "/legal", "/liked", "/plain", "/blog/a", "/x?v=1"]
    site.page("/", to=["/docs/a.pdf", "/plain", *reversed(order)])
    for path in order:
        site.page(path, to=["/liked"] if path == "/legal" else [])
    site.crawl(delay=0.001)
    asked = site.asked()
    assert asked == ["/", *order, "/docs/a.pdf"]


def test_pages_that_need_ocr_wait_for_the_second_queue(site, settings):
    site.page("/", to=["/docs/scan", "/blog/post"])
    site.page("/docs/scan", 'Signed. <img src="/scan.png" width="900" height="900">')
    site.page("/blog/post")
    site.crawl(delay=0.001, settings=settings.replace(ocr=True))
    assert site.asked() == ["/", "/docs/scan", "/blog/post", "/docs/scan", "/scan.png"]
    assert site.found("signed") == {"/docs/scan"}


def test_content_types_and_languages_are_checked_on_arrival_too(site):
    site.page("/", to=["/data", "/notes", "/bonjour"])
    site.text("/data", '{"a": 1}', "application/json")
    site.text("/notes", "Plain notes about the fees.")
    french = "<p>Bonjour, nous livrons les commandes dans toute la France en trois jours.</p>"
    site.server.add("/bonjour", article("Livraison", french * 3, "fr"))
    summary = site.crawl(site.scoped(languages=["en"]))
    assert site.stored() == {"/", "/notes"}
    assert summary.denied_by_rule == {"content type": 1, "language": 1}
    assert site.crawl(site.scoped(languages=["fr", "en"], content_types=["html"])).removed == 1
    assert site.stored() == {"/", "/bonjour"}


def test_a_dry_run_reads_only_the_seeds_and_stores_nothing(site):
    site.page("/", to=["/blog/a", "/docs/a", "/cart", "/private"])
    site.text("/robots.txt", "User-agent: *\nDisallow: /private")
    summary = site.crawl(dry_run=True)
    assert summary.planned == [site.base + path for path in ("/", "/docs/a", "/blog/a")]
    assert summary.denied_by_rule == {"cart": 1, "robots.txt": 1}
    assert (summary.fetched, site.asked()) == (0, ["/"])
    with Store(site.settings) as store:
        assert store.collections() == []


def test_a_seed_is_followed_to_another_origin_even_in_a_dry_run(site, settings):
    with Server() as second:
        Site(second, settings).pages(2, "/docs/")
        site.server.add("/", Reply("", 301, {"Location": f"{second.base}/docs/"}))
        planned = site.crawl(dry_run=True).planned
    assert planned == [f"{second.base}/docs/{name}" for name in ("", "p0", "p1")]


def test_the_links_of_a_page_without_text_are_followed(site):
    site.server.add("/", '<body><a href="/in"><img src="enter.png"></a></body>')
    site.page("/in")
    assert site.crawl().ok and site.stored() == {"/in"}


def test_rendered_pages_are_counted_and_no_browser_is_left(site, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_PROCESSES", 2)
    monkeypatch.setattr(workers, "cores", lambda: 1)
    site.pages(2)
    script = f"app.innerHTML = '<h1>Rates</h1>{prose(1)}<p>It is ninety.</p>'"
    site.server.add("/p0", f'<body><div id="app"></div><script>{script}</script></body>')
    summary = site.crawl()
    assert (summary.rendered, summary.render_aborts) == (1, 0) and summary.render_seconds > 0
    assert site.found("ninety") == {"/p0"}
    assert not [p for p in psutil.Process().children(recursive=True) if "chrom" in p.name()]


def test_a_misbehaving_site_is_crawled_to_an_end(site, settings):
    def endless(request):
        kind, _, n = request.path[1:].rpartition("/")
        following = f"{request.path}/loop/x" if "loop" in kind else f"/{kind}/{int(n or 0) + 1}"
        return article(request.path, prose(request.path) + links(following))

    bad = ["/page/48", "/calendar/2026", "/loop/x", "/busy", "/slow", "/stuck", "/junk", "/cut"]
    site.page("/", to=[*bad, "/good"])
    site.page("/good", "All is well.")
    site.server.fallback = lambda r: Reply("", 404) if "." in r.path else endless(r)
    site.server.add("/busy", [Reply("", 429), Reply("", 503), article("Busy", prose("busy"))])
    site.server.add("/slow", Reply(article("Slow", prose("slow")), delay=0.2))
    site.server.add("/stuck", Reply("", delay=30))
    site.server.add("/junk", lambda request: request.wfile.write(b"\0junk") and None)
    whole = article("Cut", prose(1) + prose(2) + "<p>Finale.</p>")
    site.server.add("/cut", [Reply(whole, cut_at=900), whole])
    summary = site.crawl(settings=settings.replace(timeout=2))

    assert summary.ok and set(site.decisions(failed=True)) == {"/stuck", "/junk"}
    assert summary.denied_by_rule == {"pagination": 1, "calendar": 1, "loop": 1}
    assert {"/good", "/busy", "/slow", "/page/50"} <= site.stored()
    assert site.found("finale") == {"/cut"}


def test_a_page_that_our_own_code_fails_on_stops_nothing(site, monkeypatch):
    site.pages(3)
    prepare = visit.prepare
    monkeypatch.setattr(visit, "prepare", lambda p: 1 / 0 if "p1" in p.url else prepare(p))
    assert (site.crawl().fetched, set(site.decisions(failed=True))) == (3, {"/p1"})


@pytest.mark.parametrize(
    ("reply", "unread"),
    [(Reply("", 503), 1), (Reply("", 401), 1), (lambda _: None, 1), (Reply("", 404), 0), ("", 0)],
)
def test_a_page_that_could_not_be_read_is_a_gap_and_a_broken_link_is_none(site, reply, unread):
    site.pages(1)
    site.server.add("/p0", reply)
    site.crawl()
    with Store(site.settings) as store:
        assert unsearched(store, SITE, PageFilter()).failed == unread


def test_failed_urls_can_be_retried_alone(site):
    site.pages(3)
    site.server.add("/p1", Reply("", 500))
    site.crawl()
    site.asked()
    site.page("/p1", to=["/behind"])
    site.page("/behind")
    assert site.crawl(retry_failed=True).fetched == 2
    assert site.asked() == ["/p1", "/behind"]


def test_a_jump_in_new_urls_is_warned_of(site):
    site.pages(2)
    assert site.crawl(max_pages=4).new_share == 1
    assert site.refresh().new_share == 0
    site.page("/p0", to=[f"/item?id={n}" for n in range(147)])
    site.page("/item?id=0")
    summary = site.crawl()
    assert summary.new_share == 0.98
    assert any("147 of them look like /item?id=*" in warning for warning in summary.warnings)


def test_progress_gives_the_rate_and_the_time_left(site):
    site.pages(4)
    steps = []
    site.crawl(delay=0.06, progress=steps.append)
    assert any(re.search("pages/s, .* left", step.detail) for step in steps)
    assert [(s.done, s.total) for s in steps if s.total][-1] == (5, 5)


def test_a_dead_host_gives_one_clear_warning(settings):
    with Server() as server:
        pass
    summary = crawl(server.base, delay=0, embed=False)
    assert not summary.ok
    assert ["could not be reached" in warning for warning in summary.warnings] == [True]


@pytest.mark.parametrize(
    "call",
    [
        lambda: crawl(""),
        lambda: crawl("file:///etc/"),
        lambda: crawl("nothing.toml"),
        lambda: crawl("http://127.0.0.1/", name="../up"),
        lambda: crawl("http://127.0.0.1/", max_pages=0),
        lambda: crawl("http://127.0.0.1/", delay=-1),
        lambda: crawl("http://127.0.0.1/", retry_failed=True),
        lambda: decisions("nothing"),
    ],
)
def test_a_wrong_call_is_refused_before_any_request(call):
    with pytest.raises(UsageError):
        call()


def test_a_name_is_not_handed_to_another_folder(site):
    site.pages(1, "/a/")
    site.crawl("/a/")
    with pytest.raises(UsageError, match="is taken"):
        site.crawl("/b/")
    assert len(site.stored()) == 2


def test_a_password_is_used_and_never_stored(site, settings):
    page = article("Members", prose(1))
    site.server.add("/", lambda r: page if r.headers["Authorization"] else Reply("", 401))
    crawl(site.base.replace("//", "//ann:hunter2@"), name="site", delay=0, embed=False)
    assert site.records(Entry)["/"].access == "credentials"
    assert not any(b"hunter2" in f.read_bytes() for f in settings.home.rglob("*") if f.is_file())
    assert "credentials" in site.refresh().warnings[0]


def test_a_second_crawl_of_a_busy_site_is_turned_away(site):
    site.pages(2)
    refusals = []

    def try_again(_):
        with pytest.raises(ScrapeMindError, match="being crawled") as refusal:
            site.crawl()
        refusals.append(refusal)
        return article("Late", prose(1))

    site.server.add("/p1", try_again)
    summaries = []
    thread = threading.Thread(target=lambda: summaries.append(site.crawl()))
    thread.start()
    thread.join()
    assert (len(refusals), summaries[0].fetched) == (1, 3)


def test_what_is_forgotten_during_a_crawl_stays_forgotten(site):
    site.pages(2)
    site.crawl()

    def forgetting(target):
        return lambda _: forget(target) and article("Changed", "<p>A secret.</p>" + prose(1))

    site.server.add("/p1", forgetting(f"{site.base}/p1"))
    site.refresh()
    assert site.stored() == set(site.decisions()) == {"/", "/p0"}
    site.server.add("/p0", forgetting("site"))
    with pytest.raises(ScrapeMindError, match="was forgotten"):
        site.refresh()
    with Store(site.settings) as store:
        assert store.collections() == []


def test_a_script_needs_no_main_guard_and_loads_no_model(site, tmp_path):
    site.pages(30)
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\nfrom scrapemind.sites import crawl\n"
        f"print(crawl({site.base!r}, delay=0, embed=False).fetched)\n"
        "print(sorted({'loky', 'chromadb', 'langchain_core', 'ctranslate2'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("31\n['loky']\n", "")


@pytest.mark.parametrize("resumed", [False, True])
def test_under_a_budget_breadth_comes_first(site, resumed):
    modules, guides = ([f"/{name}/p{n}" for n in range(30)] for name in ("api", "blog"))
    site.page("/", to=["/api/", "/blog/", "/about/us", "/terms.pdf"])
    site.text("/terms.pdf", "The terms are these.")
    site.text("/sitemap.xml", "\n".join(site.base + path for path in modules))
    for path in [*modules, "/api/"]:
        site.page(path, to=modules)
    for path in [*guides, "/about/us", "/blog/"]:
        site.page(path, to=guides * (path == "/blog/"))
    if resumed:
        site.crawl(max_pages=1, delay=0.001)
    site.crawl(max_pages=35, delay=0.001)
    assert {"/about/us", "/terms.pdf"} <= set(site.asked())
    assert len(site.stored() & set(guides)) >= 7


@pytest.mark.parametrize("mistake", ["path", "port"])
def test_a_mistyped_url_leaves_no_site(site, mistake):
    with Server() as closed:
        pass
    site.pages(1, "/docs/")
    typed = f"{site.base}/dcos/" if mistake == "path" else f"{closed.base}/docs/"
    assert not crawl(typed, name="site", delay=0, embed=False).ok
    with Store(site.settings) as store:
        assert store.collections() == []


def test_a_pdf_that_a_page_embeds_is_crawled_like_a_link(site):
    site.page("/", '<embed src="/terms.pdf" type="application/pdf">')
    site.crawl()
    assert site.asked() == ["/", "/terms.pdf"]
