"""Fit a gate, with its thresholds set on chances from models that have not seen the page."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from examples import FOLDS, Example
from networks import fit_chance

from scrapemind.answering.draft import Draft
from scrapemind.answering.drafters.local.calibration import Gate, Scorer, Thresholds
from scrapemind.answering.drafters.local.completing import completed
from scrapemind.answering.drafters.local.gating import Weighed, rate, weigh
from scrapemind.answering.drafters.local.proposals import Proposal, Study
from scrapemind.answering.drafters.local.reviewing import in_doubt, opinion
from scrapemind.answering.wording.findings import findings_of
from scrapemind.answering.wording.writing import write

T = TypeVar("T")
_ENOUGH_FOR_A_LAYER = 1500
_ENOUGH_FOR_THRESHOLDS = 300
_REVIEWED = 200
_SHUT = Thresholds(1, 0)


class Bounds(NamedTuple):
    precision: float
    """The share of answers that must be right."""
    denied: float
    """The share of answerable questions that may be refused."""
    on_sites: float = 0.925
    """The precision across a site, where more passages answer than the labels name."""


@dataclass
class Trial:
    example: Example
    studied: Study
    is_second_look: bool = False
    chooser: Scorer | None = None
    proposals: list[Proposal] = field(default_factory=list)


Judged = tuple[Trial, Weighed]


def is_right(trial: Trial, proposal: Proposal) -> bool:
    """As it would be shown."""
    example, key = trial.example, proposal.key
    whole = completed(proposal.excerpts, trial.studied.inquiry, example.pages)
    text = "\n".join(write(one, example.question, key) for one in whole)
    draft = Draft("answer", key=key, yes_no=proposal.yes_no)
    line = findings_of(draft, text, whole, example.question)[0].line
    return example.is_right(line) and example.row.get("yes_no") in (None, proposal.yes_no)


def folds(items: Sequence[T], fold_of: Callable[[T], int]) -> Iterator[tuple[list[T], list[T]]]:
    """What to fit on, and what to try that on."""
    for fold in range(FOLDS):
        yield [i for i in items if fold_of(i) != fold], [i for i in items if fold_of(i) == fold]


def fit_gate(
    name: str,
    trials: Sequence[Trial],
    bounds: Bounds,
    *,
    misses: bool = False,
    review: Callable[[str, str, str], float] | None = None,
) -> Gate:
    """A site has thresholds of its own, if there are enough questions about sites to set them."""
    labels = {id(p.signals): is_right(trial, p) for trial in trials for p in trial.proposals}

    def fit(some: Sequence[Trial]) -> Gate:
        proposed = [(p.signals, labels[id(p.signals)]) for t in some for p in t.proposals]
        if len(trials) > _ENOUGH_FOR_A_LAYER:
            right = fit_chance(proposed, hidden=6, penalty=45, trees=200)
        else:
            right = fit_chance(proposed, penalty=12)
        firsts = (t for t in some if not t.is_second_look)
        bests = [(rate(t.proposals, right)[0][0].signals, t.example.answerable) for t in firsts]
        return Gate(right, fit_chance(bests, trees=100), _SHUT, _SHUT)

    looks: dict[int, list[Judged]] = defaultdict(list)
    for seen, unseen in folds(trials, lambda trial: trial.example.fold):
        gate = fit(seen)
        for one in unseen:
            looks[id(one.example)].append((one, weigh(one.proposals, one.studied.inquiry, gate)))
    judged = [_likeliest(each) for each in looks.values()]
    on_pages, on_sites = ([j for j in judged if j[0].example.is_site == s] for s in (False, True))
    page = site = _thresholds(name, on_pages, bounds, misses)
    if len(on_sites) >= _ENOUGH_FOR_THRESHOLDS:
        looser = bounds._replace(precision=bounds.on_sites)
        site = _thresholds(f"{name}, on sites", on_sites, looser, misses)
    gate = replace(fit(trials), page=page, site=site)
    return replace(gate, reviewed=_fit_review(judged, review)) if review else gate


def _likeliest(looks: list[Judged]) -> Judged:
    trial, best = max(looks, key=lambda pair: pair[1].right)
    return trial, best._replace(present=max(look.present for _, look in looks))


def _thresholds(name: str, judged: list[Judged], bounds: Bounds, misses: bool) -> Thresholds:
    judged = sorted(judged, key=lambda pair: -pair[1].right)
    correct = np.array([is_right(trial, weighed.best) for trial, weighed in judged])
    answerable = np.array([trial.example.answerable for trial, _ in judged])
    sure, there = np.array([(weighed.right, weighed.present) for _, weighed in judged]).T
    answer_above = threshold(sure, correct, bounds.precision)
    refuse_below = round(float(np.quantile(there[answerable], bounds.denied)), 4)

    answered = sure >= answer_above
    refused = ~answered & (there < refuse_below)
    forms = np.array([str(trial.example.row["form"]) for trial, _ in judged])
    figures = {
        "questions": len(judged),
        "chosen": correct[answerable].mean(),
        "right": (correct & answered)[answerable].mean(),
        "precision": correct[answered].mean(),
        "unanswerable": answered[~answerable].mean(),
        "denied": refused[answerable].mean(),
        "refused": refused[~answerable].mean(),
    } | {
        form: (correct & answered)[answerable & (forms == form)].mean()
        for form in sorted(set(forms[answerable]))
    }
    print(name, json.dumps({str(k): round(float(value), 3) for k, value in figures.items()}))
    for n in np.flatnonzero(np.where(answered, ~correct, answerable)) if misses else ():
        row, best = judged[n][0].example.row, judged[n][1].best
        keys = row.get("all") or row["answers"]
        print(f"{sure[n]:.2f} {correct[n]} {row['kind']} {row['form']}: {row['question']} {keys}")
        print(f"    [{best.yes_no or best.key}] {best.excerpt.kind} {best.text[:400]!r}")
    return Thresholds(answer_above, refuse_below)


def _fit_review(judged: list[Judged], review: Callable[[str, str, str], float]) -> Scorer:
    """Three weights need few cases, and each takes the reviewer a second."""
    doubtful = [(trial, rated) for trial, look in judged for rated in in_doubt(look)]
    doubtful.sort(key=lambda pair: zlib.crc32(pair[0].example.question.encode()))
    cases = [
        (opinion(rated, partial(review, trial.example.question)), is_right(trial, rated[0]))
        for trial, rated in doubtful[:_REVIEWED]
    ]
    return fit_chance(cases, penalty=1)


def threshold(falling: np.ndarray, correct: np.ndarray, precision: float) -> float:
    """The lowest chance down to which that share is correct."""
    precise = np.flatnonzero(np.cumsum(correct) / np.arange(1, len(correct) + 1) >= precision)
    return round(float(falling[precise[-1]]), 4) if len(precise) else 1.0
