"""What is stored, how a page has changed, and what was erased."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Piece, Printout
from scrapemind.presentation.library import (
    extent,
    limit_note,
    stale_note,
    version_facts,
    version_state,
)
from scrapemind.text.humanize import ago, counted, dotted, size, stamp

if TYPE_CHECKING:
    from scrapemind.store import Forgotten, Stored, Version

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def stored_view(out: Printout, entries: Sequence["Stored"]) -> None:
    header = ("kind", "pages", "versions", "size", "read", "name")
    out.table(map(_row, entries), header, right=(1, 2, 3))


def _row(entry: "Stored") -> list[Piece]:
    notes = dotted(limit_note(entry), stale_note(entry))
    return [
        (entry.kind, "dim"),
        f"{entry.pages:,}",
        f"{entry.versions:,}",
        size(entry.bytes),
        ago(entry.fetched_at) if entry.fetched_at else "never",
        f"{entry.name}  ({notes})" if notes else entry.name,
    ]


def history_view(out: Printout, versions: Sequence["Version"]) -> None:
    for version in versions:
        facts = dotted(version_state(version, stamp), version_facts(version))
        out.gap()
        out.add((stamp(version.since), "bold"), (f"  {facts}", "dim"))
        for line in version.diff.splitlines():
            out.add((line, _DIFF_STYLES.get(line[:1], "")), margin="  ", hang=1)


def forgotten_view(out: Printout, erased: "Forgotten") -> None:
    rest = f"{counted(erased.chunks, 'chunk')} and {counted(erased.answers, 'cached answer')}"
    out.add(f"Erased {erased.name}: {extent(erased)}, with {rest}.")
    if erased.tracked:
        out.add(f"{counted(erased.tracked, 'tracked question')} went with it.")
    if erased.sites:
        out.add(f"It will not be fetched again for {', '.join(erased.sites)}.")
    for url in erased.duplicates:
        out.add(f"{url} has the same content, and is still stored.")
