"""A page's blocks as small pieces, each knowing the heading, term or table header above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from scrapemind.page import Block

PieceKind = Literal[
    "heading", "term", "caption", "header", "row", "paragraph", "item", "record", "code", "gap"
]
LABELS = frozenset({"heading", "term", "caption", "header"})
"""The kinds that say what other pieces are about."""

PIECE_CHARS = 700
_LABEL_CHARS = 500
_TERM_DEPTH = 10  # Terms nest below all six levels of heading.
_RULE = re.compile(r"\|(?: *:?-{3,}:? *\|)+")
_BREAKS = [re.compile(p, re.S) for p in (r".*\n", r".*(?:[.!?]\s|[。！？])", r".*[;,|]\s", r".*\s")]


@dataclass(slots=True, eq=False)
class Piece:
    kind: PieceKind
    text: str
    parent: "Piece | None"
    block: Block
    continues: bool = False
    """It is the rest of the piece before, which was too long."""

    def lineage(self) -> list["Piece"]:
        """The labels above this piece, outermost first."""
        return [*self.parent.lineage(), self.parent] if self.parent else []


def pieces(blocks: list[Block]) -> Iterator[Piece]:
    """Cut blocks into pieces of at most `PIECE_CHARS`, in reading order."""
    last_main = max((n for n, block in enumerate(blocks) if block.main), default=len(blocks))
    labels: list[tuple[int, Piece]] = []
    main_labels, aside = labels, False
    for n, block in enumerate(blocks):
        if n == last_main + 1:
            labels = []  # The footer is not part of the last section.
        elif block.main and aside:
            labels = main_labels  # Nor is what follows a side box part of that box.
        if block.kind == "heading" or block.kind == "term":
            depth = block.level + (_TERM_DEPTH if block.kind == "term" else 0)
            labels = [entry for entry in labels if entry[0] < depth]
            first, *rest = cut(block.text, _LABEL_CHARS) or [""]
            if first:
                label = Piece(block.kind, first, labels[-1][1] if labels else None, block)
                labels = [*labels, (depth, label)]
                yield label
                yield from (Piece("paragraph", text, label, block) for text in rest)
        else:
            labels = [entry for entry in labels if entry[0] <= _TERM_DEPTH + block.within]
            yield from _content(block, labels[-1][1] if labels else None)
        aside = not block.main and (aside or block.kind not in LABELS)
        if block.main:
            main_labels = labels


def cut(text: str, size: int) -> list[str]:
    """Cut text at the strongest breaks that keep each part within `size`."""
    parts, start = [], 0
    while len(text) - start > size:
        matches = (pattern.match(text, start + size // 3, start + size) for pattern in _BREAKS)
        end = next((match.end() for match in matches if match), start + size)
        parts.append(text[start:end].rstrip())
        start = end
    return [part for part in (*parts, text[start:].rstrip()) if part]


def _content(block: Block, parent: Piece | None) -> Iterator[Piece]:
    if block.kind == "table":
        yield from _table(block, parent)
        return
    text = block.text.partition("\n")[2].rpartition("\n")[0] if block.kind == "code" else block.text
    for n, part in enumerate(cut(text, PIECE_CHARS)):
        yield Piece(block.kind, part, parent, block, n > 0)


def _table(block: Block, parent: Piece | None) -> Iterator[Piece]:
    rows = block.text.split("\n")
    for caption in cut(block.caption, _LABEL_CHARS):
        parent = Piece("caption", caption, parent and _outside_table(parent), block)
        yield parent
    if len(rows) > 1 and _RULE.fullmatch(rows[1]):
        header = rows[0]
        rows = rows[2:]
        if len(header) <= PIECE_CHARS:
            parent = Piece("header", header, parent, block)
            yield parent
        else:
            rows = [_labelled(header, row) for row in rows] or [header]
    for row in rows:
        for n, part in enumerate(cut(row, PIECE_CHARS)):
            yield Piece("row", part, parent, block, n > 0)


def _outside_table(label: Piece) -> Piece | None:
    return label.parent if label.kind == "caption" else label


def _labelled(header: str, row: str) -> str:
    """A row that names its own columns, for a header too wide to repeat in every chunk."""
    pairs = zip(cells(header), cells(row), strict=False)
    return "| " + " | ".join(f"{name}: {cell}" for name, cell in pairs if cell) + " |"


def cells(row: str) -> list[str]:
    """The cells of a table row, or of the first piece of one."""
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.removesuffix(" |"))[1:]]
