"""Split a page into chunks, which are shown and answered from, made of passages, which are ranked.

A chunk starts by repeating the headings and table header that its first line stands under, so it
can be understood alone. A section is split only if it does not fit in one chunk.
"""

import hashlib
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from scrapemind.chunking.outline import LABELS, PIECE_CHARS, Piece, PieceKind, cells, cut, pieces
from scrapemind.page import Page, Voice

CHUNK_CHARS = 2000
OVERLAP_CHARS = 200
SPLITTER = f"outline-1/{CHUNK_CHARS}/{OVERLAP_CHARS}"
"""Names this way of splitting. Chunks and vectors made another way are not mixed with these:
change it with the splitting, and each collection is split again from its stored pages."""

_REPEATED_LABEL_CHARS = 160
_SEARCHED_LABEL_CHARS = 80
_SENTENCE_START = re.compile(r"(?<=[.!?] )|(?<=[\n。])")


class Part(NamedTuple):
    """A heading, paragraph, table row or the like, by its place in a chunk's text."""

    kind: PieceKind
    start: int
    end: int
    parent: int
    """The index of the label that it stands under, or -1."""
    anchor: str
    main: bool
    repeated: bool
    """It is here for context, and belongs to an earlier chunk."""
    voice: Voice = ""


class Passage(NamedTuple):
    """A stretch of one section. `text` is what is searched: its labels, then its words."""

    start: int
    end: int
    text: str


@dataclass(slots=True, kw_only=True)
class Chunk:
    id: str
    url: str
    title: str
    heading_path: list[str]
    language: str
    fetched_at: datetime
    text: str
    main: bool
    """Whether any of it is main content."""
    parts: list[Part]
    openings: list[int]
    """The index of the first part of each passage."""

    def slice(self, span: Part | Passage) -> str:
        return self.text[span.start : span.end]

    def part_at(self, position: int) -> Part:
        return self.parts[max(bisect_right(self.parts, position, key=lambda p: p.start) - 1, 0)]

    def context(self, position: int) -> list[Part]:
        """The headings, terms, caption and table header over a position, outermost first."""
        labels, part = [], self.part_at(position)
        while part.parent >= 0:
            part = self.parts[part.parent]
            labels.append(part)
        return labels[::-1]

    def path_at(self, position: int) -> list[str]:
        """The heading path of a position."""
        return [self.slice(part) for part in self.context(position) if part.kind != "header"]

    def passages(self) -> list[Passage]:
        passages = []
        for first, after in pairwise([*self.openings, len(self.parts)]):
            start, end = self.parts[first].start, self.parts[after - 1].end
            labels = self.context(start)
            lines = [
                self.slice(label)[: None if label.kind == "header" else _SEARCHED_LABEL_CHARS]
                for label in labels[:1] + labels[1:][-3:]
            ]
            passages.append(Passage(start, end, "\n".join([*lines, self.text[start:end]])))
        return passages


def split(page: Page) -> list[Chunk]:
    """A chunk's id depends on its page and text alone, and on how often that text came before."""
    chunks, seen = [], Counter[str]()
    for writer in _pack(_sections(pieces(page.blocks))):
        seen[writer.text] += 1
        identity = f"{page.url}\0{seen[writer.text]}\0{writer.text}"
        chunk = Chunk(
            id=hashlib.sha256(identity.encode()).hexdigest()[:32],
            url=page.url,
            title=page.title,
            heading_path=[],
            language=page.language,
            fetched_at=page.fetched_at,
            text=writer.text,
            main=any(part.main for part in writer.parts if not part.repeated),
            parts=writer.parts,
            openings=writer.openings,
        )
        own = [part for part in chunk.parts if not part.repeated]
        content = next((part for part in own if part.kind not in LABELS), own[-1])
        chunk.heading_path = chunk.path_at(content.start)
        chunks.append(chunk)
    return chunks


Section = list[list[Piece]]
"""The passages from one heading to the next."""


def _sections(run: Iterable[Piece]) -> Iterator[Section]:
    section: Section = []
    size = 0
    for piece in run:
        last = section[-1][-1] if section else None
        introduced = last is not None and last is piece.parent
        if piece.kind == "heading" and section and not introduced:
            yield section
            section = []
        related = last is not None and (introduced or _are_siblings(last, piece))
        room = PIECE_CHARS * (1.25 if introduced else 1)  # Keep a label with its first words.
        if not section or not related or size + len(piece.text) > room:
            section.append([])
            size = 0
        section[-1].append(piece)
        size += len(piece.text) + (12 if piece.kind == "code" else 2)
    if section:
        yield section


def _are_siblings(last: Piece, piece: Piece) -> bool:
    same_place = last.parent is piece.parent and last.block.main == piece.block.main
    return same_place and piece.kind not in ("heading", "term") and last.kind not in LABELS


class _Writer:
    """The text of one chunk, as it grows."""

    def __init__(self) -> None:
        self.text = ""
        self.parts: list[Part] = []
        self.openings: list[int] = []
        self._written: list[Piece] = []
        self._index: dict[Piece | None, int] = {}

    def add(self, passages: Section, limit: float = CHUNK_CHARS) -> bool:
        """Write all the passages, or none if they do not fit."""
        text, parts, openings = self.text, len(self.parts), len(self.openings)
        for passage in passages:
            self.openings.append(len(self.parts))
            for piece in passage:
                self.write(piece, piece.text)
            if len(self.text) > limit:
                self.text = text
                del self.parts[parts:], self._written[parts:], self.openings[openings:]
                self._index = {piece: n for n, piece in enumerate(self._written)}
                return False
        return True

    def write(self, piece: Piece, text: str, *, repeated: bool = False) -> None:
        before, after = _marks(piece)
        start = self.text + self._gap(piece) + before
        self.text = start + text + after
        parent = piece.parent
        while parent is not None and parent not in self._index:
            parent = parent.parent
        self._index[piece] = len(self.parts)
        self._written.append(piece)
        span, block = (len(start), len(start) + len(text)), piece.block
        above = self._index.get(parent, -1)
        self.parts.append(
            Part(piece.kind, *span, above, block.anchor, block.main, repeated, block.voice)
        )

    def _gap(self, piece: Piece) -> str:
        if not self._written:
            return ""
        last = self._written[-1]
        if piece.continues and last.block is piece.block and last.kind == piece.kind:
            return "\n" if piece.kind == "code" else " "
        tight = (last.kind, piece.kind) == ("item", "item") or (
            piece.kind == "row" and last.block is piece.block and last.kind != "caption"
        )
        return "\n" if tight else "\n\n"


def _marks(piece: Piece) -> tuple[str, str]:
    """The Markdown around a piece, which is no part of any quote."""
    match piece.kind:
        case "heading":
            return "#" * piece.block.level + " ", ""
        case "header":
            return "", "\n|" + "---|" * min(len(cells(piece.text)), 30)
        case "code":
            text = piece.block.text
            return text.partition("\n")[0][:30] + "\n", "\n" + text.rpartition("\n")[2][:30]
        case "item" if not piece.continues:
            return "  " * min(piece.block.level - 1, 4), ""
    return "", ""


def _pack(sections: Iterable[Section]) -> Iterator[_Writer]:
    writer, last = _Writer(), None
    for section in sections:
        if not writer.add(section):
            for n, passage in enumerate(section):
                if n == 0 or not writer.add([passage]):
                    if writer.parts:
                        yield writer
                    *whole, writer = _open(passage, section[n - 1][-1] if n else last)
                    yield from whole
        last = section[-1][-1]
    if writer.parts:
        yield writer


def _open(passage: list[Piece], last: Piece | None) -> list[_Writer]:
    """Start a chunk with a passage, after as much of its context and overlap as fits."""
    first, labels = passage[0], passage[0].lineage()
    for skipped in range(len(labels) + 1):
        writer = _Writer()
        for label in labels[skipped:]:
            size = PIECE_CHARS if label.kind == "header" else _REPEATED_LABEL_CHARS
            writer.write(label, cut(label.text, size)[0], repeated=True)
        if last and last.parent is first.parent and (overlap := _overlap(last, first)):
            writer.write(last, overlap, repeated=True)
        if writer.add([passage]):
            return [writer]
    half = len(passage) // 2  # Many tiny pieces, whose marks outweigh them.
    return _open(passage[:half], last) + _open(passage[half:], passage[half - 1])


def _overlap(last: Piece, first: Piece) -> str:
    """The end of the text before: whole sentences if any fit, else whole words."""
    if last.kind in LABELS or first.kind in LABELS:
        return ""
    if len(last.text) <= OVERLAP_CHARS:
        return last.text
    if last.kind in ("row", "record"):
        return ""  # Part of a record would lose the name that its values belong to.
    tail = last.text[-OVERLAP_CHARS:]
    sentence = _SENTENCE_START.search(tail, 0, len(tail) - 1)
    return (tail[sentence.end() :] if sentence else tail.split(" ", 1)[-1]).strip()
