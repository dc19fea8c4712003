"""A store that release 0.1.0 filled with private pages and secret URLs."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
import zstandard

from scrapemind.exporting import export
from scrapemind.sites.records import stored_scope
from scrapemind.store import Collection, Store, history, search, stored
from scrapemind.store.database import Database
from tests.support.exported import tree
from tests.support.stored import SITE, files_holding


@pytest.fixture(autouse=True)
def home(settings):
    settings.home.mkdir()
    for name in ("store", "answers"):
        packed = Path(__file__).with_name(f"format_1_private_{name}.sqlite3.gz").read_bytes()
        (settings.home / f"{name}.sqlite3").write_bytes(gzip.decompress(packed))
    assert len(files_holding(settings.home, "hush")) == 2
    return settings.home


def url_of(path):
    return next(item.name for item in stored() if item.name.endswith(path))


def test_its_secrets_are_erased_down_to_the_bytes(home):
    with closing(sqlite3.connect(home / "store.sqlite3")) as before:
        (versions,) = before.execute("SELECT count(*) FROM bodies").fetchone()
    with Store() as store:
        assert not files_holding(home, "hush")
        bodies = map(zstandard.decompress, store.db.column("SELECT body FROM bodies"))
        assert [b"hush" in body for body in bodies] == [False] * versions


def test_an_upgrade_that_was_cut_off_is_finished(home, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Database, "scrub", interrupt)
        Store()
    assert len(history(url_of("/report?id=7"))) == 2
    assert not files_holding(home, "hush")


def test_every_version_is_kept():
    titles = {
        path: {version.title for version in history(url_of(path))}
        for path in ("/account", "/report?id=7", "/download")
    }
    assert titles == {
        "/account": {"Please join.", "Alice has 70 pounds."},
        "/report?id=7": {"For ann.", "For bob."},
        "/download": {"Tea costs 5."},
    }


def test_what_was_read_with_credentials_answers_nobody_else(store):
    account, report = (Collection.page(url_of(path)) for path in ("/account", "/report?id=7"))
    for as_of in (None, date(9000, 1, 1)):
        assert store.page(account, as_of=as_of) is store.page(report, as_of=as_of) is None
    assert store.last_page(account).title == "Please join."
    assert store.page(Collection.page(url_of("/download"))).title == "Tea costs 5."


def test_the_site_still_answers_and_is_exported_clean(store):
    assert stored_scope(store, "docs").seeds[0].endswith("/docs/")
    assert all(search(store, SITE, word).by_keywords for word in ("milk", "coal", "welcome"))
    files = tree(export("docs", "out").folder)
    assert json.loads(files["manifest.json"])["pages"] >= 3
    assert "hush" not in repr(files)
