"""Write down what position or a picture says, so that no value turns into another."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.inline import plain
from scrapemind.reading.html.parse.layout import Attributes

CURRENCIES = "$€£¥₹₩₽₺₪฿"
PRICE = re.compile(rf"[{CURRENCIES}] ?\d|\d ?(?:[{CURRENCIES}]|USD|EUR|GBP|kr\b|zł)")
TICK, CROSS = "✓", "✗"

_WHOLE_PRICE = re.compile(rf"[{CURRENCIES}]\s*\d[\d,]*\s*$")
_NOT_A_BASE = re.compile(
    rf"(?:[^\W\d_]{{4}}|[.,;:!?%\"”]|[{CURRENCIES}][\d,.]+|\d{{4}}|,\d{{3}})\s*$"
)
_SQUARED = re.compile(
    r"(?:\b1,?0(?:00|24)|\b(?:mile|inch|yard|foot|feet)e?s?|met(?:er|re)s?|(?:/|per )second)$"
)
"""Bases that look like a word or a year with a note's mark."""
_COUNTS_TO = (
    "data-to-value", "data-to", "data-count", "data-target", "data-end", "data-number",
    "data-value", "data-purecounter-end",
)  # fmt: skip
_AS_WRITTEN = re.compile(r"st|nd|rd|th|er?|re|ème|[oaº]|TM|SM|MD|[.,]\d\d|\[.*\]|\W+|US\$|USD")
_NOTE = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]")
_SIMPLE = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d]+)")
_ICONS = re.compile(
    r"(?<![a-z])(?:(?P<tick>check(?:mark|2)?|tick|yes|done)|times|xmark|cross|close|no|x|clear|"
    r"cancel)(?:[-_](?:circle|square|lg|sm|small|alt|icon|mark|fill(?:ed)?|solid|outline|bold|o|"
    r"green|red|blue|gr[ae]y|black|white))*(?!\S)"
)
_OPEN_ENDED = ("msup", "msub", "msqrt")
"""On one line, what follows these would be taken for more of their power, index or root."""
_MAX_MATH_DEPTH = 40


def superscript(node: LexborNode, before: str) -> str:
    """An exponent as `^6`, a note's mark as `[1]`, and cents as `.99`."""
    text = plain(_stacked(node))
    following = (node.next.text_content or "") if node.next else ""
    if not text or _AS_WRITTEN.fullmatch(text):
        return text
    if following.startswith(("/", "⁄")) and text.isdigit():
        return f" {text}" if before[-1:].isdigit() else text
    if node.css_matches("a[href], [class*=note], [class*=ref]") or _is_in_link(node):
        return f"[{text}]"
    if len(text) == 2 and text.isdigit():
        if are_cents(before, text) or (before[-1:].isdigit() and "€" in following[:2]):
            return f".{text}"
        if re.search(rf"[{CURRENCIES}]\s*[\d,]+\.$|\d ?€$", before):
            return text
    if not before.strip():
        return f"[{text}] " if _NOTE.fullmatch(text) else f"{text} "
    is_power = text[0] in "-−–" or (text in ("2", "3", "4") and _SQUARED.search(before))
    if not is_power and _NOT_A_BASE.search(before):
        return f"[{text}]" if _NOTE.fullmatch(text) else f" {text}"
    return f"^{_grouped(text)}"


def _stacked(node: LexborNode) -> str:
    """A raised text, with what is raised again inside it."""
    if node.first_child == node.last_child:
        return node.text()
    parts = node.iter(include_text=True)
    return "".join(f"^{_grouped(p.text())}" if p.tag == "sup" else p.text() for p in parts)


def are_cents(before: str, text: str) -> bool:
    return bool(re.fullmatch(r"\d\d\s*", text) and _WHOLE_PRICE.search(before))


def _is_in_link(node: LexborNode) -> bool:
    parent = node.parent
    return parent is not None and parent.tag == "a" and node.prev is None and node.next is None


def subscript(node: LexborNode, before: str) -> str:
    """`H2O` as people type it, but `x_i` and `101_2`."""
    text = plain(node.text())
    if are_cents(before, text):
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
    for at in range(1, len(parts)):
        if children[at - 1].tag in _OPEN_ENDED and parts[at][:1].isalnum():
            parts[at - 1] += " "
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


def decimal_point(before: str, cents: str) -> str:
    """The point that a price leaves out when it sets its cents in small type."""
    return "." if before.rstrip()[-1:].isdigit() and re.fullmatch(r"\d\d", cents.strip()) else ""


def final_count(node: LexborNode, attributes: Attributes) -> str:
    """The number that a script would count up to, where the HTML shows a zero."""
    if first_words(node).strip() != "0" or node.first_child != node.last_child:
        return ""
    ends = (attributes.get(name) or "" for name in _COUNTS_TO)
    return next((end for end in ends if re.fullmatch(r"\d[\d,.]*", end)), "")


def first_words(node: LexborNode) -> str:
    """Nothing, if it begins off the line."""
    for inner in islice(node.traverse(include_text=True), 12):
        if text := inner.text_content:
            return text[:20]
        if inner.tag in ("sup", "sub") and inner != node:
            break
    return ""
