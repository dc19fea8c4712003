"""Reads sitemaps, sitemap indexes and RSS or Atom feeds, within bounds and without entities."""

import codecs
import contextlib
import zlib
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.parsers import expat

MAX_BYTES = 50 << 20  # Both limits are those of the sitemap protocol.
MAX_URLS = 50_000
MAX_NESTING = 50

_RECORDS = {"url", "sitemap", "item", "entry"}
_DATES = {"lastmod", "updated", "pubdate"}


@dataclass(slots=True)
class Listing:
    pages: dict[str, str] = field(default_factory=dict)
    """Each URL, with the date given for its last change, as written."""
    sitemaps: list[str] = field(default_factory=list)
    failed: bool = False
    """It could not be read just now, which is not to say that it is missing."""
    retry_after: float | None = None


class _Enough(Exception):
    """The rest of the document is not to be read."""


def parse_listing(body: bytes, url: str) -> Listing:
    """What a document lists. A damaged one gives what came before the damage."""
    listing = Listing()
    with contextlib.suppress(zlib.error, expat.ExpatError, _Enough, ValueError, LookupError):
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        body = body.removeprefix(codecs.BOM_UTF8).lstrip()
        if body.startswith(b"http"):
            listing.pages = dict.fromkeys(body.decode(errors="replace").split()[:MAX_URLS], "")
        else:
            _Parser(listing, url).read(body)
    return listing


class _Parser:
    def __init__(self, listing: Listing, url: str) -> None:
        self._listing, self._url = listing, url
        self._open: list[str] = []
        self._text: list[str] = []
        self._link = self._date = ""

    def read(self, body: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse
        parser.Parse(body, True)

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
        if self._link:
            with contextlib.suppress(ValueError):
                link = urljoin(self._url, self._link)
                if is_sitemap:
                    self._listing.sitemaps.append(link)
                else:
                    self._listing.pages[link] = self._date
        self._link = self._date = ""
        if len(self._listing.pages) + len(self._listing.sitemaps) >= MAX_URLS:
            raise _Enough
