"""The rows of tracked questions and their changes. What a state says is up to `tracking`."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from scrapemind.store.collection import Collection, PageFilter
from scrapemind.store.database import Database
from scrapemind.store.store import Store

_AMONG = "IN (SELECT value FROM json_each(?))"


class TrackedRow(NamedTuple):
    id: int
    collection: Collection
    question: str
    page_filter: PageFilter
    state: bytes


class TrackedTables:
    def __init__(self, db: Database) -> None:
        self._db = db

    def rows(self) -> list[TrackedRow]:
        rows = self._db.rows(
            """SELECT t.id, question, scope, state, kind, name, owner
               FROM tracked t JOIN collections c ON c.id = collection ORDER BY t.id"""
        )
        return [
            TrackedRow(row, Collection(*of), question, PageFilter(**json.loads(scope)), state)
            for row, question, scope, state, *of in rows
        ]

    def add(self, row: TrackedRow, pages: Iterable[str]) -> None:
        """The row gets a new id. A question that is tracked already stays as it is."""
        scope = msgspec.json.encode(row.page_filter).decode()
        self._db.run(
            """INSERT OR IGNORE INTO tracked (collection, question, scope, state, pages)
               SELECT id, ?, ?, ?, ? FROM collections WHERE key = ?""",
            (row.question, scope, row.state, _listed(pages), row.collection.key),
        )

    def update(self, row: TrackedRow, state: bytes, pages: Iterable[str]) -> bool:
        """False if another process has changed or removed the row since it was read."""
        sql = "UPDATE tracked SET state = ?, pages = ? WHERE id = ? AND state = ?"
        return bool(self._db.run(sql, (state, _listed(pages), row.id, row.state)))

    def remove(self, tracked: int) -> None:
        self._db.run("DELETE FROM tracked WHERE id = ?", (tracked,))

    def add_change(self, tracked: int, change: bytes, pages: Iterable[str]) -> None:
        sql = "INSERT INTO tracked_changes (tracked, change, pages) VALUES (?, ?, ?)"
        self._db.run(sql, (tracked, change, _listed(pages)))

    def changes(self, tracked: list[int]) -> list[bytes]:
        """Newest first."""
        sql = f"SELECT change FROM tracked_changes WHERE tracked {_AMONG} ORDER BY id DESC"
        return self._db.column(sql, (json.dumps(tracked),))

    def take_untold(self, tracked: list[int]) -> list[bytes]:
        """Oldest first. Each is given once, to one process."""
        sql = f"UPDATE tracked_changes SET told = 1 WHERE NOT told AND tracked {_AMONG}"
        rows = self._db.rows(f"{sql} RETURNING id, change", (json.dumps(tracked),))
        return [change for _, change in sorted(rows)]

    def count_with(self, pages: list[int], *, whole_site: bool) -> int:
        """How many questions would be erased with the pages that have these ids."""
        count: int = self._db.value(
            f"""SELECT count(DISTINCT t.id) FROM pages g JOIN tracked t USING (collection)
                JOIN collections c ON c.id = collection WHERE g.id {_AMONG}
                AND (? OR kind = 'page' OR url IN (SELECT value FROM json_each(t.pages)))""",
            (json.dumps(pages), whole_site),
        )
        return count

    def forget_page(self, site: int, url: str) -> None:
        """Delete the questions and changes that quote one page of a site."""
        quotes_it = "?2 IN (SELECT value FROM json_each(pages))"
        self._db.run(f"DELETE FROM tracked WHERE collection = ?1 AND {quotes_it}", (site, url))
        of_site = "tracked IN (SELECT id FROM tracked WHERE collection = ?1)"
        self._db.run(f"DELETE FROM tracked_changes WHERE {of_site} AND {quotes_it}", (site, url))


def tracked_tables(store: Store) -> TrackedTables:
    return TrackedTables(store.db)


def _listed(pages: Iterable[str]) -> str:
    return json.dumps(sorted(set(pages)))
