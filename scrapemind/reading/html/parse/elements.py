"""What each inline element writes on the builder."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse import seams, values
from scrapemind.reading.html.parse.builder import LayoutBuilder
from scrapemind.reading.html.parse.code import code_line
from scrapemind.reading.html.parse.inline import (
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
from scrapemind.reading.html.parse.layout import Attributes
from scrapemind.reading.html.parse.media import alt_text, image_source

Leave = Callable[[], None]
"""What to do at an element's end. None in its place says that the children are not to be read."""
ElementHandler = Callable[[LayoutBuilder, LexborNode, Attributes], Leave | None]

_PERMALINK = re.compile(r"[\s¶#§🔗⚓\ufe0e\u200b]*|permalink|link to this \w+", re.IGNORECASE)
_ALWAYS_APART = frozenset(("label", "del", "s", "ins", "time"))
_PLACE_THEMSELVES = frozenset(("sup", "sub", "br", "script", "input"))
_TEXT_FIELDS = ("text", "number", "date", "email", "tel", "url")
_RATING = re.compile(r"\d (?:out of \d|stars?\b)")
_SHORT_ALT_CHARS = 20


def nothing() -> None:
    pass


def set_apart(builder: LayoutBuilder, left: LexborNode, node: LexborNode) -> None:
    """Keep an element's text from running into that of the node which it touches."""
    last, tag = builder.pieces[-1][-1:], node.tag
    if last.isspace() or CODE in builder.run.open or tag in _PLACE_THEMSELVES:
        return
    if not left.is_element_node:
        if last.isdigit() and not (tag == "a" and _is_note_mark(node, node.attributes)):
            builder.write(seams.after_digit(builder.run.tail(), node))
    elif tag in _ALWAYS_APART or tag == "a" == left.tag:
        builder.write(" ")
    elif last.isalnum() or last in ":%":
        in_prose = builder.boxes[-1].tag == "p"
        builder.write(seams.between_elements(builder.run.tail(), left, node, in_prose=in_prose))


def icon(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    """Icons speak in a table, as a rating, and where a cross denies a list's item."""
    if builder.within["cell"] and not builder.pieces:
        builder.write(f" {text} " if (text := values.icon(node, attributes)) else "")
    elif (label := attributes.get("aria-label")) and (
        attributes.get("role") == "img" or _RATING.search(label)
    ):
        builder.write(f" {label} " if any(map(str.isdigit, label)) else "")
    elif builder.boxes[-1].tag == "li" and not (builder.pieces or builder.run.open):
        is_cross = values.tick_or_cross(node, attributes) == values.CROSS
        builder.write(f"{values.CROSS} " if is_cross else "")


def _marking(mark: str) -> ElementHandler:
    def read(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> Leave | None:
        if node.first_child is None:
            icon(builder, node, attributes)
            return None
        return builder.run.end if builder.run.begin(mark, mark) else nothing

    return read


def _link(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> Leave | None:
    href, run = attributes.get("href"), builder.run
    if href is None or href.startswith(("tel:", "mailto:")):
        return nothing
    if builder.within["heading"] and "#" in href and _PERMALINK.fullmatch(node.text()):
        return None
    if builder.pieces and _is_note_mark(node, attributes) and run.tail()[-1:].strip():
        builder.write(f"[{node.text()}]")
        return None
    target = builder.links.target(href)
    is_marked = run.begin(LINK, f"]({target})") if target else run.begin(CONTROL, "")
    return run.end if is_marked else nothing


def _is_note_mark(link: LexborNode, attributes: Attributes) -> bool:
    """One that a style builder raises, with no `sup`."""
    if not (href := attributes.get("href") or "").startswith("#"):
        return False
    named = f"{attributes.get('role')} {attributes.get('class')} {href}"
    return ("note" in named or "#fn" in named) and link.text(deep=False).isdecimal()


def _button(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> Leave:
    builder.write(" ")
    is_marked = builder.run.begin(CONTROL, "")

    def leave() -> None:
        if is_marked:
            builder.run.end()
        builder.write(" ")

    return leave


def _choices(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    leave = _button(builder, node, attributes)
    options = (option.text().strip() for option in node.css("option:not([hidden])"))
    builder.write(", ".join(filter(None, options)))
    leave()


def _field(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    """A field that cannot be edited is there to state something."""
    if "disabled" not in attributes and "readonly" not in attributes:
        return
    kind = (attributes.get("type") or "text").lower()
    if kind == "checkbox":
        builder.write(f" {values.TICK if 'checked' in attributes else values.CROSS} ")
    elif kind in _TEXT_FIELDS and (
        builder.pieces or builder.within["cell"] or node.tag == "textarea"
    ):
        builder.write(f" {plain(attributes.get('value') or node.text())} ")


def _drawing(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    """A chart or diagram is its labels."""
    labels = node.css("text, foreignObject") if node.text(strip=True) else ()
    if said := " · ".join(filter(None, (plain(label.text(separator=" ")) for label in labels))):
        builder.write(f" {said} ")
    else:
        icon(builder, node, attributes)


def _script(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    """MathJax keeps a formula's source in a script, after its drawing if it has made one."""
    if (attributes.get("type") or "").startswith("math/tex"):
        drawn = node.prev
        if not (drawn and drawn.is_element_node and drawn.css_matches("[id$=-Frame]")):
            builder.write(f" {plain(node.text())} ")


def _image(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    alt = alt_text(attributes)
    if not alt:
        icon(builder, node, {name: attributes.get(name) for name in ("class", "src", "title")})
    elif _stays_in_line(builder, node, alt):
        builder.write(f" {alt} ")
    else:
        builder.end_line()
        line = line_of(alt)
        if source := builder.links.target(image_source(attributes)):
            line.linked = f"![{line.linked}]({source})"
        line.kind, line.link_chars = "image", len(alt) * (LINK in builder.run.open)
        builder.add(line)


def _stays_in_line(builder: LayoutBuilder, image: LexborNode, alt: str) -> bool:
    if builder.within["cell"] or (builder.pieces and builder.boxes[-1].tag == "p"):
        return True
    if len(alt) > _SHORT_ALT_CHARS or builder.within["heading"]:
        return False
    following = image.next.text_content if image.next else None
    return bool(builder.pieces or (following and following.strip()))


def _preformatted(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    builder.open_box("pre", node, attributes)
    if line := code_line(node):
        builder.add(line)
    builder.close_box()


def _template(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> Leave | None:
    return nothing if "shadowrootmode" in attributes else None


def _formula(builder: LayoutBuilder, node: LexborNode, attributes: Attributes) -> None:
    text = plain(values.formula(node))
    builder.write(f" {text}" if builder.run.tail()[-1:].isdigit() else text)


HANDLERS: dict[str, ElementHandler] = {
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
    "br": lambda builder, *_: builder.write(BREAK if builder.pieces else ""),
    "sup": lambda builder, node, _: builder.attach(values.superscript(node, builder.run.tail())),
    "sub": lambda builder, node, _: builder.attach(values.subscript(node, builder.run.tail())),
}
