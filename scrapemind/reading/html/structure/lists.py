"""Give each list item the bullet or number that its reader sees."""

import re

from scrapemind.reading.html.parse.layout import Box, Layout, LayoutLine, merge

_ITEM_CHARS = 600
_UNMARKED = re.compile(r"list-style(?:-type)?\s*:\s*none")
_NUMERALS = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"} | {
    10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"
}  # fmt: skip
_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"} | {
    "lower-roman": "i", "upper-roman": "I", "loweralpha": "a", "upperalpha": "A", "lowerroman": "i",
    "upperroman": "I",
}  # fmt: skip


def read_list(layout: Layout, box: Box) -> None:
    wrapped = (child.children if child.tag == "div" else [child] for child in box.children)
    items = [child for children in wrapped for child in children if child.tag == "li"]
    step = -1 if "reversed" in box.attributes else 1
    number = _integer(box.attributes.get("start"), len(items) if step < 0 else 1)
    is_numbered = box.tag == "ol" and not _UNMARKED.search(box.attributes.get("style") or "")
    style = _style(box) if is_numbered else None
    for item in items:
        if style is None:
            _read_item(layout, item, "-")
        else:
            number = _integer(item.attributes.get("value"), number)
            _read_item(layout, item, f"{_numeral(number, style)}.")
            number += step


def _read_item(layout: Layout, item: Box, marker: str) -> None:
    own, size = list[LayoutLine](), 0
    for at in range(item.start, item.end):
        line = layout.lines[at]
        if line.kind == "gone" or (line.kind == "image" and not own):
            continue
        size += len(line.text)
        if not own and marker != "-" and line.kind == "record":
            line.kind = "paragraph"
        if line.kind != "paragraph" or (own and size > _ITEM_CHARS):
            if not own and marker != "-" and line.kind == "heading" and not line.text[0].isdigit():
                line.text, line.linked = f"{marker} {line.text}", f"{marker} {line.linked}"
            break
        own.append(line)
    if own:
        line = merge(own, "\n") if len(own) > 1 else own[0]
        line.kind, line.marker, line.until = "item", marker, item.end


def _integer(value: str | None, default: int) -> int:
    digits = re.match(r"\s*(-?[0-9]{1,9})", value) if value else None
    return int(digits[1]) if digits else default


def _style(box: Box) -> str:
    named = f"{box.attributes.get('style')} {box.classes}"
    by_name = (style for name, style in _STYLES.items() if name in named)
    return next(by_name, box.attributes.get("type") or "1")


def _numeral(number: int, style: str) -> str:
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    numeral = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            numeral = chr(ord("a") + letter) + numeral
    else:
        for value, letters in _NUMERALS.items():
            times, number = divmod(number, value)
            numeral += letters * times
    return numeral.upper() if style.isupper() else numeral
