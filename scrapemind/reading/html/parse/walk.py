"""One pass over the tree, without recursion, that turns what a reader can see into a `Layout`."""

import re

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.content.clutter import is_bare_menu
from scrapemind.reading.html.parse import values
from scrapemind.reading.html.parse.builder import LayoutBuilder
from scrapemind.reading.html.parse.elements import HANDLERS, Leave, icon, nothing, set_apart
from scrapemind.reading.html.parse.inline import BOLD, STRUCK, line_of, plain
from scrapemind.reading.html.parse.layout import HEADINGS, Attributes, Layout, names
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.styles import Styles, keeps_its_place
from scrapemind.reading.html.parse.tree import MAX_DEPTH, Tree, too_deep

_BLOCKS = names(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav
    noscript ol p search section summary table tbody td tfoot th thead tr ul"""
)
_UNREAD = names(
    """style head title meta link iframe object embed canvas video audio map datalist rt rp
    noframes noembed source frameset -comment"""
)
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
_is_mute = names("id name role style hidden aria-hidden aria-expanded").isdisjoint
_MENUS = frozenset(("nav", "ul", "li"))
_TOGGLES = frozenset(("button", "a", "div", "span", "label", "p"))
_MARKS = {"struck": STRUCK, "bold": BOLD}
_RAISABLE = frozenset(("span", "small", "font", "a"))
_RAISED_CHARS = 12
_STAGE_DIRECTION = re.compile(r"\b(?:skip to|opens? in|toggle)\b", re.IGNORECASE)


def lay_out(tree: Tree, links: Links, chosen: set[int]) -> Layout:
    """Elements whose `mem_id` is among `chosen` are read even if hidden, and get a box each."""
    builder = LayoutBuilder(links)
    if tree.body is not None:
        _Walker(builder, Styles(tree), chosen).read(tree.body)
    return builder.layout


class _Walker:
    def __init__(self, builder: LayoutBuilder, styles: Styles, chosen: set[int]) -> None:
        self._builder, self._styles, self._chosen = builder, styles, chosen
        self._close_box, self._looks = builder.close_box, styles.by_class

    def read(self, body: LexborNode) -> None:
        pieces, enter = self._builder.pieces, self._enter
        self._builder.open_box("body", body, {})
        stack: list[tuple[LexborNode | None, Leave]] = [(None, self._builder.close_box)]
        node = body.first_child
        while stack:
            while node is not None:
                if (text := node.text_content) is not None:
                    if pieces or not text.isspace():
                        pieces.append(text)
                    node = node.next
                elif (tag := node.tag) in _UNREAD or not tag or not (leave := enter(tag, node)):
                    node = node.next
                elif len(stack) > MAX_DEPTH:
                    raise too_deep(MAX_DEPTH)
                else:
                    stack.append((node.next, leave))
                    node = node.first_child or _shadow_content(node)
            node, leave = stack.pop()
            leave()

    def _enter(self, tag: str, node: LexborNode) -> Leave | None:
        attributes = node.attributes
        if self._chosen and node.mem_id in self._chosen and tag != "pre":
            return self._block(tag, node, attributes)
        if attributes and (self._looks[attributes.get("class")] or not _is_mute(attributes)):
            return self._attributed(tag, node, attributes)
        if tag in _BLOCKS:
            return self._block(tag, node, attributes)
        return self._inline(tag, node, attributes)

    def _attributed(self, tag: str, node: LexborNode, attributes: Attributes) -> Leave | None:
        """An element whose attributes may hide it, or make it something other than its tag says."""
        builder, look = self._builder, self._styles.look(attributes)
        if (look or "aria-hidden" in attributes) and self._is_unseen(node, attributes, look):
            if tag in ("td", "th") and keeps_its_place(attributes):
                builder.open_box(tag, node, attributes)
                builder.close_box()
            return None
        if "role" in attributes and tag not in _KEEP_THEIR_TAG:
            tag = _by_role(attributes) or tag
        if "id" in attributes or "name" in attributes:
            in_text = bool(builder.pieces) and not builder.within["heading"]
            builder.anchors.note(tag, attributes, in_text=in_text)
        is_toggle = look == "toggle" or "aria-expanded" in attributes
        if is_toggle and tag in _TOGGLES and builder.is_between_blocks:
            return self._block("summary", node, attributes)
        if look:
            return self._styled(tag, node, attributes, look)
        if tag in _BLOCKS:
            return self._block(tag, node, attributes)
        return self._inline(tag, node, attributes)

    def _is_unseen(self, node: LexborNode, attributes: Attributes, look: str) -> bool:
        if look == "hidden":
            return not node.text(strip=True) or not self._styles.can_be_revealed(node, attributes)
        if look == "sizeless":  # Elements inside it may set a size of their own.
            return not any(child.is_element_node for child in node.iter())
        if look == "spoken":
            return _STAGE_DIRECTION.search(node.text(deep=False)) is not None
        return look == "chrome" or (
            attributes.get("aria-hidden") == "true" and self._styles.is_spoken_twice(node)
        )

    def _styled(self, tag: str, node: LexborNode, attrs: Attributes, look: str) -> Leave | None:
        builder = self._builder
        if look == "ligature":
            icon(builder, node, attrs)
            return None
        if look == "panel" and tag in _BLOCKS:
            return self._tab_panel(node, attrs)
        if look == "spoken" and tag == "span":
            builder.write(" ")
            return lambda: builder.write(" ")
        if look in ("sup", "sub") and tag in _RAISABLE and len(node.text()) <= _RAISED_CHARS:
            return HANDLERS[look](builder, node, attrs)
        if look == "inline" and tag == "div" and builder.pieces:
            tag = "span"
        elif look == "counter" and (count := values.final_count(node, attrs)):
            self._write_instead(count, tag, node, attrs)
            return None
        elif look == "cents":
            builder.attach(values.decimal_point(builder.run.tail(), values.first_words(node)))
        elif look == "menu" and tag in ("ul", "div") and self._is_menu(node, "nav"):
            builder.end_line()
            return None
        leave = (self._block if tag in _BLOCKS else self._inline)(tag, node, attrs)
        if leave is None or look not in _MARKS or not builder.run.begin(_MARKS[look], _MARKS[look]):
            return leave

        def end_both() -> None:
            builder.run.end()
            leave()

        return end_both

    def _write_instead(self, text: str, tag: str, node: LexborNode, attributes: Attributes) -> None:
        leave = (self._block if tag in _BLOCKS else self._inline)(tag, node, attributes)
        self._builder.write(text)
        if leave:
            leave()

    def _block(self, tag: str, node: LexborNode, attributes: Attributes) -> Leave | None:
        builder = self._builder
        if tag == "div":
            is_skipped = node.first_child is None
        else:
            may_be_menu = tag in _MENUS and (tag == "nav" or builder.is_in_margin)
            is_skipped = may_be_menu and self._is_menu(node, tag)
        if is_skipped:
            builder.end_line()
            return None
        builder.open_box(tag, node, attributes)
        return self._close_box

    def _is_menu(self, node: LexborNode, tag: str) -> bool:
        """Much of a page is in menus, so it pays not to read their entries one by one."""
        within = self._builder.within
        if within["content"] or self._chosen:
            return False
        return is_bare_menu(node, is_declared=tag == "nav" or within["nav"] > 0)

    def _inline(self, tag: str, node: LexborNode, attributes: Attributes) -> Leave | None:
        builder = self._builder
        if builder.pieces and (before := node.prev) is not None:
            set_apart(builder, before, node)
        if tag in HANDLERS:
            return HANDLERS[tag](builder, node, attributes)
        if node.first_child is None:
            icon(builder, node, attributes)
            return None
        if "-" in tag and builder.is_between_blocks:
            return self._block(tag, node, attributes)
        return nothing

    def _tab_panel(self, node: LexborNode, attributes: Attributes) -> Leave:
        """A tab's name stands far from its panel, and says what the panel's values are for."""
        builder = self._builder
        builder.open_box("details", node, attributes)
        if name := plain(self._styles.tab_name(attributes)):
            builder.open_box("summary", node, {})
            builder.add(line_of(name))
            builder.close_box()
        return builder.close_box


def _by_role(attributes: Attributes) -> str | None:
    role = attributes["role"] or ""
    if role == "heading":
        tag = f"h{attributes.get('aria-level')}"
        return tag if tag in HEADINGS else "h2"
    return _ROLES.get(role)


def _shadow_content(node: LexborNode) -> LexborNode | None:
    return node.template_fragments()[0].first_child if node.tag == "template" else None
