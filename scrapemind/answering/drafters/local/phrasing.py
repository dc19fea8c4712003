"""Word an answer in the page's own words: a statement, with what it needs to be read alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from scrapemind.answering.evidence import key_span
from scrapemind.chunking.chunks import Part
from scrapemind.chunking.outline import LABELS, cut
from scrapemind.chunking.statements import Statement, prose, statements
from scrapemind.text.tokens import meaning

ANSWER_CHARS = 300
_LABEL_CHARS = 70
_LEAD_CHARS = 110
_SHORT_CHARS = 60
_LEANS_BACK = re.compile(
    r"(?:it|its|they|their|this|these|that|those|he|she|his|her|such|both|so|then|also|however"
    r"|but|otherwise|instead)\b",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    r"(?:however|but|except|unless|otherwise|note|please note|only|excludes?|this (?:does not"
    r"|doesn't|applies|only|excludes|is not|is only)|(?:changed|deprecated) (?:in|since))\b|\*",
    re.IGNORECASE,
)

Chances = Mapping[tuple[str, int], float]
"""By `Statement.place`, how probably each statement is the one wanted."""


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    quoted: Statement
    """The stretch of the chunk that the text is drawn from, less its labels."""
    lead: Statement | None = None
    """The line that introduces a list, if the text starts with it."""

    def covers(self, statement: Statement) -> bool:
        quoted = self.quoted
        return statement.chunk is quoted.chunk and quoted.start <= statement.start < quoted.end


def word(best: Statement, question: str, key: str, likely: Chances) -> Wording:
    """The answer that a statement gives: its labels, then its words, within `ANSWER_CHARS`."""
    nearest = [_label(best, label) for label in best.labels[-1:]]
    room = ANSWER_CHARS - sum(len(label) + 2 for label in nearest)
    if best.fields:
        quoted, body = best, _row(best.fields, question, key, room)
    else:
        run = _widened(best, room, likely, least=0.05)
        quoted, body = replace(run[0], end=run[-1].end), _joined(run)
        if len(body) > room:
            quoted, body = _excerpt(best, key, question, room)
    labels: list[str] = []
    for part in reversed(quoted.labels):
        label = _label(quoted, part)
        if len(" › ".join([label, *labels])) + 2 + len(body) > ANSWER_CHARS:
            break
        if label not in labels and label not in body:
            labels.insert(0, label)
    lead = next(
        (replace(quoted, part=p, start=p.start, end=p.end) for p in quoted.labels[-1:]), None
    )
    introduced = lead is not None and lead.part.kind not in LABELS and bool(labels)
    joint = " " if labels and labels[-1].endswith("?") else " — " if best.fields else ": "
    text = " › ".join(labels) + joint + body if labels else body
    return Wording(text, quoted, lead if introduced else None)


def passage(best: Statement, likely: Chances) -> Statement:
    """A statement with as much around it as an answer may hold, for the user to judge."""
    run = [best] if best.fields else _widened(best, ANSWER_CHARS - 10, likely, least=0)
    return replace(run[0], end=run[-1].end)


def _label(statement: Statement, label: Part) -> str:
    """A long heading keeps its start, and a line that introduces a list its end."""
    text = statement.chunk.slice(label).removeprefix("- ").rstrip(":. ")
    if label.kind in LABELS:
        return text if len(text) <= _LABEL_CHARS else cut(text, _LABEL_CHARS - 1)[0] + "…"
    return text if len(text) <= _LEAD_CHARS else "…" + text[-_LEAD_CHARS:].split(" ", 1)[-1]


def _joined(run: list[Statement]) -> str:
    text = run[0].body
    for statement in run[1:]:
        text += (" " if text[-1] in ".!?:;," else "; ") + statement.body
    return text


def _widened(best: Statement, room: int, likely: Chances, *, least: float) -> list[Statement]:
    """Grow a statement by the neighbours that it needs, most needed first, while they fit."""
    line = list(statements(best.chunk))
    first = last = next(n for n, statement in enumerate(line) if statement.start == best.start)
    while True:
        run, options = line[first : last + 1], []
        if last + 1 < len(line):
            options.append((_need_after(run, line[last + 1]), line[last + 1], first, last + 1))
        if first > 0:
            options.append((_need_before(run, line[first - 1]), line[first - 1], first - 1, last))
        fitting = [
            (need + likely.get(neighbour.place, 0), a, b)
            for need, neighbour, a, b in options
            if need is not None and len(_joined(line[a : b + 1])) <= room
        ]
        need, a, b = max(fitting, default=(-1, 0, 0))
        if need < least:
            return run
        first, last = a, b


def _need_after(run: list[Statement], after: Statement) -> float | None:
    """How much a run needs the statement after it; None if that is about something else."""
    last = run[-1]
    if (
        after.part.kind in ("row", "header", "caption", "heading")
        or after.part.main != last.part.main
    ):
        return None
    if last.part.kind in LABELS:
        return 1 if after.chunk.context(after.start)[-1:] == [last.part] else None
    if after.part.parent != last.part.parent or after.part.kind == "term":
        return None
    if last.text.endswith((":", "?")) or _QUALIFIES.match(after.body):
        return 1
    if after.part.kind == last.part.kind == "record":
        return None
    if after.part.kind == last.part.kind == "item" or len(_joined(run)) < _SHORT_CHARS:
        return 0.1
    return 0.1 if after.part is last.part and _LEANS_BACK.match(after.text) else 0


def _need_before(run: list[Statement], before: Statement) -> float | None:
    first = run[0]
    apart = before.part.parent != first.part.parent or first.part.kind in LABELS
    if (
        apart
        or before.part.kind in ("row", *LABELS)
        or first.part.kind == before.part.kind == "record"
    ):
        return None
    if first.labels and first.labels[-1].end == before.end:
        return None  # It introduces the list, and is shown as a label.
    if _LEANS_BACK.match(first.text) or before.text.endswith((":", "?")):
        return 0.5
    if before.part.kind == first.part.kind == "item" or len(_joined(run)) < _SHORT_CHARS:
        return 0.08
    return 0


def _row(fields: list[tuple[str, str]], question: str, key: str, room: int) -> str:
    """As many cells as fit: the key's, the row's name, those asked about, then the others."""
    topic = meaning(question)

    def rank(n: int) -> tuple[bool, bool, int]:
        name, cell = fields[n]
        return not key_span(cell, key), n > 0, -len(topic & meaning(f"{name} {cell}"))

    kept: dict[int, tuple[str, str]] = {}
    for turn, n in enumerate(sorted(range(len(fields)), key=rank)):
        name, cell = fields[n]
        left = room - len(prose(list(kept.values()))) - len(name) - 6
        if turn == 0 and n > 0:
            left -= min(len(prose(fields[:1])), room // 3)
        if len(cell) <= left:
            kept[n] = name, cell
        elif turn < 2:
            kept[n] = name, _around(cell, key, question, max(left, 20))[2]
    return prose([kept[n] for n in sorted(kept)])


def _excerpt(best: Statement, key: str, question: str, room: int) -> tuple[Statement, str]:
    start, end, text = _around(best.text, key, question, room)
    return replace(best, start=best.start + start, end=best.start + end), text


def _around(text: str, key: str, question: str, room: int) -> tuple[int, int, str]:
    """The whole words of a long text that hold the key, or else most of the question's words."""
    topic, held = meaning(question), key_span(text, key)
    windows = []
    for start in (match.start() for match in re.finditer(r"(?<!\S)\S", text)):
        end = start + len(cut(text[start:], room - 2)[0]) if len(text) - start > room else len(text)
        holds = any(start <= a and b <= end for a, b in held)
        windows.append((holds, len(topic & meaning(text[start:end])), -start, end))
        if end == len(text):
            break
    *_, start, end = max(windows)
    return -start, end, "…" * (start < 0) + text[-start:end] + "…" * (end < len(text))
