"""The sentences, rows and cards of a passage, each readable alone: the units that get quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import sentencex

from scrapemind.chunking.chunks import Chunk, Part, Passage
from scrapemind.chunking.outline import cells

_FRAGMENT_CHARS = 16  # Shorter "sentences" are mostly the tail of an abbreviation.
_CODE_CHARS = 200
_LINE = re.compile(r"\S.*")
_LIST_MARK = re.compile(r"^- ")


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    chunk: Chunk
    part: Part
    start: int
    end: int

    @property
    def place(self) -> tuple[str, int]:
        return self.chunk.id, self.start

    @property
    def text(self) -> str:
        return self.chunk.text[self.start : self.end]

    @property
    def labels(self) -> list[Part]:
        """The headings, terms and caption above it, then the line that introduces its list."""
        above = [part for part in self.chunk.context(self.start) if part.kind != "header"]
        return [*above, lead] if (lead := self._lead()) else above

    @property
    def fields(self) -> list[tuple[str, str]]:
        """A row's cells, each after the name of its column."""
        if self.part.kind != "row" or not self.text.startswith("|"):
            return []
        header = [part for part in self.chunk.context(self.start) if part.kind == "header"]
        row = cells(self.text)
        names = cells(self.chunk.slice(header[0])) if header else []
        pairs = zip(names + [""] * len(row), row, strict=False)
        return list(
            dict.fromkeys((name if name != cell else "", cell) for name, cell in pairs if cell)
        )

    @property
    def body(self) -> str:
        """The statement as prose."""
        return prose(self.fields) or _LIST_MARK.sub("", self.text)

    @property
    def heading(self) -> str:
        """Its nearest labels, as a model should see them."""
        return " > ".join(self.chunk.slice(label)[:80].rstrip(":") for label in self.labels[-3:])

    @property
    def alone(self) -> str:
        """The statement after its heading."""
        return f"{heading}: {self.body}" if (heading := self.heading) else self.body

    def _lead(self) -> Part | None:
        """The end of the sentence before a list or a piece of code, if it ends in a colon."""
        if self.part.kind not in ("item", "code"):
            return None
        parts = self.chunk.parts
        for before in reversed(parts[: parts.index(self.part)]):
            if before.parent != self.part.parent:
                break
            if before.kind != self.part.kind or self._indent(before) < self._indent(self.part):
                start, end = _sentences(self.chunk, before)[-1]
                introduces = before.kind == "item" or self.chunk.text[end - 1] in ":："
                return before._replace(start=start) if introduces else None
        return None

    def _indent(self, part: Part) -> int:
        return part.start - self.chunk.text.rfind("\n", 0, part.start)


def prose(fields: list[tuple[str, str]]) -> str:
    if len(fields) == 2 and not (fields[0][0] or fields[1][0]):
        return f"{fields[0][1].rstrip(':')}: {fields[1][1]}"
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in fields)


def statements(chunk: Chunk, within: Passage | None = None) -> Iterator[Statement]:
    """The statements of a passage, or of the whole chunk, in reading order."""
    for part in chunk.parts:
        if within is None or within.start <= part.start < within.end:
            whole = part.kind not in ("paragraph", "item", "code", "record")
            spans = [(part.start, part.end)] if whole else _sentences(chunk, part)
            yield from (Statement(chunk, part, start, end) for start, end in spans)


def _sentences(chunk: Chunk, part: Part) -> list[tuple[int, int]]:
    if part.kind == "record" and part.end - part.start <= 300:
        return [(part.start, part.end)]
    spans: list[tuple[int, int]] = []
    for line in _LINE.finditer(chunk.text, part.start, part.end):
        if part.kind == "code":
            cuts = [(0, len(line[0]))]
        else:
            bounds = sentencex.get_sentence_boundaries(chunk.language or "en", line[0])
            cuts = [(b["start_index"], b["start_index"] + len(b["text"].rstrip())) for b in bounds]
        for start, end in ((line.start() + a, line.start() + b) for a, b in cuts if a < b):
            if spans and _belong_together(spans[-1], (start, end), part):
                start = spans.pop()[0]
            spans.append((start, end))
    return spans or [(part.start, part.end)]


def _belong_together(first: tuple[int, int], second: tuple[int, int], part: Part) -> bool:
    if part.kind == "code":
        return second[1] - first[0] <= _CODE_CHARS
    return min(first[1] - first[0], second[1] - second[0]) < _FRAGMENT_CHARS
