"""Whatever drafts an answer: one protocol, and the drafter for each kind of model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from scrapemind.answering.draft import Draft, Drafts, Question
from scrapemind.answering.drafters.chat import ChatDrafter
from scrapemind.answering.drafters.computed import work_out
from scrapemind.answering.drafters.local.drafter import LocalDrafter
from scrapemind.answering.drafters.sections import named_section
from scrapemind.answering.fallback import with_fallback
from scrapemind.context import CallContext
from scrapemind.models.registry import AnswerModel, choose_model
from scrapemind.retrieval.retrieve import Retrieval, reranker_for


class Drafter(Protocol):
    """Making one is cheap: its model is loaded or called only to draft."""

    @property
    def revision(self) -> str:
        """Changes whenever the same chunks might get another answer."""

    def draft(self, question: Question, retrieval: Retrieval) -> Drafts:
        """Raises `ModelError` if the model gives no usable reply."""


DRAFTERS: dict[str, Callable[[AnswerModel, CallContext], Drafter]] = {
    "reader": LocalDrafter,
    "chat": ChatDrafter,
}


def drafter_for(model: AnswerModel, context: CallContext) -> Drafter:
    return DRAFTERS[model.kind](model, context)


def draft(question: Question, retrieval: Retrieval, context: CallContext) -> Drafts:
    """What the chosen model makes of the chunks. A remote one's failure is a result."""
    model = choose_model(context.settings, public=retrieval.public)
    if not retrieval.found.chunks:  # No keyword matched, and there are no vectors yet.
        return Drafts(model, [], [])
    if worked_out := _by_code(question.text, retrieval, context):
        return Drafts(model, worked_out, retrieval.found.chunks)
    drafts, failure = with_fallback(
        lambda one: drafter_for(one, context).draft(question, retrieval), model, context.settings
    )
    if not drafts:
        return Drafts(model, [Draft("unsure", remark=failure)], retrieval.found.chunks, failed=True)
    return replace(drafts, failed=True, note=failure) if failure else drafts


def _by_code(question: str, retrieval: Retrieval, context: CallContext) -> list[Draft]:
    """The drafts that need no language model, if every page has one."""

    def relevance(texts: Sequence[str]) -> list[float]:
        return reranker_for(context, True).score(question, texts)

    drafts, pages = [], retrieval.pages
    for found in retrieval.by_page:
        chunks = {one.chunk.url: one.chunk for one in found.passages}
        draft = named_section(question, map(pages.of, chunks.values()))
        if not draft and not retrieval.is_site and retrieval.language == "en":
            sources = (source for source in retrieval.sources if source.url in chunks)
            is_whole = all(one.status == "ok" or one.problem == "gaps" for one in sources)
            draft = work_out(question, found, pages, relevance, is_whole=is_whole)
        if not draft:
            return []
        drafts.append(draft)
    return drafts
