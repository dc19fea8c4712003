import errno
import gc
import os
import re
import signal
import subprocess
import sys
import tracemalloc
from itertools import count, pairwise
from pathlib import Path
from statistics import median

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.exporting.files import Files
from scrapemind.exporting.layout import PAGE_FILE, stem_of
from scrapemind.store import Store
from tests.support.exported import tree
from tests.support.site import NAME, SITE
from tests.support.stored import page_of

OUT = Path("out")


def write(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def export_in_a_process(setup="", progress="None"):
    code = (
        f"import os, resource; from scrapemind.exporting import export; {setup}\n"
        f"export({NAME!r}, 'out', overwrite=True, progress=lambda step: {progress})"
    )
    return subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)


@given(st.text())
@example("../../../etc/passwd")
@example("%2e%2e%2f..\\C:\\x")
@example("CON")
@example("nul.txt. ")
@example("é" * 5000)
def test_any_url_gives_a_short_plain_name_of_its_own(path):
    stem = stem_of(url := f"https://example.org/{path}")
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{20,80}", stem)
    assert PAGE_FILE.fullmatch(f"{stem}.json")
    assert stem not in (stem_of(url.upper()), stem_of(f"{url}/"), stem_of(f"{url}?"))


def test_other_files_in_the_folder_are_left_alone(crawled, exported):
    mine = [write(OUT / "README.md")]
    exported()
    mine += [write(OUT / "pages/index.json"), write(OUT / "snapshots/old/a.html")]
    exported(overwrite=True)
    assert [file.read_text() for file in mine] == ["mine"] * 3


@pytest.mark.parametrize("name", ["manifest.json", "quality.csv", "pages/index.js"])
def test_a_name_that_is_taken_is_refused(crawled, exported, name):
    write(OUT / name)
    with pytest.raises(UsageError, match=f"already holds {name.partition('/')[0]}.*--overwrite"):
        exported()
    assert tree(OUT) == {name: b"mine"}


def test_a_file_that_appears_meanwhile_is_not_overwritten(crawled, exported):
    with pytest.raises(UsageError, match="already holds"):
        exported(progress=lambda _: write(OUT / "chunks.jsonl"))
    assert tree(OUT) == {"chunks.jsonl": b"mine"}


def test_links_in_the_folder_are_replaced_and_never_followed(crawled, exported):
    outside, whole = write(Path("outside/file")).absolute(), tree(exported().path)
    for file in (OUT / "chunks.jsonl", OUT / "manifest.json", next(OUT.glob("pages/*"))):
        file.unlink()
        file.symlink_to(outside)
    assert tree(exported(overwrite=True).path) == whole
    assert outside.read_text() == "mine"


def test_a_linked_or_dangling_name_is_in_the_way(crawled, exported):
    outside = write(Path("outside/file")).absolute().parent
    OUT.mkdir()
    (OUT / "quality.csv").symlink_to(outside / "absent")
    with pytest.raises(UsageError, match="already holds"):
        exported()
    (OUT / "pages").symlink_to(outside)
    (OUT / ".scrapemind-partial-x").symlink_to(outside)
    with pytest.raises(UsageError, match="pages is in the way"):
        exported(overwrite=True)
    (OUT / "pages").unlink()
    exported(overwrite=True)
    assert tree(outside) == {"file": b"mine"}


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("file", "not a folder"),
        ("file/out", "Not a directory"),
        ("", "cannot be a folder"),
        ("a\0b", "cannot be a folder"),
        ("x" * 300, "name too long"),
    ],
)
def test_a_folder_that_cannot_be_one_is_explained(crawled, exported, folder, message):
    write(Path("file"))
    with pytest.raises(ScrapeMindError, match=message):
        exported(folder=folder)


def test_ctrl_c_leaves_nothing_new_and_loses_nothing_old(crawled, exported):
    def interrupt(step):
        if step.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exported(progress=interrupt)
    assert not OUT.exists()
    earlier = tree(exported().path)
    with pytest.raises(KeyboardInterrupt):
        exported(overwrite=True, progress=interrupt)
    assert tree(OUT) == earlier


@pytest.mark.parametrize("moves", [3, 14, 27])
@pytest.mark.parametrize("cause", ["ctrl-c", "disk"])
def test_an_export_cut_off_while_moving_in_leaves_a_whole_one(
    crawled, exported, monkeypatch, cause, moves
):
    earlier = tree(exported().path)
    crawled.page("/p0", "It has changed.")
    crawled.refresh()
    later, replace, done = tree(exported(folder="clean").path), Path.replace, count()

    def cut_off(source, target):
        if next(done) == moves:
            if cause == "disk":
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            signal.raise_signal(signal.SIGINT)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", cut_off)
    with pytest.raises(KeyboardInterrupt if cause == "ctrl-c" else ScrapeMindError):
        exported(overwrite=True)
    assert tree(OUT) == (later if cause == "ctrl-c" else earlier)


@pytest.mark.parametrize("access", ["private", "credentials", "file"])
def test_only_its_owner_can_read_an_export_with_a_page_that_is_not_public(
    settings, exported, access
):
    def open_to_others(folder):
        return {path for path in folder.rglob("*") if path.stat().st_mode & 0o077}

    umask = os.umask(0o022)
    try:
        with Store(settings) as store:
            store.put(SITE, page_of("Tea costs 5."))
            assert open_to_others(exported().path) == set(OUT.absolute().rglob("*"))
            store.put(SITE, page_of("Wages", url="https://example.org/wages", access=access))
        assert not open_to_others(exported(overwrite=True).path)
        assert not exported(folder="new").path.stat().st_mode & 0o077
    finally:
        os.umask(umask)


def test_a_killed_export_looks_like_none_and_the_next_clears_it_up(crawled, exported):
    killed = export_in_a_process(progress="step.done == 2 and os.kill(os.getpid(), 9)")
    assert killed.returncode == -signal.SIGKILL
    assert [path.name[:19] for path in OUT.iterdir()] == [".scrapemind-partial"]
    assert tree(exported().path) == tree(exported(folder="clean").path)


def test_a_full_disk_is_named_and_keeps_the_earlier_export(crawled, exported, monkeypatch):
    earlier = tree(exported().path)

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Files, "finish", full)
    with pytest.raises(ScrapeMindError, match=r"out could not be written: No space.*Free some"):
        exported(overwrite=True)
    assert tree(OUT) == earlier


def test_a_write_that_the_system_cuts_short_leaves_no_folder(crawled, settings):
    with Store(settings):  # While this is open, SQLite needs to write nothing in the other process.
        failed = export_in_a_process("resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))")
    assert "out could not be written: File too large" in failed.stderr
    assert not OUT.exists()


def test_a_second_export_to_the_same_folder_is_refused(crawled, exported):
    def intrude(_):
        with pytest.raises(ScrapeMindError, match="Another export"):
            exported()

    assert tree(exported(progress=intrude).path) == tree(exported(folder="clean").path)


def test_a_page_that_has_been_written_is_not_kept_in_memory(settings, exported):
    with Store(settings) as store, store.db.writing():
        for n in range(12):
            store.put(SITE, page_of(f"Item {n}. " * 4000, url=f"https://example.org/{n}"))
    in_use = []

    def measure(_):
        gc.collect()
        in_use.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        exported(progress=measure)
    finally:
        tracemalloc.stop()
    # A tenth of a page's text, which leaves room for Python's own bounded caches to fill.
    assert median(after - before for before, after in pairwise(in_use)) < 3000
