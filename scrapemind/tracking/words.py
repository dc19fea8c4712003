"""The words that an answer rests on, and whether the pages still have them."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache, partial
from typing import NamedTuple

from scrapemind.chunking.statements import Statement, prose, statements
from scrapemind.passage_links import passage_link
from scrapemind.results import Answer, Quote
from scrapemind.retrieval.pages import Pages
from scrapemind.store import Collection, Store
from scrapemind.store.prepared import text_hash
from scrapemind.tracking.results import TrackedQuote

_HEADING_CHARS = 80  # A chunk that repeats a heading may cut it short.
_COMPARED_CHARS = 400
_ALIKE = 0.6


class PlacedWords(NamedTuple):
    """A sentence, item or row under its headings, whatever its spacing and letter case."""

    page: str
    headings: str
    text: str

    @property
    def digest(self) -> int:
        return text_hash(f"{self.headings}\0{self.text}")


def placed(statement: Statement, value: str | None = None) -> PlacedWords:
    """Of a table's row, only its label and the cells with the value count, if those differ."""
    fields = statement.fields
    holders = [field for field in fields[1:] if value and value in field[1]]
    text = prose([fields[0], *holders]) if holders else statement.body
    headings = (label[:_HEADING_CHARS] for label in statement.chunk.path_at(statement.start))
    return PlacedWords(statement.chunk.url, _folded(" › ".join(headings)), _folded(text))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


class StoredWords:
    """What the pages of one collection say now."""

    def __init__(self, store: Store, collection: Collection) -> None:
        self._chunks = cache(partial(store.chunks, collection))
        self.page_info = partial(store.page_info, collection)

    def of(self, pages: Iterable[str]) -> Iterator[Statement]:
        for url in dict.fromkeys(pages):
            for chunk in self._chunks(url):
                yield from statements(chunk)

    def quoted(self, quote: Quote, answer: Answer) -> list[Statement]:
        found, end = answer.chunks[quote.chunk], quote.start + len(quote.text)
        chunks = (chunk for chunk in self._chunks(found.url) if chunk.id == found.id)
        every = (one for chunk in chunks for one in statements(chunk))
        return [one for one in every if one.start < end and quote.start < one.end]

    def missing(self, words: list[PlacedWords], value: str | None) -> list[PlacedWords]:
        standing = {placed(one, value) for one in self.of(one.page for one in words)}
        return [one for one in words if one not in standing]

    def in_place_of(self, lost: PlacedWords, known: set[int]) -> Statement | None:
        """The most alike of the new statements under its headings, or a very like one elsewhere."""

        def likeness(statement: Statement) -> tuple[bool, float]:
            words = placed(statement)
            old, new = (one.text[:_COMPARED_CHARS].split() for one in (lost, words))
            ratio = SequenceMatcher(None, old, new).ratio()
            return words.headings == lost.headings, ratio

        new = (one for one in self.of([lost.page]) if placed(one).digest not in known)
        best = max(new, key=likeness, default=None)
        return best if best and likeness(best) >= (False, _ALIKE) else None

    def quote(self, statement: Statement) -> TrackedQuote:
        chunk = statement.chunk
        earlier = Pages(self._chunks).of(chunk).text_before(statement)
        return TrackedQuote(
            text=statement.text,
            url=passage_link(chunk.url, statement.part.anchor, statement.text, earlier),
            page=chunk.url,
            heading_path=chunk.path_at(statement.start),
        )
