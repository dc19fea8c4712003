import errno
import os
import random
import resource
from contextlib import contextmanager

import pytest

from scrapemind.errors import StoreError
from scrapemind.store import Store, database, history
from tests.support.stored import PAGE, SITE, URL, bodies, find, index, long_paragraphs, page_of


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_home_that_cannot_be_made_names_the_setting(settings, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"cannot be written.*SCRAPEMIND_HOME"):
        Store(settings.replace(home=tmp_path / "file" / "home"))


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("query_only=ON", "cannot be written"), ("max_page_count=1", "disk is full")],
)
def test_a_write_that_fails_says_why_and_loses_nothing(store, settings, pragma, message):
    index(store, SITE, page_of("Tea costs 5."))
    with Store(settings) as hindered, pytest.raises(StoreError, match=message):
        hindered.db.rows(f"PRAGMA {pragma}")
        hindered.put(SITE, page_of("Tea costs 6.", *long_paragraphs(30)))
    assert bodies(find(store, SITE, "tea").by_keywords) == ["Tea costs 5."]


@pytest.mark.parametrize("size", [10_000, 100_000, 400_000])
def test_a_disk_that_fills_up_under_a_new_version_leaves_a_whole_one(settings, size):
    with Store(settings) as store:
        index(store, PAGE, page_of("Tea costs 5."))
    page = page_of("Tea costs 6.", *long_paragraphs(120))
    with pytest.raises(StoreError, match="disk is full"), files_limited_to(size), Store() as store:
        index(store, PAGE, page)
    with Store(settings) as store:
        found = find(store, PAGE, "tea")
        assert (found.complete, len(found.by_keywords)) == (True, 1)
        index(store, PAGE, page)
        assert bodies(find(store, PAGE, "tea costs", limit=1).by_vector) == ["Tea costs 6."]


@pytest.mark.parametrize("size", [1000, 100_000, 200_000])
def test_a_disk_that_fills_up_under_the_index_is_a_clear_error(store, settings, size):
    index(store, PAGE, page_of("Tea costs 5.", *long_paragraphs(200)))
    (settings.home / "chroma" / PAGE.key / "seal").unlink()
    with pytest.raises(StoreError, match="disk is full"), files_limited_to(size):
        find(store, PAGE, "tea")
    assert bodies(find(store, PAGE, "tea costs", limit=1).by_vector) == ["Tea costs 5."]


def test_no_space_is_told_apart_from_no_permission(tmp_path):
    with pytest.raises(StoreError, match="disk is full"), database.explained(tmp_path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("start", [0, 200, 8192])
def test_a_damaged_database_is_named_and_not_overwritten(settings, start):
    with Store(settings) as store:
        index(store, PAGE, page_of("Tea"))
    path = settings.home / "store.sqlite3"
    data = path.read_bytes()
    path.write_bytes(harmed := data[:start] + random.Random(0).randbytes(len(data) - start))
    with pytest.raises(StoreError, match=r"store\.sqlite3 is damaged"), Store(settings) as store:
        find(store, PAGE, "tea")
    assert path.read_bytes() == harmed


def test_damage_inside_a_stored_page_is_noticed(store):
    index(store, PAGE, page_of("Tea"))
    body = store.db.value("SELECT body FROM bodies")
    store.db.run("UPDATE bodies SET body = ?", (body[:-20] + b"x" + body[-19:],))
    with pytest.raises(StoreError, match="is damaged"):
        history(URL)


def test_a_writer_that_never_finishes_holds_up_no_search(store, settings, monkeypatch):
    index(store, SITE, page_of("Tea costs 5."))
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with store.db.writing(), Store(settings) as other:
        store.put(SITE, page_of("Tea costs 6."))
        assert bodies(find(other, SITE, "tea").by_vector) == ["Tea costs 5."]
        with pytest.raises(StoreError, match="held by another program"):
            other.put(PAGE, page_of("Milk"))
