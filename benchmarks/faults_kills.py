"""kill -9 at random moments of ask, crawl, refresh and forget, and then the same command again.

The moments are spread evenly from the opening of the store to the end of an undisturbed run. They
are counted in CPU time, so that a busy machine does not crowd them into the start.
"""

import os
import random
import shutil
import subprocess
import time
from contextlib import suppress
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


def kills(scratch: Path, rng: random.Random, rounds: int) -> Tally:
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
            play(scene, stocked if scene.is_stocked else empty, shares, tally)
    return tally


def play(scene: Scene, start: Path, shares: list[float], tally: Tally) -> None:
    home, spare = start.with_name("home"), start.with_name("spare")
    before = rig.state_of(_copied(start, spare))
    span, _ = _run_for(inf, _copied(start, home), scene)
    after = rig.state_of(home)
    tally.check("an undisturbed run changes the store", before != after, scene.name)
    for share in shares:
        while (ran := _run_for(share * span, _copied(start, home), scene))[1] is None:
            span = ran[0]  # It finished first.
        where = f"{scene.name}, at {share:.0%}"
        tally.counts[f"kills of {scene.name}"] += 1
        tally.check("no process is left", not ran[1], f"{where}: {ran[1]}")
        try:  # On a copy, since opening a store mends it, and the rerun must not be spared that.
            state = rig.state_of(_copied(home, spare))
        except (ScrapeMindError, ValueError) as error:
            tally.check("the store opens", False, f"{where}: {error}")
            continue
        tally.check("the store opens", True)
        tally.counts["kills that left the work part done"] += state not in (before, after)
        torn = rig.halves(state, before, after)
        tally.check("no half-indexed page is served", not torn, f"{where}: {torn}")
        _rerun(scene, home, after, where, tally)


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


def _copied(source: Path, target: Path) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target)
