"""What the store holds, with sizes and ages."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from scrapemind.errors import StoreError
from scrapemind.settings import Settings
from scrapemind.store.collection import VERSIONS, Collection
from scrapemind.store.store import Store
from scrapemind.store.upkeep.forgetting import finish_erasing, is_unfinished

_SERVED = "FILTER (WHERE v.since IS NOT NULL AND v.until IS NULL)"
# The copies that different owners have of one page are listed as one.
_COLLECTIONS = f"""
    SELECT json_group_array(DISTINCT c.key), kind, name,
        iif(kind = 'page', max(title) {_SERVED}, ''),
        count(DISTINCT iif(g.behind IS NULL, g.url, NULL)) {_SERVED},
        count(v.id), total(chunks) {_SERVED},
        count(DISTINCT iif(failed_at IS NULL, NULL, g.url)) {_SERVED}, total(bytes),
        max(fetched_at), min(fetched_at) {_SERVED}
    FROM collections c LEFT JOIN pages g ON g.collection = c.id
        LEFT JOIN versions v ON v.page = g.id
    GROUP BY kind, name ORDER BY max(fetched_at) DESC, name
"""
# Judged by one passage of each page: to look up all would take seconds on a large site.
_VECTOR_BYTES = f"""
    SELECT c.key, sum(length(vector) * iif(x.hash = p.hash, passages, chunks)) {_SERVED}
    FROM {VERSIONS}
    CROSS JOIN passages p ON p.id = (SELECT min(id) FROM passages WHERE version = v.id)
    CROSS JOIN vectors x ON x.hash IN (p.hash, p.chunk_hash)
    CROSS JOIN collections c ON c.id = g.collection
    GROUP BY c.key
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stored:
    """A page that was asked about, or a crawled site."""

    kind: Literal["page", "site"]
    name: str
    """The page's URL, or the site's name."""
    title: str
    pages: int
    """Those in service. A page that is gone has none, but still has its versions."""
    versions: int
    chunks: int
    stale_pages: int
    """Those that could not be read the last time, and answer from an older copy."""
    bytes: int
    """Roughly what it takes on disk: versions, chunks, vectors and vector index."""
    fetched_at: datetime | None
    """The latest reading of any of its pages."""
    oldest: datetime | None
    """The latest reading of the page in service that has gone longest without one."""
    unfinished: bool = False
    """A site's crawl is still going, or ended early. A refresh finishes it."""
    at_limit: bool = False
    """A site has more pages than its `max_pages` let the crawl take."""


def stored(*, settings: Settings | None = None) -> list[Stored]:
    """All pages and sites, the most recently read first."""
    with Store(settings) as store:
        if is_unfinished(store.db):  # What is not listed must not be on disk either.
            with suppress(StoreError):  # On a full disk, the list shows what else could go.
                finish_erasing(store)
        with store.db.reading():
            vector_bytes = dict(store.db.rows(_VECTOR_BYTES))
            rows = store.db.rows(_COLLECTIONS)

        def index_bytes(keys: list[str]) -> int:
            return sum((vector_bytes.get(key) or 0) + store.chroma(key).size() for key in keys)

        return [_stored(store, row, index_bytes(json.loads(keys))) for keys, *row in rows]


def _stored(store: Store, row: list[Any], index_bytes: int) -> Stored:
    kind, name, title, pages, versions, chunks, stale, size, newest, oldest = row
    crawl = store.crawl_tables(Collection.site(name)) if kind == "site" else None
    return Stored(
        kind=kind,
        name=name,
        title=title or "",
        pages=pages,
        versions=versions,
        chunks=int(chunks),
        stale_pages=stale,
        bytes=int(size) + index_bytes,
        fetched_at=newest and datetime.fromisoformat(newest),
        oldest=oldest and datetime.fromisoformat(oldest),
        unfinished=bool(crawl and crawl.unfinished_crawl()),
        at_limit=bool(crawl and crawl.is_at_limit()),
    )
