"""The app, two command lines and a refresh on one store, while the site keeps changing."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import faults_rig as rig
from benchmarks.faults_rig import NAME, PORTS, Ferries, Tally
from tests.support.app import App, Visit, chromium
from tests.support.server import Server

Asker = Callable[[str, bool], tuple[str, str]]
"""Asks for a port's fare, of the site or else of its page. Gives the outcome and the chunks."""

ASKED = PORTS[:3]  # Few, so that the askers meet on the same pages and the same cached answers.


def sharing(scratch: Path, seed: int, seconds: float) -> Tally:
    with (
        Server() as server,
        App(scratch, SCRAPEMIND_MAX_AGE="0") as app,
        sync_playwright() as playwright,
        closing(chromium(playwright)) as browser,
        ThreadPoolExecutor() as pool,
    ):
        run = _Run(Ferries(server), app.home)
        rig.must(app.home, *rig.crawling(run.site))
        in_app = _app_asker(run.site, Visit(browser.new_context(), app.url))
        for name, asker in (("the app", in_app), ("a command", run.by_command)):
            asker(ASKED[0], False)  # The first question loads the models.
            run.ask(f"{name}, alone", asker, ASKED[1], of_site=False)
        end = time.monotonic() + seconds
        others = [
            pool.submit(run.keep_changing, random.Random(seed), end),
            pool.submit(run.keep_asking, "a command", run.by_command, seed + 1, end),
            pool.submit(run.keep_asking, "a command", run.by_command, seed + 2, end),
        ]
        run.keep_asking("the app", in_app, seed + 3, end)
        for other in others:
            other.result()
        run.tally.check(
            "the app logs no error", "Traceback" not in (log := app.log.read_text()), log
        )
        run.compare_with(scratch / "fresh")
    for name, waits in run.waits.items():
        print(f"  {name}: n={len(waits)}, median {median(waits):.1f} s, longest {max(waits):.1f} s")
    return run.tally


class _Run:
    def __init__(self, site: Ferries, home: Path) -> None:
        self.site, self.home, self.tally = site, home, Tally()
        self.refreshed = site.editions
        """The editions that the last finished refresh found."""
        self.waits: dict[str, list[float]] = defaultdict(list)

    def keep_changing(self, rng: random.Random, end: float) -> None:
        while time.monotonic() < end:
            editions = self.site.editions
            self.site.publish({port: n + (rng.random() < 0.5) for port, n in editions.items()})
            started = time.monotonic()
            done = rig.run(self.home, "refresh", "--all")
            self.waits["a refresh"].append(time.monotonic() - started)
            self.refreshed = self.site.editions
            self.tally.check("a refresh succeeds", not done.returncode, done.stderr)

    def keep_asking(self, name: str, asker: Asker, seed: int, end: float) -> None:
        rng = random.Random(seed)
        while time.monotonic() < end:
            self.ask(name, asker, rng.choice(ASKED), of_site=rng.random() < 0.5)
            time.sleep(rng.random())

    def ask(self, name: str, asker: Asker, port: str, *, of_site: bool) -> None:
        oldest = (self.refreshed if of_site else self.site.editions)[port]
        started = time.monotonic()
        outcome, chunks = asker(port, of_site)
        waited = time.monotonic() - started
        fares = re.findall(rf"fare to {port} is (\d+)", f"{outcome} {chunks}")
        marks = re.findall(rf"{rig.mark(port)}(\d+)", chunks)
        seen = {int(fare) - 100 for fare in fares} | {int(mark) for mark in marks}
        where = f"{name}, {port}, site={of_site}, from edition {oldest}: {seen} {outcome}"
        self.waits[f"a question to {name}"].append(waited)
        is_answered = re.search("answered|out of date", outcome.lower())  # The app marks a change.
        self.tally.check("a question is answered", is_answered, where)
        self.tally.check("no answer is stale", min(seen, default=oldest) >= oldest, where)
        self.tally.check("no answer mixes two versions", len(seen) <= 1, where)

    def by_command(self, port: str, of_site: bool) -> tuple[str, str]:
        target = ("--site", NAME) if of_site else (self.site.url(port), "--max-age", "0")
        done = rig.run(self.home, "ask", *target, rig.fare_question(port), "--json")
        result = json.loads(done.stdout)
        outcome = f"{result['status']} {result['answer']} {result['message']}"
        return outcome, " ".join(chunk["text"] for chunk in result["chunks"])

    def compare_with(self, fresh: Path) -> None:
        """The shared store, with nothing run to mend it, against one filled just now."""
        state = rig.state_of(self.home)
        rig.must(fresh, *rig.crawling(self.site))
        pages = {url for collection, url in state if collection.kind == "page"}
        rig.must(fresh, "search", *pages, "fare")
        wanted = rig.state_of(fresh)
        for key in state.keys() | wanted.keys():
            same = key in state and replace(state[key], versions=1) == wanted.get(key)
            self.tally.check("a page ends with every chunk, keyword and vector", same, key)


def _app_asker(site: Ferries, visit: Visit) -> Asker:
    def ask(port: str, of_site: bool) -> tuple[str, str]:
        visit.page.reload()  # Or the last card could pass for this question's.
        visit.ask(rig.fare_question(port), f"site:{NAME}" if of_site else site.url(port))
        return visit.card.inner_text(), " ".join(visit.chunks.all_text_contents())

    return ask
