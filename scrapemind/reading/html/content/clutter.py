"""Drop what states no fact about the page's subject: consent dialogs, ads and menus."""

import re
from itertools import groupby

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.layout import HEADINGS, Box, Layout, LayoutLine, names
from scrapemind.reading.html.parse.values import CURRENCIES

_CONSENT_NAMES = names(
    "cookie cookies cookiebot consent gdpr onetrust didomi usercentrics cmplz cky"
)
_AD_NAMES = names("ad ads advert advertisement adsbygoogle adthrive adslot dfp taboola outbrain")
_SUSPECTS = _CONSENT_NAMES | _AD_NAMES
_MENU_NAMES = names("""nav navbar navigation menu breadcrumb breadcrumbs pagination share
    social footer sidebar""")
_CONSENT = re.compile(r"cookie|consent|tracking technolog", re.IGNORECASE)
_CHOICE = re.compile(
    r"\b(?:accept|agree|allow|reject|decline|got it|ok(?:ay)?\b|manage|settings|preferences|akzept|"
    r"zustimm|acept|accett)",
    re.IGNORECASE,
)
_FACT = re.compile(
    rf"[{CURRENCIES}%@0-9](?:(?<![0-9])|[0-9][ .)-]*[0-9]{{3}}|[ -](?i:day|hour|year))"
)
_PLEA = re.compile(r"javascript|\bjs\b|browser", re.IGNORECASE)
_SKIP_LINK = re.compile(r"(?:skip|jump) to ", re.IGNORECASE)
_OVERLAY_LINES = 2000
_AD_CHARS = 150
_PLEA_CHARS = 400
_MENU_ENTRIES = 6
_MENU_ENTRY_WORDS = 7
_MENU_LINK_SHARE = 0.7
_MENU_CHARS = 30_000


def is_bare_menu(node: LexborNode, *, is_declared: bool) -> bool:
    """Whether its text is all in links and buttons, none of which holds a price or a contact.

    A menu that is declared as one may also have titles, if they hold no number.
    """
    text = node.text(strip=True)
    if not text or len(text) > _MENU_CHARS:
        return not text
    controls = node.css("a, button, label, style")
    linked = "".join([control.text(strip=True) for control in controls])
    if len(linked) < len(text) * (_MENU_LINK_SHARE if is_declared else 1):
        return False
    return _digits(linked) >= _digits(text) and not _FACT.search(text)


def _digits(text: str) -> int:
    return sum(map(text.count, "0123456789"))


def drop_overlays(layout: Layout) -> None:
    for box in layout.boxes:
        is_suspect = box.tag in ("dialog", "noscript") or not _SUSPECTS.isdisjoint(box.words)
        if is_suspect and box.end - box.start < _OVERLAY_LINES:
            lines = layout.inside(box)
            if _is_overlay(box, lines):
                for line in lines:
                    line.kind = "gone"


def drop_repeated_pictures(layout: Layout) -> None:
    """Alt text adds nothing if the page has already said it, or says it in words."""
    said = {line.text for line in layout.lines if line.kind == "paragraph"}
    for line in layout.lines:
        if line.kind == "image" and line.tag not in HEADINGS:
            if line.text in said:
                line.kind = "gone"
            said.add(line.text)


def _is_overlay(box: Box, lines: list[LayoutLine]) -> bool:
    text = " ".join(line.text for line in lines)
    if box.tag == "noscript":
        # A little text is a plea to enable scripts. More is the page for those without them.
        is_plea = len(text) < _PLEA_CHARS and _PLEA.search(text) is not None
        return is_plea or all(line.kind == "image" for line in lines)
    if box.tag != "dialog" and box.node.css_matches("h1, main, article"):
        return False
    if box.tag != "dialog" and _CONSENT_NAMES.isdisjoint(box.words):
        return _is_ad(box, text)
    # A policy's section on cookies, or a recipe for them, offers no choice.
    has_choice = any(_CHOICE.search(line.text) for line in lines if line.link_chars)
    if not (has_choice and _CONSENT.search(text)):
        return False
    return (
        box.tag == "dialog"
        or box.node.css_matches("button, [role=button], a[href='#']")
        or (len(lines) <= 3 and box.tag == "div")
    )


def _is_ad(box: Box, text: str) -> bool:
    """Not a classified advertisement, nor what a site calls `ad-price` or `has-ads`."""
    named = f"{box.classes} {box.attributes.get('id')}".lower()
    slot = r"(?<!\S)ads?(?:[-_]*(?:slot|unit|banner|container|wrapper|label|box)\S*)?(?!\S)"
    is_slot = re.search(slot, named) or not (_AD_NAMES - {"ad", "ads"}).isdisjoint(box.words)
    return bool(is_slot) and len(text) < _AD_CHARS and not box.node.css_matches("h2, h3, h4")


def drop_menus(layout: Layout) -> None:
    """Drop what is left of menus, once it is known not to be the main content."""
    _drop_runs_of_links(layout)
    done_from = len(layout.lines)
    for box in reversed(layout.boxes):
        if box.start < done_from and (
            box.tag in ("nav", "header", "footer") or not _MENU_NAMES.isdisjoint(box.words)
        ):
            done_from = box.start
            for line in layout.lines[box.start : box.end]:
                is_byline = box.tag == "header" and line.kind in ("paragraph", "record")
                if not (line.main or is_byline) and _is_menu_entry(line):
                    line.kind = "gone"


def _drop_runs_of_links(layout: Layout) -> None:
    """A menu need not be named as one. Inside `main`, though, a run of links may be a listing."""
    main = next((box for box in reversed(layout.boxes) if box.tag == "main"), None)
    outside = layout.lines[: main.start] + layout.lines[main.end :] if main else layout.lines
    lines = (line for line in outside if line.kind != "gone")
    for is_run, group in groupby(lines, lambda line: not line.main and line.is_link):
        run = list(group) if is_run else []
        for line in run:
            if (len(run) >= _MENU_ENTRIES and _is_menu_entry(line)) or _SKIP_LINK.match(line.text):
                line.kind = "gone"


def _is_menu_entry(line: LayoutLine) -> bool:
    is_label = line.kind == "record" or line.text.count(" ") < _MENU_ENTRY_WORDS
    return line.is_link and is_label and not _FACT.search(line.text)
