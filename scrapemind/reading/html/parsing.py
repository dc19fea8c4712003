"""Parse HTML, after making sure that doing so will not take quadratic time or memory."""

import re

from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 2000
MAX_REOPENED = 1_000_000


class LimitError(Exception):
    """The page is past a stated limit. The message completes "what arrived was ..."."""


# Elements that cannot pile up: they are void, or the next of their kind closes them.
_FLAT = (
    "a|p|li|dd|dt|tr|tbody|thead|tfoot|option|br|img|hr|input|meta|link|area|base|col|embed|"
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
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
_SCOPES = frozenset("td th table svg math template".split())
_BLOCKS = _SCOPES | frozenset(
    """div section article aside main nav header footer ul ol dl form blockquote center pre figure
    details h1 h2 h3 h4 h5 h6 button""".split()
)


def parse(html: str) -> LexborHTMLParser:
    _check_nesting(html)
    return LexborHTMLParser(html.lstrip("\ufeff"))


def _check_nesting(html: str) -> None:
    """Follow the open elements roughly as the parser will, at a fraction of its worst cost.

    The parser searches all open elements at each tag, and copies every unclosed formatting
    element into each later paragraph.
    """
    stack: list[tuple[str, str]] = []
    most_unclosed, unclosed = 0, set[tuple[str, str]]()
    for name, attributes in _TAG.findall(html):
        name = name.lower()
        if not name.startswith("/"):
            if name in ("td", "th") and stack and stack[-1][0] in ("td", "th"):
                continue
            stack.append(tag := (name, attributes))
            if name in _FORMATTING:
                if tag in unclosed:
                    stack.pop()  # The parser, too, forgets repeats.
                unclosed.add(tag)
                most_unclosed = max(most_unclosed, len(unclosed))
            if len(stack) > MAX_DEPTH:
                raise LimitError(f"elements nested more than {MAX_DEPTH:,} deep")
        elif stack and stack[-1][0] == name[1:]:
            unclosed.discard(stack.pop())
        else:
            _close(name[1:], stack, unclosed)
    if most_unclosed > 20 and most_unclosed * html.count("<") > MAX_REOPENED:
        raise LimitError("too many formatting tags left unclosed")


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
