"""What an element's classes and styles do to its text: hide it, strike it out, or the like."""

import html
import re
from contextlib import suppress
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode, SelectolaxError

from scrapemind.reading.html.parse.layout import Attributes
from scrapemind.reading.html.parse.tree import Tree
from scrapemind.reading.html.parse.values import CURRENCIES

OWN_FRAMES = "frame[src], iframe[srcdoc], iframe[src]:not(noscript *, [src*='//'], [src*='.pdf' i])"

# Each look by the whole names that give it, and then by the endings of names.
_LOOKS = {
    "chrome": (
        "headerlink mw-editsection lineno linenos line-number blob-num rouge-gutter katex-html "
        "mathjax-preview mwe-math-fallback-image-inline mwe-math-fallback-image-display",
        "skip-link skip-to-content viewcode-link copybutton copybtn copy-button copy-btn",
    ),
    "spoken": ("", "sr-only visually-hidden visuallyhidden screen-reader-text offscreen"),
    "panel": ("tab-pane", ""),
    "menu": (
        "nav menu navbar",
        "-nav sub-menu submenu main-menu mobile-menu mega-menu dropdown-menu",
    ),
    "hidden": ("hidden hide d-none is-hidden u-hidden invisible", ""),
    "struck": (
        "line-through strike",
        "-line-through text-strike strikethrough strike-through old-price oldprice price-old "
        "was-price price-was compare-price compare-at-price price-compare price-compare-at "
        "strike-price price-strike",
    ),
    "ligature": ("material-icons", "icons-outlined symbols-outlined symbols-rounded"),
    "cents": ("cents", "-cents price-fraction price-decimals"),
    "sup": ("sup super superscript", ""),
    "sub": ("subscript", ""),
    "counter": ("counter count countup count-up odometer purecounter", "counter-number"),
    "toggle": (
        "",
        "accordion-title accordion-header accordion-heading accordion-button accordion-trigger "
        "faq-question faq-title toggle-title elementor-tab-title",
    ),
    "bold": ("bold font-bold font-semibold fw-bold", ""),
}
_BY_NAME = {name: look for look, (names, _) in _LOOKS.items() for name in names.split()}
_BY_ENDING = {end: look for look, (_, ends) in _LOOKS.items() for end in ends.split()}
_LAST_LETTERS = {end[-3:] for end in _BY_ENDING}
_SHOWN_AT_SOME_SIZE = re.compile(
    r":!?(?:block|flex|grid|inline|table|contents|visible)|\bd-\w+-(?!none)|\bshow|-visible"
)
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_BY_STYLE = {
    "hidden": _HIDING,
    "struck": re.compile("line-through"),
    "sup": re.compile(r"vertical-align\s*:\s*super"),
    "sub": re.compile(r"vertical-align\s*:\s*sub"),
    "sizeless": re.compile(r"font-size\s*:\s*0(?:px|pt|r?em)?\s*(?:[;!]|$)"),
    "bold": re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)"),
    "inline": re.compile(r"display\s*:\s*inline(?!-)"),
}
_CHANGE_A_VALUE = ("struck", "sup", "sub")
_YIELD_TO_RULES = ("", "bold", "sup", "sub", "counter")
_MATTERS = re.compile(r"display|visibility|line-through|: ?su[pb]")
_NAME = re.compile(r"[.#][\w-]+")
_LOOKED_UP = re.compile(r"""\(["']((?:[#.]|(?<=ById..))[\w:-]+)""")
_FOLDED = re.compile(
    r"accordion|collaps|\btabs?(?![a-z])|[-_]tabs?(?![a-z])|tab-?(?:pane|content)|panel|faq|answer|"
    r"toggle|more|expand|slide|carousel|spoiler|dropdown|drawer|reveal|tooltip|monthly|yearly|annual"
)
_SWITCHES = ("x-show", "v-show", "aria-labelledby", "data-state", "data-tab", "popover")
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "for", "onclick")
_CONTROL = "button, [aria-expanded], [onclick], [role=button], a[href='#'], a[href^=javascript]"
_TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill]"
_PAGE_SIZED_CHARS = 2000
"""Hidden text this long counts as shown: sites hide whole pages until their scripts have run."""
_PSEUDO = re.compile(r"(.+?)::?(before|after)")
_CONTENT = re.compile(
    r"""(?<![\w-])content\s*:((?:\s*(?:"[^"]*"|'[^']*'|attr\([\w-]+\)))+)\s*(?:;|!|$)"""
)
_CONTENT_PART = re.compile(r""""([^"]*)"|'([^']*)'|attr\(([\w-]+)\)""")
_SAYS_SOMETHING = re.compile(rf"[^\W_]{{2}}|[\d%{CURRENCIES}]")
_ONLY_ON_DEMAND = re.compile(r"opacity\s*:\s*0(?![.\d])|font-family|position\s*:\s*absolute")
_MAY_CHANGE_TEXT = re.compile(
    r"(?<![\w-])content\s*:|display\s*:\s*none|visibility|opacity|@import|height\s*:\s*0|-\d{4}"
)
_MAX_CHANGES = 50
MAX_RULES_CHARS = 50_000
"""Larger style sheets belong to frameworks, whose classes are known by name."""


@lru_cache(maxsize=8192)
def _look_by_names(classes: str) -> str:
    names = classes.lower().replace("_", "-").replace("--", "-").split()
    looks = set()
    for name in names:
        if name in _BY_NAME:
            looks.add(_BY_NAME[name])
        elif name[-3:] in _LAST_LETTERS and ":" not in name:
            looks.update(look for end, look in _BY_ENDING.items() if name.endswith(end))
    if not looks:
        return ""
    if "hidden" in looks and _SHOWN_AT_SOME_SIZE.search(classes):
        looks.remove("hidden")
    return next((look for look in _LOOKS if look in looks), "")


@lru_cache(maxsize=1024)
def _look_by_style(style: str) -> str:
    return next((look for look, pattern in _BY_STYLE.items() if pattern.search(style)), "")


class _LooksByClass(dict[str | None, str]):
    """Works out each class attribute's look when it is first asked for."""

    def __init__(self, hidden: set[str], shown: set[str]) -> None:
        super().__init__({None: ""})
        self._hidden = {name[1:] for name in hidden if name[0] == "."}
        self._shown = {name[1:] for name in shown}

    def __missing__(self, classes: str) -> str:
        look = _look_by_names(classes)
        if self._hidden and look in _YIELD_TO_RULES and self._is_hidden(classes):
            look = "hidden"
        self[classes] = look
        return look

    def _is_hidden(self, classes: str) -> bool:
        names = classes.split()
        if self._hidden.isdisjoint(names) or not self._shown.isdisjoint(names):
            return False
        return not _SHOWN_AT_SOME_SIZE.search(classes)


class Styles:
    """The looks of one page's elements, from well-known names and from its own style rules."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._hidden, shown, changes = _rules(tree)
        self.by_class = _LooksByClass(self._hidden, shown)
        for selectors, style in changes:
            _write_into_elements(tree, selectors, style)

    def look(self, attributes: Attributes) -> str:
        """A key of `_LOOKS` or `_BY_STYLE`, or nothing."""
        if attributes.get("role") == "tabpanel":
            return "panel"
        if self.by_class[attributes.get("class")] == "chrome":
            return "chrome"
        if "hidden" in attributes:
            return "hidden"
        style = attributes.get("style")
        by_style = _look_by_style(style) if style else ""
        if by_style in ("hidden", "struck", "bold"):
            return by_style
        if self._hidden and f"#{attributes.get('id')}" in self._hidden:
            return "hidden"
        return self.by_class[attributes.get("class")] or by_style

    def can_be_revealed(self, node: LexborNode, attributes: Attributes) -> bool:
        """Whether a reader could get to see this hidden element."""
        if attributes.get("hidden") == "until-found":
            return True
        if not attributes.keys().isdisjoint(_SWITCHES):
            return True
        around = node.parent.attributes if node.parent else {}
        if any(_is_folded(a.get("class"), a.get("id")) for a in (attributes, around)):
            return True
        classes = (attributes.get("class") or "").split()
        named = [f".{name}" for name in classes if name not in _BY_NAME]
        named += filter(None, [attributes.get("id")])
        if named and not self._targets.isdisjoint(named):
            return True
        # Whole pages are hidden until their scripts have run, and MathML for the sake of a picture.
        if node.css_matches("math" if self._tree.is_drawn else "main, h1, article, math"):
            return True
        if self._tree.scripts and len(node.text(strip=True)) > _PAGE_SIZED_CHARS:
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
        """The ids that a control or a script refers to, and the `.classes` that a script does."""
        query = ", ".join(f"[{name}]" for name in _POINTERS) + ", a[href^='#']"
        values = [
            value
            for node in self._tree.css(query)
            for name, value in node.attributes.items()
            if value and (name in _POINTERS or name == "href")
        ]
        scripts = "".join(node.text() for node in self._tree.scripts)
        in_scripts = (name.lstrip("#") for name in _LOOKED_UP.findall(scripts))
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


@lru_cache(maxsize=1024)
def _is_folded(classes: str | None, name: str | None) -> bool:
    return _FOLDED.search(f"{classes} {name}".lower()) is not None


def keeps_its_place(hidden: Attributes) -> bool:
    return "visibility" in (hidden.get("style") or "") or "invisible" in (hidden.get("class") or "")


def is_for_no_scripts(node: LexborNode) -> bool:
    return node.parent is not None and node.parent.tag == "noscript"


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    while other is not None and not other.is_element_node:
        other = getattr(other, side)
    return other


def _rules(tree: Tree) -> tuple[set[str], set[str], list[tuple[str, str]]]:
    """Each `.class` or `#id` that is always hidden; any that is shown; rules that change values."""
    css = tree.linked_rules + "".join(
        node.text()
        for node in tree.tags("style")
        if node.attributes.get("media") in (None, "all", "screen") and not is_for_no_scripts(node)
    )
    hidden, shown, changes = set[str](), set[str](), list[tuple[str, str]]()
    if len(css) > MAX_RULES_CHARS:
        return hidden, shown, changes
    depth = 0
    for piece in re.sub(r"(?s)/\*(?:.*?\*/|.*)", "", css).split("}"):
        *openings, body = piece.split("{")
        matters = _MATTERS.search(body)
        if matters and openings and _SHOWING.search(body):
            shown.update(_NAME.findall(openings[-1]))
        if len(openings) == 1 and depth == 0 and "content" in body and _writes_text(body):
            changes.append((openings[0], body))
        elif matters and len(openings) == 1 and depth == 0:
            look = _look_by_style(body)
            if look in _CHANGE_A_VALUE:
                changes.append((openings[0], body))
            elif look == "hidden":
                names = map(str.strip, openings[0].split(","))
                hidden.update(filter(_NAME.fullmatch, names))
        depth = max(depth + len(openings) - 1, 0)
    return hidden - shown, shown, changes[:_MAX_CHANGES]


def _writes_text(style: str) -> bool:
    content = _CONTENT.search(style)
    if not content or _HIDING.search(style) or _ONLY_ON_DEMAND.search(style):
        return False
    return _SAYS_SOMETHING.search(_unescaped(content[1])) is not None


def _unescaped(css: str) -> str:
    return re.sub(r"\\([\da-fA-F]{1,5}) ?", lambda code: html.unescape(f"&#x{code[1]};"), css)


def _write_into_elements(tree: Tree, selectors: str, style: str) -> None:
    with suppress(SelectolaxError):  # A selector that only browsers know.
        if content := _CONTENT.search(style):
            for match in filter(None, map(_PSEUDO.fullmatch, map(str.strip, selectors.split(",")))):
                for node in tree.css(f"{match[1]}:not(pre *, html, body)"):
                    _write_content(node, match[2], content[1])
        else:
            for node in tree.css(selectors):
                node.attrs["style"] = f"{node.attrs.sget('style')};{style}"


def _write_content(node: LexborNode, side: str, content: str) -> None:
    parts = _CONTENT_PART.findall(content)
    text = "".join(node.attrs.sget(name) if name else _unescaped(a + b) for a, b, name in parts)
    text = f" {text} " if re.search(r"[^\W\d]{3}", text) else text
    if text and side == "before" and node.first_child is not None:
        node.first_child.insert_before(text)
    elif text:
        node.insert_child(text)


def may_be_drawn_otherwise(tree: Tree) -> bool:
    """Whether scripts, frames or style rules could make a browser show other text than we read."""
    return (
        bool(tree.scripts)
        or tree.css_matches(f"link[rel~=stylesheet i][href], body[onload], {OWN_FRAMES}")
        or any(_MAY_CHANGE_TEXT.search(node.text()) for node in tree.tags("style"))
    )
