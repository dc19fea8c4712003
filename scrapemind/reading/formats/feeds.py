"""RSS and Atom feeds, as their entries."""

import html
import io
from typing import Any

from feedparser.api import parse

from scrapemind import urls
from scrapemind.page import Block, Document
from scrapemind.reading.formats.prose import close_up_levels, tidy
from scrapemind.reading.formats.text import read_fragment, read_text


def read_feed(text: str, url: str) -> Document:
    """Each entry is a section. What is no feed after all is read as text."""
    parsed = parse(  # type: ignore[no-untyped-call]
        io.BytesIO(text.encode(errors="replace")),  # It would take a string for a URL or a path.
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
    )
    if not parsed.get("version"):
        return read_text(text)
    document = Document(title=_line(parsed.feed.get("title_detail"), url))
    document.blocks = [Block("heading", document.title, level=1)] if document.title else []
    document.blocks += _blocks(parsed.feed.get("subtitle_detail"), url)
    for number, entry in enumerate(parsed.entries, 1):
        title = _line(entry.get("title_detail"), url) or f"Entry {number}"
        document.blocks += [Block("heading", title, level=2), *_entry_blocks(entry, url)]
    links = (urls.join(url, entry.link) for entry in parsed.entries if entry.get("link"))
    document.links = list(dict.fromkeys(link.partition("#")[0] for link in links if link))
    close_up_levels(document.blocks)
    return document


def _entry_blocks(entry: Any, url: str) -> list[Block]:
    stated = dict(entry)  # The entry itself makes up `updated` from `published`.
    names = [name for name in ("author", "published", "updated") if stated.get(name)]
    facts = " · ".join(f"{name.title()}: {tidy(stated[name])}" for name in names)
    content = [block for part in entry.get("content", []) for block in _blocks(part, url)]
    whole = " ".join(block.text for block in content)
    summary = [b for b in _blocks(entry.get("summary_detail"), url) if b.text not in whole]
    return [*([Block("record", facts)] if facts else []), *summary, *content]


def _blocks(detail: Any, url: str) -> list[Block]:
    if not detail:
        return []
    markup = detail.value if "html" in detail.type else html.escape(detail.value)
    blocks = read_fragment(markup, url).blocks
    for block in blocks:
        block.anchor = ""
        block.level += 2 * (block.kind == "heading")
    return blocks


def _line(detail: Any, url: str) -> str:
    return tidy(" ".join(block.text for block in _blocks(detail, url)))
