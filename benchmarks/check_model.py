"""How many of a real chat model's wrong answers get through, with the check and without it.

    OPENAI_API_BASE=http://127.0.0.1:8765/v1 OPENAI_API_KEY=none \\
        python benchmarks/check_model.py openai:smol

The questions are the built-in suite's English ones about a single page, and the model is shown all
of that page. `check_server.py` serves a small model.
"""

import sys
from collections import Counter
from tempfile import TemporaryDirectory

from check_cases import chunked

from scrapemind.answering.check import check
from scrapemind.answering.drafters.chat import draft_answer
from scrapemind.evaluation.rows import Row, read_rows
from scrapemind.evaluation.run import SUITE
from scrapemind.evaluation.scoring import is_right
from scrapemind.settings import Settings
from scrapemind.store.meter import Meter


def measure(model: str, settings: Settings) -> None:
    drafted, shown, meter = Counter(), Counter(), Meter(settings)
    rows = [row for row in read_rows(SUITE / "first/questions.csv") if isinstance(row, Row)]
    for row in sorted(rows, key=lambda row: row.urls):
        chunks = chunked((SUITE / "first" / row.urls[0]).read_text("utf-8"))
        if len(row.urls) > 1 or chunks[0].language != "en":
            continue
        draft = draft_answer(row.question, chunks, model=model, settings=settings, meter=meter)
        if draft.verdict == "answer":
            kind = "right" if is_right(row, draft.text) else "wrong"
            fault = check(draft, chunks, row.question).fault
            drafted[kind] += 1
            shown[kind] += not fault
            print(f"{kind}: {row.question} → {draft.text}\n    {fault or 'Shown.'}")
    for kind in ("wrong", "right"):
        print(f"{kind} answers shown: {drafted[kind]} without the check, {shown[kind]} with it")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        measure(sys.argv[1], Settings(home=home))
