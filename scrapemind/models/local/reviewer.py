"""The reviewer: a small instruction model that says whether a passage answers a question."""

from pathlib import Path

import numpy as np

from scrapemind.models.local import runtime
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

_RULES = (
    "You check a search tool. Each message has the title of a web page, a passage from it and a "
    "question, in any language. Reply Yes if the passage gives what the question asks for, even in "
    "other words. Reply No if it is only on the same topic, or about something slightly different."
)
_CASE = "Page: {title}\nPassage: {passage}\nQuestion: {question}\nDoes the passage answer it?"
_EXAMPLES = (
    ("Orla Bikes", "About us: Building frames since 1962.", "how long have they been going", "Yes"),
    ("Orla Bikes", "Returns: Send it back within 30 days.", "How long is the warranty?", "No"),
    ("Tarife", "Der Tarif Plus kostet 12 € im Monat.", "Was kostet der Tarif Basis?", "No"),
    ("Quill docs", "To start afresh, run: quill reset --all", "how do i wipe my settings", "Yes"),
    ("The Marl War", "In 1704 Ostrey invaded Marl.", "When did Marl invade Ostrey?", "No"),
    ("Hôtel du Lac", "Les animaux ne sont pas admis.", "Puis-je venir avec mon chien ?", "Yes"),
)
PROMPTS = (_RULES, _CASE, _EXAMPLES)
_TITLE_TOKENS, _PASSAGE_TOKENS, _QUESTION_TOKENS = 32, 256, 96  # Each takes about 1 MB to read.


class _Decoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self.model = ctranslate2.Generator(str(folder), intra_threads=runtime.cores())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # On a page, the mark of a turn is only text.


class Reviewer:
    def __init__(self, weights: ModelSpec, settings: Settings, progress: Progress) -> None:
        self._decoder = runtime.load(weights, "granite", _Decoder, settings, progress)

    def review(self, question: str, title: str, passage: str) -> float:
        """The log-odds that the passage answers. The examples are read once in a process."""
        [result] = self._decoder.model.generate_batch(
            [self.asking(title, passage, question)],
            static_prompt=self.preamble(),
            include_prompt_in_result=False,
            max_length=1,
            return_logits_vocab=True,
        )
        runtime.return_freed_memory()
        words = [self._decoder.tokenizer.token_to_id(word) or 0 for word in ("Yes", "No")]
        yes, no = np.array(result.logits[0][0])[words]
        return float(yes - no)

    def preamble(self) -> list[str]:
        tokens = self._turn("system", _RULES)
        for title, passage, question, verdict in _EXAMPLES:
            case = _CASE.format(title=title, passage=passage, question=question)
            tokens += self._turn("user", case) + self._turn("assistant", verdict)
        return tokens

    def asking(self, title: str, passage: str, question: str) -> list[str]:
        case = _CASE.format(
            title=self._cut(title, _TITLE_TOKENS),
            passage=self._cut(passage, _PASSAGE_TOKENS),
            question=self._cut(question, _QUESTION_TOKENS),
        )
        return self._turn("user", case) + self._opening("assistant")

    def _cut(self, text: str, tokens: int) -> str:
        offsets = self._decoder.tokenizer.encode(text, add_special_tokens=False).offsets
        return text[: offsets[tokens][0]] if len(offsets) > tokens else text

    def _turn(self, role: str, text: str) -> list[str]:
        return [*self._opening(role), *self._tokens(text), "<|end_of_text|>", *self._tokens("\n")]

    def _opening(self, role: str) -> list[str]:
        return ["<|start_of_role|>", *self._tokens(role), "<|end_of_role|>"]

    def _tokens(self, text: str) -> list[str]:
        tokens: list[str] = self._decoder.tokenizer.encode(text, add_special_tokens=False).tokens
        return tokens
