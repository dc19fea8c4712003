"""Print how well counts and extremes are worked out by code, on our own questions.

    python training/computed.py TUNE.jsonl.xz CACHE [--misses]

The rules were written from folds 0 to 2, and mended once after reading the misses of the others.
Questions of other forms should be left to the models, or else be answered rightly.
`calibrate.py` explains the files.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from caching import cached_relevance
from examples import Example, holds, page_examples

from scrapemind.answering.drafters.computed import work_out
from scrapemind.answering.wording.writing import write

TUNED_FOLDS = 3
OUTCOMES = ("right", "wrong", "unsure", "left")


def outcome(example: Example, cache: Path) -> tuple[str, str]:
    """One of `OUTCOMES`, and the text that was marked. A count must be right in our own line."""
    question = example.question
    relevance = cached_relevance(question, cache)
    draft = work_out(question, example.found, example.pages, relevance, is_whole=True)
    if not draft:
        return "left", ""
    text = "\n".join([draft.remark, *(write(one, question, draft.key) for one in draft.excerpts)])
    if draft.verdict != "answer":
        return "unsure", text
    is_count = draft.remark[0].isdigit()
    keys = example.row.get("all") or example.row["answers"]
    is_miscounted = is_count and not any(holds(key, draft.key) for key in keys)
    is_right = example.answerable and example.is_right(text) and not is_miscounted
    return "right" if is_right else "wrong", text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--misses", action="store_true", help="print those of folds 0 to 2")
    arguments = parser.parse_args()
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example in page_examples("questions", arguments.tune, arguments.cache):
        result, text = outcome(example, arguments.cache)
        is_tuned, is_extreme = example.fold < TUNED_FOLDS, example.row["form"] == "extreme"
        tallies["extreme" if is_extreme else "other", "0-2" if is_tuned else "3-4"][result] += 1
        if arguments.misses and is_tuned and result != "right" and (is_extreme or text):
            row = example.row
            print(result, row["form"], row["page"], example.question, row.get("all"), repr(text))
    for (form, folds), tally in sorted(tallies.items()):
        print(f"{form}, folds {folds}:", ", ".join(f"{tally[one]} {one}" for one in OUTCOMES))


if __name__ == "__main__":
    main()
