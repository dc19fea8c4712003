"""HTML to blocks of text, with a verdict on whether it is the page that was asked for.

parse ─ lay out as lines in boxes ─ drop overlays ─ recognise structure ─ mark the main content
      ─ drop menus ─ judge ─ outline as blocks
"""

from dataclasses import dataclass

from selectolax.lexbor import SelectolaxError

from scrapemind.errors import UsageError
from scrapemind.page import Document, PageStatus, Problem
from scrapemind.reading.html.content import linked_data, unfilled
from scrapemind.reading.html.content.clutter import (
    drop_menus,
    drop_overlays,
    drop_repeated_pictures,
)
from scrapemind.reading.html.content.leads import foreign_document
from scrapemind.reading.html.content.main_content import mark_chosen, mark_main
from scrapemind.reading.html.content.metadata import describe, refresh_target
from scrapemind.reading.html.content.verdict import Diagnosis, judge
from scrapemind.reading.html.content.voices import mark_voices
from scrapemind.reading.html.parse.disguises import undisguise
from scrapemind.reading.html.parse.inline import line_of
from scrapemind.reading.html.parse.layout import Layout, LayoutLine
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.styles import may_be_drawn_otherwise
from scrapemind.reading.html.parse.tree import LimitError, Tree, parse
from scrapemind.reading.html.parse.walk import lay_out
from scrapemind.reading.html.structure.outline import blocks_of
from scrapemind.reading.html.structure.recognition import recognise

__all__ = ["Extraction", "extract"]

_STUB_CHARS = 300


@dataclass(slots=True)
class Extraction:
    """What some HTML holds. The blocks are kept even if it is unreadable, to say what arrived."""

    document: Document
    status: PageStatus = "ok"
    """This holds unless a browser finds more."""
    problem: Problem | None = None
    why: str = ""
    """Unless the status is `ok`, a few words for what arrived, such as "a bot check"."""
    needs_browser: bool = False
    refresh_to: str | None = None
    """Where an immediate meta refresh leads."""
    may_differ: bool = False
    """It has scripts, frames or style sheets, so a browser may show other text."""


def extract(
    html: str,
    url: str,
    *,
    selector: str | None = None,
    linked_rules: str = "",
    is_drawn: bool = False,
) -> Extraction:
    """Read the page at `url`. With a CSS `selector`, what it matches is the main content.

    `linked_rules` is the text of its linked style sheets. `is_drawn` says that the HTML was taken
    from a browser, after its scripts had run.
    """
    try:
        return _extract(parse(html, linked_rules, is_drawn=is_drawn), url, selector)
    except LimitError as error:
        return Extraction(Document(), "unreadable", "limit", f"a page with {error}")


def _extract(tree: Tree, url: str, selector: str | None) -> Extraction:
    links, things = Links(tree, url), linked_data.things_in(tree)
    document = describe(tree, links, things)
    undisguise(tree)
    if not tree.is_drawn:
        unfilled.blank_stand_ins(tree)
    chosen = _matches(tree, selector) if selector else set()
    layout = structured(tree, links, chosen)
    if not selector and _is_only_menus(tree, layout):
        chosen = _matches(tree, "body")
        layout = structured(tree, links, chosen)
    is_found = bool(chosen) and mark_chosen(layout, chosen)
    if not is_found:
        mark_main(layout, document.title)
    missing = unfilled.missing_part(tree, layout)
    drop_menus(layout)
    mark_voices(layout, things, document.canonical or url)
    lines = layout.lines
    lines += _from_linked_data(things, lines)
    verdict = judge(tree, document, lines, things)
    if not (selector or tree.is_drawn) and (stored := _from_page_state(tree, lines, verdict)):
        lines += stored
        verdict, missing = Diagnosis(), "the text from its data"
    if verdict.status == "ok":
        unmatched = selector if selector and not is_found else ""
        verdict = _shortfall(missing, unmatched, foreign_document(tree, links)) or verdict
    document.blocks = blocks_of(lines)
    document.title = document.title or next(
        (block.text for block in document.blocks if block.kind == "heading"), ""
    )
    is_stub = sum(len(block.text) for block in document.blocks) < _STUB_CHARS
    target = refresh_target(tree, links, is_stub=is_stub)
    target = None if target == url.partition("#")[0] else target
    return Extraction(document, *verdict, target, may_be_drawn_otherwise(tree))


def _shortfall(missing: str, unmatched: str, framed: str) -> Diagnosis | None:
    """What is still lacking in a page that is the one asked for."""
    if missing:
        return Diagnosis("partial", "needs_browser", f"a page to which scripts add {missing}", True)
    if unmatched:
        return Diagnosis("partial", "needs_browser", f"a page with no text in {unmatched}", True)
    if framed:
        return Diagnosis("partial", "unsupported", f"a page that frames {framed}, left unread")
    return None


def structured(tree: Tree, links: Links, chosen: set[int]) -> Layout:
    """The page as the classifier of main content sees it, in use and in training."""
    layout = lay_out(tree, links, chosen)
    drop_overlays(layout)
    drop_repeated_pictures(layout)
    recognise(layout)
    return layout


def _is_only_menus(tree: Tree, layout: Layout) -> bool:
    """On a page of contents, the menus that were skipped are what there is to read."""
    return not tree.scripts and all(line.kind == "heading" for line in layout.lines)


def _matches(tree: Tree, selector: str) -> set[int]:
    try:
        return {node.mem_id for node in tree.css(selector)}
    except SelectolaxError:
        raise UsageError(
            f"{selector!r} is not a CSS selector. Give one such as 'main' or '#prices'."
        ) from None


def _from_page_state(tree: Tree, lines: list[LayoutLine], verdict: Diagnosis) -> list[LayoutLine]:
    """The text that a page with an empty place for it keeps in its JSON state."""
    is_shell = verdict.problem == "needs_browser"
    if not (is_shell or (verdict.status == "ok" and unfilled.awaits_its_body(tree))):
        return []
    shown = " ".join(line.text for line in lines)
    return [line_of(text) for text in unfilled.prose_in_data(tree, shown)]


def _from_linked_data(things: list[linked_data.Thing], lines: list[LayoutLine]) -> list[LayoutLine]:
    """An article that only JSON-LD holds is main content. Its other facts stand apart."""
    if not things:
        return []
    shown = " ".join(line.text for line in lines if line.kind != "gone")
    article = linked_data.article_paragraphs(things)
    main_chars = sum(len(line.text) for line in lines if line.main and line.kind != "gone")
    if sum(map(len, article)) < 1.5 * main_chars:
        article = []
    start = shown[:20_000]
    added = [line_of(text) for text in article if text not in start]
    for fact in linked_data.facts(things, shown):
        added.append(line := line_of(fact))
        line.kind, line.main = "record", False
    return added
