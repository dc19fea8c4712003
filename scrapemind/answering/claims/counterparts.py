"""Which figure a claim speaks of, in a row, card or sentence that has several of one kind."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scrapemind.answering.claims.measures import Measure, measures
from scrapemind.chunking.statements import Statement
from scrapemind.text.tokens import meaning

_FIGURE = "\0"
_BETWEEN_CELLS = re.compile("; ")
_BETWEEN_CLAUSES = re.compile(r"[,;.] |[·|\n]| (?:and|or|but|while|whereas) ")


class _Labelled(NamedTuple):
    figure: Measure
    words: frozenset[str]
    """Those of its column and row, or of its clause."""
    piece: Statement
    is_field: bool
    """Its words are its name. A clause may hold the subject of the next one too."""


def counterparts(
    claimed: Measure,
    claim: str,
    figures: Sequence[Measure],
    pieces: Sequence[Statement],
    tags: tuple[str, str],
) -> list[Measure]:
    """Those of `figures` that the claim's words fit best: several, if the words cannot tell.

    The figures stand in the pieces' bodies, which are joined by line breaks.
    """
    alike = [one for one in measures(claim, tags[0]) if one.dimension == claimed.dimension]
    joints = _BETWEEN_CLAUSES if len(alike) > 1 else None
    clause = _around(claimed, claim, alike, joints)
    # Words that another figure shares may be about that one.
    said = frozenset[str]() if _FIGURE in clause else meaning(clause, tags[0])
    labelled = list(_labelled(figures, pieces, tags[1]))
    shared = {word for one in labelled for word in one.words}.intersection(
        *(one.words for one in labelled)
    )
    labelled = [one._replace(words=one.words - shared) for one in labelled]
    return [
        one.figure
        for one in labelled
        if not any(_fits_better(other, one, said) for other in labelled)
    ]


def _fits_better(one: _Labelled, other: _Labelled, said: frozenset[str]) -> bool:
    """In "an adult single costs £5 and a return £9", the second borrows words from the first."""
    is_named = bool(one.words) and one.words <= said
    if one.words & said > other.words & said:
        return one.is_field or is_named
    borrows = not one.is_field and one.piece is other.piece and one.figure.start > other.figure.end
    return is_named and borrows and not other.words <= said and not one.words <= other.words


def _labelled(
    figures: Sequence[Measure], pieces: Sequence[Statement], tag: str
) -> Iterator[_Labelled]:
    before = ""
    for piece in pieces:
        text, fields = before + piece.body, piece.fields
        row_name = fields[0][1] if fields else ""
        for one in (one for one in figures if len(before) <= one.start < len(text)):
            near = _around(one, text, figures, _BETWEEN_CELLS if fields else _BETWEEN_CLAUSES)
            is_field = bool(fields) or text[: one.hedge_start].endswith(": ")
            yield _Labelled(one, meaning(f"{row_name}\n{near}", tag), piece, is_field)
        before = " " * len(text) + "\n"


def _around(
    figure: Measure, text: str, figures: Sequence[Measure], joints: re.Pattern[str] | None
) -> str:
    """The text from the joint before a figure to the joint after it, with any others masked."""
    for one in figures:
        text = text[: one.start] + _FIGURE * len(text[one.start : one.end]) + text[one.end :]
    before, after = text[: figure.start], text[figure.end :]
    if joints:
        before, after = joints.split(before)[-1], joints.split(after)[0]
    return f"{before} {after}"
