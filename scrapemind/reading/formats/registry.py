"""The formats that can be read. A new one is a module with its reader, and an entry here."""

import re
from dataclasses import dataclass

from scrapemind.reading import limits


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    name: str
    title: str
    """What a person calls it."""
    reader: str
    """`module:function` in this package, imported on use."""
    media_types: str
    """A pattern for the whole of a media type."""
    suffixes: str
    """Of file names, with spaces between them."""
    crawled_as: str = ""
    """Its name in a scope's `content_types`, if that is another format's."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BinaryFormat(Format):
    """Its reader takes `(page, data, settings, progress)` and fills in the page."""

    magic: bytes
    """A pattern for its first bytes."""
    needs_magic: bool = False
    """Whether its media type alone is not believed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TextFormat(Format):
    """Its reader takes `(text, url)` and returns a `Document`."""

    opening: str = ""
    """A pattern for its first characters, used if the media type does not tell."""
    suffix_decides: bool = False
    """Whether its suffix outranks any format's `opening`."""
    separators: str = "\n\r"
    """What ends a line or value. These are counted against `limits.LINES`."""
    max_bytes: int | None = None
    """A larger file is read as plain text."""


HTML = TextFormat(
    name="html",
    title="HTML",
    reader="",  # It may need the browser, so `WebReader` reads it.
    media_types=r"text/html|application/xhtml\+xml",
    suffixes="html htm",
    opening=r"(?i)\s*(<\?xml[^>]*>\s*)?"
    r"<(!doctype html|!--|html|head|body|meta|title|script|div|p|h1|table)\b",
)
# Plain text is the last resort, since its media type is put on anything.
TEXT = TextFormat(
    name="text", title="text", reader="text:read_text", media_types="(?!)", suffixes="txt rst"
)

CSV = TextFormat(
    name="csv",
    title="CSV, TSV",
    reader="delimited:read_delimited",
    media_types="(text|application)/(x-)?(csv|tsv|(comma|tab)-separated-values)",
    suffixes="csv tsv",
    suffix_decides=True,
)

FORMATS: tuple[Format, ...] = (
    HTML,
    BinaryFormat(
        name="pdf",
        title="PDF",
        reader="pdf.document:read_pdf",
        media_types="application/pdf",
        suffixes="pdf",
        magic=rb"\s*%PDF-",
        needs_magic=True,
    ),
    BinaryFormat(
        name="office",
        title="Word, Excel, PowerPoint, OpenDocument, EPUB",
        reader="office.document:read_office",
        media_types=r"application/(vnd\.(openxmlformats|oasis|ms-excel|ms-word).*|epub\+zip)",
        suffixes="docx docm xlsx xlsm xls pptx ppsx odt ods odp epub",
        magic=rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf",
        needs_magic=True,
    ),
    CSV,
    TEXT,
    TextFormat(
        name="markdown",
        title="Markdown",
        reader="text:read_markdown",
        media_types="text/(x-)?markdown",
        suffixes="md markdown",
        crawled_as="text",
        suffix_decides=True,
        max_bytes=limits.MARKDOWN_BYTES,
    ),
    TextFormat(
        name="json",
        title="JSON",
        reader="data:read_json",
        media_types=".*[/+]json",
        suffixes="json",
        opening=r"\s*[{\[]",
        suffix_decides=True,
        separators="\n\r,",
    ),
    TextFormat(
        name="feed",
        title="feeds",
        reader="feeds:read_feed",
        media_types=r"application/(x-)?(rss|atom|rdf)\+xml",
        suffixes="rss atom",
        opening=r"(?s)\s*(<[?!][^>]*>\s*)*<(rss|(\w+:)?feed|rdf:RDF)\b",
        max_bytes=20 * limits.MB,
    ),
    TextFormat(
        name="captions",
        title="captions",
        reader="captions:read_captions",
        media_types="text/(vtt|srt)|application/x-subrip",
        suffixes="vtt srt",
        opening=r"\s*(WEBVTT\b|\d+\s+[\d:,.]+ *--> *\d)",
    ),
    BinaryFormat(
        name="image",
        title="images",
        reader="ocr:read_picture",
        media_types="image/(?!.*svg).*",
        suffixes="png jpg jpeg gif webp tif tiff bmp",
        magic=rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*",
    ),
    BinaryFormat(
        name="audio",
        title="audio",
        reader="speech:read_recording",
        media_types="audio/.*",
        suffixes="mp3 wav m4a ogg oga flac opus",
        magic=rb"ID3[\2-\4]|OggS\0|fLaC|RIFF....WAVE",
    ),
    BinaryFormat(
        name="video",
        title="video",
        reader="speech:read_recording",
        media_types="video/.*",
        suffixes="mp4 webm mov mkv avi",
        magic=rb"\x1aE\xdf\xa3|\0...ftyp",
    ),
)

READABLE = f"Convert it to a format that ScrapeMind reads: {', '.join(f.title for f in FORMATS)}."
FORMAT_BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes.split()}
CONTENT_TYPE_BY_SUFFIX = {
    suffix: entry.crawled_as or entry.name for suffix, entry in FORMAT_BY_SUFFIX.items()
}
CONTENT_TYPES = tuple(dict.fromkeys(CONTENT_TYPE_BY_SUFFIX.values()))
"""What a scope's `content_types` may name."""


def content_type_of(media_type: str) -> str | None:
    """Which of `CONTENT_TYPES` a media type is, on any system."""
    labelled = (entry for entry in FORMATS if re.fullmatch(entry.media_types, media_type))
    entry = TEXT if media_type == "text/plain" else next(labelled, None)
    return (entry.crawled_as or entry.name) if entry else None
