"""Fit the local models' calibration on our own questions, and print its cross-validated figures.

    python training/calibrate.py TUNE.jsonl.xz local|local-small CACHE [--misses]

`questions.jsonl` holds model-written, model-labelled questions on pages of WCXB v1.0 (Murrough
Foley, CC-BY-4.0). The pages are not shipped: TUNE has them as JSON lines of `id` and `html`.
Folds never share a page. The folder CACHE keeps the models' outputs, so that a refit takes
seconds; delete CACHE/search after a change to reading or search.
"""

import argparse
import hashlib
import json
import lzma
import pickle
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from linear import fit_chance, fit_choice

from scrapemind.answering.drafters.local import candidates_for
from scrapemind.answering.drafters.local.calibration import FILE, Calibration, Linear
from scrapemind.answering.drafters.local.proposals import Proposal, Study, likeliest, propose, study
from scrapemind.answering.drafters.local.shortlist import Candidate
from scrapemind.context import open_context
from scrapemind.freshness.targets import make_fresh
from scrapemind.models.local.reader import Reader, Reading
from scrapemind.models.registry import answer_model
from scrapemind.progress import silent
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import retrieve
from scrapemind.settings import Settings

T = TypeVar("T")
Row = dict[str, Any]

FOLDS = 5
BOUNDS = {"local": (0.95, 0.03), "local-small": (0.93, 0.05)}
"""The share of answers that must be right, and of answerable questions that may be refused."""


@dataclass
class Example:
    row: Row
    fold: int
    studied: Study
    proposals: list[Proposal]

    @property
    def answerable(self) -> bool:
        return bool(self.row["answers"])

    def holds_key(self, text: str) -> bool:
        return any(_words(key) in _words(text) for key in self.row["answers"])

    def best(self, right: Linear) -> Proposal:
        return likeliest(self.proposals, self.studied, right)[0]


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.lower()), ""])


def cached(folder: Path, key: object, compute: Callable[[], T]) -> T:
    file = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    if not file.exists():
        value = pickle.dumps(compute())
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(value)
    return pickle.loads(file.read_bytes())


class CachedReader(Reader):
    def __init__(self, name: str, cache: Path) -> None:
        super().__init__(answer_model(name).weights, Settings(), silent)
        self._folder = cache / name

    def read(self, question: str, text: str) -> Reading:
        return cached(self._folder, (question, text), partial(super().read, question, text))

    def judge(self, question: str, sentences: Sequence[str]) -> list[float]:
        judge = partial(super().judge, question)
        return [cached(self._folder, [question, s], partial(judge, [s]))[0] for s in sentences]


def pages(tune: Path) -> list[tuple[str, list[Row]]]:
    """Each page's HTML, with its questions."""
    rows = defaultdict(list)
    for line in Path(__file__).with_name("questions.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        rows[row["page"]].append(row)
    with lzma.open(tune, "rt", encoding="utf-8") as lines:
        html = {page["id"]: page["html"] for page in map(json.loads, lines) if page["id"] in rows}
    return [(html[page], rows[page]) for page in sorted(rows)]


def shortlists(html: str, questions: list[str]) -> list[tuple[Found, list[Candidate]]]:
    """Put the questions to a page as `ask` does, up to where the reader comes in."""
    with (
        tempfile.TemporaryDirectory() as home,
        open_context(Settings(home=home, render="never")) as context,
    ):
        path = Path(home, "page.html")
        path.write_text(html, "utf-8-sig", "replace")
        corpus = make_fresh(str(path), context)
        searches = [retrieve(question, corpus, context).found for question in questions]
        pairs = zip(questions, searches, strict=True)
        return [(found, candidates_for(asked, found, "en", context)) for asked, found in pairs]


def examples(html: str, rows: list[Row], reader: Reader, cache: Path) -> Iterator[Example]:
    questions = [row["question"] for row in rows]
    searched = cached(cache / "search", questions, partial(shortlists, html, questions))
    for row, question, (found, listed) in zip(rows, questions, searched, strict=True):
        if studied := study(question, listed, found.rarity, reader):
            yield Example(row, int(row["page"]) % FOLDS, studied, [])


def fit_chooser(some: list[Example]) -> Linear:
    choices = [
        (e.studied.signals, [e.holds_key(one.statement.body) for one in e.studied.candidates])
        for e in some
    ]
    return fit_choice([choice for choice in choices if any(choice[1])])


def fit_outcomes(some: list[Example]) -> tuple[Linear, Linear]:
    right = fit_chance(
        [(p.signals, e.holds_key(p.wording.text)) for e in some for p in e.proposals]
    )
    return right, fit_chance([(e.best(right).signals, e.answerable) for e in some])


def calibrate(all_: list[Example], model: str, reader: Reader, misses: bool) -> Calibration:
    """The thresholds are set on chances from models that have not seen the page."""
    folds = [
        ([e for e in all_ if e.fold != fold], [e for e in all_ if e.fold == fold])
        for fold in range(FOLDS)
    ]
    for seen, unseen in folds:
        chooser = fit_chooser(seen)
        for example in unseen:
            example.proposals = propose(example.studied, chooser, reader)
    judged = []
    for seen, unseen in folds:
        right, present = fit_outcomes(seen)
        for example in unseen:
            best, sure = likeliest(example.proposals, example.studied, right)
            judged.append((example, best, sure, present.chance(best.signals)))
    judged.sort(key=lambda entry: -entry[2])

    kinds = np.array([example.row["kind"] for example, *_ in judged])
    correct = np.array([example.holds_key(best.wording.text) for example, best, *_ in judged])
    sure, there = np.array([entry[2:] for entry in judged]).T
    answerable = kinds == "answerable"
    precision, denied = BOUNDS[model]
    precise = np.cumsum(correct) / np.arange(1, len(judged) + 1) >= precision
    answer_above = float(sure[np.flatnonzero(precise)[-1]])
    refuse_below = float(np.quantile(there[answerable], denied))

    answered = sure >= answer_above
    refused = ~answered & (there < refuse_below)
    figures = {
        "questions": len(judged),
        "chosen": correct[answerable].mean(),
        "right": (correct & answered)[answerable].mean(),
        "precision": correct[answered].mean(),
        "absent": answered[kinds == "absent"].mean(),
        "trap": answered[kinds == "trap"].mean(),
        "denied": refused[answerable].mean(),
        "refused": refused[~answerable].mean(),
    }
    print(json.dumps({name: round(float(value), 3) for name, value in figures.items()}))
    for n in np.flatnonzero(np.where(answered, ~correct, answerable)) if misses else ():
        example, best, *chances = judged[n]
        row, key = example.row, example.studied.inquiry.key
        print(np.round(chances, 2), row["kind"], correct[n], row["question"], row["answers"])
        print(f"    [{key}] {best.wording.text}")
    return Calibration(fit_chooser(all_), *fit_outcomes(all_), answer_above, refuse_below)


def save(model: str, fitted: Calibration) -> None:
    models = json.loads(FILE.read_bytes()) if FILE.exists() else {}
    FILE.write_text(json.dumps(models | {model: msgspec.to_builtins(fitted)}, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", type=Path)
    parser.add_argument("model", choices=["local", "local-small"])
    parser.add_argument("cache", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    reader = CachedReader(options.model, options.cache)
    all_ = [e for page in pages(options.tune) for e in examples(*page, reader, options.cache)]
    save(options.model, calibrate(all_, options.model, reader, options.misses))


if __name__ == "__main__":
    main()
