"""Time `verify --text` on pages that are already read.

    python -m benchmarks.verify [--model local] [--claims 20 200]

The pages are those of the benchmark of `table`. The draft has a paragraph of five claims about each
page, with its link: three are true, one is false and one is not covered. Each size has a store of
its own, and is timed as the command, so starting and loading the models count.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scrapemind
from benchmarks.table import page_of
from tests.support.server import Server

VERDICTS = ["supported", "supported", "contradicted", "supported", "not_found"]


def paragraph(url: str, price: str, days: str, _: str, year: str, *__: str) -> str:
    return (
        f"The [Team plan]({url}) is {price} per month. Buyers have {days} to ask for a refund. "
        f"The company dates from {int(year) - 3}. New customers can try it for free. "
        "The accounts are audited in Lisbon."
    )


def measure(claims: int, model: str) -> str:
    with Server() as server, tempfile.TemporaryDirectory() as home:
        paragraphs = []
        for number in range(max(claims // len(VERDICTS), 1)):
            html, facts = page_of(number)
            url = server.add(f"/{number}", html)
            scrapemind.index(url, settings=scrapemind.Settings(home=Path(home)))
            paragraphs.append(paragraph(url, *facts))
        draft = Path(home, "draft.md")
        draft.write_text("\n\n".join(paragraphs), "utf-8")
        command = [sys.executable, "-m", "scrapemind", "verify", f"--text={draft}", "--json"]
        command += ["--max-age=86400", "-m", model]
        env = os.environ | {"SCRAPEMIND_HOME": home, "SCRAPEMIND_ALLOW_PRIVATE": "1"}
        start, before = time.perf_counter(), os.times()
        printed = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False).stdout
        seconds, cpu = time.perf_counter() - start, os.times().children_user - before.children_user
    statuses = [json.loads(line)["status"] for line in printed.splitlines()]
    pairs = list(zip(statuses, VERDICTS * len(paragraphs), strict=True))
    right = sum(status == wanted for status, wanted in pairs)
    return (
        f"{len(pairs)} claims: {seconds:.1f} s ({cpu:.1f} s of CPU), "
        f"{seconds / len(pairs):.2f} s a claim, {right} right"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="local")
    parser.add_argument("--claims", type=int, nargs="+", default=[20, 200])
    options = parser.parse_args()
    for claims in options.claims:
        print(measure(claims, options.model), flush=True)
