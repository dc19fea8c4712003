"""Turn chunks, and excerpts of them, into what a result shows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.chunking.statements import Statement
from scrapemind.passage_links import passage_link, place
from scrapemind.results import FoundChunk, Quote
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.text.tokens import is_content, key_span, meaning, stem, tokenize

_RELATED = 3


def shown(found: Found) -> list[FoundChunk]:
    return [
        FoundChunk(
            id=chunk.id,
            url=chunk.url,
            title=chunk.title,
            heading_path=chunk.heading_path,
            language=chunk.language,
            fetched_at=chunk.fetched_at,
            text=chunk.text,
            score=found.score_of(chunk),
            layout=[(part.kind, part.start, part.end) for part in chunk.parts],
        )
        for chunk in found.chunks
    ]


class Evidence:
    """Makes the quotes of one result. A chunk that search did not find joins those shown."""

    def __init__(self, question: str, retrieval: Retrieval) -> None:
        self._question, self._retrieval = question, retrieval
        self._chunks = {chunk.id: chunk for chunk in retrieval.found.chunks}

    @property
    def chunks(self) -> list[FoundChunk]:
        return shown(replace(self._retrieval.found, chunks=list(self._chunks.values())))

    def quotes(self, excerpt: Excerpt, key: str = "") -> list[Quote]:
        """One for each unbroken run. The key is marked, or else the question's words."""
        runs = list(_runs(excerpt))
        has_key = any(key_span(run.text, key) for run in runs)
        return [
            self._quote(run, key_span(run.text, key) if has_key else self._shared(run))
            for run in runs
        ]

    def related(self, closest: Iterable[tuple[Excerpt, str]]) -> list[Quote]:
        """The first few that do not repeat each other, of excerpts with their keys."""
        related: list[Quote] = []
        for excerpt, key in closest:
            quote = self.quotes(excerpt, key)[0]
            if not any(other.text in quote.text or quote.text in other.text for other in related):
                related.append(quote)
            if len(related) == _RELATED:
                break
        return related

    def context(self, excerpt: Excerpt, answer: str) -> list[Quote]:
        """The headings, lead-in and table header that an answer draws on."""
        first = excerpt.pieces[0]
        above = dict.fromkeys([*first.chunk.context(first.start), *first.labels])
        labels = [Statement(first.chunk, part, part.start, part.end) for part in above]
        return [
            replace(self._quote(label, []), context=True)
            for label in labels
            if label.part.kind == "header" or label.body.rstrip(":. ")[-40:] in answer
        ]

    def _quote(self, run: Statement, marks: list[tuple[int, int]]) -> Quote:
        chunk = self._chunks.setdefault(run.chunk.id, run.chunk)
        earlier = self._retrieval.pages.of(chunk).text_before(run)
        return Quote(
            text=run.text,
            chunk=list(self._chunks).index(chunk.id),
            start=run.start,
            url=passage_link(chunk.url, run.part.anchor, run.text, earlier),
            place=place(run.part.anchor),
            heading_path=chunk.path_at(run.start),
            marks=marks,
            voice=run.part.voice,
        )

    def _shared(self, run: Statement) -> list[tuple[int, int]]:
        text, tag = run.text, run.chunk.language
        wanted, marks = meaning(self._question, tag), list[tuple[int, int]]()
        for token in tokenize(text):
            if is_content(token, tag) and stem(token.value, tag) in wanted:
                adjoins = marks and text[marks[-1][1] : token.start] in (" ", "-", "")
                marks.append((marks.pop()[0] if adjoins else token.start, token.end))
        return marks


def _runs(excerpt: Excerpt) -> Iterator[Statement]:
    """Whole parts that follow one another in a chunk make one run."""
    for _, group in groupby(excerpt.pieces, key=lambda piece: piece.chunk.id):
        run, *pieces = group
        last = run
        for piece in pieces:
            parts = piece.chunk.parts
            adjoins = last.end == last.part.end and piece.start == piece.part.start
            if adjoins and parts.index(piece.part) == parts.index(last.part) + 1:
                run = replace(run, end=piece.end)
            else:
                yield run
                run = piece
            last = piece
        yield run
