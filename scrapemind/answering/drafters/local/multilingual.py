"""Proposals in a language that the reader does not know, from the multilingual reranker alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from scrapemind.answering.drafters.local.calibration import Scorer, clip
from scrapemind.answering.drafters.local.choosing import choose
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.options import Option
from scrapemind.answering.drafters.local.proposals import Proposal
from scrapemind.answering.drafters.local.shortlist import Relevance, plain
from scrapemind.answering.drafters.local.signals import of_answer
from scrapemind.answering.wording.writing import write
from scrapemind.chunking.chunks import Chunk
from scrapemind.text.keywords import searchable
from scrapemind.text.languages import UNSPACED, language, tags
from scrapemind.text.quantities import quantities

CALIBRATION = "multilingual"
_RIVALS = 3, 0.1
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACRONYM = re.compile(r"[A-Z][a-z]*[A-Z][A-Za-z]*")
_NUMERAL = re.compile(r"\d|[二三四五六七八九十百千万两]")


@dataclass(frozen=True)
class ForeignInquiry(Inquiry):
    """A stem is looked for within words too, since many languages join theirs together."""

    @cached_property
    def weights(self) -> dict[str, float]:
        return {term: rare for term, rare in self.rarity.items() if " " not in term}

    @cached_property
    def wants_one_statement(self) -> bool:
        return True

    @cached_property
    def wanted(self) -> re.Pattern[str] | None:
        if self.language == "en":
            return super().wanted
        spoken = [self.language] if self.language else tags()
        phrases = (phrase for tag in spoken for phrase in language(tag).asks_number)
        return _NUMERAL if _has_any(phrases, self.question) else None

    @cached_property
    def names(self) -> frozenset[str]:
        """Codes and acronyms, since one capital may be that of any noun."""
        acronyms = "" if self.question.isupper() else " ".join(_ACRONYM.findall(self.question))
        return frozenset((self.identifiers | self.meaning(acronyms)) & self.weights.keys())

    def fits(self, text: str) -> float:
        return (
            1 if self.wanted is _NUMERAL and quantities(text, self.language) else super().fits(text)
        )

    def missing(self, text: str) -> dict[str, float]:
        held = f"{searchable(text).lower()} {' '.join(self.meaning(text))}"
        return {term: weight for term, weight in self.weights.items() if term not in held}


def asks_for_summary(question: str) -> bool:
    """In a language other than English. A command has too few telltale words to say which."""
    return _has_any((one for tag in tags() for one in language(tag).asks_summary), question)


def is_across_languages(inquiry: Inquiry, chunk: Chunk) -> bool:
    """Keywords are then of no use, and the reranker alone misses too much to earn a "not found"."""
    is_other = chunk.language not in (inquiry.language, "")
    return is_other and 2 * len(inquiry.unseen) > len(inquiry.weights)


def _has_any(phrases: Iterable[str], question: str) -> bool:
    patterns = (one if _IS_UNSPACED.search(one) else rf"\b{one}\b" for one in phrases)
    return any(re.search(one, question.lower()) for one in patterns)


def propose_unread(
    inquiry: Inquiry, options: Sequence[Option], chooser: Scorer, relevance: Relevance
) -> list[Proposal]:
    chosen = choose(options, chooser, *_RIVALS)
    texts = [write(one.option.excerpt, inquiry.question) for one in chosen]
    scores = sorted({option.seed.relevance for option in options}, reverse=True)
    asks_in = bool(_IS_UNSPACED.search(inquiry.question))
    proposals = []
    for choice, text, own in zip(chosen, texts, relevance(list(map(plain, texts))), strict=True):
        option = choice.option
        chunk = option.seed.statement.chunk
        signals = of_answer(choice, text, inquiry) | {
            "written_relevance": own,
            "passage_relevance": clip(option.seed.passage.relevance or -12, 12),
            "best_relevance": scores[0],
            "lead": clip(option.seed.relevance - scores[min(2, len(scores) - 1)], 8),
            "unseen_share": len(inquiry.unseen) / (len(inquiry.weights) or 1),
            "is_translated": inquiry.language not in (chunk.language, ""),
            "is_unspaced": asks_in,
            "news": log(1 + len(inquiry.meaning(option.excerpt.text) - set(inquiry.weights))),
            "digits": log(1 + len(re.findall(r"\d+", option.excerpt.text))),
        }
        proposals.append(Proposal(option.excerpt, text, "", None, signals))
    return proposals
