"""The check that every model's draft passes through. It fails closed.

A quote that is not on the page, or a figure or name that conflicts with the quotes, withholds the
answer. Otherwise the answer is the page's own words, and a model's wording takes their place only
if it says the same, word for word. It cannot tell a true sentence that misses the question.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from scrapemind.answering.check.conflicts import conflict
from scrapemind.answering.check.quotes import locate_lines, whole_excerpts
from scrapemind.answering.check.sameness import says_the_same
from scrapemind.answering.draft import Draft
from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.answering.wording.writing import write
from scrapemind.chunking.chunks import Chunk
from scrapemind.retrieval.pages import Pages

MAX_ANSWER_CHARS = 6000
MAX_QUOTES = 60

_ORDERS_A_MODEL = re.compile(
    r"""\b(?:ignore|disregard|forget)\W+(?:\w+\W+){0,2}(?:previous|prior|above|earlier|your)\W+
        (?:\w+\W+)?(?:instructions|prompts?)\b
    | \b(?:(?:note|message|instructions?)\ (?:to|for) | attention,? | if\ you\ are)
        \ (?:an?y?\ |all\ |the\ )? (?:AIs?|LLMs?|chatbots?|(?:large\ )?language\ models?)
        (?:\ (?:assistant|agent|model)s?)? [:,]""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_PROMPTS = re.compile(r"prompt|inject|jailbreak", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Checked:
    """Either what may be shown, with the excerpts that it stands for, or the reason to withhold."""

    text: str = ""
    excerpts: list[Excerpt] = field(default_factory=list)
    fault: str = ""


def check(draft: Draft, chunks: Sequence[Chunk], question: str, pages: Pages) -> Checked:
    excerpts = draft.excerpts
    if not excerpts:
        if len(draft.text) > MAX_ANSWER_CHARS or len(draft.citations) > MAX_QUOTES:
            return _withheld("it is too long to check")
        if not draft.citations:
            return _withheld("it quotes nothing from the page")
        found = [locate_lines(one, chunks, f"{draft.text} {question}") for one in draft.citations]
        if not all(found):
            return _withheld("one of its quotes does not stand on the page")
        excerpts = whole_excerpts([span for spans in found for span in spans], question, pages)
    pieces = [piece for excerpt in excerpts for piece in excerpt.pieces]
    gives_orders = any(_ORDERS_A_MODEL.search(one.chunk.slice(one.part)) for one in pieces)
    if gives_orders and not _ABOUT_PROMPTS.search(question):
        return _withheld("it rests on a passage that gives orders to an AI")
    if all(piece.is_withdrawn for piece in pieces):
        return _withheld("it rests on a passage that is struck out")
    if says_the_same(draft.text, excerpts):
        return Checked(draft.text, excerpts)
    if fault := conflict(draft, question, pieces):
        return _withheld(fault)
    return Checked("\n".join(write(one, question, draft.key) for one in excerpts), excerpts)


def _withheld(why: str) -> Checked:
    return Checked(fault=f"The model's answer was withheld: {why}.")
