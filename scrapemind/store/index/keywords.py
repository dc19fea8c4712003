"""BM25 over passages. A site keeps an FTS5 table; any other search builds one in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from scrapemind.store.database import Database
from scrapemind.text.keywords import TOKENIZER


def site_table(collection: int) -> str:
    return f"keywords_{collection:d}"


def create(db: Database, table: str) -> None:
    db.run(f"CREATE VIRTUAL TABLE {table} USING fts5(text, tokenize='{TOKENIZER}')")


def purge(db: Database, table: str) -> None:
    """A deleted row's words stay in the index until its segments are merged."""
    db.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


@dataclass(frozen=True, slots=True)
class Keywords:
    """An FTS5 table whose row ids are those of passages."""

    connection: sqlite3.Connection
    table: str

    def count(self, term: str) -> int:
        """How many passages hold a term."""
        sql = f"SELECT count(*) FROM {self.table}(?)"
        return int(self.connection.execute(sql, (term,)).fetchone()[0])

    @contextmanager
    def ranked(self, terms: list[str]) -> Iterator[Iterator[tuple[int, float]]]:
        """The passages that hold any of the terms, with their scores, best first."""
        sql = f"SELECT rowid, -bm25({self.table}) FROM {self.table}(?) ORDER BY 2 DESC, 1"
        with closing(self.connection.execute(sql, (" OR ".join(terms) or '""',))) as cursor:
            yield cursor


@contextmanager
def in_memory(passages: Iterable[tuple[int, str]]) -> Iterator[Keywords]:
    """A table of these passages alone, so that no other text sways its statistics."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(
            f"CREATE VIRTUAL TABLE keywords USING fts5(text, content='', tokenize='{TOKENIZER}')"
        )
        connection.executemany("INSERT INTO keywords (rowid, text) VALUES (?, ?)", passages)
        yield Keywords(connection, "keywords")
