"""A stored page as structured data: its sections and tables, and a line for each chunk."""

import hashlib
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime

from scrapemind.chunking.chunks import Chunk
from scrapemind.exporting import tables
from scrapemind.exporting.markup import table_html
from scrapemind.exporting.schemas import (
    ChunkLine,
    Content,
    Metadata,
    PageFile,
    Section,
    Table,
    UpdatedFrom,
)
from scrapemind.exporting.snapshot import main_blocks, own_fragment
from scrapemind.page import Block, Page
from scrapemind.passage_links import passage_link
from scrapemind.reports.page_set import ServedPage
from scrapemind.store import estimate_tokens


def page_file(held: ServedPage, page: Page, *, snapshot: str) -> PageFile:
    updated_at, updated_from = _updated(held, page)
    sections, found = _outline(page)
    return PageFile(
        url=page.url,
        final_url=page.final_url,
        title=page.title,
        language=page.language,
        locale=held.profile.locale,
        page_type=held.profile.page_type,
        updated_at=updated_at,
        updated_from=updated_from,
        fetched_at=held.copy.fetched_at,
        content_hash=held.copy.content_hash,
        status=page.status,
        stale=held.copy.stale,
        reason=held.copy.reason,
        access=page.access,
        licence=held.entry.licence,
        snapshot=snapshot,
        sections=sections,
        tables=found,
    )


def chunk_line(held: ServedPage, page: PageFile, chunk: Chunk, position: int) -> ChunkLine:
    anchor = next((part.anchor for part in chunk.parts if not part.repeated), "")
    return ChunkLine(
        chunk_id=chunk.id,
        url=page.url,
        heading_path=chunk.heading_path,
        text=chunk.text,
        tokens=estimate_tokens(chunk.text),
        hash=hashlib.sha256(chunk.text.encode()).hexdigest(),
        metadata=Metadata(
            url=page.url,
            link=passage_link(page.url, anchor, ""),
            title=page.title,
            section=" > ".join(chunk.heading_path),
            position=position,
            main=chunk.main,
            language=page.language,
            locale=page.locale,
            page_type=page.page_type,
            area=held.profile.area,
            quality=held.profile.quality,
            updated_at=page.updated_at,
            access=page.access,
            licence=page.licence,
        ),
    )


def _updated(held: ServedPage, page: Page) -> tuple[str, UpdatedFrom]:
    if stated := page.updated or page.published:
        return stated[:10], "page"
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(page.last_modified).date().isoformat(), "header"
    return held.copy.since.astimezone(UTC).date().isoformat(), "first_seen"


def _outline(page: Page) -> tuple[list[Section], list[Table]]:
    sections: list[Section] = []
    found: list[Table] = []
    above: list[Block] = []
    for block in main_blocks(page):
        if block.kind == "heading":
            above = [*(heading for heading in above if heading.level < block.level), block]
            sections.append(_section(above))
            continue
        if not sections:
            sections.append(_section([]))
        text = f"{block.caption}\n\n{block.text}" if block.caption else block.text
        sections[-1].blocks.append(
            Content(kind=block.kind, text=text, level=block.level, within=block.within)
        )
        if block.kind == "table":
            found.append(_table(block, len(sections) - 1, page.final_url))
    return sections, found


def _section(headings: list[Block]) -> Section:
    own = headings[-1] if headings else Block("heading", "")
    path = [heading.text for heading in headings]
    return Section(
        heading=own.text, level=own.level, heading_path=path, anchor=own_fragment(own), blocks=[]
    )


def _table(block: Block, section: int, base: str) -> Table:
    header, rows = tables.grid(block.text)
    html = table_html(block.html, base) if block.html else tables.rebuilt(block)
    return Table(section=section, caption=block.caption, header=header, rows=rows, html=html)
