"""From the judgements on a claim's parts to its verdict, with quotes and marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scrapemind.answering.claims.grammar import parts
from scrapemind.answering.claims.judgement import Judgement, Leaning
from scrapemind.answering.claims.judges import JudgedPart, is_hearsay, judge
from scrapemind.answering.claims.results import Verification
from scrapemind.answering.evidence import Evidence
from scrapemind.answering.wording.findings import stale_notes
from scrapemind.context import CallContext
from scrapemind.freshness.targets import Corpus
from scrapemind.results import Quote
from scrapemind.retrieval.retrieve import retrieve
from scrapemind.text.sentences import Span

_MOST_PARTS = 6
_UNSURE = "The passage shown may decide this, but the model could not confirm it."


def verdict_on(claim: str, corpus: Corpus, context: CallContext) -> Verification:
    """Each part is searched for and judged on its own."""
    if not corpus.collections:
        why = corpus.why_unreadable
        return Verification(status="unreadable", claim=claim, message=why, sources=corpus.failures)
    clauses = parts(claim)
    judged = [
        judge(part, retrieve(part, corpus, context), context)
        for part in (clauses if len(clauses) <= _MOST_PARTS else [claim])
    ]
    status = combined([part.status for part in judged])
    evidence = Evidence(claim, judged[0].retrieval)
    deciding = [
        (part, verdict)
        for part in judged
        for verdict in part.verdicts
        if part.status == status != "undecided" or (part.is_disputed and status == "undecided")
    ]
    sides, marks = list[tuple[Quote, bool]](), list[Span]()
    for part, verdict in deciding:
        made, differing = _quotes(claim, part, verdict, evidence)
        sides += [(one, verdict.status == "contradicted" and not one.context) for one in made]
        marks += differing
    quotes, against = _each_once(sides)
    related = [] if quotes else _related(judged, evidence)
    sources = {source.url: source for part in judged for source in part.retrieval.sources}
    return Verification(
        status=status,
        claim=claim,
        marks=sorted(set(marks)),
        message=" ".join(dict.fromkeys(filter(None, _remarks(status, judged)))),
        model=judged[0].model.name,
        quotes=quotes,
        against=against,
        related=related,
        chunks=evidence.chunks,
        sources=list(sources.values()),
        model_failed=any(part.failure for part in judged),
    )


def combined(statuses: Sequence[Leaning]) -> Leaning:
    """One false part makes a claim false, and it is true only if all are."""
    if "contradicted" in statuses:
        return "contradicted"
    return statuses[0] if len(set(statuses)) == 1 else "undecided"


def _quotes(
    claim: str, part: JudgedPart, verdict: Judgement, evidence: Evidence
) -> tuple[list[Quote], list[Span]]:
    """The quotes of one verdict, and the words of the claim that they contradict."""
    quotes = [quote for one in verdict.excerpts for quote in evidence.quotes(one)]
    compared = verdict.beside(part.claim, part.retrieval.language)
    above = compared.telling_labels
    headers = [quote for one in verdict.excerpts for quote in evidence.context(one, above)]
    if verdict.status == "supported":
        return quotes + headers, []
    ours, theirs = compared.differences()
    marked = [replace(quote, marks=_places(theirs, quote.text)) for quote in quotes]
    return marked + headers, list(_in_whole(ours, part.claim, claim))


def _each_once(sides: list[tuple[Quote, bool]]) -> tuple[list[Quote], list[int]]:
    """The quotes, and which of them contradict. One that supports gives way to one around it."""
    supporting = [quote for quote, is_against in sides if not is_against]
    quotes, against = list[Quote](), list[int]()
    for quote, is_against in sides:
        if quote not in quotes and (is_against or not any(_wraps(o, quote) for o in supporting)):
            against += [len(quotes)] * is_against
            quotes.append(quote)
    return quotes, against


def _wraps(outer: Quote, inner: Quote) -> bool:
    room = len(outer.text) - len(inner.text)
    return outer.chunk == inner.chunk and room > 0 and 0 <= inner.start - outer.start <= room


def _places(phrases: Sequence[str], text: str) -> list[Span]:
    found = (re.search(rf"(?<![\w.,]){re.escape(one)}(?!\w|[.,]\d)", text) for one in phrases)
    return sorted({match.span() for match in found if match})


def _in_whole(spans: Sequence[Span], part: str, claim: str) -> Iterator[Span]:
    """A part ends as it does in the claim, but may start with a borrowed subject."""
    for start, end in spans:
        tail = part[start:].rstrip(".") or part[start:end]
        if (at := claim.find(tail)) >= 0 or (at := claim.find(part[start:end])) >= 0:
            yield at, at + end - start


def _related(judged: Sequence[JudgedPart], evidence: Evidence) -> list[Quote]:
    """The closest passage for each part and page first, and then the next closest."""
    judgements = sorted(
        (one for part in judged for one in part.judgements),
        key=lambda one: ("undecided", "supported", "contradicted", "not_found").index(one.status),
    )
    ranked = [pair for one in judgements for pair in enumerate(one.excerpts)]
    return evidence.related((one, "") for _, one in sorted(ranked, key=lambda pair: pair[0]))


def _remarks(status: Leaning, judged: Sequence[JudgedPart]) -> Iterator[str]:
    is_whole = len({part.status for part in judged}) == 1
    for part in judged:
        if not is_whole and status != "contradicted":
            yield f"“{part.claim.rstrip('.')}”: {_why(part) or 'This is supported.'}"
        elif part.status == status:
            yield _why(part)
    for part in judged:
        yield from (*part.retrieval.gaps, part.failure)
        yield from stale_notes(part.retrieval.sources)


def _why(part: JudgedPart) -> str:
    retrieval = part.retrieval
    doubts = [one for one in part.judgements if one.status == "undecided"]
    if part.is_disputed:
        return "The sources disagree, so both are shown."
    if part.verdicts:
        first = part.verdicts[0]
        voice = first.excerpts[0].pieces[0].part.voice
        said = (
            f"This comes from {'an' if voice == 'example' else 'a'} {voice}, not the page itself."
        )
        return said if is_hearsay(first, part.claim) else ""
    if doubts:
        return next((one.remark for one in doubts if one.remark), "" if part.failure else _UNSURE)
    if retrieval.gaps:
        return "It is not in what was read, but it may be in the rest."
    place = "site" if retrieval.is_site else "pages" if len(retrieval.sources) > 1 else "page"
    return f"Could not find this on the {place}."
