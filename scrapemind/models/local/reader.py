"""The reader: a Flan-T5 model that answers from a short English text, or says that it cannot."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scrapemind.models.local import runtime
from scrapemind.models.local.batching import Batcher
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

# Wordings that Flan was trained on: for SQuAD 2.0, QNLI and ANLI.
_READ = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{text}\n\n{question}"
)
_JUDGE = (
    'Does the sentence "{text}" provide a valid answer to the question "{question}"'
    "\nOPTIONS:\n- yes\n- no"
)
_THREE_WAYS = "\n\nOPTIONS:\n- Yes\n- It's impossible to say\n- No"
_DECIDE = "{text}\n\nBased on the paragraph above, {question}" + _THREE_WAYS
_ENTAIL = '{text}\n\nBased on the paragraph above can we conclude that "{claim}"?' + _THREE_WAYS
PROMPTS = (_READ, _JUDGE, _DECIDE, _ENTAIL)

_BATCH_TOKENS = 420  # Two excerpts fit. While it is answered, each token takes 0.2 MB.

REFUSAL_TOKEN, REFUSAL_HANDICAP = "▁un", 100.0
"""The first token of "unanswerable", and how far conversion lowers its logit.

So the reader always gives its best answer, while the logit still says how much it wished to
refuse. CTranslate2's own suppression would erase that logit, and cost a second pass.
"""


@dataclass(frozen=True, slots=True)
class Reading:
    answer: str
    """The start of the best answer other than a refusal. It may misspell the page."""
    refusal: float
    """The log-odds that the model would rather refuse."""
    likelihood: float
    """The log-probability of `answer`, given that the model does not refuse."""


class Stance(NamedTuple):
    """The log-probabilities that a text says yes, says nothing, and says no."""

    yes: float
    silent: float
    no: float


class Generation(NamedTuple):
    text: str
    score: float
    logits: NDArray[np.float32]
    """Those of the first token."""


class _T5:
    def __init__(self, folder: Path, lanes: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._model = ctranslate2.Translator(
            str(folder), inter_threads=lanes, intra_threads=runtime.cores() // lanes
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._lanes = threading.Semaphore(lanes)
        self._queues: dict[int, Batcher[str, Generation]] = {}

    def generate(self, prompts: Sequence[str], tokens: int) -> list[Generation]:
        queue = Batcher(partial(_generate, self._model, self.tokenizer, tokens), self._lanes)
        return self._queues.setdefault(tokens, queue)(prompts)


def _generate(model: Any, tokenizer: Any, tokens: int, prompts: Sequence[str]) -> list[Generation]:
    """The space keeps a page's `</s>` from ending a prompt."""
    results = model.translate_batch(
        [tokenizer.encode(prompt.replace("<", "< ")).tokens for prompt in prompts],
        max_batch_size=_BATCH_TOKENS,
        batch_type="tokens",
        beam_size=1,
        max_decoding_length=tokens,
        return_logits_vocab=True,
        return_scores=True,
        length_penalty=0,
    )
    return [
        Generation(
            tokenizer.decode([tokenizer.token_to_id(t) or 0 for t in result.hypotheses[0]]),
            result.scores[0],
            np.array(result.logits[0][0]),
        )
        for result in results
    ]


class Reader:
    """If `batched`, two readings share the cores and one copy of the weights.

    That is quicker for a queue of questions, and slower for a single one.
    """

    def __init__(
        self, weights: ModelSpec, settings: Settings, progress: Progress, *, batched: bool = False
    ) -> None:
        lanes = min(2, runtime.cores()) if batched else 1
        self._t5 = runtime.load(weights, "t5", _T5, settings, progress, lanes)

    def length(self, text: str) -> int:
        """In tokens. Reading takes time in proportion."""
        return len(self._t5.tokenizer.encode(text, add_special_tokens=False))

    def read(self, question: str, texts: Sequence[str], tokens: int) -> list[Reading]:
        """One pass gives both an answer and, from its first step, the odds of a refusal."""
        prompts = [_READ.format(text=text, question=question) for text in texts]
        readings = []
        for answer, score, logits in self.generate(prompts, tokens):
            [refusal] = self._logits(logits, REFUSAL_TOKEN)
            others = np.logaddexp.reduce(logits.astype(np.float64))
            readings.append(Reading(answer, float(refusal + REFUSAL_HANDICAP - others), score))
        return readings

    def judge(self, question: str, texts: Sequence[str]) -> list[float]:
        """For each text, the log-odds that it answers the question on its own."""
        prompts = [_JUDGE.format(text=text, question=question) for text in texts]
        pairs = (self._logits(one.logits, "▁yes", "▁no") for one in self.generate(prompts, 1))
        return [float(yes - no) for yes, no in pairs]

    def decide(self, question: str, texts: Sequence[str]) -> list[Stance]:
        """What each text says to a yes-or-no question."""
        question = question[:1].lower() + question[1:]
        return self._stances([_DECIDE.format(text=text, question=question) for text in texts])

    def entail(self, claim: str, texts: Sequence[str]) -> list[Stance]:
        """Whether each text bears a claim out."""
        return self._stances([_ENTAIL.format(text=text, claim=claim) for text in texts])

    def generate(self, prompts: Sequence[str], tokens: int) -> list[Generation]:
        return self._t5.generate(prompts, tokens)

    def _stances(self, prompts: Sequence[str]) -> list[Stance]:
        ways = (self._logits(one.logits, "▁Yes", "▁It", "▁No") for one in self.generate(prompts, 1))
        return [Stance(*(way - np.logaddexp.reduce(way)).tolist()) for way in ways]

    def _logits(self, logits: NDArray[np.float32], *tokens: str) -> NDArray[np.float64]:
        return logits[[self._t5.tokenizer.token_to_id(one) or 0 for one in tokens]].astype(
            np.float64
        )
