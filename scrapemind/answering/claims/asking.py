"""A statement, or "is it true that…", that was given to `ask`."""

from scrapemind.answering.claims.grammar import claim_in
from scrapemind.answering.claims.outcome import verdict_on
from scrapemind.context import CallContext
from scrapemind.freshness.targets import Corpus
from scrapemind.results import Answer, YesNo

_YES_OR_NO: dict[str, YesNo] = {"supported": "yes", "contradicted": "no"}


def answer_statement(question: str, corpus: Corpus, context: CallContext) -> Answer | None:
    """The verdict as a yes or a no with its quotes; None if the question states nothing."""
    if not (claim := claim_in(question)):
        return None
    result = verdict_on(claim, corpus, context)
    yes_no = _YES_OR_NO.get(result.status)
    said = "\n".join(quote.text for quote in result.quotes if not quote.context)
    return Answer(
        status="answered" if result.status in ("supported", "contradicted") else result.status,
        question=question,
        answer=f"{yes_no.title()}. {said}" if yes_no else None,
        yes_no=yes_no,
        message=result.message,
        model=result.model,
        quotes=result.quotes if yes_no else [],
        related=result.related if yes_no else result.quotes or result.related,
        chunks=result.chunks,
        sources=result.sources,
        model_failed=result.model_failed,
    )
