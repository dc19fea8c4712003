"""Fit a local model's scales on our own claims, and print the cross-validated figures.

    python training/claims.py TUNE.jsonl.xz local|local-small CACHE [--every N] [--misses]

TUNE and CACHE are as for `calibrate.py`. `--every 3` takes a third of the claims. Each part of a
claim is judged on the chunks that were found for the whole, where `verify` searches for each.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from caching import CachedReader, cached_relevance
from claims_probe import signals_digest
from examples import Example, holds, page_examples
from gates import folds, threshold
from networks import fit_chance

from scrapemind.answering.claims.grammar import parts
from scrapemind.answering.claims.judgement import Judgement
from scrapemind.answering.claims.judges import held
from scrapemind.answering.claims.judges.hearing import Hearing
from scrapemind.answering.claims.judges.local import FOLDER, Scales, decide, hearings
from scrapemind.answering.claims.outcome import combined
from scrapemind.answering.drafters.local.calibration import Scorer
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import answer_model

PRECISION = {"supported": 0.97, "contradicted": 0.95}
"""The share of each kind of verdict that must be right. Nobody looks again at what is confirmed."""
DENIED = 0.03
"""The share of covered claims that the first look may find nothing for."""
_SIDE_BY_SIDE = 3


@dataclass
class Case:
    example: Example
    reader: Reader
    cache: Path

    def __post_init__(self) -> None:
        self.truth: str = self.example.row["verdict"]
        self.parts = parts(self.example.question)
        self.first = [hearing for part in self.parts if (hearing := next(self.looks(part), None))]

    def looks(self, part: str) -> Iterator[Hearing]:
        relevance_to = partial(cached_relevance, folder=self.cache)
        return hearings(part, self.example.found, self.example.pages, relevance_to, self.reader)

    @property
    def labelled(self) -> list[Hearing]:
        """Of a false claim in two parts, the label does not say which part is false."""
        return self.first if len(self.parts) == 1 or self.truth != "contradicted" else []

    def judged(self, scales: Scales) -> list[Judgement]:
        pages = self.example.pages
        return [held(decide(self.looks(one), scales), one, "en", pages) for one in self.parts]


def fit(cases: Sequence[Case]) -> Scales:
    rows = [(hearing.signals, case.truth) for case in cases for hearing in case.labelled]

    def chance(*truths: str) -> Scorer:
        return fit_chance([(signals, truth in truths) for signals, truth in rows], 6, 15)

    covered = chance("supported", "contradicted")
    return Scales(chance("supported"), chance("contradicted"), covered, 1, 1, 0)


def thresholds(unseen: Sequence[tuple[Case, Scales]]) -> dict[str, float]:
    """Set on chances from scorers that have not seen the page, for verdicts that code lets by."""
    rows = [(case.truth, one, scales) for case, scales in unseen for one in case.labelled]

    def above(status: str) -> float:
        scored = []
        for truth, hearing, scales in rows:
            excerpts = hearing.support if status == "supported" else hearing.objections
            claim = hearing.inquiry.question
            if held(Judgement(status, excerpts), claim, "en", hearing.pages).is_verdict:
                [chance] = getattr(scales, status).chances([hearing.signals])
                scored.append((chance, truth == status))
        chances, correct = np.array(sorted(scored, reverse=True)).T
        return max(threshold(chances, correct, PRECISION[status]), 0.5)

    covered = [s.covered.chances([one.signals])[0] for t, one, s in rows if t != "not_found"]
    return {
        "support_above": above("supported"),
        "contradict_above": above("contradicted"),
        "refuse_below": round(float(np.quantile(covered, DENIED)), 4),
    }


def report(results: Sequence[tuple[Case, list[Judgement]]], *, misses: bool) -> None:
    truth = np.array([case.truth for case, _ in results])
    said = np.array([combined([one.status for one in judged]) for _, judged in results])
    quoted = np.array([_is_quoted(*pair) for pair in results])
    covered, given = truth != "not_found", np.isin(said, ("supported", "contradicted"))
    figures = {
        "claims": len(results),
        "right": ((said == truth) & quoted)[covered].mean(),
        "precision": (said == truth)[given].mean(),
        "confirmed": (said == "supported")[truth != "supported"].mean(),
        "denied": (said == "not_found")[covered].mean(),
        "refused": (said == "not_found")[~covered].mean(),
    }
    print(json.dumps({name: round(float(value), 3) for name, value in figures.items()}))
    for n in np.flatnonzero((said != truth) | (covered & ~quoted)) if misses else ():
        case, judged = results[n]
        print(f"{truth[n]} -> {said[n]}: {case.example.question} {case.example.row['keys']}")
        for one in judged:
            print(f"    {one.status} {one.remark} {[e.text[:200] for e in one.excerpts[:2]]}")


def _is_quoted(case: Case, judged: list[Judgement]) -> bool:
    pairs = zip(judged, case.parts, strict=True)
    shown = [one.beside(part, "en") for one, part in pairs if one.status == case.truth]
    text = " ".join(t for one in shown for t in (*(p.text for p in one.pieces), one.telling_labels))
    return any(holds(text, key) for key in case.example.row["keys"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", type=Path)
    parser.add_argument("model", choices=["local", "local-small"])
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    reader = CachedReader(answer_model(options.model).weights, options.cache)
    examples = list(page_examples("claims", options.tune, options.cache))[:: options.every]
    with ThreadPoolExecutor(_SIDE_BY_SIDE) as pool:
        cases = list(pool.map(lambda one: Case(one, reader, options.cache), examples))
        fitted = [(fit(seen), rest) for seen, rest in folds(cases, lambda one: one.example.fold)]
        unseen = [(case, scales) for scales, rest in fitted for case in rest]
        limits = thresholds(unseen)
        scales = fit(cases)
        scales = replace(scales, **limits, probe=signals_digest(scales))
        (FOLDER / f"{options.model}.json").write_bytes(msgspec.json.encode(scales) + b"\n")
        judged = pool.map(lambda pair: pair[0].judged(replace(pair[1], **limits)), unseen)
        report(
            [(case, one) for (case, _), one in zip(unseen, judged, strict=True)],
            misses=options.misses,
        )


if __name__ == "__main__":
    main()
