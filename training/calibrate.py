"""Fit a local model's calibration on our own questions, and print its cross-validated figures.

    python training/calibrate.py TUNE.jsonl.xz /usr/share local|local-small CACHE [--misses]

TUNE has the pages that `examples.py` names, as JSON lines of `id` and `html`, and `/usr/share`
the manuals that `sites.py` names. The folder CACHE keeps the models' outputs; delete CACHE/search
and CACHE/sites after a change to reading or search.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import msgspec
from caching import CachedReader, cached_relevance, cached_review
from examples import Example, page_examples
from gates import Bounds, Trial, fit_gate, folds
from networks import fit_choice
from probe import signals_digest
from sites import site_examples

from scrapemind.answering.drafters.local.calibration import FOLDER, Calibration, Scorer
from scrapemind.answering.drafters.local.completing import completed
from scrapemind.answering.drafters.local.gating import GLANCE, gate_name
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.options import Option
from scrapemind.answering.drafters.local.proposals import (
    Proposal,
    glance,
    likeliest,
    propose,
    study,
)
from scrapemind.answering.drafters.local.shortlist import shortlist
from scrapemind.answering.wording.writing import write
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import LOCAL_LARGE, answer_model

BOUNDS = {
    "local": {"open": Bounds(0.94, 0.025), "yes_or_no": Bounds(0.92, 0.025)},
    "local-small": {"open": Bounds(0.9, 0.03), "yes_or_no": Bounds(0.9, 0.03)},
}
AT_A_GLANCE = Bounds(0.975, 0, on_sites=0.975)
_NEIGHBOURS_MERIT = 0.1
_SIDE_BY_SIDE = 24  # The reader takes those that wait in batches.


def trials_of(examples: Iterable[Example], reader: Reader, cache: Path) -> list[Trial]:
    """Each question, up to where the chooser comes in. One about a site has a second look too."""

    def looks(example: Example) -> list[Trial]:
        inquiry = Inquiry(example.question, example.found.rarity, on_site=example.is_site)
        relevance, trials, read = cached_relevance(example.question, cache), [], set()
        for further in (False, True) if example.is_site else (False,):
            candidates = shortlist(inquiry, example.found, relevance, further=further)
            unread = [one for one in candidates if one.statement.place not in read]
            if made := study(inquiry, unread, example.pages, relevance, reader):
                trials.append(Trial(example, made, further))
                read |= {one.statement.place for one in made.read}
        return trials

    with ThreadPoolExecutor(_SIDE_BY_SIDE) as pool:
        return [trial for trials in pool.map(looks, examples) for trial in trials]


def merit(option: Option, trial: Trial) -> float:
    """A short fact is best given without its neighbours."""
    example, excerpt, inquiry = trial.example, option.excerpt, trial.studied.inquiry
    [whole] = [excerpt] if inquiry.is_yes_or_no else completed([excerpt], inquiry, example.pages)
    if not example.is_right(write(whole, example.question, inquiry.key)):
        return 0
    is_long = example.row["form"] in ("list", "howto", "section")
    if is_long or excerpt.kind == "statement":
        return 1
    return _NEIGHBOURS_MERIT * (len(excerpt.text) < 500)


def choose(trials: Sequence[Trial], hidden: int = 8, trees: int = 100) -> Scorer:
    """Fit the chooser, and give each trial one that has not seen its page."""
    merits = {id(t): [merit(option, t) for option in t.studied.options] for t in trials}

    def fit(some: Sequence[Trial]) -> Scorer:
        choices = [([one.signals for one in t.studied.options], merits[id(t)]) for t in some]
        return fit_choice([choice for choice in choices if any(choice[1])], hidden, trees=trees)

    for seen, unseen in folds(trials, lambda trial: trial.example.fold):
        chooser = fit(seen)
        for trial in unseen:
            trial.chooser = chooser
    return fit(trials)


def proposed(trials: Sequence[Trial], proposer: Callable[[Trial], list[Proposal]]) -> list[Trial]:
    """Those that get a proposal, with what they get."""
    with ThreadPoolExecutor(_SIDE_BY_SIDE) as pool:
        made = zip(trials, pool.map(proposer, trials), strict=True)
        return [replace(trial, proposals=proposals) for trial, proposals in made if proposals]


def save(name: str, fitted: object) -> None:
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.json").write_bytes(msgspec.json.encode(fitted) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("model", choices=["local", "local-small"])
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one question in so many")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    reader = CachedReader(answer_model(options.model).weights, options.cache)
    examples = [
        *page_examples("questions", options.tune, options.cache),
        *site_examples(options.shared, options.cache),
    ][:: options.every]
    trials = trials_of((e for e in examples if e.row["form"] != "extreme"), reader, options.cache)
    chooser = choose(trials)
    chosen = {id(trial): likeliest(trial.studied, trial.chooser) for trial in trials}
    glances = proposed(trials, lambda trial: glance(trial.studied, chosen[id(trial)], reader))
    trials = proposed(trials, lambda trial: propose(trial.studied, chosen[id(trial)], reader))
    gates = {GLANCE: fit_gate(GLANCE, glances, AT_A_GLANCE)}
    for name, bounds in BOUNDS[options.model].items():
        own = [trial for trial in trials if gate_name(trial.studied.inquiry) == name]
        is_reviewed = name == "open" and options.model == LOCAL_LARGE.calibration
        review = cached_review(options.cache) if is_reviewed else None
        gates[name] = fit_gate(name, own, bounds, misses=options.misses, review=review)
    save(options.model, Calibration(chooser, gates, signals_digest()))


if __name__ == "__main__":
    main()
