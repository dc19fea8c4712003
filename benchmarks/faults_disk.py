"""A disk that is really full, or read-only, under ask, crawl, export and a model's conversion."""

import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import faults_rig as rig
from benchmarks.faults_rig import NAME, PORTS, Ferries, Tally
from tests.support.server import Server

ROOMS = (0, 40_000, 120_000, 300_000, 700_000)
"""Free bytes. Each fails a later write than the one before."""
FULL, CLOSED = "disk is full|no space|make room", "cannot be written|read-only"
ASKED = PORTS[1]


def disk(scratch: Path) -> Tally:
    with Server() as server, _mounted(scratch / "disk") as drive:
        site, stocked = Ferries(server), scratch / "stocked"
        asking = ("ask", site.url(ASKED), rig.fare_question(ASKED), "--max-age", "0")
        rig.must(stocked, *rig.crawling(site))
        rig.must(stocked, *asking)
        site.publish(dict.fromkeys(PORTS, 1))
        run = _Run(drive, stocked)
        for args in (asking, rig.crawling(site), ("forget", site.url(ASKED), "--yes")):
            run.fill_under(args)
        run.fill_under_export()
        run.fill_under_conversion(asking)
        run.read_only(asking, rig.crawling(site), ("list",))
    print(f"  the slowest failure took {run.slowest:.1f} s")
    return run.tally


class _Run:
    def __init__(self, drive: Path, stocked: Path) -> None:
        self.drive, self.stocked, self.home = drive, stocked, drive / "home"
        self.before, self.tally, self.slowest = rig.state_of(stocked), Tally(), 0.0

    def fill_under(self, args: tuple[str, ...]) -> None:
        rig.must(self._restocked(), *args)
        after = rig.state_of(self.home)
        for room in ROOMS:
            where = f"{args[0]} with {room} bytes free"
            self._restocked()
            with _leaving(self.drive, room):
                failed = self._fails(where, FULL, self.home, *args)
            spare = shutil.copytree(self.home, self.drive / "spare")
            state = rig.state_of(spare)
            shutil.rmtree(spare)
            lost = [*(self.before.keys() & after.keys()) - state.keys()]
            lost += rig.halves(state, self.before, after)
            self.tally.check("nothing is lost or torn", not lost, f"{where}: {lost}")
            if failed:
                rig.run(self.home, *args)
            odd = rig.differences(rig.state_of(self.home), after)
            self.tally.check("with room, it ends as an undisturbed run", not odd, f"{where}: {odd}")

    def fill_under_export(self) -> None:
        folder = self.drive / "export"
        rig.must(self.stocked, "export", NAME, folder)
        earlier = _files(self.drive)
        for room in ROOMS:
            where = f"export with {room} bytes free"
            with _leaving(self.drive, room):
                failed = self._fails(
                    where, FULL, self.stocked, "export", NAME, folder, "--overwrite"
                )
            kept = not failed or _files(self.drive) == earlier
            self.tally.check("a failed export leaves the earlier one, and no litter", kept, where)

    def fill_under_conversion(self, asking: tuple[str, ...]) -> None:
        cache, home = self.drive / "models", self.stocked.with_name("converting")
        for room in (0, 300_000, 10_000_000):
            where = f"a conversion with {room} bytes free"
            with _leaving(self.drive, room):
                self._fails(where, FULL, home, *asking, SCRAPEMIND_MODEL_CACHE=str(cache))
            left = [*cache.rglob("model.bin")]
            self.tally.check("no part of a model is left to be loaded", not left, where)
        done = rig.run(home, "search", *asking[1:], SCRAPEMIND_MODEL_CACHE=str(cache))
        self.tally.check("with room, the models convert", not done.returncode, done.stderr)
        shutil.rmtree(cache)

    def read_only(self, *commands: tuple[str, ...]) -> None:
        self._restocked()
        _mount("-o", "remount,ro", self.drive)
        for home in (self.home, self.drive / "new"):
            for args in commands:
                self._fails(f"{args[0]} in a read-only {home.name}", CLOSED, home, *args)
        _mount("-o", "remount,rw", self.drive)
        odd = rig.differences(rig.state_of(self.home), self.before)
        self.tally.check("nothing is lost or torn", not odd, f"read-only: {odd}")

    def _fails(self, where: str, cause: str, home: Path, *args: object, **variables: str) -> bool:
        """Whether the command failed. If it did, it must have said why."""
        started = time.monotonic()
        done = rig.run(home, *args, **variables)
        if not done.returncode:
            self.tally.count("commands that needed no more")
            return False
        self.slowest = max(self.slowest, time.monotonic() - started)
        said = done.stdout + done.stderr
        is_raw = re.search("Traceback|panicked|fault of its own", said)
        clear = done.returncode == 5 and re.search(cause, said, re.IGNORECASE) and not is_raw
        self.tally.check("a failure names its cause", clear, f"{where}: {done.returncode} {said}")
        return True

    def _restocked(self) -> Path:
        shutil.rmtree(self.home, ignore_errors=True)
        return shutil.copytree(self.stocked, self.home)


def _files(folder: Path) -> dict[Path, bytes | bool]:
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def _mount(*args: object) -> None:
    if subprocess.run(["mount", *map(str, args)], check=False).returncode:
        raise SystemExit("A tmpfs could not be mounted. Run this part under `unshare -rm`.")


@contextmanager
def _mounted(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    _mount("-t", "tmpfs", "-o", "size=300m", "tmpfs", folder)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _leaving(drive: Path, room: int) -> Iterator[None]:
    ballast = drive / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(drive).free - room))
    try:
        yield
    finally:
        ballast.unlink()
