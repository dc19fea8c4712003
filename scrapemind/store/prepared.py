"""A page turned into rows. This needs no database, so a crawl does it in its workers."""

import hashlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import msgspec
import zstandard

from scrapemind.chunking.chunks import SPLITTER, Chunk, split
from scrapemind.page import Page
from scrapemind.store.database import stamp
from scrapemind.text.keywords import TOKENIZER, searchable
from scrapemind.urls.pages import page_without_secrets

RECIPE = f"{SPLITTER}; {TOKENIZER}"

# What changes with every reading is kept in columns, so an unchanged page gives the same bytes.
_NEVER = datetime.fromtimestamp(0, UTC)
_PAGE, _CHUNK = msgspec.json.Decoder(Page), msgspec.json.Decoder(Chunk)
_COPIED = "etag last_modified final_url title language updated access status problem reason"


@dataclass(frozen=True, slots=True)
class Prepared:
    url: str
    facts: dict[str, Any]
    """Columns of the table `versions`."""
    body: bytes
    chunks: list[bytes]
    passages: list[tuple[int, int, bool, int, int]]
    """Each one's chunk, position in it, whether it is main content, hash and chunk hash."""
    keywords: list[str]
    """Each passage's text for keyword search."""


def prepare(page: Page, chunks: list[Chunk] | None = None) -> Prepared:
    """Do all the work of storing a page that can be done in another process."""
    if page.status == "unreadable":
        raise ValueError(f"{page.url} is unreadable, so there is nothing to store")
    page = replace(page_without_secrets(page), url=page.url)  # Its name is the caller's to choose.
    chunks = split(page) if chunks is None else chunks
    passages, keywords = [], []
    for n, chunk in enumerate(chunks):
        chunk_hash = text_hash(remote_text(chunk))
        for position, passage in enumerate(chunk.passages()):
            main = chunk.part_at(passage.start).main
            passages.append((n, position, main, text_hash(passage.text), chunk_hash))
            keywords.append(searchable(passage.text))
    encoded = [msgspec.json.encode(replace(chunk, fetched_at=_NEVER)) for chunk in chunks]
    timeless = replace(page, fetched_at=_NEVER, etag="", last_modified="")
    body = zstandard.ZstdCompressor(1, write_checksum=True).compress(msgspec.json.encode(timeless))
    facts = {name: getattr(page, name) for name in _COPIED.split()} | {
        "fetched_at": stamp(page.fetched_at),
        "content_hash": page.content_hash,
        "body_digest": _digest(body),
        "chunks_digest": _digest(b"".join([*encoded, msgspec.json.encode(passages)])),
        "characters": sum(len(block.text) for block in page.blocks),
        "chunks": len(chunks),
        "passages": len(passages),
        "bytes": len(body) + sum(map(len, encoded)),
    }
    return Prepared(page.url, facts, body, encoded, passages, keywords)


def remote_text(chunk: Chunk) -> str:
    return f"title: {chunk.title or 'none'} | text: {chunk.text}"


def text_hash(text: str) -> int:
    return _digest(text.encode())


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest()[:8], signed=True)


UNDECODABLE = (msgspec.DecodeError, zstandard.ZstdError, UnicodeDecodeError)


def decode_page(body: bytes, fetched_at: str, etag: str, last_modified: str) -> Page:
    page = _PAGE.decode(zstandard.decompress(body))
    page.fetched_at = datetime.fromisoformat(fetched_at)
    page.etag, page.last_modified = etag, last_modified
    return page


def decode_chunk(data: bytes, fetched_at: str) -> Chunk:
    chunk = _CHUNK.decode(data)
    chunk.fetched_at = datetime.fromisoformat(fetched_at)
    return chunk
