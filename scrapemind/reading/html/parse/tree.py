"""Parse HTML, after making sure that doing so will not take quadratic time or memory."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from scrapemind.reading.html.parse.layout import names

MAX_DEPTH = 2000
MAX_DEPTH_BY_SIZE = 4_000_000_000
"""A page's depth times its length: 200 deep at 20 MB."""
MAX_REOPENED = 1_000_000

_INDEXED = names("a area frame img video audio iframe base link meta script style time title")
_FEW_TAGS, _VERY_FEW_TAGS = 30_000, 2000
_MAX_STREAMED_PARTS = 1000


class LimitError(Exception):
    """The page is past a stated limit. The message completes "what arrived was ..."."""


# Elements that cannot pile up: they are void, or the next of their kind closes them.
_FLAT = (
    "a|p|tr|tbody|thead|tfoot|option|br|img|hr|input|meta|link|area|base|col|embed|"
    "param|source|track|wbr|html|head|body"
)
_TAG = re.compile(
    rf"""(?:[^<]++
      | <span[^<]*+</span>
      | </?(?:{_FLAT})[\s/>]
      | <!--(?:.*?-->|.*)
      | <script(?:[^<]++|<(?!/script))*+ | <style(?:[^<]++|<(?!/style))*+
      | <(?:path|circle|rect|line|polygon|polyline|ellipse|use|stop)\s[^<>]*+(?<=/)>
      | <(?!/?[a-z])
    )*+(?:<(/?[^\s/<>]++)([^<>]*+))?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_FORMATTING = names("b big code em font i nobr s small strike strong tt u")
_FORMATTING_TAG = re.compile(
    r"<[bcefinstuBCEFINSTU](?i:ig|ode|m|ont|obr|mall|trike|trong|t|)[\s/][^<>]*"
)
_DATA = re.compile("json|template|html|math")
_SIBLINGS = {tag: tags for tags in [("td", "th"), ("dt", "dd"), ("li",)] for tag in tags}
_SCOPES = names("td th table svg math template")
_BLOCKS = _SCOPES | names(
    """div section article aside main nav header footer ul ol dl form blockquote center pre figure
    details h1 h2 h3 h4 h5 h6 button"""
)


class Tree:
    """A parsed page. Each search walks all of it, so one search finds all that every page needs."""

    def __init__(self, parser: LexborHTMLParser, linked_rules: str, *, is_drawn: bool) -> None:
        self.linked_rules = linked_rules
        self.is_drawn = is_drawn
        """It comes from the browser, so its scripts have run."""
        self.root, self.body = parser.root, parser.body
        self.css, self.css_matches = parser.css, parser.css_matches
        self._by_tag: dict[str | None, list[LexborNode]] = {tag: [] for tag in _INDEXED}
        for node in parser.css(", ".join(_INDEXED)):
            self._by_tag[node.tag].append(node)
        self.scripts = [
            node for node in self.tags("script") if not _DATA.search(node.attrs.sget("type"))
        ]

    def tags(self, *tags: str) -> list[LexborNode]:
        return [node for tag in tags for node in self._by_tag[tag]]


def parse(html: str, linked_rules: str = "", *, is_drawn: bool = False) -> Tree:
    if _could_be_costly(html):
        _check_nesting(html)
    parser = LexborHTMLParser(html.lstrip("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)
    if 'id="S:' in html:
        _place_streamed_parts(parser)
    return Tree(parser, linked_rules, is_drawn=is_drawn)


def _place_streamed_parts(tree: LexborHTMLParser) -> None:
    """React sends slow parts last and hidden, each with a script that moves it to its slot."""
    slots = {(slot.id or "")[2:]: slot for slot in tree.css("template:is([id^='B:'], [id^='P:'])")}
    for part in tree.css("div[hidden][id^='S:']")[:_MAX_STREAMED_PARTS]:
        del part.attrs["hidden"]
        if slot := slots.pop((part.id or "")[2:], None):
            with suppress(SelectolaxError):  # The slot is inside its own part.
                slot.insert_before(part, move=True)


def too_deep(limit: int) -> LimitError:
    return LimitError(f"elements nested more than {limit:,} deep")


def _could_be_costly(html: str) -> bool:
    """Most pages have too few tags to hold up the parser, however those are arranged."""
    tags = html.count("<")
    if tags > _FEW_TAGS or len(html) * MAX_DEPTH > MAX_DEPTH_BY_SIZE:
        return True
    return tags > _VERY_FEW_TAGS and len(set(_FORMATTING_TAG.findall(html))) * tags > MAX_REOPENED


def _check_nesting(html: str) -> None:
    """Follow the open elements roughly as the parser will, at a fraction of its worst cost.

    The parser searches all open elements at each tag, and copies every unclosed formatting
    element into each later paragraph.
    """
    stack: list[tuple[str, str]] = []
    most_unclosed, unclosed = 0, set[tuple[str, str]]()
    deepest = min(MAX_DEPTH, MAX_DEPTH_BY_SIZE // (len(html) + 1))
    for name, attributes in _TAG.findall(html):
        name = name.lower()
        if not name.startswith("/"):
            if name in _SIBLINGS:
                _close_sibling(name, stack)
            stack.append(tag := (name, attributes))
            if name in _FORMATTING:
                if tag in unclosed:
                    stack.pop()  # The parser, too, forgets repeats.
                unclosed.add(tag)
                most_unclosed = max(most_unclosed, len(unclosed))
            if len(stack) > deepest:
                raise too_deep(deepest)
        elif stack and stack[-1][0] == name[1:]:
            unclosed.discard(stack.pop())
        else:
            _close(name[1:], stack, unclosed)
    if most_unclosed > 20 and most_unclosed * html.count("<") > MAX_REOPENED:
        raise LimitError("too many formatting tags left unclosed")


def _close_sibling(name: str, stack: list[tuple[str, str]]) -> None:
    """A cell or an item ends the one before it, and what that left open."""
    for at in range(len(stack) - 1, max(len(stack) - 50, -1), -1):
        if stack[at][0] in _SIBLINGS[name]:
            del stack[at:]
            return
        if stack[at][0] in _SIBLINGS or (stack[at][0] in _BLOCKS and stack[at][0] != "div"):
            return


def _close(name: str, stack: list[tuple[str, str]], unclosed: set[tuple[str, str]]) -> None:
    """An end tag out of turn closes what lies above its element, if it may."""
    barriers = () if name in _SCOPES else _SCOPES if name in _BLOCKS else _BLOCKS
    for at in range(len(stack) - 1, max(len(stack) - 50, -1), -1):
        if stack[at][0] == name:
            unclosed.difference_update(stack[at:] if name in _SCOPES else [stack[at]])
            del stack[at:]
            return
        if stack[at][0] in barriers:
            unclosed.difference_update([tag for tag in stack[-50:] if tag[0] == name])
            return
