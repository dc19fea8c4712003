"""Telling the format of a reply, and handing one that is not HTML to that format's reader."""

import re
from pathlib import PurePosixPath
from pkgutil import resolve_name
from urllib.parse import urlsplit

from scrapemind.page import Document, Page
from scrapemind.progress import Progress
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats.delimited import is_delimited
from scrapemind.reading.formats.isolation import FileError
from scrapemind.reading.formats.registry import (
    CSV,
    FORMAT_BY_SUFFIX,
    FORMATS,
    HTML,
    READABLE,
    TEXT,
    BinaryFormat,
    Format,
    TextFormat,
)
from scrapemind.reading.html.content.voices import with_changelogs
from scrapemind.reading.http.response import ReadError, Response
from scrapemind.settings import Settings

_MAY_BE_TEXT = re.compile(
    r"|text/.*|.*(xml|yaml|script|json|pdf|octet-stream|download|unknown|binary)|\*/\*"
)


def format_of(response: Response) -> Format | None:
    """None if there is no reading it. Its first bytes outrank its label, which is often wrong."""
    label, head = response.content_type, response.body[:1024]
    if "pdf" in label:  # Viewers allow other bytes before a PDF's first.
        head = head[max(head.find(b"%PDF-"), 0) :]
    labelled = [entry for entry in FORMATS if re.fullmatch(entry.media_types, label)]
    for entry in FORMATS:
        if isinstance(entry, BinaryFormat) and (
            re.match(entry.magic, head, re.DOTALL) or (entry in labelled and not entry.needs_magic)
        ):
            return entry
    if not (labelled or _MAY_BE_TEXT.fullmatch(label)):
        return None
    opening = response.text[:1024]
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", opening)) > len(opening) / 50:
        return None
    written = (entry for entry in labelled if isinstance(entry, TextFormat))
    return next(written, None) or _unlabelled(response, opening)


def _unlabelled(response: Response, opening: str) -> TextFormat:
    named = FORMAT_BY_SUFFIX.get(PurePosixPath(urlsplit(response.url).path).suffix[1:].lower())
    if isinstance(named, TextFormat) and named.suffix_decides:
        return named
    for entry in reversed(FORMATS):  # HTML's opening is the loosest.
        if isinstance(entry, TextFormat) and entry.opening and re.match(entry.opening, opening):
            is_source = entry is HTML and response.content_type.startswith("text/")
            return TEXT if is_source else entry
    return CSV if is_delimited(response.text) else TEXT


def read_file(
    page: Page, response: Response, kind: Format | None, settings: Settings, progress: Progress
) -> None:
    """Fill in `page`. Raises `ReadError` if there is nothing in it to read."""
    if kind is None:
        what = f"of the type {page.content_type[:80]}" if page.content_type else "of no known type"
        raise ReadError("unsupported", outcome.arrived(page, f"a file {what}", READABLE))
    try:
        if isinstance(kind, TextFormat):
            outcome.fill(page, _read_written(response, kind))
        else:
            resolve_name(f"{__package__}.{kind.reader}")(page, response.body, settings, progress)
    except FileError as error:
        raise ReadError(error.problem, outcome.arrived(page, error.what, error.advice)) from None
    if not page.blocks:
        raise ReadError("empty", outcome.arrived(page, "a file with no text", "Check the URL."))
    page.blocks = list(with_changelogs(page.blocks))


def _read_written(response: Response, kind: TextFormat) -> Document:
    text = response.text
    if response.cut_short:  # In the piece that the cut went through, `210` may have become `21`.
        text = text[: max(text.rfind("\n"), 0 if kind is CSV else text.rfind(',"'), 0)]
    if max(map(text.count, kind.separators)) > limits.LINES:
        reason = f"It has more than {limits.LINES:,} lines or values. Try a part of it."
        raise ReadError("limit", reason)
    if kind.max_bytes and len(response.body) > kind.max_bytes:
        kind = TEXT
    document: Document = resolve_name(f"{__package__}.{kind.reader}")(text, response.url)
    return document
