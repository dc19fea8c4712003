import asyncio
import subprocess
import sys
import threading

import pytest

from scrapemind.reading import ReadError, read_many
from scrapemind.reading.loader import PageLoader, WebBaseLoader
from scrapemind.settings import Settings
from tests.support.server import article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p>")


def test_loads_markdown_with_metadata(server):
    loader = PageLoader(url := server.add("/", PAGE))

    [document] = loader.load()

    assert isinstance(loader, WebBaseLoader)
    assert document.page_content == "# Fees\n\nThe fee is 12 pounds."
    assert document.metadata.items() >= {"source": url, "title": "Fees", "language": "en"}.items()
    assert asyncio.run(loader.aload())[0].page_content == document.page_content
    assert loader.scrape().h1.text == "Fees"


def test_an_error_page_is_never_a_document(server):
    urls = [server.base + "/gone", server.add("/", PAGE)]

    with pytest.raises(ReadError, match="HTTP 404"):
        PageLoader(urls).load()
    assert len(PageLoader(urls, continue_on_failure=True).load()) == 1


def test_every_inherited_way_in_meets_the_guard(server):
    url = server.add("/", PAGE)
    loader = PageLoader(url, Settings(foreign_urls=True))

    for fetch in (
        loader.load,
        loader.scrape,
        lambda: asyncio.run(loader.aload()),
        lambda: asyncio.run(loader.ascrape_all([url])),
    ):
        with pytest.raises(ReadError, match="private address"):
            fetch()
    assert server.requests == []


def test_many_urls_are_read_side_by_side_and_come_in_order(server):
    both_waiting = threading.Barrier(2, timeout=20)

    def handle(request):
        both_waiting.wait()
        return article(request.path, "<p>The fee is 12 pounds.</p>")

    first, second = server.add("/a", handle), server.add("/b", handle)

    pages = list(read_many([first, "http://ann:secret@no good", second] + [server.base] * 8))

    assert [page.title for page in pages[:3]] == ["/a", "", "/b"]
    assert (pages[1].status, pages[1].url, len(pages)) == ("unreadable", "http://no good", 11)


def test_reading_a_plain_page_loads_nothing_heavy(server):
    code = (
        f"import sys, scrapemind.reading as r; assert r.read({server.add('/', PAGE)!r}).blocks;"
        "print(*sys.modules.keys() & {'langchain_core', 'playwright', 'py3langid', 'ctranslate2'})"
    )

    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_pages_come_through_the_loading_method_even_if_unreadable(server):
    loaded = []

    class Watched(PageLoader):
        def lazy_load(self, *args, **kwargs):
            loaded.extend(super().lazy_load(*args, **kwargs))
            return iter(loaded)

    pages = list(Watched([server.add("/", PAGE), server.base + "/gone"]).pages())

    assert [page.status for page in pages] == ["ok", "unreadable"]
    assert [document.page_content for document in loaded] == [page.markdown for page in pages]
