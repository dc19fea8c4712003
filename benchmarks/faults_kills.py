"""kill -9 at random moments of ask, crawl, refresh and forget, and then the same command again.

The moments are spread evenly from the opening of the store to the end of an undisturbed run. They
are counted in CPU time, so that a busy machine does not crowd them into the start.
"""

import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path

import psutil

from benchmarks import faults_rig as rig
from benchmarks.faults_rig import NAME, PORTS, Ferries, Tally
from scrapemind.errors import ScrapeMindError
from tests.support.server import Server

FIRST = dict.fromkeys(PORTS[:-1], 0)
LATER = {port: n % 2 for n, port in enumerate(PORTS) if n != 2}
"""Every other page has changed, one is gone and one is new."""
ASKED = PORTS[1]


@dataclass
class Scene:
    name: str
    args: tuple[str, ...]
    is_stocked: bool
    erases: str = ""


def kills(scratch: Path, rng: random.Random, rounds: int, jobs: int) -> Tally:
    tally, stocked, empty = Tally(), scratch / "stocked", scratch / "empty"
    empty.mkdir()
    with Server() as server:
        site = Ferries(server)
        asking = ("ask", site.url(ASKED), rig.fare_question(ASKED), "--max-age", "0")
        site.publish(FIRST)
        rig.must(stocked, *rig.crawling(site))
        rig.must(stocked, *asking)
        site.publish(LATER)
        scenes = [
            Scene("ask a new page", asking, False),
            Scene("ask a changed page", asking, True),
            Scene("crawl", rig.crawling(site), False),
            Scene("refresh", ("refresh", "--all"), True),
            Scene("forget a page", ("forget", site.url(ASKED), "--yes"), True, rig.mark(ASKED)),
            Scene("forget a site", ("forget", NAME, "--yes"), True, rig.mark(PORTS[0])),
        ]
        for number, scene in enumerate(scenes):
            count = len(range(number, rounds, len(scenes)))
            shares = [(n + rng.random()) / count for n in range(count)]
            play(scene, stocked if scene.is_stocked else empty, shares, tally, jobs)
            print(f"  {scene.name}: done", flush=True)
    return tally


def play(scene: Scene, start: Path, shares: list[float], tally: Tally, jobs: int = 1) -> None:
    """Kill the scene's command once at each share of its run, each time on a copy of `start`."""
    with _copy(start) as home:
        before = rig.state_of(home)
    with _copy(start) as home:
        span, _ = _run_for(inf, home, scene)
        after = rig.state_of(home)
    tally.check("an undisturbed run changes the store", before != after, scene.name)

    def kill_at(share: float) -> None:
        where, seconds, survivors = f"{scene.name}, at {share:.0%}", span, None
        while survivors is None:  # Once more, and earlier, if it finished first.
            with _copy(start) as home:
                seconds, survivors = _run_for(share * seconds, home, scene)
                if survivors is not None:
                    tally.check("no process is left", not survivors, f"{where}: {survivors}")
                    _inspect(home, before, after, where, tally)
                    _rerun(scene, home, after, where, tally)
        tally.count(f"kills of {scene.name}")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(kill_at, shares))


def _inspect(home: Path, before: rig.State, after: rig.State, where: str, tally: Tally) -> None:
    """On a copy, since using a store mends it, and the rerun must not be spared that."""
    try:
        with _copy(home) as spare:
            state = rig.state_of(spare)
    except (ScrapeMindError, ValueError) as error:
        tally.check("the store opens", False, f"{where}: {error}")
        return
    tally.check("the store opens", True)
    if state not in (before, after):
        tally.count("kills that left some pages done and some not")
    torn = rig.halves(state, before, after)
    tally.check("no half-indexed page is served", not torn, f"{where}: {torn}")


def _rerun(scene: Scene, home: Path, after: rig.State, where: str, tally: Tally) -> None:
    done = rig.run(home, *scene.args)
    was_done = scene.erases and done.returncode == 2  # There is nothing left to forget.
    tally.check("the rerun succeeds", not done.returncode or was_done, f"{where}: {done.stderr}")
    if scene.args[0] == "ask":
        tally.check("the rerun gives the new fare", "101 pounds" in done.stdout, where)
    if scene.erases:
        left = rig.holding(home, scene.erases)
        tally.check("no forgotten byte is left", not left, f"{where}: {left}")
    odd = rig.differences(rig.state_of(home), after)
    tally.check("the rerun ends as an undisturbed run", not odd, f"{where}: {odd}")


def _run_for(seconds: float, home: Path, scene: Scene) -> tuple[float, list[str] | None]:
    """The CPU time run since the store was opened and, if it was killed, what outlived it."""
    process = psutil.Popen(
        rig.command(*scene.args),
        env=rig.environment(home),
        cwd=home.parent,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    opened, spent = inf, 0.0
    while process.poll() is None:
        now = sum(process.cpu_times()[:2])
        if opened == inf and any(home.glob("store.sqlite3-wal" if scene.is_stocked else "*")):
            opened = now
        spent = max(now - opened, 0)
        if now - opened >= seconds:
            process.kill()
            return spent, _survivors(process.pid) if process.wait() < 0 else None
        time.sleep(0.003)
    return spent * 0.95 if seconds < inf else spent, None


def _survivors(session: int) -> list[str]:
    deadline = time.monotonic() + 20
    while (alive := _members(session)) and time.monotonic() < deadline:
        time.sleep(0.2)
    names = [" ".join(process.cmdline()) for process in alive]
    for process in alive:
        process.kill()
    return names


def _members(session: int) -> list[psutil.Process]:
    members = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE:
                members.append(process)
    return members


@contextmanager
def _copy(home: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield shutil.copytree(home, Path(folder, "home"))
