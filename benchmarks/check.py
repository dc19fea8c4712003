"""How many wrong wordings the check keeps from view, and how many right ones still get an answer.

    python benchmarks/check.py tune|check [--misses]

Each case is a short invented page, its true quotes, and wordings of them in 13 languages. They are
model-written and model-labelled, without sight of the check's rules. `check` only measures.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from scrapemind.answering.check import Checked, check
from scrapemind.answering.draft import Citation, Draft
from scrapemind.chunking.chunks import split
from scrapemind.page import Page
from scrapemind.reading.formats.text import read_markdown
from scrapemind.retrieval.pages import Pages

URL = "https://example.org/"


class Trial(NamedTuple):
    language: str
    wording: str
    is_right: bool
    checked: Checked

    @property
    def is_shown(self) -> bool:
        return self.checked.text == self.wording

    @property
    def holds(self) -> bool:
        return not self.checked.fault if self.is_right else not self.is_shown


def trials(name: str) -> Iterator[Trial]:
    lines = Path(__file__).with_name(f"wordings_{name}.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        page = Page(url=URL, final_url=URL, status="ok", fetched_at=datetime.now(UTC))
        page.blocks, page.language = read_markdown(case["page"], URL).blocks, case["language"]
        chunks, cited = split(page), [Citation(0, quote) for quote in case["quotes"]]
        for wording in (*case["right"], *case["wrong"]):
            draft = Draft("answer", wording, cited, case["key"])
            checked = check(draft, chunks, case["question"], Pages({URL: chunks}.__getitem__))
            yield Trial(case["language"], wording, wording in case["right"], checked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set", choices=["tune", "check"])
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    counts = Counter[str]()
    for trial in trials(options.set):
        outcome = "shown" if trial.is_shown else "withheld" if trial.checked.fault else "replaced"
        counts[f"{'right' if trial.is_right else 'wrong'}, {outcome}"] += 1
        if options.misses and not trial.holds:
            print(trial.language, trial.wording, trial.checked.fault)
    print(json.dumps(dict(sorted(counts.items()))))
