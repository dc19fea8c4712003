"""What is stored, how a page has changed, and what was erased."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.sheet import Piece, Sheet
from scrapemind.text.humanize import ago, counted, dotted, size, stamp

if TYPE_CHECKING:
    from scrapemind.store import Forgotten, Stored, Version

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def stored_view(sheet: Sheet, entries: Sequence["Stored"]) -> None:
    header = ("kind", "pages", "versions", "size", "read", "name")
    sheet.table(map(_row, entries), header, right=(1, 2, 3))


def _row(entry: "Stored") -> list[Piece]:
    stale = f"  ({counted(entry.stale_pages, 'page')} could not be read again)"
    return [
        (entry.kind, "dim"),
        f"{entry.pages:,}",
        f"{entry.versions:,}",
        size(entry.bytes),
        ago(entry.fetched_at) if entry.fetched_at else "never",
        entry.name + stale * bool(entry.stale_pages),
    ]


def history_view(sheet: Sheet, versions: Sequence["Version"]) -> None:
    for version in versions:
        state = f"until {stamp(version.until)}" if version.until else "current"
        facts = dotted(
            state, version.site and f"in {version.site}", version.content_hash[:12], version.retired
        )
        sheet.gap()
        sheet.add((stamp(version.since), "bold"), (f"  {facts}", "dim"))
        for line in version.diff.splitlines():
            sheet.add((line, _DIFF_STYLES.get(line[:1], "")), margin="  ", hang=1)


def extent(erased: "Forgotten") -> str:
    return f"{counted(erased.pages, 'page')}, {counted(erased.versions, 'version')}"


def forgotten_view(sheet: Sheet, erased: "Forgotten") -> None:
    rest = f"{counted(erased.chunks, 'chunk')} and {counted(erased.answers, 'cached answer')}"
    sheet.add(f"Erased {erased.name}: {extent(erased)}, {rest}.")
    if erased.sites:
        sheet.add(f"It will not be fetched again for {', '.join(erased.sites)}.")
    for url in erased.duplicates:
        sheet.add(f"{url} has the same content, and is still stored.")
