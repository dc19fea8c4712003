"""What belongs to a page but stands at other URLs: its next pages and its embedded documents."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from scrapemind.page import Block, Page
from scrapemind.reading import limits, outcome
from scrapemind.reading.http.response import strictest

ReadPart = Callable[[str], Page]


def read_parts(page: Page, read: ReadPart) -> None:
    """Add their text to `page`. One that is not read in full is named, and makes it partial."""
    _read_next_pages(page, read)
    for url in page.documents[: limits.EMBEDDED_DOCUMENTS]:
        _read_document(page, url, read)
    if left := page.documents[limits.EMBEDDED_DOCUMENTS :]:
        reason = f"Only {limits.EMBEDDED_DOCUMENTS} embedded documents are read, and not {left[0]}."
        outcome.mark_partial(page, "limit", reason)


def _read_next_pages(page: Page, read: ReadPart) -> None:
    read_already, url = [page.final_url], page.next_page
    while url and url not in read_already:
        if len(read_already) > limits.NEXT_PAGES:
            reason = f"It goes on at {url}, past the {limits.NEXT_PAGES} next pages that are read."
            outcome.mark_partial(page, "limit", f"{reason} Crawl the site to read them all.")
            break
        part = read(url)
        if not _is_usable(page, part, f"Its next page, {url},"):
            break
        page.blocks += [block.at(url) for block in _without_repeats(part, page)]
        page.documents = list(dict.fromkeys(page.documents + part.documents))
        read_already.append(url)
        url = part.next_page
    if len(read_already) > 1:
        outcome.caution(page, f"Its next pages were read with it, as far as {read_already[-1]}.")


def _without_repeats(part: Page, page: Page) -> list[Block]:
    """Each page repeats the title and the introduction, and these stand at its start."""
    known = {block.text for block in page.blocks}
    blocks = [block for block in part.blocks if block.main]
    start = next((n for n, block in enumerate(blocks) if block.text not in known), len(blocks))
    return blocks[start:]


def _read_document(page: Page, url: str, read: ReadPart) -> None:
    part = read(url)
    if _is_usable(page, part, f"The document that it embeds, {url},"):
        title = unquote(urlsplit(url).path.rpartition("/")[2])
        level = 2 if any(block.kind == "heading" for block in page.blocks) else 1
        inner = [
            replace(block, level=min(block.level + level, 6)) if block.kind == "heading" else block
            for block in part.blocks
        ]
        heading = Block("heading", f"Embedded document: {title}", level=level)
        page.blocks += [block.at(url) for block in (heading, *inner)]


def _is_usable(page: Page, part: Page, name: str) -> bool:
    """Pass on to `page` what is wrong with its part."""
    page.access = strictest(page.access, part.access)
    if part.status == "unreadable":
        # The part's own problem, such as a 404, must not be taken for that of the page.
        problem = part.problem if part.problem in ("timeout", "network") else "unsupported"
        outcome.mark_partial(page, problem, f"{name} was not read. {part.reason}")
    elif part.status == "partial":
        outcome.mark_partial(page, part.problem, f"{name} was read in part. {part.reason}")
    elif part.reason:
        outcome.caution(page, part.reason)
    return part.status != "unreadable"
