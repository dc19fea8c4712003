"""Write an excerpt out so that it can be read alone: under its labels, with its lines kept."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.chunking.chunks import Part
from scrapemind.chunking.outline import LABELS, cut
from scrapemind.chunking.statements import Statement, abridged, prose
from scrapemind.text.tokens import key_span, meaning

SHORT_CHARS = 300
"""Outer headings, and a row's other cells, are added only within this length."""
_LABEL_CHARS = 70
_NEAREST_LABEL_CHARS = 130


def write(excerpt: Excerpt, question: str, key: str = "") -> str:
    pieces, first = excerpt.pieces, excerpt.pieces[0]
    is_row = len(pieces) == 1 and bool(first.fields)
    names = [_label(first, label) for label in first.labels]
    if is_row:
        body = _row(first.fields, question, key, SHORT_CHARS - len("".join(names[-1:])) - 3)
    elif len({piece.part for piece in pieces}) == 1 and first.part.kind != "code":
        body = " … ".join(piece.body for piece in pieces)
    else:
        body = "\n".join(_lines(pieces, excerpt.kind))
    if excerpt.left:
        body += f"\n… and {excerpt.left} on the page."
    labels = [] if first.part.kind in ("heading", "term") and len(pieces) > 1 else names[-1:]
    for name in reversed(names[:-1] if labels else []):
        name = name if len(name) <= _LABEL_CHARS else cut(name, _LABEL_CHARS - 1)[0] + "…"
        if len(" › ".join([name, *labels])) + 2 + len(body) > SHORT_CHARS:
            break
        if name not in labels and name not in body:
            labels.insert(0, name)
    if not labels:
        return body
    path = " › ".join(labels)
    space = "\n" if (len(pieces) > 1 and "\n" in body) or first.part.kind == "code" else " "
    return path + ("" if path.endswith("?") else " —" if is_row else ":") + space + body


def _label(statement: Statement, label: Part) -> str:
    """A long heading keeps its start, and a line that introduces a list its end."""
    text = abridged(statement.chunk.slice(label)).removeprefix("- ").rstrip(":. ")
    if len(text) <= _NEAREST_LABEL_CHARS:
        return text
    if label.kind in LABELS:
        return cut(text, _NEAREST_LABEL_CHARS - 1)[0] + "…"
    return "…" + text[-_NEAREST_LABEL_CHARS:].split(" ", 1)[-1]


def _lines(pieces: Sequence[Statement], kind: str) -> Iterator[str]:
    for part_kind, group in groupby(pieces, key=lambda piece: piece.part.kind):
        run = list(group)
        if part_kind == "code":
            longest = max(piece.text.count("```") for piece in run)
            fence = "````" if longest else "```"
            yield "\n".join([fence, *(piece.text for piece in run), fence])
        elif part_kind == "item":
            yield from (" " * piece.indent + piece.text for piece in run)
        elif part_kind != "header":
            is_name = kind == "outline"
            yield from ("- " * (is_name and one is not pieces[0]) + one.body for one in run)


def _row(fields: list[tuple[str, str]], question: str, key: str, room: int) -> str:
    """The key's cell and the row's name; then, as far as they fit, those asked about and others."""
    topic = meaning(question)

    def rank(n: int) -> tuple[bool, bool, int]:
        name, cell = fields[n]
        return not key_span(cell, key), n > 0, -len(topic & meaning(f"{name} {cell}"))

    kept: dict[int, tuple[str, str]] = {}
    for turn, n in enumerate(sorted(range(len(fields)), key=rank)):
        if turn < 2 or len(prose([*kept.values(), fields[n]])) <= room:
            kept[n] = fields[n]
    return prose([kept[n] for n in sorted(kept)])
