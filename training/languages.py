"""Fit the calibration for languages other than English, and print its cross-validated figures.

    python training/languages.py /usr/share CACHE [--misses]

`languages.jsonl` asks about the invented pages in `pages/`, and about translations in Debian's
packages debian-reference-*, debian-faq-* and debian-handbook, under the folder given.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from caching import cached, cached_relevance, cached_review
from calibrate import choose, proposed, save
from examples import Example, rows_by, search_file
from gates import Bounds, Trial, fit_gate
from probe import signals_digest

from scrapemind.answering.drafters.local.calibration import Calibration
from scrapemind.answering.drafters.local.multilingual import (
    CALIBRATION,
    ForeignInquiry,
    propose_unread,
)
from scrapemind.answering.drafters.local.options import options_for
from scrapemind.answering.drafters.local.proposals import Proposal, Study
from scrapemind.answering.drafters.local.shortlist import shortlist
from scrapemind.models.registry import MULTILINGUAL_RERANKER
from scrapemind.retrieval.pages import Pages

BOUNDS = Bounds(0.92, 0.03)


def trials_of(shared: Path, cache: Path) -> Iterator[Trial]:
    for page, rows in rows_by("page", "languages").items():
        path = (Path(__file__).parent if page.startswith("pages/") else shared) / page
        questions = [row["question"] for row in rows]
        search = partial(search_file, path.absolute(), questions)
        chunks, searches = cached(cache / "search", (page, questions), search)
        pages = Pages(lambda _, chunks=chunks: chunks)
        for row, (found, language) in zip(rows, searches, strict=True):
            inquiry = ForeignInquiry(row["question"], found.rarity, language=language)
            relevance = cached_relevance(row["question"], cache, MULTILINGUAL_RERANKER)
            options = options_for(inquiry, shortlist(inquiry, found, relevance), pages, relevance)
            yield Trial(Example(row, found, pages), Study(inquiry, options, []))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()

    def propose(trial: Trial) -> list[Proposal]:
        relevance = cached_relevance(trial.example.question, options.cache, MULTILINGUAL_RERANKER)
        studied = trial.studied
        return propose_unread(studied.inquiry, studied.options, trial.chooser, relevance)

    trials = list(trials_of(options.shared, options.cache))
    chooser, trials = choose(trials, hidden=0, trees=0), proposed(trials, propose)
    review = cached_review(options.cache)
    gate = fit_gate(CALIBRATION, trials, BOUNDS, misses=options.misses, review=review)
    save(CALIBRATION, Calibration(chooser, {"open": gate}, signals_digest()))


if __name__ == "__main__":
    main()
