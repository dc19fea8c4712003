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
    bytes: int
    sha256: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    schema_version: int = SCHEMA_VERSION
    generator: str
    name: str
    kind: Literal["site", "page"]
    as_of: datetime
    pages: int
    chunks: int
    splitter: str
    embedder: str | None
    dimensions: int | None
    files: list[File] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    kind: BlockKind
    text: str
    level: int
    within: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    heading: str
    level: int
    heading_path: list[str]
    anchor: str
    blocks: list[Content]


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    section: int
    caption: str
    header: list[str]
    rows: list[list[str]]
    html: str


@dataclass(frozen=True, slots=True, kw_only=True)
class PageFile:
    url: str
    final_url: str
    title: str
    language: str
    locale: str
    page_type: str
    updated_at: str
    updated_from: UpdatedFrom
    fetched_at: datetime
    content_hash: str
    status: PageStatus
    stale: bool
    reason: str | None
    access: Access
    licence: str
    snapshot: str
    sections: list[Section]
    tables: list[Table]


@dataclass(frozen=True, slots=True, kw_only=True)
class Metadata:
    """Flat and never null, which is all that some vector databases take."""

    url: str
    link: str
    title: str
    section: str
    position: int
    main: bool
    language: str
    locale: str
    page_type: str
    area: str
    quality: float
    updated_at: str
    access: Access
    licence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ChunkLine:
    chunk_id: str
    url: str
    heading_path: list[str]
    text: str
    tokens: int
    hash: str
    metadata: Metadata


@dataclass(frozen=True, slots=True, kw_only=True)
class ChunkVersion:
    schema_version: int = SCHEMA_VERSION
    content_hash: str
    first_seen: datetime
    splitter: str
    embedder: str


@dataclass(frozen=True, slots=True, kw_only=True)
class EmbeddingLine:
    chunk_id: str
    text: str
    metadata: Metadata
    version: ChunkVersion
    vector: list[float] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class QualityRow:
    """A URL that failed and has no stored copy has only the first four."""

    url: str
    status: str
    failure: str
    reason: str
    title: str = ""
    page_type: str = ""
    locale: str = ""
    fetched_at: datetime | None = None
    age: int | None = None
    target: int | None = None
    late: bool | None = None
    words: int | None = None
    thin: bool | None = None
    text_density: float | None = None
    boilerplate_ratio: float | None = None
    heading_depth: int | None = None
    quality: float | None = None
    duplicate: bool | None = None
    similar_to: str = ""
    similarity: float | None = None
    missing_locales: str = ""
    rendered: bool | None = None
