"""An export, read back as another program would read it."""

import csv
import json
from pathlib import Path

from scrapemind.reading import read
from scrapemind.store import Collection, Store
from tests.support.stored import index


def tree(path):
    files = (file for file in Path(path).rglob("*") if file.is_file())
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def keep(settings, page):
    """Store a page, or the page at a URL, as asking about it would."""
    page = read(page, settings=settings) if isinstance(page, str) else page
    with Store(settings) as store:
        index(store, Collection.page(page.url), page)
    return page.url


class Folder:
    def __init__(self, result):
        self.result, self.path = result, result.folder

    def text(self, name):
        return (self.path / name).read_text("utf-8")

    def json(self, name):
        return json.loads(self.text(name))

    def lines(self, name):
        return [json.loads(line) for line in self.text(name).splitlines()]

    def rows(self, name):
        return list(csv.DictReader(self.text(name).splitlines()))

    def pages(self):
        pages = (self.json(f"pages/{file.name}") for file in (self.path / "pages").glob("*.json"))
        return {page["url"]: page for page in pages}

    def snapshot(self, url):
        return self.text(self.pages()[url]["snapshot"])

    def holding(self, text):
        return sorted(name for name, data in tree(self.path).items() if text.encode() in data)
