"""One pass over the tree, without recursion, that turns what a reader can see into a `Layout`."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scrapemind.reading.html import values
from scrapemind.reading.html.anchors import Anchors
from scrapemind.reading.html.code import code_line
from scrapemind.reading.html.inline import (
    BOLD,
    BREAK,
    CODE,
    CONTROL,
    ITALIC,
    LINK,
    STRUCK,
    Run,
    line_of,
    plain,
)
from scrapemind.reading.html.layout import HEADINGS, Attributes, Box, Layout, Line
from scrapemind.reading.html.links import Links
from scrapemind.reading.html.media import alt_text, image_source
from scrapemind.reading.html.styles import Styles

Leave = Callable[[], None]
"""What to do at an element's end. None instead says that its children are not to be read."""

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav
    noscript ol p search section summary table tbody td tfoot th thead tr ul""".split()
)
_UNREAD = frozenset(
    """script style head title meta link iframe object embed canvas video audio map textarea input
    datalist rt rp noframes noembed source frameset -comment""".split()
)
_MARKS = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
}
_ROLES = {
    **dict.fromkeys(("table", "grid", "treegrid"), "table"),
    **dict.fromkeys(("cell", "gridcell"), "td"),
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
    **dict.fromkeys(("navigation", "menu", "menubar"), "nav"),
    **dict.fromkeys(("dialog", "alertdialog"), "dialog"),
    "row": "tr",
    "list": "ul",
    "listitem": "li",
    "main": "main",
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
    "term": "dt",
    "definition": "dd",
}
_KEEP_THEIR_TAG = frozenset(("ol", "ul", "td", "th", "tr", "body", "pre", "img", "svg", *HEADINGS))
_PERMALINK = re.compile(r"[\s¶#§🔗⚓︎∞\u200b]*|permalink|link to this \w+", re.IGNORECASE)
_SHORT_ALT_CHARS = 20


def lay_out(tree: LexborHTMLParser, links: Links, chosen: set[int]) -> Layout:
    """Elements whose `mem_id` is among `chosen` are read even if hidden, and get a box each."""
    walker = _Walker(tree, links, chosen)
    if tree.body is not None:
        walker.read(tree.body)
    return walker.layout


def _nothing() -> None:
    pass


class _Walker:
    def __init__(self, tree: LexborHTMLParser, links: Links, chosen: set[int]) -> None:
        self.layout = Layout()
        self._links, self._chosen = links, chosen
        self._styles, self._anchors, self._run = Styles(tree), Anchors(), Run()
        self._pieces, self._lines = self._run.pieces, self.layout.lines
        self._open: list[Box] = []
        self._cells = self._titles = 0
        """How many table cells, and how many headings, are open."""
        self._special: dict[str, Callable[[LexborNode, Attributes], Leave | None]] = {
            "a": self._link,
            "button": self._button,
            "img": self._image,
            "svg": self._icon,
            "pre": self._code,
            "select": self._choices,
            "br": lambda *_: self._write(BREAK if self._pieces else ""),
            "sup": lambda node, _: self._attach(values.superscript(node, self._run.tail())),
            "sub": lambda node, _: self._attach(values.subscript(node, self._run.tail())),
            "math": lambda node, _: self._write(values.formula(node).strip()),
        }

    def read(self, body: LexborNode) -> None:
        pieces, enter = self._pieces, self._enter
        stack: list[tuple[LexborNode | None, Leave]] = [(None, self._box("body", body, {}))]
        node = body.first_child
        while stack:
            while node is not None:
                if (text := node.text_content) is not None:
                    if pieces or not text.isspace():
                        pieces.append(text)
                    node = node.next
                elif (leave := enter(node)) is None:
                    node = node.next
                else:
                    stack.append((node.next, leave))
                    node = node.first_child or _shadow_content(node)
            node, leave = stack.pop()
            leave()

    def _enter(self, node: LexborNode) -> Leave | None:
        tag = node.tag
        if tag is None or tag in _UNREAD:
            return None
        attributes, look = node.attributes, ""
        if self._chosen and node.mem_id in self._chosen and tag not in self._special:
            return self._box(tag, node, attributes)
        if attributes:
            look = self._styles.look(attributes)
            if (look or "aria-hidden" in attributes) and self._is_unseen(node, attributes, look):
                return None
            if "role" in attributes and tag not in _KEEP_THEIR_TAG:
                tag = _by_role(attributes) or tag
            if "id" in attributes or "name" in attributes:
                self._anchors.note(tag, attributes, in_text=bool(self._pieces) and not self._titles)
            if look or "aria-expanded" in attributes:
                return self._styled(tag, node, attributes, look)
        if tag in _BLOCKS:
            return self._box(tag, node, attributes)
        return self._inline(tag, node, attributes)

    def _is_unseen(self, node: LexborNode, attributes: Attributes, look: str) -> bool:
        if look == "hidden":
            return node.first_child is None or not self._styles.can_be_revealed(node, attributes)
        if look == "spoken":
            return re.search(r"(?i)\b(?:skip to|opens? in|toggle)\b", node.text()) is not None
        return look == "chrome" or (
            attributes.get("aria-hidden") == "true" and self._styles.is_spoken_twice(node)
        )

    def _styled(
        self, tag: str, node: LexborNode, attributes: Attributes, look: str
    ) -> Leave | None:
        if look == "ligature":
            return self._icon(node, attributes)
        is_toggle = look == "toggle" or "aria-expanded" in attributes
        if is_toggle and tag in ("button", "a", "div", "span", "label", "p") and self._at_a_start():
            return self._box("summary", node, attributes)
        if look == "cents":
            self._attach(values.decimal_point(self._run.tail(), node.text()))
        elif look == "spoken" and tag not in _BLOCKS:
            self._write(" ")
            return lambda: self._write(" ")
        if tag in _BLOCKS:
            leave: Leave | None = self._box(tag, node, attributes)
        else:
            leave = self._inline(tag, node, attributes)
        mark = STRUCK if look == "struck" else BOLD if look == "bold" else None
        if leave is None or mark is None or not self._run.begin(mark, mark):
            return leave

        def end_both() -> None:
            self._run.end()
            leave()

        return end_both

    def _at_a_start(self) -> bool:
        inside = self._open[-1].tag
        return not (self._pieces or self._titles or self._cells) and inside not in ("p", "summary")

    def _inline(self, tag: str, node: LexborNode, attributes: Attributes) -> Leave | None:
        if self._pieces and (before := node.prev) is not None and before.is_element_node:
            self._set_apart(before, node, tag, attributes)
        if special := self._special.get(tag):
            return special(node, attributes)
        if node.first_child is None:
            if tag == "template":
                return _nothing if "shadowrootmode" in attributes else None
            return self._icon(node, attributes) if attributes else None
        if mark := _MARKS.get(tag):
            return self._run.end if self._run.begin(mark, mark) else _nothing
        if "-" in tag and self._at_a_start():
            return self._box(tag, node, attributes)
        return _nothing

    def _set_apart(self, left: LexborNode, node: LexborNode, tag: str, attrs: Attributes) -> None:
        last = self._pieces[-1][-1:]
        if last.isspace() or CODE in self._run.open or tag in ("sup", "sub", "br"):
            return
        if tag == left.tag == "a" or tag in ("label", "del", "s", "ins", "time"):
            self._write(" ")
        elif last.isalnum() or last in ":%":
            alike = left.attributes.get("class") == attrs.get("class")
            self._write(values.gap(self._run.tail(), values.first_words(node), alike=alike))

    def _write(self, text: str) -> None:
        if text and (self._pieces or text != " "):
            self._pieces.append(text)

    def _attach(self, text: str) -> None:
        """Write `text`, against the number before it if it is that number's cents."""
        if text.startswith(".") and self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip()
        self._write(text)

    def _end_line(self) -> None:
        if self._pieces and (line := self._run.take()).text:
            self._add(line)

    def _add(self, line: Line) -> None:
        line.tag = self._open[-1].tag
        line.anchor = self._anchors.take()
        self._lines.append(line)

    def _box(self, tag: str, node: LexborNode, attributes: Attributes) -> Leave:
        self._end_line()
        box = Box(tag, attributes, node, len(self._lines))
        self._open.append(box)
        if tag in HEADINGS:
            self._titles += 1
        elif tag in ("td", "th"):
            self._cells += 1
        elif "id" in attributes or "role" in attributes:
            self._name_tab_panel(box)
        return self._close_box

    def _name_tab_panel(self, box: Box) -> None:
        """A tab's name stands far from its panel, and says what the panel's values are for."""
        is_panel = box.attributes.get("role") == "tabpanel" or "tab-pane" in box.classes
        if is_panel and (name := plain(self._styles.tab_name(box.attributes))):
            box.tag = "details"
            leave = self._box("summary", box.node, {})
            self._add(line_of(name))
            leave()

    def _close_box(self) -> None:
        self._end_line()
        box = self._open.pop()
        box.end = len(self._lines)
        is_cell = box.tag in ("td", "th")
        self._cells -= is_cell
        self._titles -= box.tag in HEADINGS
        if box.end > box.start:
            self.layout.boxes.append(box)
        if self._open and (box.end > box.start or is_cell or box.tag in ("tr", "li")):
            self._open[-1].children.append(box)

    def _link(self, node: LexborNode, attributes: Attributes) -> Leave | None:
        href = attributes.get("href")
        if href is None:
            return _nothing
        if self._titles and "#" in href and _PERMALINK.fullmatch(node.text()):
            return None
        if target := self._links.target(href):
            return self._run.end if self._run.begin(LINK, f"]({target})") else _nothing
        is_contact = href.startswith(("tel:", "mailto:"))
        return self._run.end if not is_contact and self._run.begin(CONTROL, "") else _nothing

    def _button(self, node: LexborNode, attributes: Attributes) -> Leave:
        self._write(" ")
        is_marked = self._run.begin(CONTROL, "")

        def leave() -> None:
            if is_marked:
                self._run.end()
            self._write(" ")

        return leave

    def _image(self, node: LexborNode, attributes: Attributes) -> None:
        alt = alt_text(attributes)
        if not alt:
            self._icon(node, {name: attributes.get(name) for name in ("class", "src", "title")})
        elif self._cells or (len(alt) <= _SHORT_ALT_CHARS and self._is_amid_text(node)):
            self._write(f" {alt} ")
        elif not self._pieces or self._open[-1].tag != "p":
            self._end_line()
            line = line_of(alt)
            if source := self._links.target(image_source(attributes)):
                line.linked = f"![{line.linked}]({source})"
            line.kind, line.link_chars = "image", len(alt) * (LINK in self._run.open)
            self._add(line)
        else:
            self._write(f" {alt} ")

    def _is_amid_text(self, node: LexborNode) -> bool:
        following = node.next.text_content if node.next else None
        return not self._titles and bool(self._pieces or (following and following.strip()))

    def _icon(self, node: LexborNode, attributes: Attributes) -> None:
        """Icons speak in a table, as a rating, and where a cross denies a list's item."""
        label = attributes.get("aria-label") or ""
        if self._cells and not self._pieces:
            self._write(f" {text} " if (text := values.icon(node, attributes)) else "")
        elif attributes.get("role") == "img" and any(map(str.isdigit, label)):
            self._write(f" {label} ")
        elif self._open[-1].tag == "li" and not (self._pieces or self._run.open):
            if values.tick_or_cross(node, attributes) == values.CROSS:
                self._write(f"{values.CROSS} ")

    def _code(self, node: LexborNode, attributes: Attributes) -> None:
        leave = self._box("pre", node, attributes)
        if line := code_line(node):
            self._add(line)
        leave()

    def _choices(self, node: LexborNode, attributes: Attributes) -> None:
        leave = self._button(node, attributes)
        self._write(", ".join(filter(None, (plain(o.text()) for o in node.css("option")))))
        leave()


def _by_role(attributes: Attributes) -> str | None:
    role = attributes["role"] or ""
    if role == "heading":
        tag = f"h{attributes.get('aria-level')}"
        return tag if tag in HEADINGS else "h2"
    return _ROLES.get(role)


def _shadow_content(node: LexborNode) -> LexborNode | None:
    return node.template_fragments()[0].first_child if node.tag == "template" else None
