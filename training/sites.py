"""The training questions about whole sites: three manuals that Debian ships, crawled on loopback.

They come from the packages apache2-doc, debian-policy and debian-handbook.
"""

import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from caching import cached
from examples import Example, rows_by

import scrapemind
from scrapemind.chunking.chunks import Chunk
from scrapemind.context import open_context
from scrapemind.freshness.targets import make_fresh
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import retrieve

MANUALS = {
    "apache": "doc/apache2-doc/manual/en",
    "policy": "doc/debian-policy/policy.html",
    "handbook": "doc/debian-handbook/html/en-US",
}


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def site_examples(shared: Path, cache: Path) -> Iterator[Example]:
    for name, rows in rows_by("site", "sites").items():
        questions = [row["question"] for row in rows]
        search = partial(_search, name, questions, crawled(name, shared, cache))
        chunks, founds = cached(cache / "search", (name, questions), search)
        pages = Pages(chunks.__getitem__)
        yield from (Example(*pair, pages) for pair in zip(rows, founds, strict=True))


def crawled(name: str, shared: Path, cache: Path) -> scrapemind.Settings:
    """The settings of a store that holds the site."""
    settings = scrapemind.Settings(home=cache / "sites" / name, render="never")
    if not settings.home.exists():
        handler = partial(_Quiet, directory=shared / MANUALS[name])
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            start = f"http://127.0.0.1:{server.server_port}/index.html"
            scrapemind.crawl(start, name=name, max_pages=5000, delay=0, settings=settings)
            server.shutdown()
    return settings


def _search(
    name: str, questions: list[str], settings: scrapemind.Settings
) -> tuple[dict[str, list[Chunk]], list[Found]]:
    with open_context(settings) as context:
        corpus = make_fresh(scrapemind.Site(name), context)
        founds = [retrieve(question, corpus, context).found for question in questions]
        urls = {one.chunk.url for found in founds for one in (*found.passages, *found.reserve)}
        return {url: context.store.chunks(corpus.collections[0], url) for url in urls}, founds
