"""The life of a version's rows: written, put in service, withdrawn, dropped.

Every method is a step of a transaction that its caller holds.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from scrapemind.store.copies import read_page, version_chunks
from scrapemind.store.database import Database, stamp
from scrapemind.store.index import keywords
from scrapemind.store.prepared import RECIPE, Prepared, prepare
from scrapemind.text.keywords import searchable

_BEFORE_RELEASE = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Versions:
    """The versions of one collection's pages."""

    db: Database
    collection: int
    is_site: bool

    def add(self, page: int, prepared: Prepared) -> int:
        """Write a version that is not yet in service."""
        names = ", ".join(prepared.facts)
        marks = ", ".join(f":{name}" for name in prepared.facts)
        version: int = self.db.value(
            f"INSERT INTO versions (page, {names}) VALUES (:page, {marks}) RETURNING id",
            prepared.facts | {"page": page},
        )
        self.db.run("INSERT INTO bodies VALUES (?, ?)", (version, prepared.body))
        self._add_chunks(version, prepared)
        return version

    def amend(self, version: int, prepared: Prepared) -> None:
        """Take in a new reading of the same content. Its links or boilerplate may differ."""
        body, chunks, is_searched = self.db.row(
            """SELECT body_digest, chunks_digest, until IS NULL AND behind IS NULL
               FROM versions v JOIN pages g ON g.id = v.page WHERE v.id = ?""",
            (version,),
        )
        changes = ", ".join(f"{name} = :{name}" for name in prepared.facts)
        self.db.run(
            f"UPDATE versions SET {changes} WHERE id = :id", prepared.facts | {"id": version}
        )
        if body != prepared.facts["body_digest"]:
            self.db.run("UPDATE bodies SET body = ? WHERE version = ?", (prepared.body, version))
        if chunks != prepared.facts["chunks_digest"]:
            with self._releasing(version):
                self.db.run("DELETE FROM passages WHERE version = ?", (version,))
                self.db.run("DELETE FROM chunks WHERE version = ?", (version,))
                self._add_chunks(version, prepared)
            if is_searched:
                self.add_keywords(version, prepared.keywords)

    def serve(self, version: int, keep: int) -> None:
        """Let a version take over from the one before, and drop those beyond the limit."""
        page, since = self.db.row("SELECT page, fetched_at FROM versions WHERE id = ?", (version,))
        self.withdraw(page, since)
        self.db.run(
            """UPDATE versions SET since = max(
                   fetched_at, (SELECT max(coalesce(until, '')) FROM versions WHERE page = ?))
               WHERE id = ?""",
            (page, version),
        )
        self.db.run("UPDATE pages SET retired = NULL WHERE id = ?", (page,))
        beyond = "SELECT id FROM versions WHERE page = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
        self.drop(self.db.column(beyond, (page, keep)))

    def withdraw(self, page: int, moment: str) -> None:
        """Turn a page's version in service, if it has one, into history."""
        for version in self.db.column(
            """UPDATE versions SET until = max(since, ?)
               WHERE page = ? AND since IS NOT NULL AND until IS NULL RETURNING id""",
            (moment, page),
        ):
            self._drop_keywords(version)
        self.db.run("UPDATE pages SET behind = NULL WHERE id = ?", (page,))
        self.reveal_twins(page)
        self.revise()

    def correct_dates(self, page: int, read_at: datetime) -> None:
        """Bring back the dates that a clock put in the future, to just before a new reading."""
        now = datetime.now(UTC)
        if now < _BEFORE_RELEASE:  # It is today's clock that is wrong, as after a flat battery.
            return
        moment = stamp(min(read_at, now) - timedelta(microseconds=1))
        for column in ("since", "until", "fetched_at"):
            sql = f"UPDATE versions SET {column} = ? WHERE page = ? AND {column} > ?"
            self.db.run(sql, (moment, page, stamp(now)))

    def hide(self, version: int, keeper: int) -> None:
        """Let the page of the version `keeper` answer for that of `version`, and for its twins."""
        page_of = "SELECT page FROM versions WHERE id = ?"
        page, behind = (self.db.value(page_of, (one,)) for one in (version, keeper))
        self.reveal(behind)
        self.db.run("UPDATE pages SET behind = ?1 WHERE id = ?2 OR behind = ?2", (behind, page))
        self._drop_keywords(version)
        self.revise()

    def reveal(self, page: int) -> None:
        if self.db.run("UPDATE pages SET behind = NULL WHERE id = ? AND behind", (page,)):
            version = self.db.value("SELECT max(id) FROM versions WHERE page = ?", (page,))
            texts = [
                searchable(passage.text)
                for chunk in version_chunks(self.db, version)
                for passage in chunk.passages()
            ]
            self.add_keywords(version, texts)
            self.revise()

    def reveal_twins(self, keeper: int) -> None:
        for page in self.db.column("SELECT id FROM pages WHERE behind = ?", (keeper,)):
            self.reveal(page)

    def drop(self, versions: list[int]) -> None:
        for version in versions:
            with self._releasing(version):
                self.db.run("DELETE FROM versions WHERE id = ?", (version,))

    def drop_waiting(self, page: int, *, but: int = 0, read_before: str = "9999") -> None:
        waiting = """SELECT id FROM versions
                     WHERE page = ? AND since IS NULL AND id != ? AND fetched_at < ?"""
        self.drop(self.db.column(waiting, (page, but, read_before)))

    def add_keywords(self, version: int, texts: list[str]) -> None:
        if self.is_site:
            ids = self.db.column(
                "SELECT id FROM passages WHERE version = ? ORDER BY id", (version,)
            )
            self.db.run_many(
                f"INSERT INTO {keywords.site_table(self.collection)} (rowid, text) VALUES (?, ?)",
                zip(ids, texts, strict=True),
            )

    def revise(self) -> None:
        """Mark the collection's Chroma index, and any cached answer from it, as out of date."""
        self.db.run("UPDATE collections SET revision = random() WHERE id = ?", (self.collection,))

    def split_again(self) -> None:
        """Make all chunks and keywords anew from the stored pages, by today's recipe."""
        if self.is_site:
            self.db.run(f"DROP TABLE {keywords.site_table(self.collection)}")
            keywords.create(self.db, keywords.site_table(self.collection))
        for version in self.db.column(
            """UPDATE versions SET chunks_digest = NULL
               WHERE page IN (SELECT id FROM pages WHERE collection = ?) RETURNING id""",
            (self.collection,),
        ):
            self.amend(version, prepare(read_page(self.db, version)))
        self.db.run("UPDATE collections SET recipe = ? WHERE id = ?", (RECIPE, self.collection))

    def _add_chunks(self, version: int, prepared: Prepared) -> None:
        self.db.run_many(
            "INSERT INTO chunks (version, chunk) VALUES (?, ?)",
            ((version, chunk) for chunk in prepared.chunks),
        )
        ids = self.db.column("SELECT id FROM chunks WHERE version = ? ORDER BY id", (version,))
        self.db.run_many(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            ((version, ids[n], *rest) for n, *rest in prepared.passages),
        )

    def _drop_keywords(self, version: int) -> None:
        if self.is_site:
            self.db.run(
                f"""DELETE FROM {keywords.site_table(self.collection)}
                    WHERE rowid IN (SELECT id FROM passages WHERE version = ?)""",
                (version,),
            )

    @contextmanager
    def _releasing(self, version: int) -> Iterator[None]:
        """Around deleting passages: their keywords go, and the vectors that no other text needs."""
        held = self.db.rows("SELECT hash, chunk_hash FROM passages WHERE version = ?", (version,))
        self._drop_keywords(version)
        yield
        self.db.run(
            f"DELETE FROM vectors WHERE hash IN (SELECT value FROM json_each(?)) AND {UNNEEDED}",
            (json.dumps([digest for pair in held for digest in pair]),),
        )
        self.revise()


UNNEEDED = """NOT EXISTS (SELECT 1 FROM passages WHERE hash = vectors.hash)
    AND NOT EXISTS (SELECT 1 FROM passages WHERE chunk_hash = vectors.hash)"""
