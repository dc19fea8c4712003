"""The record of each crawled site: its scope, every URL met, each page's profile, and its runs.

Times are seconds since the epoch. Each table's columns are the fields of the class beside it.
"""

import json
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from scrapemind.page_types import host_of, page_type, split_locale, wanted
from scrapemind.store.collection import VERSIONS, Collection, PageFilter, View, path_of, tag_of
from scrapemind.store.database import Database
from scrapemind.store.index import keywords

if TYPE_CHECKING:
    from scrapemind.store.store import Store

SCHEMA = """
CREATE TABLE crawl_sites (
    collection_id INTEGER PRIMARY KEY REFERENCES collections(id) ON DELETE CASCADE,
    scope TEXT NOT NULL, feeds TEXT NOT NULL, boilerplate BLOB NOT NULL, settled INTEGER NOT NULL
);
CREATE TABLE crawl_urls (
    collection_id INTEGER NOT NULL REFERENCES collections(id) ON DELETE CASCADE,
    url TEXT NOT NULL, state TEXT NOT NULL, rule TEXT NOT NULL, reason TEXT NOT NULL,
    problem TEXT NOT NULL, http_status INTEGER, leads_to TEXT NOT NULL, access TEXT NOT NULL,
    licence TEXT NOT NULL, held INTEGER NOT NULL, content_hash TEXT NOT NULL, etag TEXT NOT NULL,
    last_modified TEXT NOT NULL, listed_date TEXT NOT NULL, found_at REAL NOT NULL,
    checked_at REAL NOT NULL, read_at REAL NOT NULL, due_at REAL NOT NULL, target REAL NOT NULL,
    changes INTEGER NOT NULL, failures INTEGER NOT NULL, missing_since REAL NOT NULL,
    PRIMARY KEY (collection_id, url)
) WITHOUT ROWID;
CREATE TABLE crawl_profiles (
    collection_id INTEGER NOT NULL REFERENCES collections(id) ON DELETE CASCADE,
    url TEXT NOT NULL, page_type TEXT NOT NULL, media_type TEXT NOT NULL,
    language TEXT NOT NULL, locale TEXT NOT NULL,
    updated TEXT NOT NULL, canonical TEXT NOT NULL, alternates TEXT NOT NULL,
    rendered INTEGER NOT NULL, words INTEGER NOT NULL, text_density REAL NOT NULL,
    heading_depth INTEGER NOT NULL, boilerplate_ratio REAL NOT NULL, thin INTEGER NOT NULL,
    quality REAL NOT NULL, area TEXT NOT NULL, slug TEXT NOT NULL, slug_hash TEXT NOT NULL,
    missing_locales TEXT NOT NULL, inbound INTEGER NOT NULL, similar_to TEXT NOT NULL,
    similarity REAL NOT NULL, duplicate INTEGER NOT NULL, title_hash INTEGER NOT NULL,
    demoted TEXT NOT NULL, roles TEXT NOT NULL, signature BLOB NOT NULL, blocks BLOB NOT NULL,
    links BLOB NOT NULL,
    PRIMARY KEY (collection_id, url)
);
CREATE TABLE crawl_runs (
    collection_id INTEGER NOT NULL REFERENCES collections(id) ON DELETE CASCADE,
    started_at REAL NOT NULL, kind TEXT NOT NULL, since REAL NOT NULL, finished_at REAL,
    summary TEXT NOT NULL, health TEXT NOT NULL,
    PRIMARY KEY (collection_id, started_at)
);
"""

State = Literal["waiting", "stored", "denied", "redirect", "failed", "missing", "gone"]
RunKind = Literal["crawl", "retry", "refresh", "refresh_all"]


@dataclass(slots=True, kw_only=True)
class SiteRecord:
    scope: str
    """As TOML."""
    feeds: list[str] = field(default_factory=list)
    boilerplate: bytes = b""
    """Hashes of the blocks that the site repeats."""
    settled: bool = True
    """False from a page's change until duplicates, boilerplate and locales are worked out again."""


@dataclass(slots=True, kw_only=True, eq=False)
class Entry:
    """One URL and the last decision about it."""

    url: str
    state: State = "waiting"
    """`missing` is a stored page that has vanished but still answers; `gone` no longer does."""
    rule: str = ""
    reason: str = ""
    problem: str = ""
    http_status: int | None = None
    leads_to: str = ""
    access: str = ""
    licence: str = ""
    held: bool = False
    """The store has a current copy. If the state is `failed` or `missing`, the last good one."""
    content_hash: str = ""
    etag: str = ""
    last_modified: str = ""
    listed_date: str = ""
    """What a sitemap or feed gave as its date when it was last read."""
    found_at: float = 0
    checked_at: float = 0
    """The last attempt."""
    read_at: float = 0
    """The last time that the copy was known to be current. Staleness counts from here."""
    due_at: float = 0
    target: float = 0
    """Seconds: the refresh target of its type. The interval in force is `due_at - checked_at`."""
    changes: int = 0
    failures: int = 0
    """In a row."""
    missing_since: float = 0

    @property
    def failed(self) -> bool:
        """Whether its last reading did. A page that is gone has a `problem` while it is linked."""
        return self.state in ("failed", "missing") or (self.state == "gone" and bool(self.problem))


@dataclass(slots=True, kw_only=True)
class Profile:
    """What is known of a page that is held. It has hashes of the page's text, never the text."""

    url: str
    page_type: str
    media_type: str = ""
    language: str
    locale: str
    updated: str
    canonical: str
    alternates: list[str]
    rendered: bool
    """The browser showed other text than its HTML holds."""
    words: int = 0
    text_density: float = 0
    heading_depth: int = 0
    boilerplate_ratio: float = 0
    thin: bool = False
    quality: float = 0

    area: str = ""
    slug: str = ""
    """Shared by a page's translations."""
    slug_hash: str = ""
    missing_locales: list[str] = field(default_factory=list)
    inbound: int = 0
    similar_to: str = ""
    similarity: float = 0
    duplicate: bool = False
    """`similar_to` answers in its place. Otherwise a similar page is a near-duplicate."""

    title_hash: int
    demoted: list[int] = field(default_factory=list)
    """The places of the blocks that were set apart as boilerplate."""
    roles: str
    signature: bytes
    blocks: bytes
    links: bytes

    @property
    def untranslated(self) -> bool:
        """It is not in the language of the locale in whose folder it lies, so does not cover it."""
        return not self.locale.startswith(self.language)


@dataclass(slots=True, kw_only=True)
class CrawlRun:
    started_at: float
    kind: RunKind
    since: float
    """When this pass over the site began: before `started_at` if the run resumed another."""
    finished_at: float | None = None
    """None if it was killed, or is still going."""
    summary: dict[str, Any] = field(default_factory=dict)
    """The fields of its `CrawlSummary`."""
    health: dict[str, Any] = field(default_factory=dict)
    """The fields of the site's `Health` when the run ended, for trends."""


Record = SiteRecord | Entry | Profile | CrawlRun
_R = TypeVar("_R", SiteRecord, Entry, Profile, CrawlRun)

_TABLES: dict[type[Record], str] = {
    SiteRecord: "crawl_sites",
    Entry: "crawl_urls",
    Profile: "crawl_profiles",
    CrawlRun: "crawl_runs",
}
_JSON = {"feeds", "alternates", "missing_locales", "demoted", "summary", "health"}
# A failure counts, unless it shows that there is nothing to read.
_UNREAD = """(state = 'waiting' OR state = 'failed' AND NOT held AND CASE problem
    WHEN 'http' THEN http_status IN (401, 403, 408, 429) OR http_status >= 500
    ELSE problem NOT IN ('empty', 'refused', 'unsupported') END)"""
# Any other rule, such as one that is added later, counts as hiding something.
_HIDES_NOTHING = """('outside', 'campaign', 'session', 'search', 'tags', 'account', 'cart',
    'calendar', 'pagination', 'loop', 'action', 'placeholder')"""
_DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".odt", ".ods", ".odp", ".rtf"),
    *(".epub", ".csv", ".tsv", ".txt", ".md", ".html", ".htm"),
)


@dataclass(frozen=True, slots=True)
class CrawlTables:
    """One site's rows. A site that does not exist has the id 0, and none."""

    _db: Database
    _site: int

    def load(self, kind: type[_R], *, last_first: bool = False) -> Iterator[_R]:
        """The records of one kind, by URL or by time."""
        names = [column.name for column in fields(kind)]
        decoders = [
            (column.name, json.loads if column.name in _JSON else bool)
            for column in fields(kind)
            if column.name in _JSON or column.type is bool
        ]
        sql = f"SELECT {', '.join(names)} FROM {_TABLES[kind]} WHERE collection_id = ? ORDER BY 1"
        for row in self._db.stream(f"{sql} DESC" if last_first else sql, (self._site,)):
            values = dict(zip(names, row, strict=True))
            for name, decode in decoders:
                values[name] = decode(values[name])
            yield kind(**values)

    def save(self, kind: type[Record], records: Iterable[Record]) -> None:
        names = [column.name for column in fields(kind)]
        values_of = attrgetter(*names)
        as_json = [at for at, name in enumerate(names, start=1) if name in _JSON]

        def row(record: Record) -> list[Any]:
            values = [self._site, *values_of(record)]
            for at in as_json:
                values[at] = json.dumps(values[at])
            return values

        columns, marks = ", ".join(names), ", ?" * len(names)
        sql = f"REPLACE INTO {_TABLES[kind]} (collection_id, {columns}) VALUES (?{marks})"
        self._db.run_many(sql, map(row, records))

    def drop(self, kind: type[Entry | Profile], gone: Iterable[str]) -> None:
        sql = f"DELETE FROM {_TABLES[kind]} WHERE collection_id = ? AND url = ?"
        self._db.run_many(sql, ((self._site, url) for url in gone))

    def forget_url(self, url: str) -> None:
        """Erase what a crawl knew of one page."""
        self.drop(Profile, [url])
        self.drop(Entry, [url])
        self._db.run(
            "UPDATE crawl_profiles SET similar_to = '', similarity = 0, duplicate = 0"
            " WHERE collection_id = ? AND similar_to = ?",
            (self._site, url),
        )
        self._db.run("UPDATE crawl_sites SET settled = 0 WHERE collection_id = ?", (self._site,))

    def forgotten_hashes(self) -> set[int]:
        sql = "SELECT url_hash FROM forgotten WHERE collection = ?"
        return set(self._db.column(sql, (self._site,)))

    def discard(self) -> None:
        """Delete a site that has never had a page."""
        with self._db.writing():
            if not self.has_versions() and not self.forgotten_hashes():
                self._db.run("DELETE FROM collections WHERE id = ?", (self._site,))
                self._db.run(f"DROP TABLE IF EXISTS {keywords.site_table(self._site)}")

    def correct_clock(self, now: float) -> None:
        """Move back what was recorded while the clock was fast. Its age is unknown: it is due."""
        values = {"site": self._site, "now": now}
        latest = self._db.value(
            """SELECT max(coalesce(finished_at, started_at)) FROM crawl_runs
               WHERE collection_id = :site""",
            values,
        )
        with self._db.writing():
            self._db.run(
                """UPDATE crawl_runs SET started_at = started_at - :by, since = max(0, since - :by),
                       finished_at = finished_at - :by
                   WHERE collection_id = :site AND coalesce(finished_at, started_at) > :now""",
                values | {"by": (latest or now) - now},
            )
            self._db.run(
                """UPDATE crawl_urls SET due_at = 0, found_at = min(found_at, :now),
                       checked_at = min(checked_at, :now), read_at = min(read_at, :now),
                       missing_since = min(missing_since, :now)
                   WHERE collection_id = :site AND max(found_at, checked_at) > :now""",
                values,
            )

    def unfinished_crawl(self) -> CrawlRun | None:
        """The last crawl, unless it or a refresh after it has been over the whole site."""
        for run in self.load(CrawlRun, last_first=True):
            ended = run.finished_at and run.summary["stopped"] in (None, "vanished")
            if ended and run.kind != "retry" and run.health["pages"]:
                return None
            if run.kind == "crawl":
                return run
        return None

    def unread(self) -> Iterator[tuple[str, str]]:
        """Each URL that may have content and is not held, with its state."""
        sql = f"""SELECT url, state, rule FROM crawl_urls WHERE collection_id = ?
                  AND ({_UNREAD} OR state = 'denied' AND rule NOT IN {_HIDES_NOTHING})"""
        for url, state, rule in self._db.stream(sql, (self._site,)):
            if rule != "content type" or path_of(url).lower().endswith(_DOCUMENTS):
                yield url, state

    def full_hosts(self) -> set[str]:
        """Those whose budget of pages is spent."""
        site = next(self.load(SiteRecord), None)
        budget = tomllib.loads(site.scope)["max_pages"] if site else 0
        sql = "SELECT url FROM crawl_urls WHERE collection_id = ? AND held"
        held = Counter(map(host_of, self._db.column(sql, (self._site,))))
        return {host for host, pages in held.items() if pages >= budget}

    def is_at_limit(self) -> bool:
        """Whether pages are left unread because a host's budget is spent."""
        full = self.full_hosts()
        return bool(full) and any(
            state == "waiting" and host_of(url) in full for url, state in self.unread()
        )

    def next_due(self, after: float) -> float:
        sql = "SELECT min(due_at) FROM crawl_urls WHERE collection_id = ? AND held AND due_at > ?"
        return self._db.value(sql, (self._site, after)) or 0.0

    def used_credentials(self) -> bool:
        sql = "SELECT 1 FROM crawl_urls WHERE collection_id = ? AND held AND access = 'credentials'"
        return bool(self._db.value(f"{sql} LIMIT 1", (self._site,)))

    def has_versions(self) -> bool:
        """Whether any page is stored, if only as history."""
        sql = "SELECT 1 FROM pages WHERE collection = ? LIMIT 1"
        return bool(self._db.value(sql, (self._site,)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsearched:
    """Counts of the pages that a search of a site did not see. False if there are none."""

    over_budget: int = 0
    denied: int = 0
    """By a rule that may hide content: not duplicates, traps, actions, assets or other sites."""
    failed: int = 0
    """Broken links aside, and pages that answer from an older copy."""
    not_reached: int = 0
    """The crawl has not come to them yet."""
    partial: int = 0
    """Searched, but read only in part."""

    def __bool__(self) -> bool:
        return any(astuple(self))


def unsearched(store: "Store", site: Collection, page_filter: PageFilter) -> Unsearched:
    """What a search within `page_filter` could not see. An unread page is judged by its URL."""
    tables, view = store.crawl_tables(site), View(store.find(site) or 0, page_filter=page_filter)
    counts = Counter[str]()
    with store.reading():
        full = tables.full_hosts()
        for url, state in tables.unread():
            waiting = "over_budget" if host_of(url) in full else "not_reached"
            counts[waiting if state == "waiting" else state] += _may_lie_within(url, page_filter)
        sql = f"SELECT count(*) FROM {VERSIONS} WHERE {view.where} AND v.status = 'partial'"
        return Unsearched(**counts, partial=store.db.value(sql, view.values()))


def _may_lie_within(url: str, page_filter: PageFilter) -> bool:
    path, kind, language = page_filter.path, page_filter.page_type, page_filter.language
    if path and not path_of(url).startswith(path_of(path)):
        return False
    if kind and page_type(url) != kind.strip().lower():
        return False
    locale = language and split_locale(url)[0]
    return not locale or wanted(locale, [tag_of(language)])
