"""The ZIP archive of XML parts that all these formats are."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from html.entities import name2codepoint
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from scrapemind.reading.formats.isolation import FileError

UNPACKED_MEGABYTES = 500
_ENTITY = re.compile(rb"&(\w+);")
_PREFIX = re.compile(rb'xmlns:(?!ns\d)(\w+)="([^"]+)"')


class Package:
    """What is changed in a part's tree is there in `saved`."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        # `zipfile` inflates no part beyond its stated size.
        if sum(part.file_size for part in self._archive.infolist()) > UNPACKED_MEGABYTES * 10**6:
            what = f"an archive that unpacks to more than {UNPACKED_MEGABYTES} MB"
            raise FileError("limit", what, "Try a part of it.")
        self._names = self._archive.namelist()
        self._trees: dict[str, Element] = {}

    def names(self, pattern: str) -> list[str]:
        return [name for name in self._names if re.fullmatch(pattern, name, re.IGNORECASE)]

    def holds(self, name: str, pattern: bytes) -> bool:
        """A look that is far cheaper than parsing."""
        return bool(re.search(pattern, self._archive.read(name)))

    def tree(self, name: str) -> Element:
        """An empty element if there is no such part."""
        if name not in self._archive.NameToInfo:
            return Element("absent")
        if name not in self._trees:
            source = _ENTITY.sub(_numbered, self._archive.read(name))
            # `mc:Choice` names namespaces by their prefixes, so those must stay.
            for prefix, uri in _PREFIX.findall(source[:10_000]):
                ElementTree.register_namespace(prefix.decode(), uri.decode())
            self._trees[name] = ElementTree.fromstring(source)
        return self._trees[name]

    def relationships(self, name: str) -> Element:
        folder, file = posixpath.split(name)
        return self.tree(f"{folder}/_rels/{file}.rels")

    def related(self, name: str, kind: str) -> Iterator[Element]:
        """The parts of one kind that a part refers to."""
        for link in self.relationships(name):
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(name), link.get("Target", ""))
                yield self.tree(posixpath.normpath(path)[1:])

    def saved(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in dict.fromkeys(self._names):
                if name in self._trees:
                    archive.writestr(name, ElementTree.tostring(self._trees[name], "utf-8"))
                else:
                    archive.writestr(name, self._archive.read(name))
        return file.getvalue()


def _numbered(entity: re.Match[bytes]) -> bytes:
    """E-books use HTML's named characters, which XML does not know."""
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute by its local name, since each format has several sets of namespaces."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), default)


def is_on(element: Element | None) -> bool:
    """Whether a switch such as `<w:vanish/>` is there and not turned off."""
    return element is not None and attribute(element, "val") not in ("0", "false", "off")


def text_of(element: Element) -> str:
    return "".join(part.text or "" for part in element.iterfind(".//{*}t"))


def empty(element: Element) -> None:
    """Take out all that an element holds, and leave the text that follows it."""
    element[:], element.text = [], None
