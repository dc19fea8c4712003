"""How many corrupted answers the check withholds, and how many faithful ones it passes.

    python benchmarks/check.py /usr/share/doc/python3.11/html/tutorial pages.jsonl.xz [--misses]

Each source is a folder of HTML files, or JSON lines with the fields `url` and `html`. The free
paraphrases that end the report are model-written and model-labelled, on the built-in suite's pages.
"""

import argparse
import json
import lzma
import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from check_cases import Case, cases, chunked, paraphrases

from scrapemind.answering.check import check
from scrapemind.answering.draft import Citation, Draft
from scrapemind.chunking.chunks import Chunk


def pages(source: Path) -> list[tuple[str, str]]:
    if source.is_dir():
        files = sorted(source.rglob("*.html"))
        return [(f"https://example.org/{f.name}", f.read_text(errors="replace")) for f in files]
    with (lzma.open if source.suffix == ".xz" else open)(source, "rt") as lines:
        return [(page["url"], page["html"]) for page in map(json.loads, lines)]


def sample(source: Path, count: int, rng: random.Random) -> Iterator[Chunk]:
    """Up to three chunks from each of `count` pages, so that no long page dominates."""
    found = pages(source)
    for url, html in rng.sample(found, min(count, len(found))):
        chunks = [c for c in chunked(html, url) if c.main and c.language in ("en", "")]
        yield from rng.sample(chunks, min(3, len(chunks)))


def measure(name: str, made: list[Case], *, misses: bool) -> None:
    total, right, start = Counter(), Counter(), time.process_time()
    for case in made:
        draft = Draft("answer", case.answer, [Citation(0, case.quote, case.near)])
        fault = check(draft, [case.chunk], case.question).fault
        for key in ((case.faithful, "all"), (case.faithful, case.kind)):
            total[key] += 1
            right[key] += case.faithful != bool(fault)
        if misses and case.faithful == bool(fault):
            print(f"[{case.kind}] {fault}\n  answer: {case.answer!r}\n  quote:  {case.quote!r}")
    print(f"{name}: {(time.process_time() - start) / len(made) * 1000:.1f} ms of CPU a case")
    for key in sorted(total):
        outcome = "faithful, passed" if key[0] else "corrupted, withheld"
        print(f"  {outcome:20} {key[1]:18} {right[key] / total[key]:7.2%} of {total[key]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sources", nargs="*", type=Path)
    parser.add_argument("--pages", type=int, default=150, help="pages drawn from each source")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    for path in options.sources:
        rng = random.Random(options.seed)
        made = list(cases(list(sample(path, options.pages, rng)), rng))
        measure(str(path), made, misses=options.misses)
    measure("Free paraphrases", list(paraphrases()), misses=options.misses)
