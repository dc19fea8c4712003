"""What the winning row is called, for a question that asks which or who."""

import re
from collections.abc import Sequence

from scrapemind.answering.drafters.computed.figures import Figure
from scrapemind.answering.drafters.computed.rows import DataRow, RowGroup
from scrapemind.answering.drafters.computed.task import Computation, words_of

_LETTER = re.compile(r"[^\W\d_]")


def names_asked_for(
    task: Computation, winners: Sequence[tuple[DataRow, Figure]], listings: Sequence[RowGroup]
) -> list[str] | None:
    """None if the figure itself is asked for. A name that cannot be told is empty."""
    which = task.which
    if which is None or (which and which <= task.names | words_of(winners[0][1].field.column)):
        return None
    kind, rows = listings[0].kind, [row for listing in listings for row in listing.rows]
    if kind in ("column", "section"):
        return [row.name for row, _ in winners]
    return [_cell(*one, which) if kind == "row" else _opening(*one, rows) for one in winners]


def _cell(row: DataRow, figure: Figure, which: frozenset[str]) -> str:
    """The one in the column that the question names, or else the first that has words."""
    others = [field for field in row.fields if field != figure.field]
    named = [field for field in others if which & words_of(field.column)]
    named.sort(key=lambda field: len(which ^ words_of(field.column)))
    is_rank = row.fields[0].text.strip("#.").isdigit()
    worded = [field for field in others[: 1 + is_rank] if _LETTER.search(field.text)]
    return next((field.text for field in named or worded), "")


def _opening(row: DataRow, figure: Figure, rows: Sequence[DataRow]) -> str:
    """A card's first words, unless they could be a badge, such as "Sale", before its name."""
    first = row.fields[0]
    if first == figure.field:
        name = first.text.partition(figure.text)[0].rstrip(" :(–—-")
        return name if not re.search(r"[$€£~]|\bfrom$", name) else ""
    is_shared = sum(other.fields[0].text == first.text for other in rows) > 1
    is_sure = row.fields[1] == figure.field or len({len(other.fields) for other in rows}) == 1
    return first.text if is_sure and not is_shared and _LETTER.search(first.text) else ""
