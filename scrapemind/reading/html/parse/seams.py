"""What goes between two texts that touch in the HTML, where no style sheet is at hand to say.

`1` and `5` may be fifteen in two colours, or two numbers side by side. In doubt they stay apart,
since joining them would state a number that the page does not.
"""

import re
from typing import Literal

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.layout import names
from scrapemind.reading.html.parse.values import CURRENCIES, are_cents, first_words

_Kinship = Literal["runs", "alike", "unlike"]

_TYPE_TAGS = names("b strong i em u font mark")
_RUN_CLASS = re.compile(r"(?:[csT]|font)\d+|SpellE|GramE|wixui-rich-text.*")
"""Word processors cut text into runs, anywhere, and name them so."""
_BOXED = re.compile(r"display|margin|padding|float|position|width|left|right")
_FRACTION = re.compile(r"\d\d?[/⁄]\d\d?\s*")


def between_elements(before: str, left: LexborNode, right: LexborNode, *, in_prose: bool) -> str:
    """`before` is the text so far, which ends with that of `left`."""
    after, kinship = first_words(right), _kinship(left, right, in_prose)
    last, first = before[-1:], after[:1]
    if not first or not (first.isalnum() or first in CURRENCIES):
        return ""
    if last == ":":
        return "" if before[-2:-1].isdigit() or before.endswith("::") else " "
    if not (last.isalnum() or last in "%~"):
        return ""
    if first in CURRENCIES:
        return " " if after[1:2].isdigit() or last.islower() else ""
    if last.isdigit() and first.isdigit():
        if kinship == "alike" and len(after) == 1 == len(first_words(left)):
            return ""  # The wheels of a counter.
        if kinship == "runs":
            return after_digit(before, right)
        return "." if are_cents(before, after) else " "
    if not last.isascii() and not last.islower():
        return ""  # A script that has no spaces.
    starts_anew = last.islower() and not first.islower()
    are_words = kinship == "unlike" and len(after) > 1 and before[-2:-1].isalnum()
    return " " if starts_anew or are_words else ""


def after_digit(before: str, node: LexborNode) -> str:
    """An element goes on with the number before it only if it merely changes the type."""
    after = first_words(node)
    if not after[:1].isdigit():
        return ""
    if _FRACTION.fullmatch(after):
        return " "
    if are_cents(before, after) and (node.tag == "small" or not _is_run(node, True)):
        return "."
    return "" if _is_run(node, True) else " "


def _kinship(left: LexborNode, right: LexborNode, in_prose: bool) -> _Kinship:
    if _is_run(left, in_prose) and _is_run(right, in_prose):
        return "runs"
    return "alike" if left.attributes.get("class") == right.attributes.get("class") else "unlike"


def _is_run(node: LexborNode, in_prose: bool) -> bool:
    """Whether it only sets the type. Outside prose, a bare `span` is likelier a column."""
    attributes = node.attributes
    classes, style = attributes.get("class"), attributes.get("style")
    if style and _BOXED.search(style):
        return False
    if classes:
        return all(map(_RUN_CLASS.fullmatch, classes.split())) or "TextRun" in classes
    return node.tag in _TYPE_TAGS or (node.tag == "span" and (in_prose or bool(style)))
