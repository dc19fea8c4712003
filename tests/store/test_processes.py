import multiprocessing
import os
import random
import time
from contextlib import suppress
from pathlib import Path

import pytest

from scrapemind.errors import UsageError
from scrapemind.store import Store, forget, stored
from tests.store import worker
from tests.support.stored import PAGE, SITE, files_holding

KILLS = int(os.environ.get("KILLS", "8"))
ROOT = str(Path(__file__).parents[2])


@pytest.fixture
def start(settings, monkeypatch):
    """Each worker is forked from a process that has already imported Chroma."""
    monkeypatch.setenv("PYTHONPATH", ROOT)
    context, started = multiprocessing.get_context("forkserver"), []
    context.set_forkserver_preload(["chromadb", "filelock", "tests.store.worker"])

    def start(job, numbers):
        ready = context.Event()
        process = context.Process(target=worker.serve, args=(settings.home, job, numbers, ready))
        process.start()
        started.append(process)
        assert ready.wait(120)
        return process

    yield start
    for process in started:
        process.kill()
        process.join()


def exit_codes(processes):
    for process in processes:
        process.join(200)
    return [process.exitcode for process in processes]


def test_several_processes_can_be_the_first_to_open_a_store(start):
    assert exit_codes([start(worker.write, [1]) for _ in range(4)]) == [0] * 4
    assert [(one.pages, one.versions) for one in stored()] == [(1, 1), (1, 1)]


def test_searches_see_whole_versions_while_others_write_and_forget(start, store):
    worker.write(0)
    processes = [
        start(worker.write, range(100, 108)),
        start(worker.write, range(200, 208)),
        start(worker.add_and_forget, range(4)),
        start(worker.read, range(15)),
        start(worker.read, range(15)),
    ]
    assert exit_codes(processes) == [0] * 5
    for collection in (PAGE, SITE):
        assert worker.whole_edition(store, collection) in (107, 207)


def test_after_a_kill_the_store_is_whole_and_a_rerun_ends_the_same(start, settings):
    worker.everything(0)
    began, chance = time.perf_counter(), random.Random(1)
    worker.everything(1)
    one_round = time.perf_counter() - began
    for number in range(2, KILLS + 2):
        process = start(worker.everything, [number])
        time.sleep(chance.uniform(0, one_round))
        process.kill()
        assert exit_codes([process])[0] in (0, -9)
        with Store() as store:
            assert store.db.column("PRAGMA integrity_check") == ["ok"]
            assert {worker.whole_edition(store, c) for c in (PAGE, SITE)} <= {number - 1, number}
            worker.write(number)
            with suppress(UsageError):
                forget(f"{worker.DOOMED}/{number}")
            assert [worker.whole_edition(store, c) for c in (PAGE, SITE)] == [number] * 2
            versions = min(number + 1, settings.keep_versions)
            assert [(one.pages, one.versions) for one in stored()] == [(1, versions)] * 2
            assert store.db.value("SELECT count(*) FROM vectors") == versions * worker.SECTIONS
        assert not files_holding(settings.home, "yxqsecret")
