"""The training questions, each with what search finds for it and a way to mark an answer.

All are model-written and model-labelled. Those of `questions.jsonl` and `claims.jsonl` are about
pages of WCXB v1.0 (Murrough Foley, CC-BY-4.0), which are not shipped.
"""

import json
import lzma
import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from caching import cached

from scrapemind.chunking.chunks import Chunk
from scrapemind.context import open_context
from scrapemind.freshness.targets import make_fresh
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found
from scrapemind.retrieval.retrieve import retrieve
from scrapemind.settings import Settings
from scrapemind.text.languages import UNSPACED

Row = dict[str, Any]

_CODE = re.compile(r"```.*?```", re.DOTALL)
FOLDS = 5
SEEN_CHARS = 300
"""A short fact counts only if it stands within so much of the answer."""


@dataclass
class Example:
    row: Row
    found: Found
    pages: Pages

    @property
    def question(self) -> str:
        return self.row.get("question") or self.row["claim"]

    @property
    def fold(self) -> int:
        """Folds never share a page."""
        return zlib.crc32(str(self.row["page"] or self.question).encode()) % FOLDS

    @property
    def is_site(self) -> bool:
        return "site" in self.row

    @property
    def answerable(self) -> bool:
        return self.row["kind"] == "answerable"

    def is_right(self, text: str) -> bool:
        """A whole answer has all its keys and little else; a short one has any key, early."""
        if keys := self.row.get("all"):
            prose = _CODE.sub("", text, count=1)  # Rule 3: a code block is given whole.
            is_brief = len(prose) <= 2 * self.row.get("chars", 120) + 400
            return is_brief and all(holds(text, key) for key in keys)
        return any(holds(text[:SEEN_CHARS], key) for key in self.row["answers"])


def holds(text: str, key: str) -> bool:
    return _words(key) in _words(text)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+", text.lower()), ""])


def rows_by(field: str, name: str) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for line in Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        rows[row[field]].append(row)
    return rows


def page_examples(name: str, tune: Path, folder: Path) -> Iterator[Example]:
    for page, rows in sorted(rows_by("page", name).items()):
        questions = [row.get("question") or row["claim"] for row in rows]
        search = partial(_search_saved_page, tune, page, questions)
        chunks, founds = cached(folder / "search", questions, search)
        pages = Pages(lambda _, chunks=chunks: chunks)
        yield from (Example(*pair, pages) for pair in zip(rows, founds, strict=False))


def _search_saved_page(tune: Path, page: str, questions: list[str]) -> tuple[list, list[Found]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        path.write_text(_saved_pages(tune)[page], "utf-8-sig", "replace")
        chunks, searches = search_file(path, questions)
        return chunks, [found for found, _ in searches]


def search_file(path: Path, questions: list[str]) -> tuple[list[Chunk], list[tuple[Found, str]]]:
    """Put the questions to a page as `ask` does, and give what each finds, and its language."""
    with (
        tempfile.TemporaryDirectory() as home,
        open_context(Settings(home=home, render="never")) as context,
    ):
        corpus = make_fresh(str(path), context)
        made = [retrieve(question, corpus, context) for question in questions]
        return context.store.chunks(corpus.collections[0]), [(r.found, r.language) for r in made]


@cache
def _saved_pages(tune: Path) -> dict[str, str]:
    with lzma.open(tune, "rt", encoding="utf-8") as lines:
        return {page["id"]: page["html"] for page in map(json.loads, lines)}
