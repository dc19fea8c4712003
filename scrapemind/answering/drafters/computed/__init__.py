"""The cheapest, the largest, the earliest and "how many", worked out from all of a list's rows."""

from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.computed.counts import count
from scrapemind.answering.drafters.computed.extremes import extreme
from scrapemind.answering.drafters.computed.rows import listings
from scrapemind.answering.drafters.computed.task import Computation, task_of, words_of
from scrapemind.answering.drafters.local.shortlist import Relevance
from scrapemind.chunking.statements import statements
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found


def work_out(
    question: str, found: Found, pages: Pages, relevance: Relevance, *, is_whole: bool
) -> Draft | None:
    """From the page of the best passage. None leaves the question to a model."""
    if not found.passages or not (task := task_of(question)):
        return None
    candidates = listings(pages.of(found.passages[0].chunk))
    if task.measure == "count":
        return count(task, candidates, found, relevance, is_whole=is_whole)
    return None if _is_stated(task, found) else extreme(task, candidates, is_whole=is_whole)


def _is_stated(task: Computation, found: Found) -> bool:
    """A sentence has the question's superlative and all its words, so it may give the answer."""
    return bool(task.words) and any(
        task.phrase in one.text.casefold() and words_of(one.text).issuperset(task.words)
        for ranked in found.passages
        for one in statements(ranked.chunk, ranked.passage)
        if one.part.kind == "paragraph" and one.text.endswith(".") and not one.part.voice
    )
