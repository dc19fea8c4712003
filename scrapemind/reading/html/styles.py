"""What an element's classes and styles do to its text: hide it, strike it out, or the like."""

import re
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scrapemind.reading.html.layout import Attributes

_LOOKS = {
    "chrome": r"headerlink|mw-editsection|linenos?|line-?number|gutter-?numbers?|blob-num|rouge-gutter|"
    r"katex-html|mathjax_preview|mwe-math-fallback-\S+|skip-(?:link|to)\S*|viewcode-link",
    "spoken": r"(?:\S+[-_])?(?:sr-only|visually-?hidden|screen-?reader(?:-\S+)?|offscreen)",
    "hidden": r"hidden|hide|d-none|is-hidden|u-hidden|invisible",
    "struck": r"line-through|(?:\S+[-_])?strike(?:d|-?through|-?out)?|(?:\S+[-_])?"
    r"(?:(?:old|was|compare(?:[-_]?at)?)[-_]*price|price[-_]+(?:old|was|compare(?:[-_]?at)?))",
    "ligature": r"material-(?:icons|symbols)\S*",
    "cents": r"\S*(?:cents|price\S*(?:fraction|decimals))",
    "toggle": r"\S*(?:accordion|faq|collapsible|toggle)\S*?[-_](?:title|header|heading|question|"
    r"button|trigger)|elementor-tab-title",
    "bold": r"font-(?:semi)?bold|fw-bold|bold",
}
_LOOK = re.compile("|".join(f"(?P<{look}>{names})" for look, names in _LOOKS.items()))
_SHOWN_AT_SOME_SIZE = re.compile(
    r":!?(?:block|flex|grid|inline|table|contents|visible)|\bd-\w+-(?!none)|\bshow|-visible"
)
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
_NAME = re.compile(r"[.#][\w-]+")
_FOLDED = re.compile(
    r"accordion|collaps|\btabs?(?![a-z])|[-_]tabs?(?![a-z])|tab-?(?:pane|content)|panel|faq|answer|"
    r"toggle|more|expand|slide|carousel|spoiler|dropdown|drawer|reveal|tooltip|monthly|yearly|annual",
    re.IGNORECASE,
)
_SWITCHES = ("x-show", "v-show", "aria-labelledby", "data-state", "data-tab", "popover")
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "for", "onclick")
_CONTROL = "button, [aria-expanded], [onclick], [role=button], a[href='#'], a[href^=javascript]"
_TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill]"
_MAX_RULES_CHARS = 100_000
"""Larger style sheets belong to frameworks, whose classes are known by name."""


@lru_cache(maxsize=8192)
def _look_by_name(classes: str) -> str:
    looks = {
        match.lastgroup for name in classes.lower().split() if (match := _LOOK.fullmatch(name))
    }
    if "hidden" in looks and _SHOWN_AT_SOME_SIZE.search(classes):
        looks.remove("hidden")
    return next((look for look in _LOOKS if look in looks), "")


class Styles:
    """The looks of one page's elements, from well-known names and from its own style rules."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._rules, self._shown = _simple_rules(tree)
        self._by_class: dict[str, str] = {}

    def look(self, attributes: Attributes) -> str:
        """A key of `_LOOKS`, or nothing."""
        if "hidden" in attributes:
            return "hidden"
        if style := attributes.get("style"):
            if _HIDING.search(style):
                return "hidden"
            if "line-through" in style:
                return "struck"
            if _BOLD.search(style):
                return "bold"
        if self._rules and (look := self._rules.get(f"#{attributes.get('id')}")):
            return look
        classes = attributes.get("class") or ""
        if (look := self._by_class.get(classes)) is None:
            look = self._by_class[classes] = self._look_of(classes)
        return look

    def _look_of(self, classes: str) -> str:
        look = _look_by_name(classes)
        if self._rules and look in ("", "bold"):
            names = [f".{name}" for name in classes.split()]
            if self._shown.isdisjoint(names) and not _SHOWN_AT_SOME_SIZE.search(classes):
                return next((self._rules[name] for name in names if name in self._rules), look)
        return look

    def can_be_revealed(self, node: LexborNode, attributes: Attributes) -> bool:
        """Whether a reader could get to see this hidden element."""
        if attributes.get("hidden") == "until-found" or attributes.get("role") == "tabpanel":
            return True
        if any(name in attributes for name in _SWITCHES):
            return True
        around = node.parent.attributes if node.parent else {}
        if any(_FOLDED.search(f"{a.get('class')} {a.get('id')}") for a in (attributes, around)):
            return True
        if attributes.get("id") and attributes["id"] in self._targets:
            return True
        # Whole pages are hidden until their scripts have run, and MathML for the sake of a picture.
        if node.css_matches("main, h1, article, math"):
            return True
        before = _neighbour(node, "prev")
        return before is not None and len(before.text()) < 300 and before.css_matches(_CONTROL)

    def is_spoken_twice(self, node: LexborNode) -> bool:
        """Whether a neighbour says the same to screen readers, where it is not split for show."""
        shown = re.sub(r"\W", "", node.text()) if node.tag == "span" else ""
        return bool(shown) and any(
            self.look(other.attributes) == "spoken" and shown in re.sub(r"\W", "", other.text())
            for other in (_neighbour(node, "prev"), _neighbour(node, "next"))
            if other is not None
        )

    @cached_property
    def _targets(self) -> set[str]:
        """The ids that a control or a script refers to."""
        query = ", ".join(f"[{name}]" for name in _POINTERS) + ", a[href^='#']"
        values = [
            value
            for node in self._tree.css(query)
            for name, value in node.attributes.items()
            if value and (name in _POINTERS or name == "href")
        ]
        scripts = "".join(node.text() for node in self._tree.css("script:not([type*=json])"))
        in_scripts = re.findall(r"""(?:ById\(["']|["']\#|"(?=S:))([\w:-]+)""", scripts)
        return {*re.findall(r"[\w:-]+", " ".join(values)), *in_scripts}

    @cached_property
    def _tabs(self) -> dict[str, LexborNode]:
        """Each tab, under its own id and under that of its panel."""
        names = ("id", "aria-controls", "data-target", "data-bs-target", "href")
        return {
            value.lstrip("#"): tab
            for tab in self._tree.css(_TABS)
            for name in names
            if (value := tab.attributes.get(name))
        }

    def tab_name(self, panel: Attributes) -> str:
        keys = (panel.get("aria-labelledby"), panel.get("id"))
        tab = next((self._tabs[key] for key in keys if key and key in self._tabs), None)
        return tab.text(separator=" ") if tab else panel.get("aria-label") or ""


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    while other is not None and not other.is_element_node:
        other = getattr(other, side)
    return other


def _simple_rules(tree: LexborHTMLParser) -> tuple[dict[str, str], set[str]]:
    """The looks that hold unconditionally for a `.class` or `#id`, and names that a rule shows."""
    css = "".join(node.text() for node in tree.css("style:not([media=print], noscript *)"))
    rules: dict[str, str] = {}
    shown: set[str] = set()
    if len(css) > _MAX_RULES_CHARS:
        return rules, shown
    depth = 0
    for piece in re.sub(r"(?s)/\*(?:.*?\*/|.*)", "", css).split("}"):
        *openings, body = piece.split("{")
        if openings and _SHOWING.search(body):
            shown.update(_NAME.findall(openings[-1]))
        elif len(openings) == 1 and depth == 0:
            look = "hidden" if _HIDING.search(body) else "struck" if "line-through" in body else ""
            names = map(str.strip, openings[0].split(",")) if look else ()
            rules.update((name, look) for name in names if _NAME.fullmatch(name))
        depth = max(depth + len(openings) - 1, 0)
    return {name: look for name, look in rules.items() if name not in shown}, shown
