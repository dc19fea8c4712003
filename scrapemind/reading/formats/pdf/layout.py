"""From lines on paper to headings, paragraphs, lists and tables, each with its page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from scrapemind.page import Block
from scrapemind.reading.formats import grids, prose
from scrapemind.reading.formats.hyphens import Joiner
from scrapemind.reading.formats.pdf.geometry import PdfPage, Rect, Table, TextLine
from scrapemind.reading.formats.pdf.headings import BY_SIZE, levelled, with_headings
from scrapemind.reading.formats.pdf.order import in_reading_order
from scrapemind.reading.formats.pdf.tables import header_rows, is_emphasised, tables_and_lines

_LONGEST_HEADING = 150
_LARGER = 1.12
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
    style = _style([line for page in pages for line in page.lines])
    flow, outlined = _Flow(style), dict[int, int]()
    aside: dict[str, Block] = {}
    split = list(_without_running_lines(pages, style))
    if not any(page.label for page in pages):
        _label_as_printed(pages, [running for _, running in split])
    for number, (page, (lines, running)) in enumerate(zip(pages, split, strict=True), 1):
        lines = with_headings(in_reading_order(lines), page.bookmarks)
        for line in lines:
            if line.level and line.size > _LARGER * style.size:
                outlined[round(line.size)] = max(line.level, outlined.get(round(line.size), 0))
        flow.add_page(page, number, lines)
        texts = [line.text for line in running if not _PAGE_NUMBER.fullmatch(line.text)]
        for text in filter(None, map(_clean, texts + page.aside)):
            aside.setdefault(text, Block("paragraph", text, anchor=f"page={number}", main=False))
    return levelled([*flow.blocks, *aside.values()], outlined)


class _Flow:
    """Blocks in order. Sentences and tables run on over columns, pages, figures and footnotes."""

    def __init__(self, style: _Style) -> None:
        self.blocks: list[Block] = []
        self._style, self._anchor = style, ""
        self._last: Block | None = None
        """The last block of the running text."""
        self._open_table: grids.Grid = []
        """The header and the last row of a table that nothing but a few words have followed."""
        self._is_page_top = True

    def add_page(self, page: PdfPage, number: int, lines: list[TextLine]) -> None:
        self._anchor, self._is_page_top = f"page={number}", True
        where = f"{page.unread} on page {prose.tidy(page.label) or number}"
        gaps = [prose.unread(where, self._anchor)] if page.unread else []
        figure = page.unread_box or Rect()
        stack: list[TextLine] = []
        columns = len(self._open_table[0]) if self._open_table else 0
        for part in [*tables_and_lines(lines, columns), None]:
            line = part if isinstance(part, TextLine) else None
            if stack and not (line and _is_stacked(stack[-1], line, self._style)):
                self._add_text(stack)
                stack = []
            if not part or (line and not stack and line.y < figure.bottom):
                self.blocks += gaps
                gaps = []
            if isinstance(part, TextLine):
                stack.append(part)
            elif part:
                self._add_table(part)
        if page.is_wholly_unread:
            self._last = None

    def _add_table(self, table: Table) -> None:
        join = self._style.joiner.join
        grid = [[_clean(join(line.text for line in cell)) for cell in row] for row in table]
        if len(grid) > 2 and len(set(grid[0])) == 1:  # A title across the whole of it.
            self._add(Block("paragraph", grid.pop(0)[0]))
            table = table[1:]
        count = header_rows(table, grid)
        if self._is_page_top and self._carries_on(grid[0]) and not is_emphasised(table[0]):
            for row in takewhile(lambda row: not row[0] and not grids.is_figure(row[1]), grid):
                row[0] = self._open_table[-1][0]  # A merged cell that the page's end cut through.
            grid, count = self._open_table[:-1] + grid, len(self._open_table) - 1
        self._add(grids.table(grid, count))
        self._open_table, self._is_page_top = [*grid[:count], grid[-1]], False

    def _carries_on(self, row: list[str]) -> bool:
        """Whether a row is one more of the open table's, and no header."""
        if not self._open_table or row == self._open_table[0]:
            return False
        last = self._open_table[-1]
        pairs = [pair for pair in zip(row, last, strict=False) if all(pair)]
        alike = sum(grids.is_figure(one) == grids.is_figure(other) for one, other in pairs)
        has_figures = any(map(grids.is_figure, row)) == any(map(grids.is_figure, last))
        return len(row) == len(last) and has_figures and alike > len(pairs) / 2

    def _add_text(self, stack: list[TextLine]) -> None:
        is_note = stack[0].size < 0.87 * self._style.size and not stack[0].level
        for block in _text_blocks(stack, self._style):
            if block.kind == "heading" or (len(block.text) > 60 and not is_note):
                self._open_table = []
            if is_note and self._last and self._last.anchor == self._anchor:
                self.blocks.append(replace(block, anchor=self._anchor))
            else:
                self._add(block)

    def _add(self, block: Block) -> None:
        """A sentence that runs over a column or a page is made whole on the page where it began."""
        block.anchor, last = self._anchor, self._last
        if (
            last
            and last.kind in ("paragraph", "item")
            and block.kind == "paragraph"
            and len(last.text.rpartition("\n")[2]) > 40
            and re.search(r"[\w,-]$", last.text[-1:])
            and _runs_on(last, block)
            and (rest := _FIRST_SENTENCE.match(block.text))
        ):
            last.text = self._style.joiner.ending(last.text, block.text) + rest[0]
            block.text = block.text[rest.end() :].strip()
        if block.text:
            self.blocks.append(block)
        self._last = block if block.text else last


def _style(lines: list[TextLine]) -> _Style:
    faces: Counter[tuple[float, bool, bool]] = Counter()
    for line in lines:
        faces[round(line.size, 1), line.monospaced, line.bold] += len(line.text)
    size, monospaced, bold = max(faces, key=faces.__getitem__, default=(10, False, False))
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
        repeated |= {line.y for line in lines if line.text == page.label}
        running = [line for line in lines if line.y in repeated]
        yield [line for line in page.lines if line not in running], running


def _label_as_printed(pages: list[PdfPage], running: list[list[TextLine]]) -> None:
    """Take the bare number in a page's header or footer, if it counts along with a neighbour's."""
    found = [[_PAGE_NUMBER.fullmatch(line.text) for line in lines] for lines in running]
    numbers = [
        {int(one[2]) for one in page if one and re.fullmatch(r"\d{1,5}", one[2])} for page in found
    ]
    for page, before, own, after in zip(
        pages, [set(), *numbers], numbers, [*numbers[1:], set()], strict=False
    ):
        counting = [number for number in own if number - 1 in before or number + 1 in after]
        if len(counting) == 1:
            page.label = str(counting[0])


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


def _is_stacked(above: TextLine, line: TextLine, style: _Style) -> bool:
    """Whether two lines are in the same type, with no extra space between them."""
    is_mid_sentence = len(above.text) > 50 and not prose.SENTENCE_END.search(above.text)
    return (
        not (above.level or line.level)
        and abs(above.size - line.size) < (0.15 if is_mid_sentence else 0.08) * line.size
        and (above.bold == line.bold or (line.text[:1].islower() and len(above.text) > 30))
        and 0 < above.y - line.y < (max(style.leading, 1.2) + 0.25) * line.size
    )


def _text_blocks(stack: list[TextLine], style: _Style) -> Iterator[Block]:
    first = stack[0]
    if first.level:
        yield Block("heading", _clean(first.text), level=first.level)
        return
    if not style.monospaced and all(line.monospaced for line in stack):
        yield Block("paragraph", "\n".join(_clean(line.text) for line in stack))
        return
    text = _clean(style.joiner.join(line.text for line in stack))
    stands_out = first.size > _LARGER * style.size or (
        first.size > 0.95 * style.size and not style.bold and all(line.bold for line in stack)
    )
    is_label = len(text) < _LONGEST_HEADING and not text.endswith((".", ",")) and "…" not in text
    if stands_out and is_label and re.search(r"[^\W\d]{2}", text):
        yield Block("heading", text, level=BY_SIZE - round(first.size))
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
    return prose.tidy(_LEADER.sub(" … ", text.replace("~~ ~~", " ")))


def _runs_on(last: Block, block: Block) -> bool:
    if block.text[:1].islower():
        return True
    is_sentence = bool(re.search(r"[.!?]( |$)", block.text[:400]))
    return last.anchor != block.anchor and is_sentence and last.text[-1].islower()
