"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scrapemind.page import Block, Document
from scrapemind.reading.formats import prose
from scrapemind.reading.html import extract

_UNDERLINE = re.compile(r"([=\-~*^#])\1{2,}")
_COLUMNS = re.compile(r"[^\s.!?:](?: {3,}|\t)")
_NARROWEST_WRAP = 40
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.{0,5000}?)\n---[ \t]*\n", re.DOTALL)


def read_text(text: str, _url: str = "") -> Document:
    """Paragraphs with their hard wrapping undone, lists, and underlined headings."""
    blocks: list[Block] = []
    underlines: dict[str, int] = {}
    for lines in _paragraphs(text):
        if len(lines) > 2 and _UNDERLINE.fullmatch(lines[0]) and lines[0] == lines[2]:
            del lines[0]
        if len(lines) > 1 and _underlines(lines[1], lines[0]):
            level = underlines.setdefault(lines[1][0], len(underlines) + 1)
            blocks.append(Block("heading", prose.tidy(lines[0]), level=level))
            del lines[:2]
        blocks += map(prose.item_or_paragraph, _unwrapped(lines))
    return prose.titled(Document(blocks=prose.close_up_levels(blocks)))


def _paragraphs(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in [*text.splitlines(), ""]:
        if prose.tidy(line):
            lines.append(line.strip())
        elif lines:
            yield lines
            lines = []


def _underlines(rule: str, title: str) -> bool:
    return bool(_UNDERLINE.fullmatch(rule) and len(title) < 100 and re.search(r"\w", title))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """The paragraph, or its list items. Logs, verse and columns keep their line breaks."""
    if not lines:
        return
    width = max(map(len, lines))
    is_prose = bool(prose.SENTENCE_END.search(lines[-1]) or lines[-1].endswith(":"))
    pieces = [prose.tidy(lines[0])]
    for before, line in pairwise(lines):
        wrapped = (
            _is_full(before, line, width)
            and (is_prose or line[0].islower())
            and not (_COLUMNS.search(before) or _COLUMNS.search(line))
        )
        # A wrapped sentence may happen to put "- " or "12. " first on a line.
        in_sentence = wrapped and before[-1] not in ".:;!?" and not prose.starts_item(pieces[0])
        if prose.starts_item(line) and not in_sentence:
            yield "".join(pieces)
            pieces = []
        elif wrapped:
            pieces.append("" if re.search(r"\w-$", before[-2:]) else prose.gap(before, line))
        else:
            pieces.append("\n")
        pieces.append(prose.tidy(line))
    yield "".join(pieces)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next line's first word might not have fitted on this one."""
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    has_words = line.count(" ") >= 3 or not line.isascii()
    return has_words and needed > max(_NARROWEST_WRAP, 0.85 * width)


def read_markdown(text: str, url: str) -> Document:
    """By way of HTML, so that tables, lists and code come out as they do from a web page."""
    from markdown_it import MarkdownIt

    text = re.sub(r"\r\n?", "\n", text)
    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    html = parser.render(text[front.end() if front else 0 :])
    document = read_fragment(html, url)
    if front:
        document.blocks.append(Block("paragraph", front[1], main=False))
        if title := re.search(r"^title:(.*)", front[1], re.MULTILINE):
            document.title = prose.tidy(title[1]).strip("\"'")
    return prose.titled(document)


def read_fragment(html: str, url: str) -> Document:
    """HTML that is all content."""
    return extract(f"<main>{html}</main>", url, selector="main").document
