"""The state of an installation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.sheet import Sheet

if TYPE_CHECKING:
    from scrapemind.doctor import Finding

_MARKS = {"ok": ("✓", "green"), "absent": ("-", "dim"), "broken": ("✗", "bold red")}


def doctor_view(sheet: Sheet, findings: Sequence["Finding"]) -> None:
    sheet.table([_MARKS[found.state], (found.subject, "bold"), found.detail] for found in findings)
