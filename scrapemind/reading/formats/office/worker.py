"""What runs in the isolated process: from a file, through anydoc's model, to blocks."""

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import anydoc

from scrapemind.page import Block
from scrapemind.reading.formats import grids, prose
from scrapemind.reading.formats.isolation import FileError
from scrapemind.reading.formats.office import cells, charts, hidden
from scrapemind.reading.formats.office.package import Package, text_of
from scrapemind.reading.formats.registry import READABLE

_MENDERS = {
    "docx": hidden.mend_word,
    "pptx": hidden.mend_slides,
    "xlsx": cells.mend_workbook,
    "epub": hidden.mend_book,
    **dict.fromkeys(("odt", "ods", "odp"), hidden.mend_open_document),
}
_GAPS = (cells.PICTURE, charts.CHART, cells.UNCALCULATED)
_ICON_BYTES = 5_000
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def blocks_in(data: bytes) -> list[Block]:
    try:
        return _blocks_in(data)
    except anydoc.EncryptedError:
        raise FileError("wall", "a file with a password", "Save a copy without one.") from None
    except anydoc.ResourceLimitError:
        raise FileError("limit", "a file too large to unpack", "Try a part of it.") from None
    except anydoc.UnsupportedError:
        raise FileError("unsupported", "an archive or a damaged file", READABLE) from None
    except (anydoc.ConvertError, BadZipFile, ParseError, ValueError, zlib.error):
        raise FileError("unsupported", "a damaged file", "Try another copy of it.") from None


def _blocks_in(data: bytes) -> list[Block]:
    package = Package(data) if data.startswith(b"PK") else None
    kind = anydoc.format_from_bytes(data) or ""
    if kind in ("doc", "ppt", "rtf"):
        what = f"a .{kind} file, in which hidden text cannot be told from live text"
        raise FileError("unsupported", what, "Save it as .docx, .pptx or PDF.")
    margins = []
    if package and kind in _MENDERS:
        _MENDERS[kind](package)
        charts.mark_charts(package)
        data = package.saved()
        for name in package.names(r"word/(header|footer)\d*\.xml"):
            margins += [prose.tidy(text_of(p)) for p in package.tree(name).iterfind(".//{*}p")]
    del package  # Its trees take room that a large sheet needs.
    blocks = list(_Converter(anydoc.to_document(data), kind).all_blocks())
    blocks += [Block("paragraph", text, main=False) for text in dict.fromkeys(margins) if text]
    return prose.close_up_levels(blocks)


class _Converter:
    def __init__(self, document: anydoc.Document, kind: str) -> None:
        self._document, self._kind = document, kind
        self._notes = {note.id: number for number, note in enumerate(document.notes, 1)}
        self._pictures = {a.id for a in document.assets if len(a.data) > _ICON_BYTES}
        self._cited: dict[str, None] = {}

    def all_blocks(self) -> Iterator[Block]:
        """A note follows the passage that cites it, and a gap the block in which it lies."""
        notes = {note.id: note.blocks for note in self._document.notes}
        for part in self._document.blocks:
            for block in self._blocks([part]):
                gaps = [gap for gap in _GAPS if gap in block.text]
                if block.kind != "table":
                    block.text = (
                        block.text.replace(cells.PICTURE, "").replace(charts.CHART, "").strip()
                    )
                if block.text:
                    yield block
                yield from (Block("gap", gap) for gap in gaps)
            cited, self._cited = self._cited, {}
            for name in filter(notes.__contains__, cited):
                yield Block("paragraph", f"^{self._notes[name]} {self._line(notes.pop(name))}")

    def _blocks(self, parts: Iterable[anydoc.Block], depth: int = 0) -> Iterator[Block]:
        for part in parts:
            if part.list:
                yield from self._items(part.list, depth + 1)
            elif part.table:
                yield from self._table(part.table)
            elif part.blocks and self._kind in ("pptx", "odp"):
                yield Block("paragraph", f"Speaker notes: {self._line(part.blocks)}", main=False)
            elif part.blocks:
                yield from self._blocks(part.blocks, depth)
            elif part.kind == "code_block":
                fence = "`" * max([2, *map(len, re.findall("`+", part.text or ""))]) + "`"
                yield Block("code", f"{fence}\n{(part.text or '').rstrip()}\n{fence}")
            elif part.kind == "heading":
                yield Block("heading", prose.tidy(self._text(part.content)), level=part.level or 1)
            else:
                lines = map(prose.tidy, (part.text or self._text(part.content)).split("\n"))
                yield Block("paragraph", "\n".join(filter(None, lines)))

    def _items(self, listing: anydoc.List, depth: int) -> Iterator[Block]:
        for number, item in enumerate(listing.items, listing.start):
            marker = item.marker_label or _marker(listing.marker, number)
            for block in self._blocks(item.blocks, depth):
                if marker and block.kind == "paragraph" and block.text:
                    block.kind, block.text, block.level = "item", f"{marker} {block.text}", depth
                    marker = ""
                yield block

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        slots = table.grid
        own = {
            (y, x): slot.cell.blocks
            for y, row in enumerate(slots)
            for x, slot in enumerate(row)
            if slot.cell
        }
        is_sheet = self._kind in ("xlsx", "ods")
        if not is_sheet and (len(own) == 1 or any(p.table for ps in own.values() for p in ps)):
            yield from self._blocks(part for parts in own.values() for part in parts)
            return
        texts: dict[object, str] = {place: self._line(parts) for place, parts in own.items()}
        grid = [
            [
                texts.get((y, x) if slot.cell else (slot.origin_row, slot.origin_col), "")
                for x, slot in enumerate(row)
            ]
            for y, row in enumerate(slots)
        ]
        yield from grids.sheet_blocks(grid if is_sheet else list(filter(any, grid)))

    def _line(self, parts: Iterable[anydoc.Block]) -> str:
        return prose.tidy(" ".join(block.text for block in self._blocks(parts)))

    def _text(self, inlines: list[anydoc.Inline] | None) -> str:
        pieces = []
        for is_struck, run in groupby(inlines or [], lambda i: bool(i.style and i.style.strike)):
            text = "".join(map(self._inline, run))
            pieces.append(re.sub(r"\S(.*\S)?", r"~~\g<0>~~", text) if is_struck else text)
        return "".join(pieces)

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "line_break":
                return "\n"
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
            case "note_ref" if inline.note_id in self._notes:
                self._cited[inline.note_id] = None
                return f"^{self._notes[inline.note_id]}"
            case "image":
                is_large = inline.source and inline.source.asset_id in self._pictures
                return f" {inline.alt or ''} {cells.PICTURE if is_large else ''} "
        return inline.text or self._text(inline.content)


def _marker(family: str, number: int) -> str:
    if family == "bullet":
        return "-"
    label = str(number)
    if "alpha" in family and 0 < number < 1000:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif "roman" in family and 0 < number < 4000:
        label = ""
        for numeral, value in _ROMAN.items():
            count, number = divmod(number, value)
            label += numeral * count
    return f"{label.upper() if 'upper' in family else label}."
