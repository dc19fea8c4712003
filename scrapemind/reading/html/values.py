"""Write down what position or a picture says, so that no value turns into another."""

import re

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.inline import plain
from scrapemind.reading.html.layout import Attributes

CURRENCIES = "$€£¥₹₩₽₺₪฿"
PRICE = re.compile(rf"[{CURRENCIES}] ?\d|\d ?(?:[{CURRENCIES}]|USD|EUR|GBP|kr\b|zł)")
TICK, CROSS = "✓", "✗"

_WHOLE_PRICE = re.compile(rf"[{CURRENCIES}]\s*\d[\d,]*\s*$")
_NOT_A_BASE = re.compile(
    rf"(?:[^\W\d_]{{4}}|[.,;:!?%\"”]|[{CURRENCIES}][\d,.]+|\d{{4}}|,\d{{3}})\s*$"
)
_AS_WRITTEN = re.compile(r"st|nd|rd|th|er?|re|ème|[oaº]|TM|SM|MD|[.,]\d\d|\[.*\]|\W+|US\$|USD")
_NOTE = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]")
_SIMPLE = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d]+)")
_ICONS = re.compile(
    r"(?<![a-z])(?:(?P<tick>check(?:mark)?|tick|yes|done)|times|xmark|cross|close|no|x|clear|cancel)"
    r"(?:[-_](?:circle|square|lg|alt|icon|mark|fill|solid|outline))*(?!\S)"
)
_MAX_MATH_DEPTH = 40


def superscript(node: LexborNode, before: str) -> str:
    """An exponent as `^6`, a note's mark as `[1]`, and cents as `.99`."""
    text = plain(node.text())
    following = (node.next.text_content or "") if node.next else ""
    if not text or _AS_WRITTEN.fullmatch(text):
        return text
    if following.startswith(("/", "⁄")) and text.isdigit():
        return f" {text}" if before[-1:].isdigit() else text
    if node.css_matches("a[href], [class*=note], [class*=ref]") or _is_in_link(node):
        return f"[{text}]"
    if len(text) == 2 and text.isdigit():
        if _WHOLE_PRICE.search(before) or (before[-1:].isdigit() and "€" in following[:2]):
            return f".{text}"
        if re.search(rf"[{CURRENCIES}]\s*[\d,]+\.$", before):
            return text
    if not before.strip():
        return f"[{text}] " if _NOTE.fullmatch(text) else f"{text} "
    if _NOT_A_BASE.search(before):
        return f"[{text}]" if _NOTE.fullmatch(text) else f" {text}"
    return f"^{_grouped(text)}"


def _is_in_link(node: LexborNode) -> bool:
    parent = node.parent
    return parent is not None and parent.tag == "a" and node.prev is None and node.next is None


def subscript(node: LexborNode, before: str) -> str:
    """`H2O` as people type it, but `x_i` and `101_2`."""
    text = plain(node.text())
    if len(text) == 2 and text.isdigit() and _WHOLE_PRICE.search(before):
        return f".{text}"
    if not text[:1].isalnum() or not before[-1:].isalnum():
        return text
    return text if text.isdigit() and before[-1].isalpha() else f"_{_grouped(text)}"


def _grouped(text: str) -> str:
    return text if len(text) == 1 or _SIMPLE.fullmatch(text) else f"({text})"


def formula(node: LexborNode, depth: int = 0) -> str:
    """MathML on one line, as it would be typed."""
    tag = node.tag
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _MAX_MATH_DEPTH:
        text = plain(re.sub("[\u2061-\u2064]", "", node.text(separator=" ")))
        return f" {text} " if tag == "mtext" or text in ("=", "×", "<", ">", "≤", "≥") else text
    parts = [formula(child, depth + 1) for child in children]
    match tag, [_grouped(part.strip()) for part in parts]:
        case "msup" | "mover", [base, power]:
            return f"{parts[0] if base.startswith('((') else base}^{power}"
        case "msub" | "munder", [base, index]:
            return f"{base}_{index}"
        case "msubsup" | "munderover", [base, index, power]:
            return f"{base}_{index}^{power} "
        case "mfrac", [above, below]:
            return f" {above}/{below} "
        case "mroot", [base, degree]:
            return f"{base}^(1/{degree})"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts).strip())}"
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtr" | "mtable", _:
            return (", " if tag == "mtr" else "; ").join(parts)
    return "".join(parts)


def icon(node: LexborNode, attributes: Attributes) -> str:
    """What an icon stands for: its label, or else a tick or a cross if it is named as one."""
    label = attributes.get("aria-label") or attributes.get("title") or attributes.get("alt")
    if not label and node.tag == "svg" and (title := node.css_first("title")):
        label = title.text()
    return plain(label) if label else tick_or_cross(node, attributes)


def tick_or_cross(node: LexborNode, attributes: Attributes) -> str:
    names = [attributes.get("class"), attributes.get("data-icon")]
    if node.tag == "img":
        names.append((attributes.get("src") or "").rpartition("/")[2].partition(".")[0][:80])
    elif node.tag == "svg" and (use := node.css_first("use")):
        names += use.attributes.values()
    elif node.tag != "svg":
        names.append(node.text()[:20])
    match = _ICONS.search(" ".join(filter(None, names)).lower())
    return "" if match is None else TICK if match["tick"] else CROSS


def gap(before: str, after: str, *, alike: bool) -> str:
    """What goes between two elements that touch, which a style sheet most likely sets apart.

    Elements that are `alike` may be the pieces of one word or number.
    """
    left, right = before[-1:], after[:1]
    if not right or not (right.isalnum() or right in CURRENCIES):
        return ""
    if left == ":":
        return "" if before[-2:-1].isdigit() or before.endswith("::") else " "
    if not (left.isalnum() or left in "%~"):
        return ""
    if right in CURRENCIES:
        return " " if after[1:2].isdigit() or left.islower() else ""
    if left.isdigit() and right.isdigit():
        is_cents = not alike and re.fullmatch(r"\d\d\s*", after) and _WHOLE_PRICE.search(before)
        return "." if is_cents else "" if alike else " "
    if not left.isascii() and not left.islower():
        return ""  # A script that has no spaces.
    starts_anew = left.islower() and not right.islower()
    return " " if starts_anew or (not alike and len(after) > 1 and before[-2:-1].isalnum()) else ""


def decimal_point(before: str, cents: str) -> str:
    """The point that a price leaves out when it sets its cents in small type."""
    return "." if before.rstrip()[-1:].isdigit() and re.fullmatch(r"\d\d", cents.strip()) else ""


def first_words(node: LexborNode) -> str:
    first: LexborNode | None = node
    while first is not None and not first.is_text_node:
        first = first.first_child
    return (first.text_content or "")[:20] if first else ""
