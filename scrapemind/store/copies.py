"""Reading what a view holds: the facts about its pages, and their chunks."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from scrapemind.chunking.chunks import Chunk
from scrapemind.page import Access, Page, PageStatus, Problem
from scrapemind.results import Source
from scrapemind.store.collection import VERSIONS, View
from scrapemind.store.database import Database, damaged
from scrapemind.store.prepared import UNDECODABLE, decode_chunk, decode_page


@dataclass(frozen=True, slots=True, kw_only=True)
class PageInfo:
    """What is known of a stored version of a page, without unpacking it."""

    url: str
    final_url: str
    title: str
    language: str
    page_type: str
    updated: str
    access: Access
    status: PageStatus
    problem: Problem | None
    reason: str | None
    """Why the page was read only in part, why it could not be read again, or both."""
    content_hash: str
    etag: str
    last_modified: str
    duplicate: bool
    """Another page of its site answers in its place."""
    since: datetime
    """When this content was first seen."""
    fetched_at: datetime
    """When it was last seen."""
    failed_at: datetime | None
    """When reading the page last failed, unless it has been read since."""

    @property
    def stale(self) -> bool:
        return self.failed_at is not None

    @property
    def source(self) -> Source:
        return Source(**{name: getattr(self, name) for name in Source.__dataclass_fields__})


_FIELDS = (*PageInfo.__dataclass_fields__, "failed_problem", "failed_reason")
_COLUMNS = ", ".join(_FIELDS).replace("duplicate", "behind")


def read_copies(db: Database, view: View, urls: Iterable[str] | None = None) -> list[PageInfo]:
    """The pages in view, or those of them that have these URLs, in the order of their URLs."""
    chosen = "TRUE" if urls is None else "g.url IN (SELECT value FROM json_each(:urls))"
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM {VERSIONS} WHERE {view.where} AND {chosen} ORDER BY url",
        view.values(urls=json.dumps(list(urls or ()))),
    )
    return [_copy(dict(zip(_FIELDS, row, strict=True)), past=bool(view.as_of)) for row in rows]


def _copy(facts: dict[str, Any], *, past: bool) -> PageInfo:
    problem, reason = facts.pop("failed_problem"), facts.pop("failed_reason")
    facts["duplicate"] = bool(facts["duplicate"])
    if past:
        facts["failed_at"] = None
    if facts["failed_at"]:
        facts["problem"] = problem
        facts["reason"] = " ".join(filter(None, [reason, facts["reason"]]))
    for name in ("since", "fetched_at", "failed_at"):
        facts[name] = facts[name] and datetime.fromisoformat(facts[name])
    return PageInfo(**facts)


def read_chunks(db: Database, ids: Iterable[int]) -> dict[int, Chunk]:
    """The chunks that still exist, in reading order, dated by their page's latest reading."""
    rows = db.rows(
        """SELECT c.id, c.chunk, v.fetched_at FROM chunks c JOIN versions v ON v.id = c.version
           WHERE c.id IN (SELECT value FROM json_each(?)) ORDER BY c.id""",
        (json.dumps(list(ids)),),
    )
    with _decoding(db):
        return {row: decode_chunk(data, fetched_at) for row, data, fetched_at in rows}


def version_chunks(db: Database, version: int) -> list[Chunk]:
    ids = db.column("SELECT id FROM chunks WHERE version = ?", (version,))
    return list(read_chunks(db, ids).values())


def read_page(db: Database, version: int) -> Page:
    row = db.row(
        """SELECT body, fetched_at, etag, last_modified
           FROM versions JOIN bodies ON version = id WHERE id = ?""",
        (version,),
    )
    with _decoding(db):
        return decode_page(*row)


@contextmanager
def _decoding(db: Database) -> Iterator[None]:
    try:
        yield
    except UNDECODABLE as error:
        raise damaged(db.path) from error
