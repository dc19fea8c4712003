"""Drop what states no fact about the page's subject: consent dialogs, ads and menus."""

import re
from functools import lru_cache

from scrapemind.reading.html.layout import Box, Layout, Line

_KINDS = re.compile(
    r"(?P<consent>cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmplz|\bcky-|\bcc-window)|"
    r"(?P<ad>(?<![a-z])(?:advert(?:isement|ising)?|adsbygoogle|adthrive|dfp|taboola|outbrain|"
    r"ads?[-_]*(?:slot|unit|banner|container|wrapper|label|box))(?![a-z])|(?<!\S)ads?(?!\S))|"
    r"(?P<menu>nav(?:bar|igation)?(?![a-z])|menu|breadcrumb|pagina|share|social|footer|sidebar)"
)
_CONSENT = re.compile(r"cookie|consent|tracking technolog", re.IGNORECASE)
_CONSENT_CHOICE = re.compile(
    r"\b(?:accept|agree|allow|reject|decline|got it|ok(?:ay)?|manage|settings|preferences|akzept|"
    r"zustimm|acept|accett)",
    re.IGNORECASE,
)
_FACT = re.compile(r"\d|\w@\w")
_AD_CHARS = 300
_NOSCRIPT_CHARS = 400
_MENU_WORDS = 7


@lru_cache(maxsize=8192)
def _named(names: str) -> str | None:
    match = _KINDS.search(names.lower())
    return match.lastgroup if match else None


def drop_overlays(layout: Layout) -> None:
    """A little text in `noscript` is a plea to enable scripts. More is the page without them."""
    for box in layout.boxes:
        kind = _named(box.names) if box.attributes else None
        if kind in ("consent", "ad") or box.tag in ("dialog", "noscript"):
            lines = layout.inside(box)
            if box.tag not in ("main", "article") and _is_overlay(box, kind, lines):
                for line in lines:
                    line.kind = "gone"


def _is_overlay(box: Box, kind: str | None, lines: list[Line]) -> bool:
    text = " ".join(line.text for line in lines)
    if box.tag == "noscript":
        is_plea = re.search(r"(?i)javascript|\bjs\b|browser", text)
        return all(line.kind == "image" for line in lines) or (
            len(text) < _NOSCRIPT_CHARS and bool(is_plea)
        )
    if box.tag != "dialog" and box.node.css_matches("h1, main, article"):
        return False
    if kind == "ad":
        # A classified advertisement is content, and comes with a heading.
        return len(text) < _AD_CHARS and not box.node.css_matches("h2, h3, h4")
    # A policy's section on cookies, or a recipe for them, offers no choice.
    choices = (line.text for line in lines if line.link_chars and len(line.text) < 400)
    return (
        bool(_CONSENT.search(text))
        and any(map(_CONSENT_CHOICE.search, choices))
        and (
            box.tag == "dialog"
            or box.node.css_matches("button, [role=button], a[class], a[href='#']")
        )
    )


def drop_menus(layout: Layout) -> None:
    """Outside the main content, drop the links of menus, unless they hold a number or address."""
    done_from = len(layout.lines)
    for box in reversed(layout.boxes):
        is_menu = box.tag in ("nav", "header", "footer") or (
            box.attributes and _named(box.names) == "menu"
        )
        if is_menu and box.start < done_from:
            done_from = box.start
            for line in layout.lines[box.start : box.end]:
                if not line.main and line.is_link and _is_menu_entry(line, box):
                    line.kind = "gone"


def _is_menu_entry(line: Line, menu: Box) -> bool:
    if _FACT.search(line.text):
        return False
    return (
        menu.tag == "nav"
        or line.link_chars < len(line.text)
        or (
            line.text.count(" ") < _MENU_WORDS
            and (line.kind != "paragraph" or menu.tag != "header")
        )
    )
