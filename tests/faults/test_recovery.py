"""A restored backup, damaged files and a wrong clock."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from scrapemind import refresh
from scrapemind.errors import StoreError
from scrapemind.reading import read
from scrapemind.results import Answer
from scrapemind.store import (
    Collection,
    Store,
    answers,
    cache_answer,
    cached_answer,
    forget,
    history,
)
from scrapemind.store.database import stamp
from tests.support.server import article
from tests.support.stored import PAGE, SITE, URL, files_holding, index, long_paragraphs, page_of

ANSWER = Answer(status="answered", question="Tea?", answer="Tea costs a guinea.")
KILLED_WRITER = """
import os
from datetime import UTC, datetime
from scrapemind.page import Block, Page
from scrapemind.store import Collection, Store

store = Store()
for n in range(30):
    url, blocks = f"https://example.org/{n}", [Block("paragraph", f"Line {n}. " * 900)]
    page = Page(url=url, final_url=url, status="ok", fetched_at=datetime.now(UTC), blocks=blocks)
    store.put(Collection.site("docs"), page)
    if n == 20:
        store.db.rows("PRAGMA wal_checkpoint(RESTART)")
os._exit(9)
"""


def pages_after_a_check():
    with Store() as store:
        store.check()
        return len(store.page_infos(SITE))


@pytest.mark.parametrize("method", ["copy", "backup"])
def test_a_killed_writers_log_is_applied_to_its_own_file_and_not_to_a_backup(settings, method):
    path = settings.home / "store.sqlite3"
    with Store() as store:
        store.put(SITE, page_of(*long_paragraphs(5)))
        with closing(sqlite3.connect("backup")) as backup:
            store.db.connection.backup(backup)
    shutil.copy(path, "copy")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER]).returncode == 9
    shutil.copytree(settings.home, "killed")

    assert pages_after_a_check() == 31
    shutil.copytree("killed", settings.home, dirs_exist_ok=True)
    shutil.copy(method, path)
    assert pages_after_a_check() == 1


def test_an_emptied_store_is_named_and_not_started_afresh(settings):
    Store().close()
    (settings.home / "store.sqlite3").write_bytes(b"")
    with pytest.raises(StoreError, match=r"store\.sqlite3 is damaged"):
        Store()
    (settings.home / "store.sqlite3").unlink()
    assert pages_after_a_check() == 0


@pytest.mark.parametrize("cut", [100, 4096, 9000])
@pytest.mark.parametrize("first", ["ask", "forget"])
def test_a_damaged_cache_stops_nothing_and_keeps_no_text(settings, first, cut):
    with Store() as store:
        store.put(PAGE, page_of("Tea"))
        cache_answer(store, "key", ANSWER, [PAGE])
        path = settings.home / "answers.sqlite3"
        path.write_bytes(path.read_bytes()[:cut])
        if first == "ask":
            assert cached_answer(store, "key") is None
            cache_answer(store, "key", ANSWER, [PAGE])
            assert cached_answer(store, "key").answer == ANSWER.answer
    assert forget(URL).pages == 1
    assert not files_holding(settings.home, "guinea")


def ahead(**span):
    return datetime.now(UTC) + timedelta(**span)


def test_a_page_read_under_a_fast_clock_is_due(server):
    url = server.add("/", article("Fees", "<p>The fee is 12 pounds.</p>"))
    page = read(url)
    page.fetched_at = ahead(hours=2)
    with Store() as store:
        index(store, Collection.page(url), page)
    assert [summary.unchanged for summary in refresh(embed=False)] == [1]
    assert history(url)[0].since <= history(url)[0].fetched_at <= ahead()


def test_a_fast_clock_does_not_hide_later_versions_from_a_question_about_the_past():
    with Store() as store:
        index(store, PAGE, page_of("Tea costs 4.", fetched_at=ahead(days=-9)))
        index(store, PAGE, page_of("Tea costs 5.", fetched_at=ahead(days=9)))
        index(store, PAGE, page_of("Tea costs 6."))
        assert store.page(PAGE, as_of=ahead()).blocks[1].text == "Tea costs 6."
        assert store.page(PAGE, as_of=ahead(days=-1)).blocks[1].text == "Tea costs 4."
    assert len(history(URL)) == 3


def test_an_answer_cached_under_a_fast_clock_is_not_kept(settings, monkeypatch):
    with Store() as store:
        with monkeypatch.context() as patch:
            patch.setattr(answers, "stamp", lambda at=None: stamp(at or ahead(days=400)))
            cache_answer(store, "key", ANSWER, [PAGE])
        assert cached_answer(store, "key") is None
