import gzip
import sqlite3
from contextlib import closing

import pytest

from scrapemind.errors import StoreError
from scrapemind.results import Answer
from scrapemind.store import Meter, Store, cache_answer, embed, history
from scrapemind.store.database import Database
from tests.store.format_1 import FIXTURE
from tests.support.stored import PAGE, SITE, URL, WordEmbedder, bodies, find, index, page_of

STEPS = ["CREATE TABLE a (x); INSERT INTO a VALUES (1)", "ALTER TABLE a ADD y DEFAULT 2"]


@pytest.fixture
def format_1(settings):
    settings.home.mkdir()
    (settings.home / "store.sqlite3").write_bytes(gzip.decompress(FIXTURE.read_bytes()))
    with Store(settings) as store:
        yield store


def test_a_store_of_format_1_still_answers(format_1):
    for collection, text in ((PAGE, "Tea costs 6."), (SITE, "All about milk.")):
        embed(format_1, collection, WordEmbedder())
        found = find(format_1, collection, "tea milk")
        assert bodies(found.by_keywords) == bodies(found.by_vector) == [text]
    assert history(URL)[0].diff == "@@ Part 0\n-Tea costs 5.\n+Tea costs 6."
    assert format_1.is_forgotten(SITE, f"{URL}/wages")


def test_the_tables_do_not_change_without_a_migration(format_1, settings, tmp_path):
    sql = """SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.name NOT LIKE 'keywords%' ORDER BY 1, 2"""
    with Store(settings.replace(home=tmp_path / "new")) as new:
        assert format_1.db.rows(sql) == new.db.rows(sql)


def test_a_newer_format_is_refused_and_left_alone(settings):
    Store(settings).close()
    path = settings.home / "store.sqlite3"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version=99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"has format 99.*Upgrade ScrapeMind"):
        Store(settings)
    assert path.read_bytes() == before


def test_migrations_run_once_each_and_a_failed_one_changes_nothing(tmp_path):
    path = tmp_path / "a.sqlite3"
    Database(path, STEPS[:1]).close()
    with pytest.raises(sqlite3.OperationalError):
        Database(path, [STEPS[0], "DELETE FROM a; nonsense"])
    for _ in range(2):
        with closing(Database(path, STEPS)) as db:
            assert db.rows("SELECT * FROM a") == [(1, 2)]


def test_only_their_owner_can_read_the_files(store, settings):
    index(store, PAGE, page_of("Tea"))
    cache_answer(store, "key", Answer(status="not_found", question="Tea?"), [PAGE])
    Meter(settings).spend()
    paths = [settings.home, *settings.home.rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_no_reply_that_format_1_stored_is_confirmed_by_a_304(settings):
    settings.home.mkdir()
    (settings.home / "store.sqlite3").write_bytes(gzip.decompress(FIXTURE.read_bytes()))
    with closing(sqlite3.connect(settings.home / "store.sqlite3")) as db, db:
        assert db.execute("UPDATE versions SET etag = 'cut', last_modified = 'then'").rowcount
    with Store(settings) as store:
        copies = [
            store.page(one, c.url) for one in store.collections() for c in store.page_infos(one)
        ]
    assert {(copy.etag, copy.last_modified) for copy in copies} == {("", "")}
