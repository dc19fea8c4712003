import base64
import hashlib
import re
import time
from datetime import UTC, datetime

import pytest

from scrapemind import index, refresh
from scrapemind.errors import UsageError
from scrapemind.store import Collection, Store, forget
from tests.support.exported import keep, tree
from tests.support.server import Reply, article
from tests.support.site import NAME, SITE, prose
from tests.support.stored import URL, page_of

PLANS = """<p>Two plans.</p><h2 id="prices">Prices</h2><p>Without tax.</p>
<table class="plans"><caption>Monthly</caption><tr><th>Plan<th>Seats<th>Price
<tr><td><a href="/solo">Solo</a><td rowspan="2">1 | 2<td><del>£12</del> £9
<tr><td>Duo<td>£15</table><h3>Refunds</h3><p>Within 14 days.</p><h2>Support</h2><p>By post.</p>"""


def test_the_manifest_lists_every_other_file_with_its_checksum(crawled, exported):
    out = exported()
    files, manifest = tree(out.path), out.json("manifest.json")
    assert (out.result.files, out.result.bytes) == (len(files), sum(map(len, files.values())))
    del files["manifest.json"]
    assert {file["path"]: (file["bytes"], file["sha256"]) for file in manifest["files"]} == {
        name: (len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items()
    }
    assert (manifest["schema_version"], manifest["kind"], manifest["pages"]) == (1, "site", 4)
    assert len(out.pages()) == len(list(out.path.glob("snapshots/*.html"))) == 4
    assert not list(out.path.glob(".*"))


def test_a_page_has_its_locale_date_sections_and_tables(site, exported):
    dated = '<meta property="article:modified_time" content="2024-03-05T10:00:00Z"></head>'
    url = site.server.add("/en-gb/", article("Plans", PLANS).replace("</head>", dated))
    site.crawl("/en-gb/")
    page = exported().pages()[url]
    assert (page["locale"], page["updated_at"]) == ("en-gb", "2024-03-05")
    assert [" > ".join(section["heading_path"]) for section in page["sections"]] == [
        *("Plans", "Plans > Prices", "Plans > Prices > Refunds", "Plans > Support")
    ]
    assert page["sections"][2]["blocks"][0]["text"] == "Within 14 days."
    (table,) = page["tables"]
    assert (page["sections"][table["section"]]["anchor"], table["caption"]) == ("prices", "Monthly")
    assert table["header"] == ["Plan", "Seats", "Price"]
    assert table["rows"] == [["Solo", "1 | 2", "~~£12~~ £9"], ["Duo", "1 | 2", "£15"]]
    for markup in ('<table class="plans">', '<td rowspan="2">', f'<a href="{site.base}/solo">'):
        assert markup in table["html"]


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"published": "2020-01-02"}, ("2020-01-02", "page")),
        ({"last_modified": "Wed, 21 Oct 2015 07:28:00 GMT"}, ("2015-10-21", "header")),
        ({"last_modified": "yesterday"}, ("2023-06-07", "first_seen")),
    ],
)
def test_the_updated_date_names_its_source(settings, exported, facts, expected):
    keep(settings, page_of("Open daily.", fetched_at=datetime(2023, 6, 7, tzinfo=UTC), **facts))
    page = exported(URL).pages()[URL]
    assert (page["updated_at"], page["updated_from"]) == expected


def test_the_chunks_are_those_that_answers_cite(site, settings, exported):
    url = site.server.add("/", article("Long", "".join(prose(n) for n in range(12))))
    site.crawl()
    out = exported()
    with Store(settings) as store:
        chunks = store.chunks(SITE, url)
    lines, payload = out.lines("chunks.jsonl"), out.lines("embeddings.jsonl")
    assert len(chunks) == out.result.chunks > 2
    for chunk, line, row in zip(chunks, lines, payload, strict=True):
        assert (line["chunk_id"], line["text"], line["url"]) == (chunk.id, chunk.text, url)
        assert line["hash"] == hashlib.sha256(chunk.text.encode()).hexdigest()
        assert line["heading_path"] == ["Long"]
        assert len(chunk.text) / 5 < line["tokens"] < len(chunk.text) / 3
        assert all(row[key] == line[key] for key in ("chunk_id", "text", "metadata"))
        assert row["version"]["content_hash"] == out.pages()[url]["content_hash"]
        assert row["vector"] is None


def test_a_line_of_json_is_one_line_to_any_reader(settings, exported):
    keep(settings, page_of("one\u2028two\x85three\u2029four"))
    (line,) = exported(URL).lines("chunks.jsonl")
    assert line["text"].endswith("one\u2028two\x85three\u2029four")


def test_the_same_store_gives_the_same_bytes_a_year_later(crawled, exported, monkeypatch):
    first, later = exported(), time.time() + 365 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert tree(exported(folder="elsewhere/again").path) == tree(first.path)


def test_a_refresh_during_an_export_does_not_get_into_it(crawled, exported):
    before = tree(exported(folder="before").path)

    def refresh_midway(step):
        if step.done == 1:
            crawled.page("/p1", "It holds news.", to=["/p9"])
            crawled.page("/p9")
            del crawled.server.pages["/p2"]
            summary = crawled.refresh()
            assert (summary.fetched, summary.removed) == (2, 1)

    assert tree(exported(progress=refresh_midway).path) == before
    assert exported(folder="after").holding("It holds news.")


def test_only_what_answers_now_is_exported(crawled, settings, exported):
    exported()
    crawled.page("/p0", "It holds news.")
    del crawled.server.pages["/p1"]
    crawled.refresh()
    forget(f"{crawled.base}/p2", settings=settings)
    out = exported(overwrite=True)
    assert out.holding("It holds news.")
    assert not out.holding("It holds fact")
    assert set(out.pages()) == {f"{crawled.base}/", f"{crawled.base}/p0"}


def test_duplicates_and_failures_are_in_the_quality_report(site, exported):
    site.page("/", to=["/a", "/a-copy", "/b", "/broken"])
    keeper, twin, failing = site.page("/a"), site.page("/a-copy", like="/a"), site.page("/b")
    site.crawl()
    site.server.add("/b", Reply("Not for you", 403))
    site.refresh()
    out = exported()
    rows = {row["url"]: row for row in out.rows("quality.csv")}
    assert (rows[twin]["duplicate"], rows[twin]["similar_to"]) == ("true", keeper)
    assert twin not in {*out.pages(), *(line["url"] for line in out.lines("chunks.jsonl"))}
    assert rows[f"{site.base}/broken"]["failure"] == "http 404"
    assert (rows[failing]["status"], out.pages()[failing]["stale"]) == ("failed", True)
    assert "older copy: 1" in out.result.warnings[0]
    assert out.json("quality.json")["failures"] == 2
    assert out.rows("quality-weeks.csv")[-1]["duplicates"] == "1"
    assert set(exported(twin, "twin").pages()) == {twin}


@pytest.mark.parametrize(
    "title",
    ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "a;=1", 'a;"=1', "a\n;-1"],
)
def test_a_title_cannot_become_a_formula(settings, exported, title):
    keep(settings, page_of("Open daily.", title=title))
    out = exported(URL)
    (row,) = out.rows("quality.csv")
    assert not any(re.match(r'[\s"]*[-=+@＝]', cell) for cell in row["title"].split(";"))
    assert "".join(row["title"].replace("'", "").split()) == "".join(title.split())
    assert out.pages()[URL]["title"] == title


def test_one_page_of_a_site_comes_alone_and_says_so(crawled, exported):
    url = f"{crawled.base}/p1"
    out = exported(url.removeprefix("http://"))
    assert list(out.pages()) == [row["url"] for row in out.rows("quality.csv")] == [url]
    assert out.result.warnings == [
        f"This is one page of the site {NAME}. For all of them, export {NAME}."
    ]


def test_of_two_copies_of_a_page_the_later_is_exported(crawled, settings, exported):
    url = keep(settings, crawled.page("/p1", "It holds news."))
    assert "It holds news." in exported(url).snapshot(url)
    assert "It holds fact1." in exported(NAME.upper(), "site").snapshot(url)


def test_a_page_that_was_found_gone_is_not_exported_from_an_older_copy(crawled, settings, exported):
    url = keep(settings, crawled.page("/p1", "It holds news."))
    with Store(settings) as store:
        store.retire(Collection.page(url), url, "gone")
    with pytest.raises(UsageError, match="gone"):
        exported(url)
    crawled.page("/p1", "It is back.")
    refresh(NAME, everything=True, settings=settings)
    assert "It is back." in exported(url).snapshot(url)


def test_a_sites_page_that_only_a_question_found_gone_is_not_exported(crawled, settings, exported):
    url = crawled.server.add("/p1", Reply("Not here", status=404))
    index(url, settings=settings)
    with pytest.raises(UsageError, match="gone"):
        exported(url)
    assert "from an older copy: 1." in exported(NAME, "site").result.warnings[0]
    crawled.page("/p1", "It is back.")
    refresh(NAME, everything=True, settings=settings)
    assert "It is back." in exported(url).snapshot(url)


def test_a_partial_crawl_is_said_to_be_one(site, exported):
    site.pages(3)
    site.crawl(max_pages=2)
    assert "never fetched: 2" in exported().result.warnings[0]


def test_nothing_to_export_is_refused_and_leaves_no_folder(site, settings, exported, tmp_path):
    site.server.add("/", Reply("", 503))
    site.crawl()
    keep(settings, page_of("Open daily."))
    with Store(settings) as store:
        store.retire(Collection.page(URL), URL, "It is gone.")
    for name, message in {
        NAME: "has no page",
        "other": "Nothing is stored",
        URL: "gone",
    }.items():
        with pytest.raises(UsageError, match=message):
            exported(name)
    assert not (tmp_path / "out").exists()


def test_no_secret_is_exported(site, settings, exported):
    login = site.base.replace("//", "//ann:pass-secret@")
    table = f"""<table data-key="data-secret"><tr><th>Name<th>Link<!-- comment-secret -->
        <tr><td>Home<input type="hidden" value="form-secret">
        <td><a href="{login}/">Go</a></table>"""
    page = article("Account", f"{prose(1)}<p>See <a href='{login}/x'>this</a> too.</p>{table}")
    site.server.add("/", Reply(page, headers={"Set-Cookie": "id=cookie-secret"}))
    site.server.add("/x", Reply("header-secret is not allowed here", 403))
    site.settings = settings.replace(headers={"X-Key": "header-secret"}, gemini_key="key-secret")
    site.base = login
    site.crawl()
    out = exported()
    assert out.holding("<table")
    assert not out.holding("secret")
    assert not out.holding(base64.b64encode(b"ann:pass-secret").decode())
    assert "your credentials: 1" in out.result.warnings[0]


def test_personal_data_that_the_scope_removed_stays_out(site, exported):
    table = "<table><tr><th>Who<th>Mail<tr><td>Ann<td>ann@example.org</table>"
    url = site.server.add("/", article("Staff", prose(1) + table))
    site.crawl(site.scoped(redact=["email"]))
    out = exported()
    assert not out.holding("ann@")
    assert "<td>[email removed]</td>" in out.pages()[url]["tables"][0]["html"]
