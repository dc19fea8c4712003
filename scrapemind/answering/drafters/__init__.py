"""Whatever drafts an answer: one protocol, and the drafter for each kind of model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from scrapemind.answering.draft import Draft, Drafts, Question
from scrapemind.answering.drafters.chat import ChatDrafter
from scrapemind.answering.drafters.local import LocalDrafter
from scrapemind.context import CallContext
from scrapemind.errors import ModelError
from scrapemind.models.registry import AnswerModel, choose_model, fallback_model
from scrapemind.retrieval.retrieve import Retrieval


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
    try:
        return drafter_for(model, context).draft(question, retrieval)
    except ModelError as error:
        if not model.is_remote:
            raise
        if fallback := fallback_model(context.settings):
            note = f"{model.label} failed, so the local model was asked. {error}"
            drafts = drafter_for(fallback, context).draft(question, retrieval)
            return replace(drafts, failed=True, note=note)
        return Drafts(model, [Draft("unsure", str(error))], retrieval.found.chunks, failed=True)
