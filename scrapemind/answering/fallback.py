"""What happens when the chosen model fails, for a question and a claim alike."""

from collections.abc import Callable
from typing import TypeVar

from scrapemind.errors import ModelError
from scrapemind.models.registry import AnswerModel, fallback_advice, fallback_model
from scrapemind.settings import Settings

T = TypeVar("T")


def with_fallback(
    work: Callable[[AnswerModel], T], model: AnswerModel, settings: Settings
) -> tuple[T | None, str]:
    """The result, and why the model failed if it did. With no local one to step in, no result.

    A local model's failure is raised.
    """
    try:
        return work(model), ""
    except ModelError as error:
        if not model.is_remote:
            raise
        if fallback := fallback_model(settings):
            return work(fallback), f"{model.label} failed, so the local model was asked. {error}"
        return None, f"{error} {fallback_advice(settings)}".strip()
