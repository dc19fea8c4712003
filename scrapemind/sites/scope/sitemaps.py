"""Reads sitemaps, sitemap indexes and RSS or Atom feeds, within bounds and without entities."""

import codecs
import contextlib
import re
import zlib
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.parsers import expat

MAX_BYTES = 50 << 20  # Both limits are those of the sitemap protocol.
MAX_URLS = 50_000
MAX_NESTING = 50
MAX_FAULTS = 100

_RECORDS = {"url", "sitemap", "item", "entry"}
_DATES = {"lastmod", "updated", "pubdate"}
_RECORD_START = re.compile(rb"<(?:\w+:)?(?:url|sitemap|item|entry)[\s>]")
_CDATA_OR_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)


@dataclass(slots=True)
class Listing:
    pages: dict[str, str] = field(default_factory=dict)
    """Each URL, with the date given for its last change, as written."""
    sitemaps: list[str] = field(default_factory=list)
    failed: bool = False
    """It could not be read just now, which is not to say that it is missing."""
    partial: bool = False
    """It is damaged or over a limit, and may list more."""
    retry_after: float | None = None


class _Enough(Exception):
    """The rest of the document is not to be read."""


def parse_listing(body: bytes, url: str) -> Listing:
    """What a document lists. A fault in its XML costs only the record that it is in."""
    listing = Listing()
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        body = body.removeprefix(codecs.BOM_UTF8).lstrip()
        if body.startswith(b"http"):
            lines = body.decode(errors="replace").split()
            listing.pages = dict.fromkeys(lines[:MAX_URLS], "")
            listing.partial = len(lines) > MAX_URLS
        elif _Parser(listing, url).read(body) is not None and _RECORD_START.search(body):
            listing = Listing()
            _read_damaged(body, url, listing)
    except (zlib.error, _Enough, ValueError, LookupError):
        listing.partial = bool(_RECORD_START.search(body))  # Many sites serve a web page here.
    return listing


def _read_damaged(body: bytes, url: str, listing: Listing) -> None:
    body = _CDATA_OR_BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", body)
    for _ in range(MAX_FAULTS):
        if (fault := _Parser(listing, url).read(body)) is None:
            return
        listing.partial = True
        if not (record := _RECORD_START.search(body, fault)):
            return
        body = b"<rest>" + body[record.start() :]


class _Parser:
    def __init__(self, listing: Listing, url: str) -> None:
        self._listing, self._url = listing, url
        self._open: list[str] = []
        self._text: list[str] = []
        self._link = self._date = ""

    def read(self, body: bytes) -> int | None:
        """Returns the place of the fault at which it stopped, if there is one."""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse
        try:
            parser.Parse(body, True)
        except expat.ExpatError:
            return parser.ErrorByteIndex
        return None

    def _refuse(self, *_: object) -> None:
        raise _Enough

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_NESTING:
            raise _Enough
        name = name.rpartition(":")[2].lower()
        if name == "link" and self._in_record() and attributes.get("rel") in (None, "alternate"):
            self._link = self._link or attributes.get("href", "")
        self._open.append(name)
        self._text.clear()

    def _end(self, _: str) -> None:
        name, text = self._open.pop(), "".join(self._text).strip()
        if name in _RECORDS:
            self._add(is_sitemap=name == "sitemap")
        elif self._in_record() and (name == "loc" or (name == "link" and not self._link)):
            self._link = text
        elif self._in_record() and name in _DATES:
            self._date = text[:40]

    def _in_record(self) -> bool:
        return bool(self._open) and self._open[-1] in _RECORDS

    def _add(self, *, is_sitemap: bool) -> None:
        if len(self._listing.pages) + len(self._listing.sitemaps) >= MAX_URLS:
            raise _Enough
        if self._link:
            with contextlib.suppress(ValueError):
                link = urljoin(self._url, self._link)
                if is_sitemap:
                    self._listing.sitemaps.append(link)
                else:
                    self._listing.pages[link] = self._date
        self._link = self._date = ""
