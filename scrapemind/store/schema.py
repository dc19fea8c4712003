"""The tables of the record. To change them after a release, append a step to `STEPS`."""

from scrapemind.store import crawls

_RECORD = """
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    recipe TEXT NOT NULL,               -- how its chunks and keywords were made
    revision INTEGER NOT NULL DEFAULT (random())  -- changes with anything that a search sees
);

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    url TEXT NOT NULL,
    path TEXT NOT NULL,
    page_type TEXT NOT NULL DEFAULT '',
    locale TEXT NOT NULL DEFAULT '',
    behind INTEGER,                     -- the page that answers in place of this duplicate
    retired TEXT,                       -- why it is out of service
    failed_at TEXT,                     -- the last reading, if that failed
    failed_problem TEXT,
    failed_reason TEXT,
    UNIQUE (collection, url)
);
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_keeper ON pages (behind) WHERE behind IS NOT NULL;

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    since TEXT,                         -- null while it waits for its vectors
    until TEXT,                         -- null while it is in service
    fetched_at TEXT NOT NULL,           -- when it was last seen
    content_hash TEXT NOT NULL,
    etag TEXT,
    last_modified TEXT,
    final_url TEXT,
    title TEXT,
    language TEXT,
    updated TEXT,
    access TEXT,
    status TEXT,
    problem TEXT,
    reason TEXT,
    body_digest INTEGER,
    chunks_digest INTEGER,
    characters INTEGER,
    chunks INTEGER,
    passages INTEGER,
    bytes INTEGER
);
CREATE INDEX versions_by_page ON versions (page, until, since);

CREATE TABLE bodies (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    body BLOB NOT NULL                  -- a Page, as JSON under Zstandard
);

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    chunk BLOB NOT NULL                 -- a Chunk, as JSON
);
CREATE INDEX chunks_by_version ON chunks (version);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,             -- also its row in the site's table keywords_N
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    chunk INTEGER NOT NULL,
    position INTEGER NOT NULL,
    main INTEGER NOT NULL,
    hash INTEGER NOT NULL,              -- of the text that a local embedder gets
    chunk_hash INTEGER NOT NULL         -- of the text that a remote one gets
);
CREATE INDEX passages_by_version ON passages (version);
CREATE INDEX passages_by_hash ON passages (hash);
CREATE INDEX passages_by_chunk_hash ON passages (chunk_hash);

CREATE TABLE vectors (
    hash INTEGER NOT NULL,
    embedder TEXT NOT NULL,
    vector BLOB NOT NULL,               -- little-endian float32
    UNIQUE (hash, embedder)
);

CREATE TABLE forgotten (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    url_hash INTEGER NOT NULL,
    PRIMARY KEY (collection, url_hash)
) WITHOUT ROWID;

CREATE TABLE erasures (                 -- collections whose deleted bytes may still be on disk
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL
);
"""

_OWNERS = """
-- A digest of the credentials and headers that a single page was read with.
ALTER TABLE collections ADD owner TEXT NOT NULL DEFAULT '';
-- It comes from format 1, and may hold secrets until `upkeep.upgrading` has been through it.
ALTER TABLE collections ADD unchecked INTEGER NOT NULL DEFAULT 0;
UPDATE collections SET unchecked = 1;
CREATE INDEX collections_unchecked ON collections (unchecked) WHERE unchecked;

-- Format 1 could hold a reply that broke off, or a page not seen in a browser. A 304 would keep it.
UPDATE versions SET etag = '', last_modified = '';
UPDATE crawl_urls SET etag = '', last_modified = '';

CREATE TABLE salt (salt BLOB NOT NULL);
INSERT INTO salt VALUES (randomblob(16));
"""

_TRACKED = """
CREATE TABLE tracked (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    question TEXT NOT NULL,
    scope TEXT NOT NULL,                -- a PageFilter, as JSON
    state BLOB NOT NULL,                -- the answer and the words that it rests on, as JSON
    pages TEXT NOT NULL,                -- the URLs that the state quotes, as JSON
    UNIQUE (collection, question, scope)
);

CREATE TABLE tracked_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tracked INTEGER NOT NULL REFERENCES tracked ON DELETE CASCADE,
    change BLOB NOT NULL,               -- an AnswerChange, as JSON
    pages TEXT NOT NULL,
    told INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tracked_changes_by_question ON tracked_changes (tracked);
"""

STEPS = (_RECORD + crawls.SCHEMA, _OWNERS, _TRACKED)
