"""From a model's drafts to an outcome: check each, and give the answer or the reason for none."""

from collections.abc import Iterator
from dataclasses import replace

from scrapemind.answering.check import check
from scrapemind.answering.check.quotes import locate
from scrapemind.answering.check.sameness import asks_in_the_pages_words
from scrapemind.answering.draft import Draft, Drafts, Question
from scrapemind.answering.drafters.local.drafter import closest_excerpts
from scrapemind.answering.evidence import Evidence
from scrapemind.answering.wording.excerpts import Excerpt, excerpt
from scrapemind.answering.wording.findings import PageAnswer, findings_of, remarks_on, spoken
from scrapemind.context import CallContext
from scrapemind.results import Answer, Quote, Status
from scrapemind.retrieval.retrieve import Retrieval

_PROBABLY = "The answer is probably in the passage shown, but the model could not confirm it."
_WHOLE_PAGE = (
    "This needs the whole {place}, and only the closest passages were read. Ask about one part"
)


def check_drafts(
    drafts: Drafts, question: Question, retrieval: Retrieval, context: CallContext
) -> Answer:
    if chosen := next((draft.excerpts for draft in drafts.each if draft.excerpts), None):
        retrieval = retrieval.led_by(chosen[0].pieces[0].chunk)
    evidence = Evidence(question.text, retrieval)
    checks = [
        (draft, check(draft, drafts.chunks, question.text, retrieval.pages))
        for draft in (replace(one, key="") if one.count else one for one in drafts.each)
        if draft.verdict == "answer"
    ]
    findings = [
        finding
        for draft, checked in checks
        if not checked.fault
        for finding in findings_of(draft, checked.text, checked.excerpts, question.text)
    ]
    if findings:
        answer = _answered(findings, evidence, retrieval)
        counts = {draft.count for draft, checked in checks if not checked.fault}
        if counts != {None}:
            answer = replace(answer, value=None, count=None if len(counts) > 1 else counts.pop())
    else:
        status, why = _withheld(drafts, question, retrieval)
        answer = Answer(
            status="undecided" if checks else status,
            question="",
            message=checks[0][1].fault if checks else why,
            related=related_quotes(drafts, question.text, retrieval, evidence, context),
        )
    return replace(
        answer,
        question=question.typed,
        message=" ".join(filter(None, [answer.message, *retrieval.gaps, drafts.note])),
        model=drafts.model.name,
        chunks=evidence.chunks,
        sources=retrieval.sources,
        model_failed=drafts.failed,
    )


def _answered(findings: list[PageAnswer], evidence: Evidence, retrieval: Retrieval) -> Answer:
    """A value or a yes or no is given only if every page that answers agrees on it."""
    several = len(retrieval.sources) > 1 and not retrieval.is_site
    text = spoken(findings, names_pages=several or len(findings) > 1)
    excerpts = [(one, finding.key) for finding in findings for one in finding.excerpts]
    quotes = [quote for one, key in excerpts for quote in evidence.quotes(one, key)]
    context = [quote for one, _ in excerpts for quote in evidence.context(one, text)]
    first, agree = findings[0], all(findings[0].agrees_with(other) for other in findings)
    quotes += [one for n, one in enumerate(context) if one not in context[:n]]
    is_quoted = any(first.value and first.value in quote.text for quote in quotes)
    return Answer(
        status="answered",
        question="",
        answer=text,
        value=first.value if agree and is_quoted else None,
        yes_no=first.yes_no if agree else None,
        message=" ".join(remarks_on(findings, retrieval.sources, asked_each=several)),
        quotes=quotes,
    )


def _withheld(drafts: Drafts, question: Question, retrieval: Retrieval) -> tuple[Status, str]:
    place = "site" if retrieval.is_site else "pages" if len(retrieval.sources) > 1 else "page"
    for draft in sorted(drafts.each, key=lambda draft: bool(draft.remark)):
        match draft.verdict:
            case "needs_whole_page":
                more = "." if drafts.model.is_remote else ", or use a chat model such as Gemini."
                return "undecided", _WHOLE_PAGE.format(place=place) + more
            case "ambiguous":
                is_safe = asks_in_the_pages_words(draft.text, drafts.chunks)
                return "undecided", draft.text if is_safe else "Which of these do you mean?"
            case "unsure":
                return "undecided", draft.remark or _PROBABLY
    if retrieval.gaps:
        return "undecided", "It is not in what was read, but it may be in the rest."
    if question.text != question.typed and not drafts.model.is_remote:
        return "undecided", "Nothing was found, but the question was guessed at. Ask it in full."
    return "not_found", f"Could not find this on the {place}."


def related_quotes(
    drafts: Drafts, question: str, retrieval: Retrieval, evidence: Evidence, context: CallContext
) -> list[Quote]:
    """What the model pointed at, those in doubt first; then what search came closest with."""

    def closest() -> Iterator[tuple[Excerpt, str]]:
        for draft in sorted(drafts.each, key=lambda draft: draft.verdict == "absent"):
            yield from ((one, draft.key) for one in _pointed_at(draft, drafts))
        if drafts.model.is_remote and drafts.chunks:
            yield from ((one, "") for one in closest_excerpts(question, retrieval, context))

    return evidence.related(closest())


def _pointed_at(draft: Draft, drafts: Drafts) -> list[Excerpt]:
    places = filter(None, (locate(one, drafts.chunks) for one in draft.citations))
    return [*draft.excerpts, *(excerpt("statement", place.statements) for place in places)]
