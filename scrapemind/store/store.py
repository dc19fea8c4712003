"""The record: which pages each collection holds, and which version of each is in service."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Literal, Self

from scrapemind.chunking.chunks import Chunk
from scrapemind.errors import ScrapeMindError
from scrapemind.page import Page
from scrapemind.settings import Settings
from scrapemind.store.collection import VERSIONS, Collection, View, path_of, tag_of
from scrapemind.store.copies import PageInfo, read_copies, read_page, version_chunks
from scrapemind.store.crawls import CrawlTables
from scrapemind.store.database import Database, locked, stamp
from scrapemind.store.index import keywords
from scrapemind.store.index.chroma_folder import ChromaFolder
from scrapemind.store.prepared import RECIPE, Prepared, prepare, text_hash
from scrapemind.store.schema import STEPS
from scrapemind.store.versions import Versions

Change = Literal["new", "changed", "unchanged", "forgotten"]

FOUND_GONE = "The page was gone when it was last read on its own. Refresh its site."
_NO_FAILURE = "failed_at = NULL, failed_problem = NULL, failed_reason = NULL"
_BATCH = 200
_DIGEST_ROUNDS = 100_000


class SiteBusy(ScrapeMindError):
    """Another crawl or refresh has the site."""


class Store:
    """A connection to the store, for one thread at a time. Opening one is cheap.

    Where a method takes a `url`, a page's own collection needs none.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.db = Database(self.settings.home / "store.sqlite3", STEPS)
        try:
            if self.db.value("SELECT 1 FROM collections WHERE unchecked"):
                from scrapemind.store.upkeep.upgrading import finish_upgrade

                finish_upgrade(self)
            self.erasures_seen = self.erasures()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def reading(self) -> AbstractContextManager[None]:
        """Everything read inside comes from one snapshot."""
        return self.db.reading()

    def writing(self) -> AbstractContextManager[None]:
        """All changes inside land together or not at all."""
        return self.db.writing()

    def check(self) -> None:
        """Raise `StoreError` unless the file can be written and is sound."""
        self.db.check()

    def digest(self, secret: str) -> str:
        """What may be kept of a secret, to know it again. It means nothing to another store."""
        return _slow_hash(secret, self.db.value("SELECT salt FROM salt"))

    def site_lock(self, name: str) -> AbstractContextManager[None]:
        """Keep a site to one crawl or refresh at a time, or raise `SiteBusy`."""
        path = self.settings.home / "locks" / f"crawl-{Collection.site(name).key}"
        busy = SiteBusy(f"{name} is being crawled or refreshed now. Wait for that, or stop it.")
        return locked(path, if_held=busy)

    def crawl_tables(self, site: Collection) -> CrawlTables:
        return CrawlTables(self.db, self.find(site) or 0)

    def chroma(self, key: str) -> ChromaFolder:
        return ChromaFolder(self.settings.home, key)

    def erasures(self) -> int:
        """A number that grows whenever something is forgotten."""
        return self.db.value("SELECT seq FROM sqlite_sequence WHERE name = 'erasures'") or 0

    def collections(self) -> list[Collection]:
        rows = self.db.rows("SELECT kind, name, owner FROM collections ORDER BY 1 DESC, 2, id")
        return [Collection(*row) for row in rows]

    def page_collections(self, url: str) -> list[Collection]:
        """A single page's collections, one for each owner, the most recently read first."""
        owners = self.db.column(
            f"""SELECT owner FROM {VERSIONS} JOIN collections c ON c.id = g.collection
                WHERE g.url = ? AND kind = 'page' GROUP BY c.id ORDER BY max(fetched_at) DESC""",
            (url,),
        )
        return [Collection.page(url, owner=owner) for owner in owners]

    def find(self, collection: Collection) -> int | None:
        """A collection's id, if it exists. One that was split another way is first split again."""
        sql, key = "SELECT id, recipe FROM collections WHERE key = ?", (collection.key,)
        row = self.db.row(sql, key)
        if row and row[1] != RECIPE:
            with self.db.writing():
                if (row := self.db.row(sql, key)) and row[1] != RECIPE:
                    Versions(self.db, row[0], collection.kind == "site").split_again()
        return row[0] if row else None

    def create(self, collection: Collection) -> int:
        """The id of a collection, which is made if need be."""
        with self.db.writing():
            if found := self.find(collection):
                return found
            made: int = self.db.value(
                """INSERT INTO collections (key, kind, name, owner, recipe)
                   VALUES (?, ?, ?, ?, ?) RETURNING id""",
                (collection.key, collection.kind, collection.name, collection.owner, RECIPE),
            )
            if collection.kind == "site":
                keywords.create(self.db, keywords.site_table(made))
            return made

    def revision(self, collection: Collection) -> int | None:
        """A number that changes whenever a search of the collection might find something else."""
        sql = "SELECT revision FROM collections WHERE id = ?"
        revision: int | None = self.db.value(sql, (self.find(collection),))
        return revision

    def view(self, collection: Collection, as_of: date | None = None) -> View:
        """A collection that does not exist is seen as empty."""
        return View(self.find(collection) or 0, as_of, duplicates=True)

    def page_info(
        self, collection: Collection, url: str = "", *, as_of: date | None = None
    ) -> PageInfo | None:
        """The facts about the version that is in service, or was on a given day."""
        copies = read_copies(self.db, self.view(collection, as_of), [url or collection.name])
        return copies[0] if copies else None

    def page_infos(self, collection: Collection) -> list[PageInfo]:
        """The facts about every page in service."""
        return read_copies(self.db, self.view(collection))

    def stream_page_infos(self, collection: Collection) -> Iterator[PageInfo]:
        """Those of `page_infos`, with only a few in memory at a time."""
        view, urls = self.view(collection), [""]
        sql = "SELECT url FROM pages WHERE collection = ? AND url > ? ORDER BY url LIMIT ?"
        while urls := self.db.column(sql, (view.collection, urls[-1], _BATCH)):
            yield from read_copies(self.db, view, urls)

    def changes_seen(self, page: Collection) -> tuple[float, int]:
        """When the oldest version kept of a single page was first seen, and how many followed."""
        sql = f"SELECT min(since), count(since) FROM {VERSIONS} WHERE g.collection = ?"
        first, versions = self.db.row(sql, (self.find(page),))
        return datetime.fromisoformat(first).timestamp(), versions - 1

    def page(
        self, collection: Collection, url: str = "", *, as_of: date | None = None
    ) -> Page | None:
        """The version that is in service, or was on a given day."""
        view = self.view(collection, as_of)
        with self.db.reading():
            version = self._version(view, url or collection.name)
            return read_page(self.db, version) if version else None

    def last_page(self, collection: Collection, url: str = "") -> Page | None:
        """The newest version stored, whether or not it is in service."""
        values = (self.find(collection), url or collection.name)
        with self.db.reading():
            sql = f"SELECT max(v.id) FROM {VERSIONS} WHERE g.collection = ? AND g.url = ?"
            version = self.db.value(sql, values)
            return read_page(self.db, version) if version else None

    def chunks(
        self, collection: Collection, url: str = "", *, as_of: date | None = None
    ) -> list[Chunk]:
        """All the chunks of a page, in reading order."""
        view = self.view(collection, as_of)
        with self.db.reading():
            version = self._version(view, url or collection.name)
            return version_chunks(self.db, version) if version else []

    def languages(self, collection: Collection, *, as_of: date | None = None) -> dict[str, float]:
        """Each language's share of the text, largest first. A version awaiting vectors counts."""
        view = self.view(collection, as_of)
        waiting = (
            [] if as_of or collection.kind == "site" else [View(view.collection, waiting=True)]
        )
        for seen in [*waiting, view]:
            sql = (
                f"SELECT language, total(characters) FROM {VERSIONS} WHERE {seen.where} GROUP BY 1"
            )
            if sizes := Counter(dict(self.db.rows(sql, seen.values()))):
                return {name: size / (sizes.total() or 1) for name, size in sizes.most_common()}
        return {}

    def put(
        self,
        collection: Collection,
        page: Page | Prepared,
        *,
        page_type: str = "",
        locale: str = "",
    ) -> Change:
        """Store a page that was read.

        In a site it takes over at once. In a page's own collection it waits until `embed` has
        made its last vector, and the version before it answers meanwhile.
        """
        prepared = prepare(page) if isinstance(page, Page) else page
        with self.db.writing():
            if self.is_forgotten(collection, prepared.url):
                return "forgotten"
            versions = Versions(self.db, self.create(collection), collection.kind == "site")
            row: int = self.db.value(
                f"""INSERT INTO pages (collection, url, path) VALUES (?, ?, ?)
                    ON CONFLICT (collection, url) DO UPDATE SET {_NO_FAILURE} RETURNING id""",
                (versions.collection, prepared.url, path_of(prepared.url)),
            )
            self.label(collection, prepared.url, page_type=page_type, locale=locale)
            versions.correct_dates(row, datetime.fromisoformat(prepared.facts["fetched_at"]))
            return self._take(versions, row, prepared)

    def label(self, site: Collection, url: str, *, page_type: str = "", locale: str = "") -> None:
        """Set what a search can be narrowed by. An empty value leaves the old one."""
        with self.db.writing():
            found = self.find(site) or 0
            for name, value in (("page_type", page_type), ("locale", tag_of(locale))):
                sql = f"UPDATE pages SET {name} = ?1 WHERE collection = ?2 AND url = ?3"
                if value and self.db.run(f"{sql} AND {name} != ?1", (value, found, url)):
                    Versions(self.db, found, is_site=True).revise()

    def confirm(self, collection: Collection, url: str, at: datetime) -> None:
        """Note that the server says the version in service is still right."""
        with self.db.writing():
            if version := self._version(view := self.view(collection), url):
                sql = "UPDATE versions SET fetched_at = ? WHERE id = ? RETURNING page"
                row = self.db.value(sql, (stamp(at), version))
                self.db.run(f"UPDATE pages SET {_NO_FAILURE} WHERE id = ?", (row,))
                versions = Versions(self.db, view.collection, collection.kind == "site")
                versions.correct_dates(row, at)
                versions.drop_waiting(row, read_before=stamp(at))

    def note_failure(self, collection: Collection, failed: Page) -> None:
        """Keep the last good copy, if there is one, and mark it stale until it is read again."""
        with self.db.writing():
            self.db.run(
                """UPDATE pages SET failed_at = ?, failed_problem = ?, failed_reason = ?
                   WHERE collection = ? AND url = ?""",
                (
                    *(stamp(failed.fetched_at), failed.problem, failed.reason),
                    *(self.find(collection), failed.url),
                ),
            )

    def note_gone(self, gone: Page) -> None:
        """Mark the sites' copies of a page stale. Only a site's own crawl may retire them.

        A page that needs credentials often seems gone to a visitor without them.
        """
        with self.db.writing():
            self.db.run(
                """UPDATE pages SET failed_at = ?, failed_problem = ?, failed_reason = ?
                   WHERE url = ? AND collection IN (SELECT id FROM collections WHERE kind = 'site')
                       AND EXISTS (SELECT 1 FROM versions WHERE page = pages.id
                           AND until IS NULL AND access != 'credentials')""",
                (stamp(gone.fetched_at), gone.problem, FOUND_GONE, gone.url),
            )

    def retire(self, collection: Collection, url: str, why: str) -> bool:
        """Stop a page from answering, and say if it did. History stays; `put` brings it back."""
        with self.db.writing():
            view = self.view(collection)
            served = self._version(view, url) is not None
            versions = Versions(self.db, view.collection, collection.kind == "site")
            for row in self.db.column(
                f"""UPDATE pages SET retired = ?, {_NO_FAILURE}
                    WHERE collection = ? AND url = ? RETURNING id""",
                (why, view.collection, url),
            ):
                versions.correct_dates(row, datetime.now(UTC))
                versions.drop_waiting(row)
                if served:
                    versions.withdraw(row, stamp())
            return served

    def hide(self, site: Collection, url: str, *, behind: str) -> None:
        """Leave a duplicate out of searches, until it or the page it is behind changes or goes."""
        with self.db.writing():
            view = self.view(site)
            twin, keeper = self._version(view, url), self._version(view, behind)
            if twin and keeper and twin != keeper:
                Versions(self.db, view.collection, is_site=True).hide(twin, keeper)

    def reveal(self, site: Collection, url: str) -> None:
        """Undo `hide`."""
        with self.db.writing():
            found = self.find(site) or 0
            sql = "SELECT id FROM pages WHERE collection = ? AND url = ?"
            Versions(self.db, found, is_site=True).reveal(self.db.value(sql, (found, url)))

    def is_forgotten(self, collection: Collection, url: str) -> bool:
        """Whether a page was forgotten from a site, which will then never take it again."""
        sql = "SELECT 1 FROM forgotten WHERE collection = ? AND url_hash = ?"
        return bool(self.db.value(sql, (self.find(collection), text_hash(url))))

    def _version(self, view: View, url: str) -> int | None:
        sql = f"SELECT v.id FROM {VERSIONS} WHERE {view.where} AND g.url = :url"
        version: int | None = self.db.value(sql, view.values(url=url))
        return version

    def _take(self, versions: Versions, page: int, prepared: Prepared) -> Change:
        live = self.db.rows(
            """SELECT id, content_hash, fetched_at, since IS NOT NULL FROM versions
               WHERE page = ? AND until IS NULL""",
            (page,),
        )
        content, fetched_at = prepared.facts["content_hash"], prepared.facts["fetched_at"]
        if any(other != content and fetched_at < seen <= stamp() for _, other, seen, _ in live):
            return "unchanged"  # A later reading got here first.
        change: Change = "changed" if any(served for *_, served in live) else "new"
        for version, other, _, served in live:
            if other == content:
                versions.amend(version, prepared)
                versions.drop_waiting(page, but=version)
                return "unchanged" if served else change
        version = versions.add(page, prepared)
        versions.drop_waiting(page, but=version)
        if versions.is_site:
            versions.serve(version, self.settings.keep_versions)
            versions.add_keywords(version, prepared.keywords)
        return change


@lru_cache(maxsize=64)
def _slow_hash(secret: str, salt: bytes) -> str:
    """Slow, because a password can be guessed at."""
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), salt, _DIGEST_ROUNDS, 16).hex()
