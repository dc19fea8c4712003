"""The whole pages that found chunks come from, for what runs past a chunk."""

from collections.abc import Callable

from scrapemind.chunking.chunks import Chunk
from scrapemind.chunking.structure import PageStructure


class Pages:
    """Each page is loaded once, when it is first needed."""

    def __init__(self, load: Callable[[str], list[Chunk]]) -> None:
        self._load = load
        self._pages: dict[str, PageStructure] = {}

    def at(self, url: str) -> PageStructure:
        if url not in self._pages:
            self._pages[url] = PageStructure(self._load(url))
        return self._pages[url]

    def of(self, chunk: Chunk) -> PageStructure:
        """If the page has been replaced since the search, the chunk stands for all of it."""
        page = self.at(chunk.url)
        return page if chunk.id in page.chunks else PageStructure([chunk])
