"""Signs that scripts have yet to fill in a page, and the text that they would take from its data.

Most pages have scripts and need none, so a sign counts only in the main content.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.content.linked_data import paragraphs_of
from scrapemind.reading.html.parse.disguises import rewrite
from scrapemind.reading.html.parse.layout import Layout
from scrapemind.reading.html.parse.tree import Tree
from scrapemind.reading.html.parse.values import CURRENCIES

MORE = re.compile(
    r"^\W*(?:(?:load|show|see|view|read) (?:\d+ )?(?:more|all|older|the rest)\b|"
    r"(?:more|older) (?!info|option|detail|action|about|filter)\w+\W*$|"
    r"mehr (?:laden|anzeigen)|weitere \S+ (?:laden|anzeigen)|(?:voir|afficher|charger) plus|"
    r"(?:ver|cargar|mostrar|carregar) (?:más|mais)|(?:carica|mostra) altr|meer (?:laden|tonen)|"
    r"(?:показать|загрузить) ещ|加载更多|查看更多|もっと見る|더 ?보기)|(?:load|show)[-_]*more",
    re.IGNORECASE,
)
"""The label or the class of a button that brings more. The browser uses it too, in JavaScript."""
NOT_LOADED = "[not loaded]"

_LOADS_MORE = re.compile(r"(?!\W*(?:read|see|view|show (?:more|all)\W*$))", re.IGNORECASE)
"""The other labels mostly unfold text that is there already."""
_BOUND = "[data-bind], [x-text], [v-text], [ng-bind], [data-ng-bind]"
_SLOTS = f":is(span, strong, b, output, dd, td):is([id], [class*=price i], {_BOUND})"
_ZERO_PRICE = re.compile(rf"[{CURRENCIES}] ?0[.,]00|0[.,]00 ?[{CURRENCIES}]")
_ASKS_FOR_A_VALUE = re.compile(rf"(?:\w ?[:：]|[{CURRENCIES}]|\b(?:is|are|costs?))\s*$")
_LOADING = re.compile(r"(?:[^:]{1,40}: )?loading(?: \w+){0,2} ?(?:\.\.\.|…)", re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{ ?[\w.]+ ?\}\}")
_PANEL_OPENERS = "[aria-controls]:is([aria-expanded=false], [role=tab]):not([aria-haspopup])"
_EMPTY_BODY = ":is(main, article) :is(div, section):is([class*=body], [id*=body]):empty"
_PROSE_KEYS = re.compile(r"(?i:body|content|paragraphs?|text|html|answer)$")
_PROSE_WORDS = 8
_MAX_NODES = 500
_MAX_STATE_CHARS = 2_000_000


def blank_stand_ins(tree: Tree) -> None:
    """A price of nothing, in an element that a script can find, is not the price."""
    for node in tree.css(_SLOTS)[:_MAX_NODES] if tree.scripts else ():
        is_named = node.id or node.css_matches(_BOUND) or "data-" in " ".join(node.attributes)
        is_leaf = node.first_child is not None and node.first_child == node.last_child
        if is_named and is_leaf and _ZERO_PRICE.fullmatch(node.text(deep=False).strip()):
            rewrite(node, NOT_LOADED)


def missing_part(tree: Tree, layout: Layout) -> str:
    """What scripts would add to the main content, in a few words; nothing if there is no sign."""
    if not tree.scripts:
        return ""
    for line in layout.lines:
        is_prose = line.main and line.kind not in ("gone", "code") and "`" not in line.linked
        if is_prose and (NOT_LOADED in line.text or _is_waiting(line.text, tree)):
            return "a value"
    if tree.is_drawn:
        return ""
    place = _Places(layout)
    for what, nodes in (
        ("a value", _empty_slots(tree)),
        ("a tab or a folded section", _empty_panels(tree)),
        ("a section", _held_back(tree)),
        ("more of a list", _more_buttons(tree)),
    ):
        if any(map(place.is_in_main, nodes)):
            return what
    return ""


def _is_waiting(text: str, tree: Tree) -> bool:
    """Braces that are still there once the scripts have run are meant to be read."""
    is_template = "{{" in text and not tree.is_drawn and _TEMPLATE.search(text)
    return bool(is_template or _LOADING.fullmatch(text))


class _Places:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._boxes = {box.node.mem_id: box for box in layout.boxes}

    def is_in_main(self, node: LexborNode | None) -> bool:
        """Whether the nearest box around the node holds mostly main content."""
        while node is not None and node.mem_id not in self._boxes:
            if node.tag in ("nav", "header", "footer", "form", "dialog") or "hidden" in node.attrs:
                return False
            node = node.parent
        if node is None or (node.tag == "body" and self._has_main):
            return False
        lines = self._layout.inside(self._boxes[node.mem_id])
        return sum(len(line.text) * (1 if line.main else -1) for line in lines) > 0

    @property
    def _has_main(self) -> bool:
        return any(box.tag == "main" for box in self._layout.boxes)


def _empty_slots(tree: Tree) -> Iterator[LexborNode]:
    for node in tree.css(f":empty{_SLOTS}")[:_MAX_NODES]:
        before, after = node.prev, node.next
        is_anchor = after is not None and after.is_element_node
        if before and not is_anchor and _ASKS_FOR_A_VALUE.search(before.text()[-20:]):
            yield node


def _empty_panels(tree: Tree) -> Iterator[LexborNode]:
    if openers := tree.css(_PANEL_OPENERS)[:_MAX_NODES]:
        by_id = {node.id: node for node in tree.css("[id]")}
        for opener in openers:
            panel = by_id.get(opener.attrs.sget("aria-controls"))
            if panel is not None and panel.first_child is None and opener.text(strip=True):
                yield opener
    for summary in tree.css("details:not([open]) > summary:not([aria-haspopup])")[:_MAX_NODES]:
        fold = summary.parent or summary
        has_media = fold.css_matches(":is(img, svg, iframe, video, input):not(summary *)")
        if fold.text(strip=True) == summary.text(strip=True) and not has_media:
            yield summary
    tabs = tree.css("[role=tab]")
    if len(tabs) > 1 and len(tree.css("[role=tabpanel]")) == 1:
        yield tabs[0]


def _held_back(tree: Tree) -> Iterator[LexborNode]:
    """A titled section that is there but invisible, as one is until the page has hydrated."""
    for node in tree.css(":is(section, div)[style*=visibility]")[:_MAX_NODES]:
        is_invisible = re.search(r"visibility\s*:\s*hidden", node.attrs.sget("style"))
        if is_invisible and node.css_matches("h2, h3") and node.css_matches("p, li, td"):
            yield node


def _more_buttons(tree: Tree) -> Iterator[LexborNode]:
    for button in tree.css("button:not([disabled], [aria-expanded]), a[href='#']")[:_MAX_NODES]:
        label = button.text().strip()
        if len(label) < 50 and MORE.search(label) and _LOADS_MORE.match(label):
            yield button


def awaits_its_body(tree: Tree) -> bool:
    return bool(tree.scripts) and tree.css_matches(_EMPTY_BODY)


def prose_in_data(tree: Tree, shown: str) -> list[str]:
    """The paragraphs in the page's JSON state that are not among those `shown`."""
    found: list[str] = []
    for script in tree.tags("script"):
        is_state = script.attrs.sget("type").lower() == "application/json"
        if is_state and len(source := script.text()) < _MAX_STATE_CHARS:
            with suppress(ValueError, RecursionError):  # A browser would make nothing of it either.
                found += _prose(json.loads(source), is_named=False)
    return [text for text in dict.fromkeys(found) if text[:60] not in shown]


def _prose(value: object, *, is_named: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if not re.search(r"i18n|messages|translat|locale|consent|cookie", key, re.IGNORECASE):
                yield from _prose(inner, is_named=_PROSE_KEYS.search(key) is not None)
    elif isinstance(value, list):
        for inner in value:
            yield from _prose(inner, is_named=is_named)
    elif is_named and isinstance(value, str) and value.count(" ") >= _PROSE_WORDS - 1:
        yield from (text for text in paragraphs_of(value) if not re.search(r"[{}]", text))
