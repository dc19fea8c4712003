"""Code, verbatim: its lines and spaces, without the numbers in its gutter."""

import re

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.inline import fence
from scrapemind.reading.html.parse.layout import LayoutLine

_GUTTER = """.lineno, .linenos, .line-number, .linenumber, .line-numbers-rows, .ln, .lnt, .gutter,
    .hljs-ln-numbers, [class*=LineNumber], [class*=lineNumber], span[class*=line-num]:not(:has(*)),
    button, script, style, [hidden], [style*='display:none'], [style*='display: none']"""
_ROWS = "div, p, li, tr, .line, .code-line, .token-line, [data-line]"
_MORE_THAN_TEXT = """br, div, p, li, tr, button, script, style, [class*=ln], [class*=line i],
    .gutter, [hidden], [data-line], [style*=none], sup"""
_LANGUAGE = re.compile(
    r"(?:\b(?:language|lang|highlight(?:-source)?)-|brush: ?|sourceCode )([\w+#]+)", re.ASCII
)
_NO_LANGUAGE = ("default", "none", "plaintext", "undefined")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


def code_line(pre: LexborNode) -> LayoutLine | None:
    text = _CONTROLS.sub("", _text(pre)).replace("\xa0", " ").rstrip()
    if not text:
        return None
    text = text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]
    ticks = fence(text, 3)
    text = f"{ticks}{_language(pre)}\n{text}\n{ticks}"
    return LayoutLine(text, text, kind="code")


def _text(pre: LexborNode) -> str:
    if not pre.css_matches(_MORE_THAN_TEXT):
        return pre.text()
    gutter = {node.mem_id for node in pre.css(_GUTTER)} - {pre.mem_id}
    rows = {node.mem_id for node in pre.css(_ROWS)}
    pieces: list[str] = []
    row_ended = False
    stack: list[LexborNode | None] = [pre]
    while stack:
        node = stack.pop()
        if node is None:
            row_ended = True
        elif text := "\n" if node.tag == "br" else node.text_content:
            if row_ended and pieces and pieces[-1][-1] != "\n" and text[0] != "\n":
                pieces.append("\n")
            pieces.append(text)
            row_ended = False
        elif node.mem_id not in gutter:
            if node.tag == "sup" and pieces and pieces[-1][-1].isdigit():
                pieces.append("^")
            if node.mem_id in rows:
                stack.append(None)
            stack += reversed(list(node.iter(include_text=True)))
    return "".join(pieces)


def _language(pre: LexborNode) -> str:
    parent = pre.parent
    for node in (pre.first_child, pre, parent, parent and parent.parent):
        attributes = node.attributes if node and node.is_element_node else {}
        named = attributes.get("data-language") or attributes.get("data-lang")
        match = _LANGUAGE.search(f"lang-{named}" if named else attributes.get("class") or "")
        if match and match[1] not in _NO_LANGUAGE:
            return match[1].lower()
    return ""
