"""An article's next pages and its embedded documents are read with it."""

import pytest

from scrapemind.exporting.snapshot import snapshot
from scrapemind.passage_links import passage_link, place
from scrapemind.reading import limits, read
from scrapemind.settings import Settings
from tests.support.cases import CASES
from tests.support.html import LONG_PROSE
from tests.support.server import Reply, article

[EMBEDDED] = (case for case in CASES if str(case) == "pdf-embedded-in-a-page")
PDF = Reply(
    (EMBEDDED.folder / "charges.pdf").read_bytes(), 200, {"Content-Type": "application/pdf"}
)


def story(text, pager=""):
    return article("The voyage", f"<p>{text}</p>{pager}")


@pytest.mark.parametrize(
    ("first", "second", "pager"),
    [
        ("/voyage/", "/voyage/2/", "<a href=2/>2</a>"),
        ("/voyage.html", "/voyage-page-2.html", "<a href=voyage-page-2.html>Weiter</a>"),
        ("/read?id=7", "/read?id=7&page=2", "<a href='?id=7&amp;page=2'>›</a>"),
        ("/voyage", "/landfall", "Page 1 of 2 <a rel=next href=/landfall>On</a>"),
    ],
)
def test_the_next_page_is_read_without_its_repeated_title(server, first, second, pager):
    server.add(second, story("We landed on the ninth day."))

    page = read(server.add(first, story("We sailed at dawn.", pager)))

    assert (page.status, page.markdown.count("The voyage")) == ("ok", 1)
    assert page.blocks[-1].text == "We landed on the ninth day."


@pytest.mark.parametrize(
    ("first", "other"),
    [("/json.html", "/mailbox.html"), ("/item/1", "/item/2"), ("/a", "/a/comment-page-2")],
)
def test_another_article_is_no_next_page(server, first, other):
    page = read(server.add(first, story("We sailed.", f"<a rel=next href={other}>Next</a>")))

    assert (page.status, server.hits(other)) == ("ok", 0)


def test_pages_past_the_limit_are_named(server, monkeypatch):
    monkeypatch.setattr(limits, "NEXT_PAGES", 2)
    for n in range(1, 5):
        server.add(f"/log?page={n}", story(f"Day {n} was calm.", f"<a href=?page={n + 1}>Next</a>"))

    page = read(server.base + "/log?page=1")

    assert (page.status, "Day 3" in page.markdown) == ("partial", True)
    assert "/log?page=4" in page.reason


def test_a_missing_part_is_named_and_the_page_still_stands(server):
    page = read(server.add("/", story("Dues follow.", "<embed src=/gone.pdf>")))

    assert (page.status, page.http_status, "/gone.pdf" in page.reason) == ("partial", 200, True)


@pytest.mark.parametrize(
    "embed",
    [
        "<iframe src='/files/dues.pdf#toolbar=0'></iframe>",
        "<iframe src='/pdfjs/viewer.html?file=%2Ffiles%2Fdues.pdf'></iframe>",
        f"{LONG_PROSE}<iframe src=/download></iframe>",
    ],
    ids=["frame", "viewer", "unnamed"],
)
def test_a_framed_pdf_is_read(server, reader, embed):
    server.add("/files/dues.pdf", PDF)
    server.add("/download", PDF)

    page = reader.read(server.add("/", article("Dues", embed)))

    assert (page.status, "£8 an hour" in page.markdown) == ("ok", True)


def test_a_part_cannot_lead_to_a_private_address(server, network, at):
    server.add("/", story("Dues follow.", f"<embed src={at('intranet.test', '/dues.pdf')}>"))

    page = read(at("shop.test"))

    assert (page.status, server.hits("/dues.pdf")) == ("partial", 0)


def test_a_crawl_gets_the_parts_as_links(server, reader):
    url = server.add("/", story("We sailed.", "<a href=?page=2>2</a><embed src=/dues.pdf>"))

    page = reader.read(url, look=False)

    assert (page.links, len(server.requests)) == ([f"{url}?page=2", f"{url}dues.pdf"], 1)


def test_a_passage_links_to_the_part_in_which_it_stands_less_any_secret(server):
    server.add(
        "/voyage?page=2", article("The voyage", "<p id=land>We landed on the ninth day.</p>")
    )
    server.add("/dues.pdf?v=2&token=s3cr3t", PDF)
    parts = "<a href=?page=2>Next</a><embed src='/dues.pdf?v=2&amp;token=s3cr3t'>"
    url = server.add("/voyage", story("We sailed at dawn.", parts))

    page = read(url, settings=Settings(render="never"))

    first, second, embedded = (
        next(block.anchor for block in page.blocks if words in block.text)
        for words in ("We sailed", "We landed", "£8 an hour")
    )
    assert passage_link(url, first, "") == url
    assert passage_link(url, second, "We landed on") == f"{url}?page=2#land:~:text=We%20landed%20on"
    assert passage_link(url, embedded, "£8 an hour") == f"{server.base}/dues.pdf?v=2#page=1"
    assert (place(embedded), "s3cr3t" in repr(page)) == ("page 1", False)
    assert 'id="land"' not in snapshot(page)


def test_an_id_cannot_send_a_link_elsewhere(server):
    ids = ["https://shop.test/", "a&#9;&#9;https://shop.test/"]
    body = "".join(f"<h2 id='{name}'>Day {n}</h2><p>It was calm.</p>" for n, name in enumerate(ids))

    page = read(url := server.add("/", article("Log", body)))

    assert all(passage_link(url, block.anchor, "").startswith(url) for block in page.blocks)
