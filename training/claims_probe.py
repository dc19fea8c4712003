"""A digest of the signals for claims, as `probe.py` makes one for questions."""

import hashlib
from datetime import UTC, datetime

from probe import BLOCKS, HashingReader, hashed

from scrapemind.answering.claims.judges.local import Scales, hearings
from scrapemind.chunking.chunks import split
from scrapemind.page import Page
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found, Ranked
from scrapemind.text.keywords import keywords

_CLAIMS = (
    "Ada Thorne founded it in 1992.",
    "It was founded by Eve Marsh.",
    "The fare to Seal Point is about £25.",
    "The fare to Gannet Isle is £30.",
    "Dogs are always allowed.",
    "The crossing takes half an hour.",
)


def signals_digest(scales: Scales) -> str:
    """Of those signals that the scales weigh, so a new one does not outdate them."""
    now, reader, rows = datetime.fromtimestamp(0, UTC), HashingReader(), []
    chunks = split(Page(url="", final_url="", status="ok", fetched_at=now, blocks=BLOCKS))
    passages = [Ranked(c, one, score=hashed(one.text)) for c in chunks for one in c.passages()]
    for claim in _CLAIMS:
        found = Found(chunks, passages, {word: min(1, len(word) / 7) for word in keywords(claim)})
        looks = hearings(
            claim,
            found,
            Pages(lambda _: chunks),
            lambda _: lambda texts: list(map(hashed, texts)),
            reader,
        )
        rows += [hearing.signals for hearing in looks]
    names = sorted(scales.covered.weights)
    values = [[(name, round(float(row[name]), 4)) for name in names] for row in rows]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
