"""The state of an installation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Printout

if TYPE_CHECKING:
    from scrapemind.doctor import Finding

_MARKS = {
    "ok": ("✓", "green"),
    "absent": ("-", "dim"),
    "warning": ("!", "yellow"),
    "broken": ("✗", "bold red"),
}


def doctor_view(out: Printout, findings: Sequence["Finding"]) -> None:
    out.table([_MARKS[found.state], (found.subject, "bold"), found.detail] for found in findings)
