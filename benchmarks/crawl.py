"""Time and memory of a crawl and of a refresh, over loopback and without vectors.

    python benchmarks/crawl.py /usr/share/doc/python3.11/html 2000 20000 [--cluster ADDRESS]

A source is a folder with an index.html, or the number of pages of a site to generate. Times are
those of the library call, workers' start included. Memory is the peak sum over all its processes.
With --embed, the site is then embedded, and refreshed before and after one paragraph changes.
"""

import argparse
import multiprocessing
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from scrapemind.settings import Settings
from scrapemind.sites import CrawlSummary, crawl, refresh

SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in "lnrs"]


def generated(number: int, pages: int) -> str:
    """A page of 600 words and 25 links. One in fifty repeats the page before it."""
    like = number - (number % 50 == 49)
    rng = random.Random(like)
    sections = "".join(
        f"<h2>{rng.choice(WORDS)}</h2>"
        + "".join(f"<p>The {' '.join(rng.choices(WORDS, k=50))}.</p>" for _ in range(3))
        for _ in range(4)
    )
    targets = [*range(5 * number + 1, min(5 * number + 6, pages)), *rng.sample(range(pages), 20)]
    links = "".join(f'<li><a href="/{n}.html">More</a></li>' for n in targets)
    return (
        f'<html lang="en"><title>Page {like}</title><nav><ul>{links}</ul></nav><main>'
        f"<h1>Page {like}</h1>{sections}<p>Was this page of use? Tell us what you think.</p></main>"
    )


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(source: str, scratch: Path) -> Iterator[tuple[Path, str, int]]:
    """A copy of the source, its first URL, and the id of the process that serves it."""
    folder = scratch / "site"
    folder.mkdir()
    if source.isdecimal():
        for number in range(int(source)):
            (folder / f"{number}.html").write_text(generated(number, int(source)))
        (folder / "index.html").write_text('<h1>Start</h1><p>See <a href="0.html">page 0</a>.</p>')
    else:
        shutil.copytree(source, folder, dirs_exist_ok=True, ignore_dangling_symlinks=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever)
        process.start()
        try:
            yield folder, f"http://127.0.0.1:{server.server_port}/index.html", process.pid or 0
        finally:
            process.kill()
            process.join()


def measure(label: str, job: Callable[[], CrawlSummary], server: int) -> float:
    me, done, peak = psutil.Process(), threading.Event(), 0

    def sample() -> None:
        nonlocal peak
        while not done.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                ours = [me, *(p for p in me.children(recursive=True) if p.pid != server)]
                peak = max(peak, sum(process.memory_info().rss for process in ours))

    threading.Thread(target=sample, daemon=True).start()
    started, before = time.perf_counter(), me.cpu_times()
    summary = job()
    seconds, after = time.perf_counter() - started, me.cpu_times()
    done.set()
    here, workers = (sum(after[n : n + 2]) - sum(before[n : n + 2]) for n in (0, 2))
    each = 1000 / max(summary.fetched + summary.unchanged, 1)
    print(
        f"  {label}: {seconds:.1f} s, {peak / 1e6:.0f} MB; {summary.fetched} fetched, "
        f"{summary.unchanged} unchanged, {summary.duplicates} duplicates, {summary.failed} failed, "
        f"{summary.embedded} chunks embedded; CPU a page: {here * each:.1f} ms in the "
        f"coordinator, {workers * each:.1f} ms in local workers"
    )
    return seconds


def change_a_paragraph(folder: Path) -> None:
    pages = sorted(folder.rglob("*.html"), key=lambda path: path.stat().st_size)
    page = pages[len(pages) * 3 // 4]
    html = page.read_bytes()
    at = html.index(b"<p>", len(html) // 2) + 3
    page.write_bytes(html[:at] + b"This sentence is new, and a little long. " + html[at:])


def run(source: str, cluster: str | None, *, embed: bool) -> None:
    print(source)
    with tempfile.TemporaryDirectory() as scratch, served(source, Path(scratch)) as site:
        folder, url, server = site
        settings = Settings(home=Path(scratch, "home"), only_hosts="127.0.0.1")
        options = {"settings": settings, "cluster": cluster}

        def again(embed: bool) -> CrawlSummary:
            return refresh(everything=True, embed=embed, **options)[0]

        first = partial(crawl, url, delay=0, max_pages=10**6, embed=False, **options)
        crawled = measure("crawl", first, server)
        refreshed = measure("refresh", partial(again, False), server)
        stored = sum(path.stat().st_size for path in settings.home.rglob("*") if path.is_file())
        print(f"  the refresh took {refreshed / crawled:.0%} of the crawl; {stored / 1e6:.0f} MB")
        if embed:
            measure("embed", partial(again, True), server)
            measure("refresh", partial(again, True), server)
            change_a_paragraph(folder)
            measure("one change", partial(again, True), server)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--cluster", help="a Dask scheduler whose workers are on this machine")
    parser.add_argument("--embed", action="store_true")
    arguments = parser.parse_args()
    for source in arguments.sources:
        run(source, arguments.cluster, embed=arguments.embed)
