"""Weighing a page as the browser drew it against its HTML, and against an earlier drawing."""

import hashlib
from collections.abc import Callable
from datetime import date
from html import escape

from scrapemind.page import Block, Page
from scrapemind.parallel import in_order
from scrapemind.reading.html import Extraction
from scrapemind.reading.http.response import ReadError, Response, Validators

_SUBSTANTIAL_CHARS = 200
_NOTICE_CHARS = 700
_MAX_SOURCES = 30
"""Asking after more would take longer than drawing the page again."""
_SIDE_BY_SIDE = 6


def has_changed(found: Extraction, drawn: Extraction) -> bool:
    """Whether either has main content that the other lacks. A script's own menus do not count."""

    def adds_to(one: Extraction, other: Extraction) -> bool:
        known = {block.text for block in other.document.blocks}
        return any(b.text not in known and any(map(str.isalnum, b.text)) for b in _main(one))

    return adds_to(found, drawn) or adds_to(drawn, found)


def is_more_than_a_stub(found: Extraction) -> bool:
    """A script that leads away from this much text leads to a wall, and not to the page."""
    return found.status != "unreadable" and _size(_main(found)) > _NOTICE_CHARS


def has_lost_text(found: Extraction, drawn: Extraction, drawn_html: str) -> bool:
    """Whether a wall or a failed script took away what the HTML had.

    Text that is only hidden is not lost, since the visitor is not meant to see it, unless next to
    nothing is left.
    """
    had = _main(found)
    if found.status == "unreadable" or not had:
        return False
    if drawn.status == "unreadable":
        return True
    if _size(had) < _SUBSTANTIAL_CHARS:
        return False
    shown = " ".join(block.text for block in drawn.document.blocks)
    missing = [block for block in had if _opening(block) not in shown]
    if _size(missing) < _size(had) / 2:
        return drawn.problem == "wall" != found.problem and bool(missing)
    if _size(_main(drawn)) < _SUBSTANTIAL_CHARS / 4 or drawn.problem == "wall":
        return True
    markup = " ".join(drawn_html.split())
    removed = [block for block in missing if escape(_opening(block), quote=False) not in markup]
    return _size(removed) > _size(had) / 2 and _size(_main(drawn)) < 0.75 * _size(had)


def restore_rows(found: Extraction, drawn: Extraction) -> None:
    """A script that splits a table into pages takes all but the first out of the document."""
    served, shown = _tables(found), _tables(drawn)
    untouched = {table.text for table in served} & {table.text for table in shown}
    lost = [table for table in served if table.text not in untouched]
    for table in (table for table in shown if table.text not in untouched):
        if whole := next((whole for whole in lost if _is_first_page(table, whole)), None):
            table.text, table.linked, table.html = whole.text, whole.linked, whole.html
            lost.remove(whole)


def _tables(found: Extraction) -> list[Block]:
    return [block for block in found.document.blocks if block.kind == "table"]


def _is_first_page(table: Block, whole: Block) -> bool:
    """Rows that a style sheet hides are still in the table's markup."""
    is_shorter = table.html.count("<tr") < whole.html.count("<tr")
    return is_shorter and set() < _rows(table) < _rows(whole)


def _rows(table: Block) -> set[str]:
    """Less any header, to which such a script adds its arrows."""
    lines = table.text.split("\n")
    has_header = any(line.startswith("| ---") for line in lines[1:2])
    return set(lines[2:] if has_header else lines)


def _main(found: Extraction) -> list[Block]:
    return [block for block in found.document.blocks if block.main]


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _opening(block: Block) -> str:
    return block.text.lstrip("-|` ")[:30]


def versions_of(response: Response, sources: dict[str, str] | None) -> dict[str, str]:
    """All that a drawing was made from; nothing if that cannot be checked later."""
    if sources is None or len(sources) > _MAX_SOURCES:
        return {}
    return sources | {response.url: _version(response)}


def is_current(
    known: Page, response: Response, fetch: Callable[[str, Validators], Response]
) -> bool:
    """Whether the browser would draw this reply just as it drew `known`."""
    sources = dict(known.drawn_from)
    if sources.pop(response.url, None) != _version(response):
        return False

    def is_unchanged(url: str) -> bool:
        version = sources[url]
        is_etag = version.endswith('"') or " " not in version
        try:
            reply = fetch(url, Validators(url, *((version, "") if is_etag else ("", version))))
        except ReadError:
            return False
        current = reply.headers.get("etag") or reply.headers.get("last-modified")
        return reply.status == 304 or (reply.ok and current == version)

    return all(done.result() for done in in_order(is_unchanged, sources, _SIDE_BY_SIDE))


def _version(response: Response) -> str:
    """It holds for a day at most, since scripts can read the calendar."""
    return f"{date.today()} {hashlib.sha256(response.body).hexdigest()}"  # noqa: DTZ011 - as theirs
