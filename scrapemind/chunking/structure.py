"""A page put together again from its chunks, so that a list or a section can be taken whole."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from scrapemind.chunking.chunks import Chunk
from scrapemind.chunking.outline import LABELS
from scrapemind.chunking.statements import Statement

_NUMBER = re.compile(r"(\d+)\. ")
BULLET = re.compile(r"^(?:[-–•·*▪●◦✓✔✅→]|\d{1,2}[-.)]\s)", re.MULTILINE)
_ENTRY_CHARS = 160
_CAPTION_CHARS = 17
_BUTTON = re.compile(r"[a-z+#]{1,10}|(?i:copy(?: code(?: block)?)?|code(?:: select all)?)")
_STEP_PARTS = 8  # The most paragraphs and pieces of code that one numbered step is taken to have.
_LABEL_START = 50  # A label that a later chunk repeats may be cut short, but never to less.


class PageStructure:
    """The parts of a page in reading order, each once, and known by their index in `parts`."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = {chunk.id: chunk for chunk in chunks}
        self.parts: list[Statement] = []
        self.parents: list[int | None] = []
        self._index: dict[tuple[str, int], int] = {}
        labels: dict[str, int] = {}
        for chunk in chunks:
            here: list[int | None] = []
            for part in chunk.parts:
                opening = f"{part.kind} {chunk.slice(part)[:_LABEL_START]}"
                if part.repeated and (opening in labels if part.kind in LABELS else self.parts):
                    here.append(n := labels.get(opening, len(self.parts) - 1))
                else:
                    here.append(n := len(self.parts))
                    self.parts.append(Statement(chunk, part, part.start, part.end))
                    self.parents.append(here[part.parent] if part.parent >= 0 else None)
                    if part.kind in LABELS:
                        labels[opening] = n
                self._index[chunk.id, part.start] = n

    def index_of(self, statement: Statement) -> int:
        return self._index[statement.chunk.id, statement.chunk.part_at(statement.start).start]

    def text_before(self, statement: Statement) -> str:
        """All of the page above a statement, a part on each line."""
        chunk = statement.chunk
        own = chunk.text[chunk.part_at(statement.start).start : statement.start]
        return "\n".join([*(one.text for one in self.parts[: self.index_of(statement)]), own])

    def kind(self, n: int) -> str:
        return self.parts[n].part.kind if 0 <= n < len(self.parts) else ""

    def labels_above(self, n: int) -> Iterator[int]:
        """Nearest first."""
        while (parent := self.parents[n]) is not None:
            yield (n := parent)

    def section(self, label: int) -> list[int]:
        """A label and all that stands under it, less any clutter at its end."""
        inside = {label: None}
        main = self.parts[label].part.main
        for n in range(label + 1, len(self.parts)):
            if self.parents[n] in inside:
                inside[n] = None
            elif self.parts[n].part.main or not main:
                break
        found = list(inside)
        last = max((n for n in found[1:] if self.parts[n].part.main), default=found[-1])
        return [n for n in found if n <= last or not main]

    def block(self, n: int) -> list[int]:
        """The list, code, table or set of cards that a part belongs to; else nothing."""
        match self.kind(n):
            case "item":
                return self._list(n)
            case "code" | "record":
                return self._run(n)
            case "row":
                header = self.parents[n]
                has_header = header is not None and self.kind(header) in ("header", "caption")
                return self.section(header) if header is not None and has_header else self._run(n)
            case "header" | "caption":
                return self.section(n)
            case "paragraph":
                return self._typed_list(n)
            case "term":
                return self._definitions(n)
        return []

    def block_after(self, n: int) -> list[int]:
        """The block that starts right below a part, with a word such as "Windows" above code."""
        first = n + 1 + self._is_caption(n + 1)
        if not self.kind(first) or self.parents[first] != self.parents[n]:
            return []
        caption = [n + 1] if first > n + 1 and not self.is_button(n + 1) else []
        return [*caption, *(m for m in self.block(first) if m >= first)]

    def is_button(self, n: int) -> bool:
        """Such as "Copy" or "js", above some code."""
        return self._is_caption(n) and bool(_BUTTON.fullmatch(self.parts[n].text))

    def _is_caption(self, n: int) -> bool:
        if (self.kind(n), self.kind(n + 1)) != ("paragraph", "code"):
            return False
        text = self.parts[n].text
        return len(text) < _CAPTION_CHARS and not text.endswith((":", ".", "：", "。"))

    def sublist(self, item: int) -> list[int]:
        """An item with the items nested in it."""
        depth, after = self.parts[item].indent, range(item + 1, len(self.parts))
        return [
            item,
            *takewhile(lambda n: self.kind(n) == "item" and self.parts[n].indent > depth, after),
        ]

    def _run(self, n: int) -> list[int]:
        def alike(other: int) -> bool:
            return self.kind(other) == self.kind(n) and self.parents[other] == self.parents[n]

        before = list(takewhile(alike, range(n - 1, -1, -1)))
        return [*reversed(before), *takewhile(alike, range(n, len(self.parts)))]

    def _definitions(self, n: int) -> list[int]:
        """The terms that a colon introduces, each with what is said of it."""
        found: list[int] = []
        if n and self.parts[n - 1].text.endswith(":"):
            parent = self.parents[n]
            while self.kind(n) == "term" and self.parents[n] == parent:
                found += self.section(n)
                n = found[-1] + 1
        return found

    def _typed_list(self, n: int) -> list[int]:
        """Paragraphs that are set as a list: each with a bullet, or short ones after a colon."""

        def run(is_entry: Callable[[int], object]) -> list[int]:
            def belongs(other: int) -> bool:
                is_near = self.kind(other) == "paragraph" and self.parents[other] == self.parents[n]
                return is_near and bool(is_entry(other))

            before = list(takewhile(belongs, range(n, -1, -1)))
            return [*reversed(before), *takewhile(belongs, range(n + 1, len(self.parts)))] * bool(
                before
            )

        def is_short(other: int) -> bool:
            text = self.parts[other].text
            return len(text) <= _ENTRY_CHARS and not text.endswith(":")

        bulleted, short = run(lambda other: BULLET.match(self.parts[other].text)), run(is_short)
        is_introduced = short and short[0] > 0 and self.parts[short[0] - 1].text.endswith(":")
        found = bulleted or (short if is_introduced else [])
        return found if len(found) > 1 else []

    def _list(self, n: int) -> list[int]:
        """Numbered steps go on past the paragraphs and code between them."""
        run = self._run(n)
        first, last = run[0], run[-1]
        while (earlier := self._next_step(first, last, -1)) is not None:
            first = self._run(earlier)[0]
        while (later := self._next_step(first, last, 1)) is not None:
            last = self._run(later)[-1]
        is_steps = self._number(first) is not None
        if self.kind(last + 1) == "code" and (is_steps or self.parts[last].text.endswith(":")):
            last = self._run(last + 1)[-1]
        return list(range(first, last + 1))

    def _next_step(self, first: int, last: int, way: int) -> int | None:
        """The step that comes before or after those from `first` to `last`."""
        numbers = [number for n in range(first, last + 1) if (number := self._number(n))]
        edge = last if way > 0 else first
        for n in range(edge + way, edge + way * (_STEP_PARTS + 2), way) if numbers else ():
            if self.kind(n) in ("", "heading"):
                break
            if number := self._number(n):
                return n if number == numbers[-1 if way > 0 else 0] + way else None
        return None

    def _number(self, n: int) -> int | None:
        step = self.kind(n) == "item" and not self.parts[n].indent
        return int(match[1]) if step and (match := _NUMBER.match(self.parts[n].text)) else None
