"""A page's main content as one self-contained HTML file, made from its stored blocks."""

import re
from collections.abc import Iterator
from datetime import UTC
from html import escape

from scrapemind.exporting import tables
from scrapemind.exporting.markup import inline, link_opening
from scrapemind.page import Anchor, Block, Page

_HEAD = """<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.55 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
header { font-size: .85rem; border-bottom: 1px solid #8886; overflow-wrap: anywhere }
pre { background: #8882; padding: .75rem; overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0 }
th, td { border: 1px solid #8886; padding: .3rem .6rem; text-align: start; vertical-align: top }
dt, caption { font-weight: 600; text-align: start }
</style>"""
_CLOSING = {"ul": "</li></ul>\n", "ol": "</li></ol>\n", "dl": "</dd></dl>\n"}


def main_blocks(page: Page) -> list[Block]:
    return [block for block in page.blocks if block.main] or page.blocks


def own_fragment(block: Block) -> str:
    """Nothing for a block from a next page or an embedded file: it would lead astray."""
    anchor = Anchor.parse(block.anchor)
    return "" if anchor.url else anchor.fragment


def snapshot(page: Page) -> str:
    return f"""<!doctype html>
<html lang="{escape(page.language)}">
<head>
{_HEAD}
<title>{escape(page.title or page.url)}</title>
</head>
<body>
{_provenance(page)}
<main dir="auto">
{"".join(_body(main_blocks(page)))}</main>
</body>
</html>
"""


def _provenance(page: Page) -> str:
    read = f"{page.fetched_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    partial = f" It was read only in part. {escape(page.reason)}" if page.reason else ""
    return (
        f'<header lang="en"><p>A copy of {link_opening(page.url)}{escape(page.url)}</a>, '
        f"last read on {read}.{partial}<br>Content hash {page.content_hash}</p></header>"
    )


def _body(blocks: list[Block]) -> Iterator[str]:
    """Blocks are flat, so their levels say when each list and definition closes."""
    terms, lists, anchors = 0, list[str](), {""}
    for block in blocks:
        name = own_fragment(block)
        label = "" if name in anchors else f' id="{escape(name)}"'
        anchors.add(name)
        within = block.level - 1 if block.kind == "term" else block.within
        depth = block.level if block.kind == "item" and within >= terms else 0
        while len(lists) > depth:
            yield _CLOSING[lists.pop()]
        while terms > max(within, 0):
            terms -= 1
            yield _CLOSING["dl"]
        if block.kind == "item":
            yield _item(block, label, lists)
        else:
            terms += block.kind == "term"
            yield _element(block, label)
    yield from (_CLOSING[tag] for tag in [*reversed(lists), *["dl"] * terms])


def _item(block: Block, label: str, lists: list[str]) -> str:
    """An item keeps the number that the page gave it. `lists` are those that are open."""
    marker, _, text = block.text.partition(" ")
    number = "" if marker == "-" else marker
    markdown = block.linked.removeprefix("- ").removeprefix(number).lstrip()
    tag = "ol" if number else "ul"
    if not lists or len(lists) < block.level:
        opening = f"<{tag}>\n"
    else:
        last = lists.pop()
        opening = "</li>\n" if last == tag else f"{_CLOSING[last]}<{tag}>\n"
    lists.append(tag)
    if re.fullmatch(r"-?[0-9]+\.", number):
        label += f' value="{number[:-1]}"'
    elif re.fullmatch(r"\w+[.)]", number):
        label += f" style=\"list-style-type: '{number} '\""
    elif number:
        text, markdown = block.text, block.linked
    return f"{opening}<li{label}>{inline(text, markdown)}"


def _element(block: Block, label: str) -> str:
    match block.kind:
        case "table":
            return f"<div{label}>{tables.rebuilt(block)}</div>\n"
        case "code":
            code = block.text.partition("\n")[2].rpartition("\n")[0]
            return f"<pre{label}><code>{escape(code, quote=False)}</code></pre>\n"
        case "term":
            return f"<dl><dt{label}>{inline(block.text, block.linked)}</dt><dd>\n"
    tag = f"h{block.level}" if block.kind == "heading" else "p"
    return f"<{tag}{label}>{inline(block.text, block.linked)}</{tag}>\n"
