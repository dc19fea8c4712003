"""The sentences, rows and cards of a passage, each readable alone: the units that get quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scrapemind.chunking.chunks import Chunk, Part, Passage
from scrapemind.chunking.outline import LABELS, cells
from scrapemind.text.sentences import Span, lines, sentences
from scrapemind.text.tokens import is_struck

_FRAGMENT_CHARS = 16  # Shorter "sentences" are mostly the tail of an abbreviation.
_CODE_CHARS = 200
_LIST_MARK = re.compile(r"^- ")
_SIGNATURE = re.compile(r"((?:\S+ ){0,3}?\S*[\w>\]])\([^)]*,.*?(\)[^()]*)?", re.DOTALL)
_SHORT_SIGNATURE_CHARS = 60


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
    def is_withdrawn(self) -> bool:
        """A whole sentence that is struck out. A former price alone is not."""
        part, offset = self.chunk.slice(self.part), self.start - self.part.start
        words = [offset + word.start() for word in re.finditer(r"[^\W\d]+", self.text)]
        return "~~" in part and len(words) > 3 and all(is_struck(part, at) for at in words)

    @property
    def is_signature(self) -> bool:
        """A label that says more than what stands under it repeats."""
        return self.part.kind in LABELS and abridged(self.text) != self.text

    @property
    def indent(self) -> int:
        """How far an item is nested, in spaces."""
        return _indent(self.chunk, self.part)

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
        names = (abridged(self.chunk.slice(label)) for label in self.labels[-3:])
        return " > ".join(name[:80].rstrip(":") for name in names)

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
            if before.kind != self.part.kind or _indent(self.chunk, before) < self.indent:
                start, end = _sentences(self.chunk, before)[-1]
                introduces = before.kind == "item" or self.chunk.text[end - 1] in ":："
                return before._replace(start=start) if introduces else None
        return None


def abridged(label: str) -> str:
    """A function's long signature without its parameters; any other label as it is.

    All that is said of the function would otherwise seem to be about each of them.
    """
    is_code = len(label) > _SHORT_SIGNATURE_CHARS and re.search(r"\(.*[_=*]", label)
    match = is_code and _SIGNATURE.fullmatch(label)
    return f"{match[1]}(…{match[2] or ')'}" if match else label


def _indent(chunk: Chunk, part: Part) -> int:
    before = chunk.text[chunk.text.rfind("\n", 0, part.start) + 1 : part.start]
    return len(before) - len(before.lstrip())


def prose(fields: list[tuple[str, str]]) -> str:
    if len(fields) == 2 and not (fields[0][0] or fields[1][0]):
        return f"{fields[0][1].rstrip(':')}: {fields[1][1]}"
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in fields)


def statements(chunk: Chunk, within: Passage | None = None) -> Iterator[Statement]:
    """The statements of a passage, or of the whole chunk, in reading order."""
    for part in chunk.parts:
        if within is None or within.start <= part.start < within.end:
            yield from split_part(Statement(chunk, part, part.start, part.end))


def split_part(whole: Statement) -> list[Statement]:
    """The statements of the part that one belongs to."""
    chunk, part = whole.chunk, whole.part
    return [Statement(chunk, part, start, end) for start, end in _sentences(chunk, part)]


def _sentences(chunk: Chunk, part: Part) -> list[Span]:
    is_card = part.kind == "record" and part.end - part.start <= 300
    if is_card or part.kind not in ("paragraph", "item", "code", "record"):
        return [(part.start, part.end)]
    cuts = sentences(chunk.text, chunk.language, part.start, part.end)
    spans: list[Span] = []
    for start, end in lines(chunk.text, part.start, part.end) if part.kind == "code" else cuts:
        if spans and _belong_together(spans[-1], (start, end), part):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans or [(part.start, part.end)]


def _belong_together(first: Span, second: Span, part: Part) -> bool:
    if part.kind == "code":
        return second[1] - first[0] <= _CODE_CHARS
    return min(first[1] - first[0], second[1] - second[0]) < _FRAGMENT_CHARS
