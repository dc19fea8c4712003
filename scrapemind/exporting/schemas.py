"""The shape of each exported file. docs/export.md describes every field.

Removing a field, or changing its type or meaning, calls for a new `SCHEMA_VERSION`.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from scrapemind.page import Access, BlockKind, PageStatus

SCHEMA_VERSION = 1

UpdatedFrom = Literal["page", "header", "first_seen"]


@dataclass(frozen=True, slots=True, kw_only=True)
class File:
    path: str
    """Relative to DIR, with `/`."""
    bytes: int
    sha256: str
    """In hex."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    schema_version: int = SCHEMA_VERSION
    """1."""
    generator: str
    """`scrapemind` and its version."""
    name: str
    """The site's name, or the page's URL."""
    kind: Literal["site", "page"]
    """`site` or `page`."""
    as_of: datetime
    """The last moment on record."""
    pages: int
    chunks: int
    splitter: str
    """How the chunks were cut: method, size and overlap."""
    embedder: str | None
    """The model and its revision; null without vectors."""
    dimensions: int | None
    """The length of each vector."""
    files: list[File] = field(default_factory=list)
    """Every file but this one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    kind: BlockKind
    """`paragraph`, `item`, `term`, `record`, `table` or `code`."""
    text: str
    """Items keep their marker, code its fences, tables their bars, and struck-out text its `~~`."""
    level: int
    """The depth of an item or a term, from 1; else 0."""
    within: int
    """How many terms it stands under."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    heading: str
    """Empty for what comes before the first heading."""
    level: int
    """1 to 6, or 0 without a heading."""
    heading_path: list[str]
    """The headings above it, then its own."""
    anchor: str
    """The URL fragment that leads to it."""
    blocks: list[Content]
    """All that stands between this heading and the next."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    section: int
    """An index into `sections`."""
    caption: str
    header: list[str]
    """Empty if it has none."""
    rows: list[list[str]]
    """Merged cells are repeated in each place that they cover."""
    html: str
    """The page's own markup, with its spans and classes, but without scripts, handlers, forms,
    comments, `data-` attributes or anything that loads. Made from `rows` for a PDF, or where
    personal data was removed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PageFile:
    url: str
    final_url: str
    """Where its redirects ended."""
    title: str
    language: str
    """Of its text, such as `pt`; empty if unknown."""
    locale: str
    """From its URL, such as `pt-br`; else its language."""
    page_type: str
    """`docs`, `api`, `pricing`, `legal`, `changelog`, `blog` or `other`."""
    updated_at: str
    """A date, `YYYY-MM-DD`."""
    updated_from: UpdatedFrom
    """Where that date comes from: `page` (its own date), or else `header` (Last-Modified), or else
    `first_seen` (when this content was first read)."""
    fetched_at: datetime
    """When it was last known to be current."""
    content_hash: str
    """SHA-256 of its text, as answers and `history` show it."""
    status: PageStatus
    """`ok`, or `partial` if it was read only in part."""
    stale: bool
    """Its last reading failed, and this is the last good copy."""
    reason: str | None
    """Why it is partial or stale."""
    access: Access
    """`public`, `private` (address or share link), `credentials` or `file`."""
    licence: str
    """The scope's licence note."""
    snapshot: str
    """The path of its snapshot."""
    sections: list[Section]
    """The main content, in reading order."""
    tables: list[Table]
    """The tables among it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Metadata:
    """Flat and never null, which is all that some vector databases take."""

    url: str
    link: str
    """Where the chunk stands: its page, next page or embedded file, with its anchor."""
    title: str
    section: str
    """The heading path, joined by ` > `."""
    position: int
    """Its place in the page, from 0."""
    main: bool
    """False if it is all navigation or boilerplate, which snapshots and sections leave out."""
    language: str
    locale: str
    page_type: str
    area: str
    """The first folder below the site's root."""
    quality: float
    """The page's score, from 0 to 1."""
    updated_at: str
    access: Access
    licence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ChunkLine:
    chunk_id: str
    """Unique, the same as in answers, and stable while its page's URL and its text are."""
    url: str
    heading_path: list[str]
    text: str
    """Up to 2,000 characters, starting with the headings that it stands under."""
    tokens: int
    """An estimate: one for every four bytes of UTF-8."""
    hash: str
    """SHA-256 of `text` in UTF-8."""
    metadata: Metadata


@dataclass(frozen=True, slots=True, kw_only=True)
class ChunkVersion:
    schema_version: int = SCHEMA_VERSION
    content_hash: str
    """The version of the page."""
    first_seen: datetime
    """When that version was first read."""
    splitter: str
    embedder: str
    """Empty without vectors. Never mix the vectors of two embedders."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EmbeddingLine:
    chunk_id: str
    text: str
    metadata: Metadata
    version: ChunkVersion
    vector: list[float] | None
    """Of unit length; null without `--vectors`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class QualityRow:
    """A URL that failed and has no stored copy has only the first four."""

    url: str
    status: str
    """`stored`, `failed`, or `missing` for a page that has vanished but still answers."""
    failure: str
    """Such as `http 503` or `timeout`."""
    reason: str
    """The same in a sentence, or why the page is partial."""
    title: str = ""
    page_type: str = ""
    locale: str = ""
    fetched_at: datetime | None = None
    age: int | None = None
    """Seconds, up to `as_of`."""
    target: int | None = None
    """The age at which it is [late](report.md#staleness-and-the-target)."""
    late: bool | None = None
    words: int | None = None
    """In its main content."""
    thin: bool | None = None
    text_density: float | None = None
    """Characters of main content for each byte of the page."""
    boilerplate_ratio: float | None = None
    """The share of its text that is not main content."""
    heading_depth: int | None = None
    quality: float | None = None
    duplicate: bool | None = None
    """`similar_to` answers in its place."""
    similar_to: str = ""
    """The page that it duplicates, or nearly."""
    similarity: float | None = None
    missing_locales: str = ""
    """Separated by spaces."""
    rendered: bool | None = None
    """It was read in a browser."""
