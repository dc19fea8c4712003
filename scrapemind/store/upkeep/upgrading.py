"""Take the secrets out of what format 1 stored, and set apart the pages read with credentials."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from scrapemind import urls
from scrapemind.store.collection import VERSIONS, Collection, path_of
from scrapemind.store.copies import read_page
from scrapemind.store.database import DamagedFileError, Database, locked
from scrapemind.store.prepared import prepare
from scrapemind.store.store import Store
from scrapemind.store.upkeep.forgetting import finish_erasing
from scrapemind.store.versions import Versions
from scrapemind.urls.pages import page_without_secrets

_TEXTS_WITH_URLS = {
    "crawl_sites": ("scope", "feeds"),
    "crawl_urls": ("reason", "leads_to", "rule"),
    "crawl_profiles": ("canonical", "alternates", "similar_to"),
    "crawl_runs": ("summary", "health"),
    "pages": ("failed_reason", "retired"),
}


def finish_upgrade(store: Store) -> None:
    """Every step can be taken twice, so the next opening finishes a run that was cut off."""
    db = store.db
    with locked(store.settings.home / "upgrading.lock"):
        rows = db.rows("SELECT id, kind, name, owner FROM collections WHERE unchecked")
        if not rows:
            return
        for row, *fields in rows:
            collection = Collection(*fields)
            with _erasing(db, collection.key):
                _upgrade(db, row, collection)
        with _erasing(db, Collection.site("").key):
            _clean_texts(db)
        finish_erasing(store)
        with db.writing():
            db.run("UPDATE collections SET unchecked = 0")


@contextmanager
def _erasing(db: Database, key: str) -> Iterator[None]:
    """A transaction which, if it changes anything, leaves what it replaced to `finish_erasing`."""
    with db.writing():
        changes = db.connection.total_changes
        yield
        if db.connection.total_changes != changes:
            db.run("INSERT INTO erasures (key) VALUES (?)", (key,))


def _upgrade(db: Database, row: int, collection: Collection) -> None:
    versions = Versions(db, row, collection.kind == "site")
    for page, url in db.rows("SELECT id, url FROM pages WHERE collection = ?", (row,)):
        name = _rename(db, row, url)
        for version in db.column("SELECT id FROM versions WHERE page = ?", (page,)):
            _clean_version(versions, version, name)
    for url in db.column("SELECT url FROM crawl_urls WHERE collection_id = ?", (row,)):
        if (name := urls.without_secrets(url)) != url:
            where = "WHERE collection_id = ?1 AND url = ?2"
            db.run(f"UPDATE OR IGNORE crawl_urls SET url = ?3 {where}", (row, url, name))
            db.run(f"DELETE FROM crawl_urls {where}", (row, url))
    if collection.kind == "page" and not collection.owner:
        _set_apart(db, row, collection)


def _rename(db: Database, row: int, url: str) -> str:
    """Pages of a site that differed only in a secret are all kept, and told apart by a number."""
    if (bare := urls.without_secrets(url)) == url:
        return url
    taken = "SELECT 1 FROM pages WHERE collection = ? AND url = ?"
    names = (bare if n == 1 else f"{bare}#!{n}" for n in count(1))
    name = next(name for name in names if not db.value(taken, (row, name)))
    sql = "UPDATE pages SET url = ?, path = ? WHERE collection = ? AND url = ?"
    db.run(sql, (name, path_of(name), row, url))
    for table in ("crawl_urls", "crawl_profiles"):
        sql = f"UPDATE OR REPLACE {table} SET url = ? WHERE collection_id = ? AND url = ?"
        db.run(sql, (name, row, url))
    return name


def _clean_version(versions: Versions, version: int, name: str) -> None:
    try:
        page = read_page(versions.db, version)
    except DamagedFileError:  # One damaged version must not lock the user out of all the others.
        return
    clean = page_without_secrets(page)
    if page.url != name:
        clean = replace(clean, url=name, access="credentials")
    if clean != page:
        versions.amend(version, prepare(clean))


def _set_apart(db: Database, row: int, collection: Collection) -> None:
    """Format 1 did not note whose credentials they were, so these get an owner that nobody is."""
    sql = f"SELECT v.id FROM {VERSIONS} WHERE g.collection = ? AND access = 'credentials'"
    name = urls.without_secrets(collection.name)
    personal = db.column(sql, (row,))
    if not personal and name == collection.name:
        return
    apart = Collection.page(name, owner=f"unknown-{row}")
    new_row = db.value(
        """INSERT INTO collections (key, kind, name, owner, recipe)
           SELECT ?, kind, ?, ?, recipe FROM collections WHERE id = ? RETURNING id""",
        (apart.key, name, apart.owner, row),
    )
    page = db.value(
        """INSERT INTO pages (collection, url, path, retired)
           SELECT ?, url, path, retired FROM pages WHERE collection = ? RETURNING id""",
        (new_row, row),
    )
    db.run_many("UPDATE versions SET page = ? WHERE id = ?", ((page, one) for one in personal))
    if not db.value(f"SELECT 1 FROM {VERSIONS} WHERE g.collection = ?", (row,)):
        db.run("DELETE FROM collections WHERE id = ?", (row,))


def _clean_texts(db: Database) -> None:
    db.connection.create_function("clean_text", 1, urls.text_without_secrets)
    db.connection.create_function("clean_url", 1, urls.without_secrets)
    cleaned = [(t, c, f"clean_text({c})") for t, names in _TEXTS_WITH_URLS.items() for c in names]
    for table, column, clean in [*cleaned, ("crawl_profiles", "slug", "clean_url(slug)")]:
        where = f"CASE WHEN instr({column}, '=') THEN {column} != {clean} END"
        db.run(f"UPDATE {table} SET {column} = {clean} WHERE {where}")
