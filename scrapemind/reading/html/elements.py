"""What each inline element writes on the sheet."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from scrapemind.reading.html import seams, values
from scrapemind.reading.html.code import code_line
from scrapemind.reading.html.inline import (
    BOLD,
    BREAK,
    CODE,
    CONTROL,
    ITALIC,
    LINK,
    STRUCK,
    line_of,
    plain,
)
from scrapemind.reading.html.layout import Attributes
from scrapemind.reading.html.media import alt_text, image_source
from scrapemind.reading.html.sheet import Sheet

Leave = Callable[[], None]
"""What to do at an element's end. None in its place says that the children are not to be read."""
Reader = Callable[[Sheet, LexborNode, Attributes], Leave | None]

_PERMALINK = re.compile(r"[\s¶#§🔗⚓\ufe0e\u200b]*|permalink|link to this \w+", re.IGNORECASE)
_ALWAYS_APART = frozenset(("label", "del", "s", "ins", "time"))
_PLACE_THEMSELVES = frozenset(("sup", "sub", "br", "script", "input"))
_TEXT_FIELDS = ("text", "number", "date", "email", "tel", "url")
_RATING = re.compile(r"\d (?:out of \d|stars?\b)")
_SHORT_ALT_CHARS = 20


def nothing() -> None:
    pass


def set_apart(sheet: Sheet, left: LexborNode, node: LexborNode) -> None:
    """Keep an element's text from running into that of the node which it touches."""
    last, tag = sheet.pieces[-1][-1:], node.tag
    if last.isspace() or CODE in sheet.run.open or tag in _PLACE_THEMSELVES:
        return
    if not left.is_element_node:
        if last.isdigit() and not (tag == "a" and _is_note_mark(node, node.attributes)):
            sheet.write(seams.after_digit(sheet.run.tail(), node))
    elif tag in _ALWAYS_APART or tag == "a" == left.tag:
        sheet.write(" ")
    elif last.isalnum() or last in ":%":
        in_prose = sheet.boxes[-1].tag == "p"
        sheet.write(seams.between_elements(sheet.run.tail(), left, node, in_prose=in_prose))


def icon(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    """Icons speak in a table, as a rating, and where a cross denies a list's item."""
    if sheet.within["cell"] and not sheet.pieces:
        sheet.write(f" {text} " if (text := values.icon(node, attributes)) else "")
    elif (label := attributes.get("aria-label")) and (
        attributes.get("role") == "img" or _RATING.search(label)
    ):
        sheet.write(f" {label} " if any(map(str.isdigit, label)) else "")
    elif sheet.boxes[-1].tag == "li" and not (sheet.pieces or sheet.run.open):
        is_cross = values.tick_or_cross(node, attributes) == values.CROSS
        sheet.write(f"{values.CROSS} " if is_cross else "")


def _marking(mark: str) -> Reader:
    def read(sheet: Sheet, node: LexborNode, attributes: Attributes) -> Leave | None:
        if node.first_child is None:
            icon(sheet, node, attributes)
            return None
        return sheet.run.end if sheet.run.begin(mark, mark) else nothing

    return read


def _link(sheet: Sheet, node: LexborNode, attributes: Attributes) -> Leave | None:
    href, run = attributes.get("href"), sheet.run
    if href is None or href.startswith(("tel:", "mailto:")):
        return nothing
    if sheet.within["heading"] and "#" in href and _PERMALINK.fullmatch(node.text()):
        return None
    if sheet.pieces and _is_note_mark(node, attributes) and run.tail()[-1:].strip():
        sheet.write(f"[{node.text()}]")
        return None
    target = sheet.links.target(href)
    is_marked = run.begin(LINK, f"]({target})") if target else run.begin(CONTROL, "")
    return run.end if is_marked else nothing


def _is_note_mark(link: LexborNode, attributes: Attributes) -> bool:
    """One that a style sheet raises, with no `sup`."""
    if not (href := attributes.get("href") or "").startswith("#"):
        return False
    named = f"{attributes.get('role')} {attributes.get('class')} {href}"
    return ("note" in named or "#fn" in named) and link.text(deep=False).isdecimal()


def _button(sheet: Sheet, node: LexborNode, attributes: Attributes) -> Leave:
    sheet.write(" ")
    is_marked = sheet.run.begin(CONTROL, "")

    def leave() -> None:
        if is_marked:
            sheet.run.end()
        sheet.write(" ")

    return leave


def _choices(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    leave = _button(sheet, node, attributes)
    options = (option.text().strip() for option in node.css("option:not([hidden])"))
    sheet.write(", ".join(filter(None, options)))
    leave()


def _field(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    """A field that cannot be edited is there to state something."""
    if "disabled" not in attributes and "readonly" not in attributes:
        return
    kind = (attributes.get("type") or "text").lower()
    if kind == "checkbox":
        sheet.write(f" {values.TICK if 'checked' in attributes else values.CROSS} ")
    elif kind in _TEXT_FIELDS and (sheet.pieces or sheet.within["cell"] or node.tag == "textarea"):
        sheet.write(f" {plain(attributes.get('value') or node.text())} ")


def _drawing(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    """A chart or diagram is its labels."""
    labels = node.css("text, foreignObject") if node.text(strip=True) else ()
    if said := " · ".join(filter(None, (plain(label.text(separator=" ")) for label in labels))):
        sheet.write(f" {said} ")
    else:
        icon(sheet, node, attributes)


def _script(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    """MathJax keeps a formula's source in a script, after its drawing if it has made one."""
    if (attributes.get("type") or "").startswith("math/tex"):
        drawn = node.prev
        if not (drawn and drawn.is_element_node and drawn.css_matches("[id$=-Frame]")):
            sheet.write(f" {plain(node.text())} ")


def _image(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    alt = alt_text(attributes)
    if not alt:
        icon(sheet, node, {name: attributes.get(name) for name in ("class", "src", "title")})
    elif _stays_in_line(sheet, node, alt):
        sheet.write(f" {alt} ")
    else:
        sheet.end_line()
        line = line_of(alt)
        if source := sheet.links.target(image_source(attributes)):
            line.linked = f"![{line.linked}]({source})"
        line.kind, line.link_chars = "image", len(alt) * (LINK in sheet.run.open)
        sheet.add(line)


def _stays_in_line(sheet: Sheet, image: LexborNode, alt: str) -> bool:
    if sheet.within["cell"] or (sheet.pieces and sheet.boxes[-1].tag == "p"):
        return True
    if len(alt) > _SHORT_ALT_CHARS or sheet.within["heading"]:
        return False
    following = image.next.text_content if image.next else None
    return bool(sheet.pieces or (following and following.strip()))


def _preformatted(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    sheet.open_box("pre", node, attributes)
    if line := code_line(node):
        sheet.add(line)
    sheet.close_box()


def _template(sheet: Sheet, node: LexborNode, attributes: Attributes) -> Leave | None:
    return nothing if "shadowrootmode" in attributes else None


def _formula(sheet: Sheet, node: LexborNode, attributes: Attributes) -> None:
    text = plain(values.formula(node))
    sheet.write(f" {text}" if sheet.run.tail()[-1:].isdigit() else text)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("b", "strong"), _marking(BOLD)),
    **dict.fromkeys(("i", "em"), _marking(ITALIC)),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), _marking(CODE)),
    **dict.fromkeys(("del", "s", "strike"), _marking(STRUCK)),
    "a": _link,
    "button": _button,
    "select": _choices,
    "img": _image,
    "svg": _drawing,
    "input": _field,
    "textarea": _field,
    "script": _script,
    "pre": _preformatted,
    "template": _template,
    "math": _formula,
    "br": lambda sheet, *_: sheet.write(BREAK if sheet.pieces else ""),
    "sup": lambda sheet, node, _: sheet.attach(values.superscript(node, sheet.run.tail())),
    "sub": lambda sheet, node, _: sheet.attach(values.subscript(node, sheet.run.tail())),
}
