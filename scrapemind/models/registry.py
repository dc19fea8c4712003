"""Every model that ScrapeMind knows, and which of them answers. Nothing else tests a model's name.

The local ones come from Hugging Face at pinned revisions, and all are Apache-2.0.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from scrapemind.settings import Settings


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """A local model's files."""

    repo: str
    revision: str
    download_mb: int
    files: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")

    @property
    def name(self) -> str:
        return f"{self.repo.partition('/')[2]}-{self.revision[:8]}"


EMBEDDER = ModelSpec(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91
)
MULTILINGUAL_EMBEDDER = ModelSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    480,
)
RERANKER = ModelSpec(
    "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 92
)


@dataclass(frozen=True, slots=True)
class AnswerModel:
    """What `--model` names. Its `kind` chooses the drafter."""

    name: str
    label: str
    """Its name for people."""
    kind: Literal["reader", "chat"]
    weights: ModelSpec | None = None

    @property
    def is_remote(self) -> bool:
        return self.weights is None

    @property
    def is_gemini(self) -> bool:
        provider = self.name.partition(":")[0].strip().lower().replace("-", "_")
        return provider in ("gemini", "google_genai")


AUTO = "auto"
LOCAL = AnswerModel(
    "local",
    "Local",
    "reader",
    ModelSpec("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3135),
)
LOCAL_SMALL = AnswerModel(
    "local-small",
    "Local, small",
    "reader",
    ModelSpec("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 993),
)
GEMINI = AnswerModel("gemini", "Gemini", "chat")
ANSWER_MODELS = {model.name: model for model in (GEMINI, LOCAL, LOCAL_SMALL)}
MODEL_NAMES = (AUTO, *ANSWER_MODELS)
"""What the setting `model` takes, beside `PROVIDER:NAME`."""


def answer_model(name: str) -> AnswerModel:
    """A name that is not ours is that of a chat model which LangChain knows."""
    return ANSWER_MODELS.get(name) or AnswerModel(name, name, "chat")


def choose_model(settings: "Settings", *, public: bool) -> AnswerModel:
    """Unless the user named a model, only public pages are sent out."""
    if settings.model != AUTO:
        return answer_model(settings.model)
    return GEMINI if settings.gemini_key and public else LOCAL


def fallback_model(settings: "Settings") -> AnswerModel | None:
    """What answers if the chosen model fails. One that the user named is never replaced."""
    return LOCAL if settings.model == AUTO else None
