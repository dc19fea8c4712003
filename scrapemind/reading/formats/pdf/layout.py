"""From lines on paper to headings, paragraphs, lists and tables, each with its page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scrapemind.page import Block
from scrapemind.reading.formats import prose
from scrapemind.reading.formats.pdf.geometry import PdfPage, TextLine
from scrapemind.reading.formats.pdf.hyphens import Joiner
from scrapemind.reading.formats.pdf.tables import table_text, tables_and_lines

_LONGEST_HEADING = 150
_FIRST_SENTENCE = re.compile(r".*?(?:[.!?][\"')]*(?= [^a-z]|$)|$)", re.DOTALL)
_LEADER = re.compile(r"(?: ?\.){5,} ?")
_PAGE_NUMBER = re.compile(r"\W*(page )?(\d+|[ivx]+)( ?(of|/) ?\d+)?\W*", re.IGNORECASE)
_CLAUSE = re.compile(r"\(\w{1,4}\) |\d+(\.\d+)+\.? [A-Z]")


@dataclass(frozen=True, slots=True)
class _Style:
    """How this document sets its running text."""

    size: float
    leading: float
    """From one baseline to the next, in ems."""
    monospaced: bool
    bold: bool
    joiner: Joiner


def blocks_of(pages: list[PdfPage]) -> list[Block]:
    if not any(page.lines for page in pages):
        return []
    style = _style([line for page in pages for line in page.lines])
    blocks: list[Block] = []
    aside: list[Block] = []
    for number, (lines, running) in enumerate(_without_running_lines(pages, style), 1):
        anchor = f"page={number}"
        for block in _page_blocks(lines, style):
            block.anchor = anchor
            _append(blocks, block, style)
        texts = (_clean(line.text) for line in running if not _PAGE_NUMBER.fullmatch(line.text))
        aside += (Block("paragraph", text, anchor=anchor, main=False) for text in texts)
    first_of_each = {block.text: block for block in reversed(aside) if block.text}
    return prose.close_up_levels([*blocks, *reversed(first_of_each.values())])


def _style(lines: list[TextLine]) -> _Style:
    faces: Counter[tuple[float, bool, bool]] = Counter()
    for line in lines:
        faces[round(line.size, 1), line.monospaced, line.bold] += len(line.text)
    size, monospaced, bold = faces.most_common(1)[0][0]
    steps = Counter(
        round((above.y - line.y) / line.size, 1)
        for above, line in pairwise(lines)
        if 0.5 < (above.y - line.y) / line.size < 2.6
        if len(above.text) > 30 and not prose.SENTENCE_END.search(above.text)
    )
    leading = steps.most_common(1)[0][0] if steps else 1.2
    return _Style(size, leading, monospaced, bold, Joiner(line.text for line in lines))


def _without_running_lines(
    pages: list[PdfPage], style: _Style
) -> Iterator[tuple[list[TextLine], list[TextLine]]]:
    """Each page's own lines, and its header and footer, which would break into sentences."""

    def marks(number: int, line: TextLine) -> set[tuple[str, int, int | None]]:
        """A running line repeats exactly, or but for a figure that counts with the pages."""
        y, figures = round(line.y / line.size), re.findall(r"\d{1,5}", line.text)
        counted = {(re.sub(r"\d+", "#", line.text), y, int(figure) - number) for figure in figures}
        return {(line.text, y, None), *counted}

    edges = [_edge_lines(page.lines, style) for page in pages]
    seen = Counter(
        mark for n, lines in enumerate(edges) for mark in set().union(*(marks(n, x) for x in lines))
    )
    enough = 2 if len(pages) < 4 else 3
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        repeated = {x.y for x in lines if any(seen[mark] >= enough for mark in marks(number, x))}
        running = [line for line in lines if line.y in repeated]
        yield [line for line in page.lines if line not in running], running


def _edge_lines(lines: list[TextLine], style: _Style) -> list[TextLine]:
    """The top and the bottom row, where they stand apart from the rest and are no table's."""
    edges = []
    for side in (1, -1):
        ordered = sorted(lines, key=lambda line: side * line.y)
        row = [line for line in ordered if abs(line.y - ordered[0].y) < line.size / 2]
        if len(row) < min(4, len(ordered)) and all(x.size < 1.15 * style.size for x in row):
            inner = ordered[len(row)]
            is_apart = abs(inner.y - row[0].y) > 1.4 * style.leading * row[0].size
            is_table = len(row) > 1 and sum(abs(x.y - inner.y) < 1 for x in lines) >= len(row)
            edges += row if is_apart and not is_table else []
    return edges


def _page_blocks(lines: list[TextLine], style: _Style) -> Iterator[Block]:
    def cell_text(cell: list[TextLine]) -> str:
        return _clean(style.joiner.join(line.text for line in cell))

    stack: list[TextLine] = []
    for part in [*tables_and_lines(lines), None]:
        if stack and not (isinstance(part, TextLine) and _is_stacked(stack[-1], part, style)):
            yield from _text_blocks(stack, style)
            stack = []
        if isinstance(part, TextLine):
            stack.append(part)
        elif part:
            yield Block("table", table_text(part, cell_text))


def _is_stacked(above: TextLine, line: TextLine, style: _Style) -> bool:
    """Whether two lines are in the same type, with no extra space between them."""
    is_mid_sentence = len(above.text) > 50 and not prose.SENTENCE_END.search(above.text)
    return (
        abs(above.size - line.size) < (0.15 if is_mid_sentence else 0.08) * line.size
        and (above.bold == line.bold or (line.text[:1].islower() and len(above.text) > 30))
        and 0 < above.y - line.y < (max(style.leading, 1.2) + 0.25) * line.size
    )


def _text_blocks(stack: list[TextLine], style: _Style) -> Iterator[Block]:
    first = stack[0]
    if not style.monospaced and all(line.monospaced for line in stack):
        yield Block("paragraph", "\n".join(_clean(line.text) for line in stack))
        return
    text = _clean(style.joiner.join(line.text for line in stack))
    stands_out = first.size > 1.12 * style.size or (
        first.size > 0.95 * style.size and not style.bold and all(line.bold for line in stack)
    )
    is_label = len(text) < _LONGEST_HEADING and not text.endswith((".", ",")) and "…" not in text
    if stands_out and is_label and re.search(r"[^\W\d]{2}", text):
        # Larger type makes a lower number; the levels are closed up at the end.
        yield Block("heading", text, level=-round(first.size))
        return
    yield from map(prose.item_or_paragraph, _paragraphs(stack, style))


def _paragraphs(stack: list[TextLine], style: _Style) -> Iterator[str]:
    """A line that is full runs on. A short one ends a paragraph, or stands alone in one."""
    margin = max(line.right for line in stack)
    pieces: list[str] = []
    for above, line in pairwise(stack):
        next_word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 2)
        is_full = above.right + next_word / max(len(line.text), 1) > margin - above.size
        is_full &= above.right - above.left > 10 * above.size and not _LEADER.search(above.text)
        is_over = bool(prose.SENTENCE_END.search(above.text))
        is_marked = prose.starts_item(line.text) or _CLAUSE.match(line.text)
        is_indented = line.left > above.left + 0.8 * line.size and bool(pieces)
        in_sentence = is_full and above.text[-1:].isalpha() and line.text[:1].isalnum()
        if (is_marked and not in_sentence) or (is_over and (is_indented or not is_full)):
            yield _lines([*pieces, above.text])
            pieces = []
        elif is_full or (line.text[:1].islower() and len(above.text) > 30):
            pieces.append(style.joiner.ending(above.text, line.text))
        else:
            pieces.append(f"{above.text}\n")
    yield _lines([*pieces, stack[-1].text])


def _lines(pieces: list[str]) -> str:
    return "\n".join(map(_clean, "".join(pieces).split("\n"))).strip()


def _clean(text: str) -> str:
    return prose.tidy(_LEADER.sub(" … ", text))


def _append(blocks: list[Block], block: Block, style: _Style) -> None:
    """A sentence that runs over a column or a page is made whole on the page where it began."""
    last = blocks[-1] if blocks else None
    if (
        last
        and last.kind in ("paragraph", "item")
        and block.kind == "paragraph"
        and len(last.text.rpartition("\n")[2]) > 40
        and re.search(r"[\w,-]$", last.text[-1:])
        and _runs_on(last, block)
        and (rest := _FIRST_SENTENCE.match(block.text))
    ):
        last.text = style.joiner.ending(last.text, block.text) + rest[0]
        block.text = block.text[rest.end() :].strip()
    if block.text:
        blocks.append(block)


def _runs_on(last: Block, block: Block) -> bool:
    if block.text[:1].islower():
        return True
    is_sentence = bool(re.search(r"[.!?]( |$)", block.text[:400]))
    return last.anchor != block.anchor and is_sentence and last.text[-1].islower()
