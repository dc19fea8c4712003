"""From retrieved chunks to an outcome: have a model draft an answer, and check it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scrapemind.answering import evidence
from scrapemind.answering.check import Span, check, locate
from scrapemind.answering.choice import choose_model, is_remote
from scrapemind.answering.draft import Citation, Draft
from scrapemind.answering.local import LocalModel
from scrapemind.chunking.chunks import Chunk
from scrapemind.errors import ModelError
from scrapemind.results import Answer, Quote, Source, Status
from scrapemind.retrieval.retriever import Retrieval, Retriever
from scrapemind.store import Collection
from scrapemind.text.questions import needs_whole_page
from scrapemind.text.tokens import meaning

RELATED = 3
_UNSURE = "The answer may be in the passage shown, but the model could not confirm it."
_WHOLE_PAGE = (
    "This needs the whole {place}, and only the closest passages were read. Ask about one part"
)


@dataclass(frozen=True, slots=True)
class Responder:
    """Answers one question. `question` stands alone; `typed` may lean on `earlier` ones."""

    question: str
    typed: str
    earlier: Sequence[str]
    retrieval: Retrieval
    retriever: Retriever

    def respond(self) -> Answer:
        settings = self.retriever.store.settings
        model = choose_model(settings, self.retrieval.public)
        if not self.retrieval.found.chunks:  # No keyword matched, and there are no vectors yet.
            return self._conclude(model, [])
        if not is_remote(model):
            return self._ask_locally(model)
        try:
            return self._ask_chat(model)
        except ModelError as error:
            if settings.model != "auto":
                return replace(
                    self._conclude(model, [Draft("unsure", str(error))]), model_failed=True
                )
            local = self._ask_locally("local")
            note = f"Gemini failed, so the local model was asked. {error}"
            return replace(local, message=f"{local.message} {note}".strip(), model_failed=True)

    def _local(self, model: str) -> LocalModel:
        retriever = self.retriever
        return LocalModel(model, retriever.store.settings, retriever.progress)

    def _ask_locally(self, model: str) -> Answer:
        """Several pages are read one by one, so that one cannot hide that another disagrees."""
        found, local = self.retrieval.found, self._local(model)
        urls = dict.fromkeys(chunk.url for chunk in found.chunks)
        views = [found] if self.retrieval.is_site else [found.on_page(url) for url in urls]
        language = self.retrieval.language
        return self._conclude(model, [local.draft(self.question, v, language) for v in views])

    def _ask_chat(self, model: str) -> Answer:
        from scrapemind.answering.chat import draft_answer

        def draft(chunks: list[Chunk], whole_page: bool) -> Draft:
            return draft_answer(
                *(self.typed, chunks),
                earlier=self.earlier,
                whole_page=whole_page,
                model=model,
                settings=self.retriever.store.settings,
                meter=self.retriever.meter,
                progress=self.retriever.progress,
            )

        first = Draft("needs_whole_page")
        if not needs_whole_page(self.question):
            first = draft(self.retrieval.found.chunks, False)
        if first.verdict != "needs_whole_page" or self.retrieval.is_site or self.retrieval.gaps:
            return self._conclude(model, [first])
        store, as_of = self.retriever.store, self.retriever.as_of
        pages = (Collection.page(source.url) for source in self.retrieval.sources)
        chunks = [chunk for page in pages for chunk in store.chunks(page, as_of=as_of)]
        return self._conclude(model, [draft(chunks, True)], chunks)

    def _conclude(self, model: str, drafts: list[Draft], read: list[Chunk] | None = None) -> Answer:
        """`read` is what the drafts cite, if that is more than the chunks that search found."""
        found = self.retrieval.found
        read, shown = read or found.chunks, list(found.chunks)
        checks = [(d, check(d, read, self.question)) for d in drafts if d.verdict == "answer"]
        passed = [(draft, checked) for draft, checked in checks if not checked.fault]
        quotes = [
            self._quote(span, read[span.chunk], shown, draft.key)
            for draft, checked in passed
            for span in checked.spans
        ]
        related = [] if passed else self._related(model, drafts, read, shown)
        answers = _distinct([draft for draft, _ in passed])
        status: Status = "answered"
        if passed:
            message = _whence(quotes, shown, self.retrieval.sources, differ=len(answers) > 1)
        else:
            status, message = self._withheld(model, drafts, [c.fault for _, c in checks])
        return Answer(
            status=status,
            question=self.typed,
            answer="\n".join(answers) or None,
            message=" ".join(filter(None, [message, *self.retrieval.gaps])),
            model=model,
            quotes=quotes,
            related=related,
            chunks=[evidence.shown(chunk, found.score_of(chunk)) for chunk in shown],
        )

    def _withheld(self, model: str, drafts: list[Draft], faults: list[str]) -> tuple[Status, str]:
        place = "site" if self.retrieval.is_site else "pages" if len(drafts) > 1 else "page"
        if faults:
            return "undecided", faults[0]
        for draft in drafts:
            if draft.verdict == "needs_whole_page":
                more = "." if is_remote(model) else ", or use a chat model such as Gemini."
                return "undecided", _WHOLE_PAGE.format(place=place) + more
            if draft.verdict != "absent":
                return "undecided", draft.text or _UNSURE
        if self.retrieval.gaps:
            return "undecided", "It is not in what was read, but it may be in the rest."
        return "not_found", f"Could not find this on the {place}."

    def _related(
        self, model: str, drafts: list[Draft], read: list[Chunk], shown: list[Chunk]
    ) -> list[Quote]:
        """What the model pointed at, those in doubt first; then what search came closest with."""
        drafts = sorted(drafts, key=lambda draft: draft.verdict == "absent")
        cited = [(citation, read, draft.key) for draft in drafts for citation in draft.citations]
        if is_remote(model) and read:
            found, language = self.retrieval.found, self.retrieval.language
            nearby: list[Citation] = self._local("local").nearby(self.question, found, language)
            cited += [(citation, found.chunks, "") for citation in nearby]
        related: list[Quote] = []
        for citation, chunks, key in cited:
            span = locate(citation, chunks) if len(related) < RELATED else None
            if span and not any(q.text in span.text or span.text in q.text for q in related):
                related.append(self._quote(span, chunks[span.chunk], shown, key))
        return related

    def _quote(self, span: Span, chunk: Chunk, shown: list[Chunk], key: str) -> Quote:
        """A chunk that search did not find is added to those shown."""
        if chunk.id not in (ids := [other.id for other in shown]):
            shown.append(chunk)
        index = [*ids, chunk.id].index(chunk.id)
        return evidence.quote(replace(span, chunk=index), chunk, self.question, key)


def _distinct(drafts: list[Draft]) -> list[str]:
    """The answers, less those that only repeat an earlier one."""
    answers: dict[frozenset[str], str] = {}
    for draft in drafts:
        answers.setdefault(meaning(draft.key) or meaning(draft.text), draft.text)
    return list(answers.values())


def _whence(quotes: list[Quote], shown: list[Chunk], sources: list[Source], *, differ: bool) -> str:
    """For an answer from several pages, each with its date."""
    quoted = dict.fromkeys(shown[quote.chunk].url for quote in quotes)
    dates = {
        s.url: f"updated {s.updated[:10]}" if s.updated else f"read {s.fetched_at.date()}"
        for s in sources
    }
    pages = ", ".join(f"{url} ({dates[url]})" for url in quoted)
    lead = "The pages give different answers" if differ else "From several pages"
    return f"{lead}: {pages}." if len(quoted) > 1 else ""
