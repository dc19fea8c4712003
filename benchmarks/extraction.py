"""Measure HTML extraction: its quality, its speed against trafilatura, and how it scales.

    python benchmarks/extraction.py PAGES.jsonl.xz [--folder FOLDER_OF_HTML]

Each line of the file has a page's `html` and its reference text, `main_content`, as in WCXB.
Times are CPU time. trafilatura is compared if it is installed.
"""

import argparse
import importlib.util
import json
import lzma
import multiprocessing
import re
import resource
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from scrapemind.reading.html import extract

URL = "https://example.com/page"
LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
SECTION = """<section id="s{n}"><h2>Route {n}</h2><p>Ferry {n} leaves the <b>north pier</b> at dawn,
and <a href="/fares/{n}">its fares</a> change each season.</p><ul><li>Bicycles</li><li>Dogs</li>
</ul><table><tr><th>Day</th><th>Fare</th></tr><tr><td>Monday</td><td>£{n}</td></tr></table>
</section>"""


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def quality(pages: list[dict]) -> dict[str, float]:
    """Means over pages, by the bag of words. A page is lossy if it lost over a fifth of them."""
    rows = []
    for page in pages:
        result = extract(page["html"], URL)
        wanted = words(page["main_content"])
        markdown = "" if result.status == "unreadable" else result.document.markdown
        got = words(LINK_TARGET.sub("]", markdown))
        searched = words(" ".join(f"{b.caption} {b.text}" for b in result.document.blocks))
        common, reach = (got & wanted).total(), (searched & wanted).total() / wanted.total()
        is_doubted = result.status == "unreadable" or result.needs_browser
        rows.append(
            {
                "precision": common / max(got.total(), 1),
                "recall": common / wanted.total(),
                "f1": 2 * common / (got.total() + wanted.total()),
                "lossy": common < 0.8 * wanted.total(),
                "recall_of_all_blocks": reach,
                "doubted": is_doubted,
                "doubted_though_read": is_doubted and reach >= 0.5,
                "partial": result.status == "partial",
            }
        )
    return {name: round(statistics.mean(row[name] for row in rows), 3) for name in rows[0]}


def speed(pages: list[str]) -> dict[str, float]:
    """The two take turns on each page, so that other load slows both alike."""
    readers: dict[str, Callable[[str], object]] = {
        "scrapemind": lambda html: extract(html, URL).document.markdown
    }
    if importlib.util.find_spec("trafilatura"):
        import trafilatura

        readers["trafilatura"] = lambda html: trafilatura.extract(html, URL, include_tables=True)
    for read in readers.values():
        read(pages[0])
    seconds = Counter[str]()
    for html in pages:
        for name, read in readers.items():
            start = time.process_time()
            read(html)
            seconds[name] += time.process_time() - start
    figures = {f"{name}_ms": 1000 * total / len(pages) for name, total in seconds.items()}
    if "trafilatura" in seconds:
        figures["times_as_fast"] = seconds["trafilatura"] / seconds["scrapemind"]
    return {"pages": len(pages)} | {name: round(value, 2) for name, value in figures.items()}


def cost(megabytes: int) -> dict[str, float]:
    """Run in a new process, since peak memory never falls."""
    count = megabytes * 1_000_000 // len(SECTION.format(n=10_000).encode())
    html = "".join(SECTION.format(n=10_000 + n) for n in range(count))
    extract(SECTION, URL)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    assert extract(html, URL).status == "ok"
    seconds = time.process_time() - start
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return {"megabytes": megabytes, "seconds": round(seconds, 2), "peak_mb": round(grown / 1024)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pages", type=Path)
    parser.add_argument("--folder", type=Path, help="also time every .html file under it")
    arguments = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for megabytes in (2, 20):
            print("size", json.dumps(pool.apply(cost, [megabytes])))
    with lzma.open(arguments.pages, "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    print("speed", json.dumps(speed([page["html"] for page in pages])))
    print("quality", json.dumps(quality(pages)))
    if arguments.folder:
        files = sorted(arguments.folder.rglob("*.html"))
        print("folder", json.dumps(speed([path.read_text("utf-8", "replace") for path in files])))


if __name__ == "__main__":
    main()
