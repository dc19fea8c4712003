"""Real chunks from a few lines of Markdown, for tests that need no fetching."""

import re
from datetime import UTC, datetime

from scrapemind.chunking.chunks import split
from scrapemind.page import Block, Page
from scrapemind.retrieval.pages import Pages


def chunks_of(markdown, url="https://example.org/"):
    return split(page_of(markdown, url))


def page_of(markdown, url="https://example.org/"):
    blocks = [_block(text.strip()) for text in re.split(r"\n\s*\n", markdown.strip())]
    return Page(url=url, final_url=url, status="ok", fetched_at=datetime.now(UTC), blocks=blocks)


def _block(text):
    if heading := re.match(r"(#+) (.*)", text):
        return Block("heading", heading[2], level=len(heading[1]))
    if item := re.match(r"(>*)((?:-|\d+\.) .*)", text):  # Each `>` nests it one deeper.
        return Block("item", item[2], level=len(item[1]) + 1)
    if text.startswith("```"):
        return Block("code", text)
    return Block("table" if text.startswith("|") else "paragraph", text)


def pages_of(chunks):
    return Pages(lambda url: [chunk for chunk in chunks if chunk.url == url])
