"""A digest of the signals, which a calibration keeps, so that a test can tell when it is stale.

The real code makes the signals for a few questions about one page. The models' outputs are stood in
for by hashes of their prompts, so the digest is the same on every machine.
"""

import hashlib
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from scrapemind.answering.drafters.local.calibration import Scorer
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.proposals import glance, likeliest, propose, study
from scrapemind.answering.drafters.local.shortlist import shortlist
from scrapemind.chunking.chunks import split
from scrapemind.models.local.reader import PROMPTS, Generation, Reader
from scrapemind.page import Block, Page
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found, Ranked
from scrapemind.text.keywords import keywords

BLOCKS = [
    Block("heading", "Skerry Ferries", level=1),
    Block("paragraph", "Ada Thorne founded it in 1991. Dogs are not allowed. However, cats are."),
    Block("heading", "Fares", level=2),
    Block("table", "| Route | Fare |\n| --- | --- |\n| Gannet Isle | £18 |\n| Seal Point | £24 |"),
    Block("heading", "Booking", level=2),
    Block("paragraph", "Book in these steps:"),
    Block("item", "1. Choose a sailing.", level=1),
    Block("item", "2. Pay by card.", level=1),
    Block("code", "```\nferry book --route K482\n```"),
]
_QUESTIONS = (
    "Who founded the company in 1991?",
    "how much is the fare to Seal Point",
    "Are dogs allowed?",
    "How do I book K482?",
    "what are all the routes",
    "summarise booking",
)


def hashed(text: str) -> float:
    return zlib.crc32(text.encode()) % 1000 / 100 - 5


class HashingReader(Reader):
    def __init__(self) -> None:
        pass

    def length(self, text: str) -> int:
        return len(text) // 4

    def generate(self, prompts: Sequence[str], tokens: int) -> list[Generation]:
        logits = ([hashed(f"{n}{prompt}") for n in range(3)] for prompt in prompts)
        return [Generation("£24", -abs(one[0]), np.array(one)) for one in logits]

    def _logits(self, logits: np.ndarray, *tokens: str) -> np.ndarray:
        return logits[: len(tokens)] - 100 * (len(tokens) == 1)


def signals_digest() -> str:
    now, reader = datetime.fromtimestamp(0, UTC), HashingReader()
    chunks = split(Page(url="", final_url="", status="ok", fetched_at=now, blocks=BLOCKS))
    passages = [Ranked(c, one, score=hashed(one.text)) for c in chunks for one in c.passages()]
    chooser, rows = Scorer({"relevance": [0.3]}, [0], []), []

    def relevance(texts: Sequence[str]) -> list[float]:
        return list(map(hashed, texts))

    for question in _QUESTIONS:
        rarity = {word: min(1, len(word) / 7) for word in keywords(question)}
        inquiry = Inquiry(question, rarity)
        candidates = shortlist(inquiry, Found(chunks, passages, rarity), relevance)
        studied = study(inquiry, candidates, Pages(lambda _: chunks), relevance, reader)
        chosen = likeliest(studied, chooser)
        proposals = [*glance(studied, chosen, reader), *propose(studied, chosen, reader)]
        rows += [one.signals for one in (*studied.options, *proposals)]
    values = [sorted((name, round(float(value), 4)) for name, value in row.items()) for row in rows]
    return hashlib.sha256(repr((PROMPTS, values)).encode()).hexdigest()[:16]
