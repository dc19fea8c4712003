"""Time the store alone, with no model and no network.

    python benchmarks/store.py put FOLDER        store a folder of HTML pages, without vectors
    python benchmarks/store.py site [CHUNKS]     search and forget in a generated site (50,000)
    python benchmarks/store.py urls [COUNT]      many single pages, within 256 open files (5,000)

`--home DIR` keeps the store, so that a second run need not build it again.
"""

import argparse
import resource
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from scrapemind.models.embedder import Vectors
from scrapemind.page import Block, Page
from scrapemind.reading import read
from scrapemind.settings import Settings
from scrapemind.store import (
    Collection,
    PageFilter,
    Prepared,
    Store,
    embed,
    forget,
    history,
    prepare,
    search,
    stored,
)

SITE = Collection.site("benchmark")
CHUNKS_PER_PAGE = 10
QUESTIONS = {
    "rare words": "w900 w4000 w17000",
    "usual words": "w40 w150 w900 w4000",
    "the commonest words": "w0 w1 w2 w3 w40 w900",
}


class FreeEmbedder:
    """Vectors that cost nothing. Like a model's, they fill few of their 384 dimensions."""

    name, remote = "benchmark", False
    _basis = np.random.default_rng(0).normal(size=(24, 384)).astype(np.float32)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed_question(text) for text in texts])

    def embed_question(self, question: str) -> Vectors:
        seed = zlib.crc32(question.encode())
        vector = np.random.default_rng(seed).standard_normal(24, np.float32) @ self._basis
        return vector / np.linalg.norm(vector)


def generated(number: int) -> Page:
    """Three passages a chunk. Word frequencies follow Zipf's law, less the stop words."""
    random, blocks = np.random.default_rng(number), []
    for section in range(3 * CHUNKS_PER_PAGE):
        ranks = (50 * 1000 ** random.random(100)).astype(int) - 50
        blocks.append(Block("heading", f"Section {section}", level=1))
        blocks.append(Block("paragraph", " ".join(f"w{rank}" for rank in ranks)))
    url = f"https://example.org/{number % 100}/{number}"
    return Page(url=url, final_url=url, status="ok", fetched_at=datetime.now(UTC), blocks=blocks)


@contextmanager
def timed(label: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:52} {wall:8.3f} s {cpu:8.3f} CPU s", flush=True)


def repeated(label: str, job: Callable[[], object]) -> None:
    walls, cpus = [], []
    for _ in range(7):
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    wall, cpu = statistics.median(walls), statistics.median(cpus)
    print(f"{label:52} {wall:8.3f} s {cpu:8.3f} CPU s (median)", flush=True)


def put_all(store: Store, pages: Sequence[Prepared | Page]) -> None:
    for start in range(0, len(pages), 50):
        with store.db.writing():
            for page in pages[start : start + 50]:
                store.put(SITE, page)


def find(settings: Settings, collection: Collection, question: str, **options: PageFilter) -> None:
    embedder = FreeEmbedder()
    with Store(settings) as store:
        vector = embedder.embed_question(question)
        assert search(store, collection, question, embedder, vector, **options).by_vector


def time_put(settings: Settings, folder: str) -> None:
    pages = [read(str(file), settings=settings) for file in sorted(Path(folder).rglob("*.html"))]
    pages = [page for page in pages if page.status != "unreadable"]
    with timed(f"prepare {len(pages)} pages (a crawl's workers do this)"):
        prepared = [prepare(page) for page in pages]
    with Store(settings) as store:
        with timed(f"put {sum(p.facts['characters'] for p in prepared):,} characters"):
            put_all(store, prepared)
        with timed("put them again, unchanged"):
            put_all(store, prepared)
    print(f"{sum(len(page.passages) for page in prepared):,} passages")


def time_site(settings: Settings, chunks: str = "50000") -> None:
    with Store(settings) as store:
        if not store.find(SITE):
            with timed("generate, prepare and put"):
                for start in range(0, int(chunks) // CHUNKS_PER_PAGE, 50):
                    put_all(store, [generated(n) for n in range(start, start + 50)])
        with timed("save vectors and build the index"):
            embed(store, SITE, FreeEmbedder())
        with timed("find that nothing is left to embed"):
            embed(store, SITE, FreeEmbedder())
    with timed("list"):
        print(f"{stored(settings=settings)[0].chunks:,} chunks")
    for label, question in QUESTIONS.items():
        repeated(f"search for {label}", partial(find, settings, SITE, question))
    usual = partial(find, settings, SITE, QUESTIONS["usual words"])
    repeated("search a tenth of the site", partial(usual, page_filter=PageFilter(path="/1")))
    repeated("search one page of it", partial(usual, page_filter=PageFilter(path="/34/1234")))


def time_urls(settings: Settings, count: str = "5000") -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    total = int(count)
    for start in range(0, total, step := max(total // 5, 1)):
        with timed(f"put, embed and index pages {start:,} to {start + step:,}"):
            for page in map(generated, range(start, start + step)):
                with Store(settings) as store:
                    store.put(Collection.page(page.url), page)
                    embed(store, Collection.page(page.url), FreeEmbedder())
    url = generated(0).url
    repeated("search one", partial(find, settings, Collection.page(url), QUESTIONS["usual words"]))
    repeated("history of one", partial(history, url, settings=settings))
    with timed("list"):
        stored(settings=settings)
    with timed("forget one"):
        forget(url, settings=settings)


def main() -> None:
    jobs = {"put": time_put, "site": time_site, "urls": time_urls}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("input", nargs="?")
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(home=options.home or scratch, render="never")
        jobs[options.job](settings, *filter(None, [options.input]))
        size = sum(file.stat().st_size for file in settings.home.rglob("*"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{size / 1e6:,.0f} MB on disk, {peak / 1e3:,.0f} MB of memory at the peak")


if __name__ == "__main__":
    main()
