"""Erase a page or a site, down to the bytes on disk."""

import json
from dataclasses import dataclass, field, replace

from scrapemind.settings import Settings
from scrapemind.store.answers import erase_answers
from scrapemind.store.collection import Collection
from scrapemind.store.crawls import CrawlTables
from scrapemind.store.database import Database, locked
from scrapemind.store.index import keywords
from scrapemind.store.index.chroma_folder import unsealed_folders
from scrapemind.store.prepared import text_hash
from scrapemind.store.store import Store
from scrapemind.store.tracked import TrackedTables
from scrapemind.store.upkeep.naming import nothing_stored, pages_named, twins_of
from scrapemind.store.versions import UNNEEDED, Versions

_CHOSEN = "g.id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True, kw_only=True)
class Forgotten:
    """What was erased."""

    name: str
    """The site's name, or the page's URL."""
    pages: int = 0
    versions: int = 0
    chunks: int = 0
    answers: int = 0
    tracked: int = 0
    """The tracked questions that went with it."""
    sites: list[str] = field(default_factory=list)
    """The sites that a page was taken out of, and that will not fetch it again."""
    duplicates: list[str] = field(default_factory=list)
    """The URLs of other pages that have, or had, the same content, and that stay."""


def forget(target: str, *, dry_run: bool = False, settings: Settings | None = None) -> Forgotten:
    """Erase a site by its name, or a page by its URL wherever it is held, with all its versions.

    A dry run erases nothing, and tells what would go, except for cached answers.
    """
    with Store(settings) as store:
        db = store.db
        with db.reading() if dry_run else db.writing():
            site = Collection.site(target)
            site_id = db.value("SELECT id FROM collections WHERE key = ?", (site.key,))
            if site_id:
                pages = db.column("SELECT id FROM pages WHERE collection = ?", (site_id,))
            elif not (pages := pages_named(db, target)) and not is_unfinished(db):
                raise nothing_stored(target)
            aliases, duplicates = ([], []) if site_id else twins_of(db, pages)
            name = site.name if site_id else _url_of(db, pages)
            pages += aliases
            result = replace(_count(db, pages, name, is_site=bool(site_id)), duplicates=duplicates)
            if dry_run:
                return result
            if site_id:
                _delete_collection(db, site_id, site)
            else:
                for page in pages:
                    _delete_page(db, page)
            db.run(f"DELETE FROM vectors WHERE {UNNEEDED}")
        for upload in (store.settings.home.resolve() / "uploads").glob("*"):
            if upload.as_uri() == name:  # The app's copy of a file that was given to it.
                upload.unlink(missing_ok=True)
        return replace(result, answers=finish_erasing(store))


def is_unfinished(db: Database) -> bool:
    return bool(db.value("SELECT 1 FROM erasures"))


def finish_erasing(store: Store) -> int:
    """Clear the files of what has been deleted from the record, and count the answers erased.

    The list of what to clear is written with the deletion, so an interrupted run can be finished.
    """
    db, home = store.db, store.settings.home
    with locked(home / "erasing.lock"):
        if not (pending := dict(db.rows("SELECT id, key FROM erasures"))):
            return 0
        keys = set(pending.values())
        answers = erase_answers(store.settings, keys)
        for key in keys:
            with store.chroma(key).locked():
                store.chroma(key).remove()
            with db.writing():
                sql = "SELECT id FROM collections WHERE key = ? AND kind = 'site'"
                if site := db.value(sql, (key,)):
                    keywords.purge(db, keywords.site_table(site))
        for folder in unsealed_folders(home):
            with folder.locked():
                folder.remove_if_unsealed()
        db.scrub()
        with db.writing():
            db.run("DELETE FROM erasures WHERE id <= ?", (max(pending),))
        return answers


def _url_of(db: Database, pages: list[int]) -> str:
    return db.value(f"SELECT min(url) FROM pages g WHERE {_CHOSEN}", (json.dumps(pages),)) or ""


def _count(db: Database, pages: list[int], name: str, *, is_site: bool) -> Forgotten:
    chosen = (json.dumps(pages),)
    versions, chunks = db.row(
        f"SELECT count(*), total(chunks) FROM pages g JOIN versions ON page = g.id WHERE {_CHOSEN}",
        chosen,
    )
    holders = db.rows(
        f"SELECT url, kind, name FROM pages g JOIN collections c ON c.id = collection "
        f"WHERE {_CHOSEN}",
        chosen,
    )
    return Forgotten(
        name=name,
        pages=len({url for url, _, _ in holders}),
        versions=versions,
        chunks=int(chunks),
        tracked=TrackedTables(db).count_with(pages, whole_site=is_site),
        sites=[] if is_site else sorted({site for _, kind, site in holders if kind == "site"}),
    )


def _delete_collection(db: Database, row: int, collection: Collection) -> None:
    db.run("INSERT INTO erasures (key) VALUES (?)", (collection.key,))
    db.run("DELETE FROM collections WHERE id = ?", (row,))
    db.run(f"DROP TABLE IF EXISTS {keywords.site_table(row)}")


def _delete_page(db: Database, page: int) -> None:
    url, row, kind, name, owner = db.row(
        """SELECT url, collection, kind, name, owner
           FROM pages g JOIN collections c ON c.id = collection WHERE g.id = ?""",
        (page,),
    )
    collection = Collection(kind, name, owner)
    if kind == "page":
        _delete_collection(db, row, collection)
        return
    TrackedTables(db).forget_page(row, url)
    versions = Versions(db, row, is_site=True)
    versions.reveal_twins(page)
    versions.drop(db.column("SELECT id FROM versions WHERE page = ?", (page,)))
    db.run("DELETE FROM pages WHERE id = ?", (page,))
    db.run("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", (row, text_hash(url)))
    db.run("INSERT INTO erasures (key) VALUES (?)", (collection.key,))
    CrawlTables(db, row).forget_url(url)
