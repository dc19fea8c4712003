"""Measure the share of links to passages that land on them, in Chromium.

    python -m benchmarks.links SOURCE... [--pages 10] [--passages 8] [--seed 0] [--misses]

A source is a folder of HTML files, or a `.jsonl.xz` file whose lines have a page's `html`.
Passages are sentences, whole lists, code blocks and table rows, picked at random. A link lands if
the window shows some of its passage. The passage's true place is found by its letters and digits,
and one that cannot be placed in that way, or that is not drawn, is left out. Scripts are off, and
nothing is loaded from another host.
"""

import argparse
import json
import lzma
import mimetypes
import random
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import Error, Page, sync_playwright

from scrapemind.page import Block
from scrapemind.passage_links import passage_link
from scrapemind.reading.browser.launch import SWITCHES, find_browser
from scrapemind.reading.html import extract
from tests.support.server import Reply, Server

OFFLINE = {"Content-Security-Policy": "default-src 'self' 'unsafe-inline'; script-src 'none'"}
STYLES = {"without the earlier text": False, "with it": True}

LOCATE = r"""([letters, nth, total]) => {
    if (!window.index) {
        window.index = {text: "", nodes: []};
        const walk = document.createTreeWalker(document.body, 5);
        for (let node; (node = walk.nextNode()); ) {
            if (node.parentElement.closest("script, style, noscript, rt, rp")) continue;
            for (const found of (node.data ?? node.alt ?? "").matchAll(/[\p{L}\p{N}]/gu)) {
                index.text += found[0];
                for (const _ of found[0].split("")) index.nodes.push([node, found.index]);
            }
        }
    }
    const places = [];
    for (let at = 0; (at = index.text.indexOf(letters, at)) >= 0; at += letters.length)
        places.push(at);
    if (places.length != total) return false;
    const [first, last] = [0, letters.length - 1].map(step => index.nodes[places[nth] + step]);
    window.passage = new Range();
    first[0].data ? passage.setStart(...first) : passage.setStartBefore(first[0]);
    last[0].data ? passage.setEnd(last[0], last[1] + 1) : passage.setEndAfter(last[0]);
    scrollTo({top: 0, behavior: "instant"});
    const box = passage.getBoundingClientRect();
    return box.height > 0 && box.top > innerHeight && first[0].parentElement.checkVisibility();
}"""
LANDS = """async () => {
    for (let turn = 0; turn < 25; turn++) {
        await new Promise(requestAnimationFrame);
        const box = passage.getBoundingClientRect();
        if (box.bottom > 0 && box.top < innerHeight) return true;
    }
    return false;
}"""


def pages_of(source: Path, count: int, seed: int, server: Server) -> Iterator[tuple[str, str]]:
    """Serve a sample of pages, and give the URL and the HTML of each."""

    def from_folder(request):
        file = source / unquote(request.path).partition("?")[0].lstrip("/")
        kind = {"Content-Type": mimetypes.guess_type(file)[0] or ""}
        return Reply(file.read_bytes(), headers=kind) if file.is_file() else Reply(status=404)

    server.fallback = from_folder
    if source.is_dir():
        files = sorted(file for file in source.rglob("*.html") if "genindex" not in file.name)
        sample = random.Random(seed).sample(files, count)
        found = {f"/{f.relative_to(source)}": f.read_text(errors="replace") for f in sample}
    else:
        with lzma.open(source) as file:
            sample = random.Random(seed).sample(list(file), count)
        found = {f"/{n}": json.loads(line)["html"] for n, line in enumerate(sample)}
    for path, html in found.items():
        yield server.add(path, Reply(html, headers=OFFLINE)), html


def passages_of(blocks: list[Block]) -> Iterator[tuple[str, str, int, int]]:
    """Kind, anchor, start and end, in the blocks' texts joined by line breaks."""
    start = 0
    for _, group in groupby(blocks, lambda block: block.kind == "item" or id(block)):
        first, *rest = group
        text = "\n".join(block.text for block in (first, *rest))
        pattern = {"paragraph": r"\S.*?(?:[.!?](?= [A-Z])|。|$)", "table": r"(?m)^\| (?!---).*"}
        if first.main and first.kind != "heading":
            for found in re.finditer(pattern.get(first.kind, r"(?s).+"), text):
                yield first.kind, first.anchor, start + found.start(), start + found.end()
        start += len(text) + 1


def letters_of(text: str) -> str:
    return re.sub(r"(?m)^```.*|^\d+\. |[\W_]", "", text)


def trials(tab: Page, url: str, html: str, count: int) -> Iterator[tuple[str, str, bool, str]]:
    """Kind, style, whether it landed, and link. Passages in the first window are left out."""
    blocks = extract(html, url).document.blocks
    text, passages = "\n".join(block.text for block in blocks), list(passages_of(blocks))
    tab.goto(url)
    for kind, anchor, start, end in random.Random(text).sample(passages, min(count, len(passages))):
        if not (letters := letters_of(text[start:end])):
            continue
        place = [letters, *(letters_of(part).count(letters) for part in (text[:start], text))]
        for style, knows_earlier in STYLES.items():
            if not tab.evaluate(LOCATE, place):
                break
            earlier = text[:start] if knows_earlier else None
            link = passage_link(url, anchor, text[start:end], earlier)
            tab.goto(link if "#" in link else f"{link}#")
            yield kind, style, tab.evaluate(LANDS), f"{link}\n    {text[start:end][:200]!r}"
            tab.goto(f"{url}#")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--passages", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    tried, landed = Counter(), Counter()
    with Server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(None, playwright), args=SWITCHES
        )
        tab = browser.new_page(viewport={"width": 1100, "height": 500}, reduced_motion="reduce")
        for source in options.sources:
            for url, html in pages_of(source, options.pages, options.seed, server):
                with suppress(Error):  # A page that sends its reader elsewhere.
                    for kind, style, lands, link in trials(tab, url, html, options.passages):
                        groups = [(group, style) for group in (str(source), kind, "all")]
                        tried.update(groups)
                        landed.update(groups * lands)
                        if options.misses and STYLES[style] and not lands:
                            print("missed", link)
    for (group, style), count in sorted(tried.items()):
        share = landed[group, style] / count
        print(f"{group}, {style}: {landed[group, style]} of {count} ({share:.1%})")


if __name__ == "__main__":
    main()
