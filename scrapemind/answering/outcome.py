"""From a model's drafts to an outcome: check each, and give the answer or the reason for none."""

from dataclasses import replace

from scrapemind.answering import evidence
from scrapemind.answering.check import Span, check, locate
from scrapemind.answering.draft import Draft, Drafts, Question
from scrapemind.answering.drafters.local import closest_statements
from scrapemind.chunking.chunks import Chunk
from scrapemind.context import CallContext
from scrapemind.results import Answer, Quote, Source, Status
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.text.tokens import meaning

RELATED = 3
_UNSURE = "The answer may be in the passage shown, but the model could not confirm it."
_WHOLE_PAGE = (
    "This needs the whole {place}, and only the closest passages were read. Ask about one part"
)


def check_drafts(
    drafts: Drafts, question: Question, retrieval: Retrieval, context: CallContext
) -> Answer:
    read, shown = drafts.chunks, list(retrieval.found.chunks)
    checks = [(d, check(d, read, question.text)) for d in drafts.each if d.verdict == "answer"]
    passed = [(draft, checked) for draft, checked in checks if not checked.fault]
    quotes = [
        _quote(span, read[span.chunk], shown, question, draft.key)
        for draft, checked in passed
        for span in checked.spans
    ]
    related = [] if passed else _related(drafts, question, retrieval, shown, context)
    answers = _distinct([draft for draft, _ in passed])
    status: Status = "answered"
    if passed:
        message = _whence(quotes, shown, retrieval.sources, differ=len(answers) > 1)
    elif checks:
        status, message = "undecided", checks[0][1].fault
    else:
        status, message = _withheld(drafts, retrieval)
    return Answer(
        status=status,
        question=question.typed,
        answer="\n".join(answers) or None,
        message=" ".join(filter(None, [message, *retrieval.gaps, drafts.note])),
        model=drafts.model.name,
        quotes=quotes,
        related=related,
        chunks=evidence.shown(replace(retrieval.found, chunks=shown)),
        sources=retrieval.sources,
        model_failed=drafts.failed,
    )


def _withheld(drafts: Drafts, retrieval: Retrieval) -> tuple[Status, str]:
    place = "site" if retrieval.is_site else "pages" if len(drafts.each) > 1 else "page"
    for draft in drafts.each:
        if draft.verdict == "needs_whole_page":
            more = "." if drafts.model.is_remote else ", or use a chat model such as Gemini."
            return "undecided", _WHOLE_PAGE.format(place=place) + more
        if draft.verdict != "absent":
            return "undecided", draft.text or _UNSURE
    if retrieval.gaps:
        return "undecided", "It is not in what was read, but it may be in the rest."
    return "not_found", f"Could not find this on the {place}."


def _related(
    drafts: Drafts,
    question: Question,
    retrieval: Retrieval,
    shown: list[Chunk],
    context: CallContext,
) -> list[Quote]:
    """What the model pointed at, those in doubt first; then what search came closest with."""
    ordered = sorted(drafts.each, key=lambda draft: draft.verdict == "absent")
    cited = [(one, drafts.chunks, draft.key) for draft in ordered for one in draft.citations]
    if drafts.model.is_remote and drafts.chunks:
        closest = closest_statements(question.text, retrieval, context)
        cited += [(citation, retrieval.found.chunks, "") for citation in closest]
    related: list[Quote] = []
    for citation, chunks, key in cited:
        span = locate(citation, chunks) if len(related) < RELATED else None
        if span and not any(q.text in span.text or span.text in q.text for q in related):
            related.append(_quote(span, chunks[span.chunk], shown, question, key))
    return related


def _quote(span: Span, chunk: Chunk, shown: list[Chunk], question: Question, key: str) -> Quote:
    """A chunk that search did not find is added to those shown."""
    if chunk.id not in (ids := [other.id for other in shown]):
        shown.append(chunk)
    index = [*ids, chunk.id].index(chunk.id)
    return evidence.quote(replace(span, chunk=index), chunk, question.text, key)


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
