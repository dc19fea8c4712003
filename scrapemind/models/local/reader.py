"""The reader: a Flan-T5 model that answers from a short English text, or says that it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scrapemind.models.local import runtime
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

# Wordings that Flan was trained on, for SQuAD 2.0 and for QNLI.
_READ = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{text}\n\n{question}"
)
_JUDGE = (
    'Does the sentence "{text}" provide a valid answer to the question "{question}"'
    "\nOPTIONS:\n- yes\n- no"
)
_ANSWER_TOKENS = 8  # Enough to find the answer on the page, which is where it is shown from.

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


class _T5:
    def __init__(self, folder: Path, lanes: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self.model = ctranslate2.Translator(
            str(folder), inter_threads=lanes, intra_threads=runtime.cores() // lanes
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))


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

    def read(self, question: str, text: str) -> Reading:
        """One pass gives both the answer and, from its first step, the odds of a refusal."""
        tokenizer = self._t5.tokenizer
        [result] = self._t5.model.translate_batch(
            [self._tokens(_READ.format(text=text, question=question))],
            beam_size=1,
            max_decoding_length=_ANSWER_TOKENS,
            return_logits_vocab=True,
            return_scores=True,
            length_penalty=0,
        )
        first = np.array(result.logits[0][0], dtype=np.float64)
        answer = tokenizer.decode([tokenizer.token_to_id(t) or 0 for t in result.hypotheses[0]])
        odds = (
            first[tokenizer.token_to_id(REFUSAL_TOKEN)]
            + REFUSAL_HANDICAP
            - np.logaddexp.reduce(first)
        )
        return Reading(answer, float(odds), result.scores[0])

    def judge(self, question: str, sentences: Sequence[str]) -> list[float]:
        """For each sentence, the log-odds that it answers the question on its own."""
        prompts = [self._tokens(_JUDGE.format(text=text, question=question)) for text in sentences]
        results = self._t5.model.translate_batch(
            prompts, beam_size=1, max_decoding_length=1, return_logits_vocab=True
        )
        yes, no = map(self._t5.tokenizer.token_to_id, ("▁yes", "▁no"))
        logits = [np.array(result.logits[0][0]) for result in results]
        return [float(first[yes] - first[no]) for first in logits]

    def _tokens(self, prompt: str) -> list[str]:
        """The space keeps a page's `</s>` from ending the prompt."""
        tokens: list[str] = self._t5.tokenizer.encode(prompt.replace("<", "< ")).tokens
        return tokens
