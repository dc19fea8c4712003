"""Time every feature through the command line and the library, at one size and at ten times that.

    python -m benchmarks.features [--scale 1] [--model local-small]

The input is generated and served on loopback, and 256 files may be open. A command's time includes
its start; the library's is that of the call, with the models loaded. Memory is the peak sum over
all processes. `growth` is the large run's CPU time over the small one's, so it should be under 10.
"""

import argparse
import json
import multiprocessing
import os
import random
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

import scrapemind
from benchmarks.crawl import WORDS
from benchmarks.faults_rig import NAME, command, environment, fare_question, ferry_page
from tests.support.documents import column, pdf
from tests.support.server import Reply, Server, article
from tests.support.site import links, with_etag

OPEN_FILES = 256
SMALL = {"sections": 50, "PDF pages": 20, "URLs": 5, "questions": 3, "pages": 20}


@dataclass
class Feature:
    name: str
    unit: str
    args: list[object]
    call: Callable[[], object]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def publish(server: Server, size: dict[str, int]) -> None:
    long = ferry_page("Arden", 0, size["sections"])
    server.add("/long", long)
    drawn = f"<script>document.querySelector('main').outerHTML = {json.dumps(long)}</script>"
    server.add("/scripted", article("Loading", "") + drawn)
    rng = random.Random(0)
    sheets = (
        column(*(f"The {' '.join(rng.choices(WORDS, k=12))}." for _ in range(50)))
        for _ in range(size["PDF pages"])
    )
    server.add("/long.pdf", Reply(pdf(*sheets), headers={"Content-Type": "application/pdf"}))
    for n in range(size["URLs"]):
        server.add(f"/single/{n}", ferry_page(f"Quay{n}", n, 1))
    paths = [f"/site/{n}" for n in range(size["pages"])]
    server.add("/site/", with_etag(article("Ports", "<p>Choose a port.</p>" + links(*paths))))
    for n, path in enumerate(paths):
        server.add(path, with_etag(ferry_page(f"Port{n}", n, 3)))


def features(base: str, size: dict[str, int], scratch: Path) -> list[Feature]:
    """In an order in which each finds what it needs in the store."""
    page, scripted, paper = (f"{base}/{path}" for path in ("long", "scripted", "long.pdf"))
    several, site = [f"{base}/single/{n}" for n in range(size["URLs"])], f"{base}/site/"
    fare, quay, port = map(fare_question, ("Arden", "Quay0", "Port0"))
    again = "What is on the quay at berth 1?"
    rows = [(several[0], f"Is the fare {n} pounds?") for n in range(size["questions"])]
    batch, folder, sm = scratch / "batch.jsonl", scratch / "export", scrapemind
    batch.write_text("\n".join(json.dumps({"url": url, "question": q}) for url, q in rows))
    crawling = ["crawl", site, "--name", NAME, "--delay", 0, "--max-pages", 10**6, "--no-embed"]
    crawl = partial(sm.crawl, site, name=NAME, delay=0, max_pages=10**6, embed=False)
    whole, refresh = sm.Site(NAME), partial(sm.refresh, NAME)
    return [
        Feature("read", "sections", ["read", page], lambda: sm.read(page)),
        Feature("render", "sections", ["read", scripted], lambda: sm.read(scripted)),
        Feature("PDF", "PDF pages", ["read", paper], lambda: sm.read(paper)),
        Feature("ask", "sections", ["ask", page, fare], lambda: sm.ask(page, fare)),
        Feature("ask again", "sections", ["ask", page, again], lambda: sm.ask(page, again)),
        Feature("several URLs", "URLs", ["ask", *several, quay], lambda: sm.ask(several, quay)),
        Feature(
            "batch", "questions", ["ask", "--batch", batch], lambda: [sm.ask(*r) for r in rows]
        ),
        Feature("crawl", "pages", crawling, crawl),
        Feature("embed", "pages", ["refresh", NAME], refresh),
        Feature(
            "site search", "pages", ["search", "--site", NAME, port], lambda: sm.search(whole, port)
        ),
        Feature("refresh", "pages", ["refresh", NAME, "--all"], lambda: refresh(everything=True)),
        Feature("report", "pages", ["report", NAME], lambda: sm.report(NAME)),
        Feature("export", "pages", ["export", NAME, folder], lambda: sm.export(NAME, folder)),
        Feature("forget", "pages", ["forget", NAME, "--yes"], lambda: sm.forget(NAME)),
    ]


def measure(job: Callable[[], object], *, here: bool) -> Cost:
    """What a job costs in the processes below this one and, if it runs `here`, in this one."""
    me, done, peak = psutil.Process(), threading.Event(), 0

    def family() -> list[psutil.Process]:
        return [me] * here + me.children(recursive=True)

    def cpu() -> float:
        ended = 0 if here else sum(me.cpu_times()[2:4])
        return ended + total(family(), lambda process: sum(process.cpu_times()[:4]))

    def sample() -> None:
        nonlocal peak
        while True:
            peak = max(peak, total(family(), lambda process: process.memory_info().rss))
            if done.wait(0.1):
                return

    sampler, spent, started = threading.Thread(target=sample), cpu(), time.perf_counter()
    sampler.start()
    try:
        job()
        seconds = time.perf_counter() - started
    finally:
        done.set()
        sampler.join()
    return Cost(seconds, cpu() - spent, peak / 1e6)


def total(processes: list[psutil.Process], amount: Callable[[psutil.Process], float]) -> float:
    summed = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            summed += amount(process)
    return summed


def by_command(base: str, size: dict[str, int], scratch: Path, model: str) -> list[Cost]:
    def run(feature: Feature) -> None:
        env = environment(scratch / "home", SCRAPEMIND_MODEL=model)
        args = command(*feature.args, "--json")
        done = subprocess.run(args, env=env, capture_output=True, text=True, check=False)
        is_outcome = feature.args[0] == "ask" and done.returncode in (1, 3)
        if (done.returncode and not is_outcome) or '"status": "error"' in done.stdout:
            raise SystemExit(f"{feature.name} failed: {done.stdout[-500:]}")

    return [measure(partial(run, one), here=False) for one in features(base, size, scratch)]


def by_library(base: str, size: dict[str, int], scratch: Path, model: str) -> list[Cost]:
    env = environment(scratch / "home", SCRAPEMIND_MODEL=model)
    os.environ.clear()
    os.environ.update(env)
    scrapemind.warm_up()
    return [measure(one.call, here=True) for one in features(base, size, scratch)]


def costs(way: Callable[..., list[Cost]], size: dict[str, int], model: str) -> list[Cost]:
    """In a new process and an empty store, apart from the server."""
    with (
        Server() as server,
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        publish(server, size)
        return pool.submit(way, server.base, size, Path(scratch), model).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--model", default="local-small")
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, most))
    small = {unit: max(round(count * options.scale), 1) for unit, count in SMALL.items()}
    small["URLs"] = min(small["URLs"], 5)  # One question takes 50 at most.
    large = {unit: count * 10 for unit, count in small.items()}
    with tempfile.TemporaryDirectory() as scratch:
        names = features("", small, Path(scratch))
    for title, way in (("command line", by_command), ("library", by_library)):
        results = [costs(way, size, options.model) for size in (small, large)]
        print(
            f"\n{title:14}{'small input':>14}{'s':>8}{'MB':>6}{'×10: s':>10}{'MB':>6}{'growth':>8}"
        )
        for feature, one, ten in zip(names, *results, strict=True):
            print(
                f"{feature.name:14}{f'{small[feature.unit]} {feature.unit}':>14}"
                f"{one.seconds:8.2f}{one.megabytes:6.0f}{ten.seconds:10.2f}{ten.megabytes:6.0f}"
                f"{ten.cpu / max(one.cpu, 0.01):8.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
