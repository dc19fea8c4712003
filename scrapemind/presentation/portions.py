"""A page in portions that a model's context can take."""

from dataclasses import replace
from itertools import takewhile

from scrapemind.errors import UsageError
from scrapemind.page import Block, Page
from scrapemind.presentation.records import Record, record

PORTION_CHARS = 20_000

_LISTED_CHARS = 4000
_FACTS = (
    *("url", "final_url", "status", "problem", "reason", "http_status", "title", "language"),
    *("published", "updated", "rendered", "content_hash"),
)


def portion(page: Page, *, section: str = "", offset: int = 0, links: bool = False) -> Record:
    """Its Markdown from `offset` on, or its links in place of that. It ends with a line."""
    shown = replace(page, blocks=_section(page, section)) if section and page.blocks else page
    text = "\n".join(page.links) if links else shown.markdown
    if offset and offset >= len(text) and page.blocks:
        raise UsageError(f"The offset is past the end, which is at {len(text)}. Start from 0.")
    end = offset + PORTION_CHARS
    if end < len(text):
        end = text.rfind("\n", offset + PORTION_CHARS // 2, end) + 1 or end
    part = text[offset:end]
    return record({name: getattr(page, name) for name in _FACTS}) | {
        **({"links": part.split()} if links else {"markdown": part}),
        "characters": len(text),
        "next_offset": end if end < len(text) else None,
        "sections": [] if offset or links else _outline(shown),
    }


def _section(page: Page, name: str) -> list[Block]:
    """The first whose heading is this, or else holds it, with its subsections."""
    blocks, wanted = [block for block in page.blocks if block.main], name.strip("# ").casefold()
    headings = {n: b.text.casefold() for n, b in enumerate(blocks) if b.kind == "heading"}
    matches = [n for n, text in headings.items() if wanted in text]
    if not matches:
        raise UsageError(f"No heading has {name[:100]!r}. Read without `section` to list them.")
    first, *rest = blocks[min(matches, key=lambda n: headings[n] != wanted) :]
    return [first, *takewhile(lambda b: b.kind != "heading" or b.level > first.level, rest)]


def _outline(page: Page) -> list[str]:
    """As many headings as fit, in order. The deepest are the first to be left out."""
    headings = [block for block in page.blocks if block.main and block.kind == "heading"]
    room, kept = _LISTED_CHARS, set()
    for n in sorted(range(len(headings)), key=lambda n: headings[n].level):
        if (room := room - len(headings[n].text) - headings[n].level - 4) < 0:
            break
        kept.add(n)
    return [f"{'#' * b.level} {b.text}" for n, b in enumerate(headings) if n in kept]
