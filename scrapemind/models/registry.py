"""The local models, each at a pinned revision on Hugging Face. All are Apache-2.0."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ModelSpec:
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
REFUSAL_TOKEN, REFUSAL_HANDICAP = "▁un", 100.0
"""A reader's first token of "unanswerable", and how far conversion lowers its logit.

So the reader always gives its best answer, while the logit still says how much it wished to
refuse. CTranslate2's own suppression would erase that logit, and cost a second pass.
"""
READERS = {
    "local": ModelSpec("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3135),
    "local-small": ModelSpec(
        "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 993
    ),
}
