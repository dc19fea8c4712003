"""Links that open a page at a passage."""

import re
from itertools import dropwhile
from urllib.parse import quote

from scrapemind.urls import identity


def place(anchor: str) -> str:
    """Where in a PDF or a recording an anchor is: `page 3`, `1:15`, or else nothing."""
    match = re.fullmatch(r"(page|t)=(\d+)", anchor)
    if not match:
        return ""
    if match[1] == "page":
        return f"page {match[2]}"
    minutes, seconds = divmod(int(match[2]), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def passage_link(url: str, anchor: str, text: str) -> str:
    """A link that opens the page at `text`, or at `anchor` if the browser cannot find that."""
    address, _, route = identity(url).partition("#")
    fragment = route or quote(anchor, safe="/?:@!$&'*+,;=%")
    if not place(anchor) and (directive := _text_directive(text)):
        fragment += f":~:text={directive}"
    return f"{address}#{fragment}" if fragment else address


# What extraction adds or rewrites, and so may not stand on the page: fences, list and heading
# marks, the borders of cells and fields, and any word with a note, an exponent or a quotation mark.
_NOT_VERBATIM = re.compile(
    r"""^```.*|^ *(?:[-*]|\#+|\w{1,4}[.)]) |\n|\| | \|$| · |---|~~"""
    r"""|(?<![^\s~])\S{0,80}(?:[\^"'\\]|_[\d({]|\[[^\]\n]{0,200}\])\S*""",
    re.MULTILINE,
)
_EDGE_WORDS = 5


def _text_directive(text: str) -> str:
    """The passage's first and last words. Each run lies in one block, as browsers demand."""
    runs = [run.split() for run in _NOT_VERBATIM.split(text) if re.search(r"\w\w", run)]
    # A lone word at the start would match too early on the page.
    runs = list(dropwhile(lambda run: len(run) == 1 and len(run[0]) < 12, runs)) or runs
    if not runs:
        return ""
    if len(runs) == 1 and len(runs[0]) <= 2 * _EDGE_WORDS:
        edges = runs
    else:
        edges = [runs[0][:_EDGE_WORDS], runs[-1][-_EDGE_WORDS:]]
    return ",".join(quote(" ".join(edge), safe="").replace("-", "%2D") for edge in edges)
