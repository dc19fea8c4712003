"""What `table` gives."""

from dataclasses import dataclass

from scrapemind.results import Answer


@dataclass(frozen=True, slots=True, kw_only=True)
class TableRow:
    """One page, and what it says to each question."""

    url: str
    """As it was given, without a password or other secrets."""
    title: str
    cells: list[Answer]
    """One for each question, in order."""
