import re
from dataclasses import is_dataclass
from datetime import date, datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, get_args, get_origin, get_type_hints

import numpy as np
import pytest

from scrapemind.exporting import chunk_vectors, schemas
from scrapemind.models.embedders import embedder_for
from scrapemind.reports import types as report_types
from tests.support.exported import tree
from tests.support.server import article
from tests.support.site import links
from tests.support.stored import WordEmbedder

DOCS = Path(__file__).parents[2] / "docs"
FACTS = {
    "/refunds": "You can return any purchase within thirty days and get your money back.",
    "/ferry": "The boat to the island leaves the harbour at nine every morning.",
    "/bread": "Knead the dough for ten minutes, then bake the loaf in a hot oven.",
}
NAMES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"} | {
    datetime: "time",
    date: "date",
}


@pytest.fixture(params=[False, True], ids=["local", "remote"])
def embedder(request, monkeypatch):
    embedder = WordEmbedder(remote=request.param)
    monkeypatch.setattr(chunk_vectors, "embedder_for", lambda *_: embedder)
    return embedder


def test_the_lines_in_the_docs_load_the_payload_into_a_fresh_chroma(site, settings, exported):
    site.server.add("/", article("Index", f"<p>These are all our pages.</p>{links(*FACTS)}"))
    for path, fact in FACTS.items():
        site.server.add(path, article("Notes", f"<p>{fact}</p><h2>More</h2><p>That is all.</p>"))
    site.crawl()
    out, embedder = exported(vectors=True), embedder_for(settings, ["en"])
    manifest, docs = out.json("manifest.json"), (DOCS / "export.md").read_text("utf-8")
    assert (manifest["embedder"], manifest["dimensions"]) == (embedder.name, 384)
    assert f"`{embedder.name.rpartition('-')[0]}`" in docs

    (code,) = re.findall(r"```python\n(.*?)```", docs, re.DOTALL)
    exec(code, names := {})
    assert names["collection"].count() == manifest["chunks"]
    for question, path in {
        "Can I be reimbursed?": "/refunds",
        "When do we sail?": "/ferry",
    }.items():
        found = names["collection"].query([embedder.embed_question(question)], n_results=1)
        assert found["metadatas"][0][0]["url"] == site.base + path
        assert FACTS[path] in found["documents"][0][0]


def test_vectors_are_made_once_and_only_on_request(crawled, exported, embedder):
    exported(folder="plain")
    assert not embedder.texts
    first, made = exported(vectors=True), len(embedder.texts)
    assert tree(exported(folder="again", vectors=True).path) == tree(first.path)
    assert len(embedder.texts) == made > 0
    rows = first.lines("embeddings.jsonl")
    assert np.linalg.norm([row["vector"] for row in rows], axis=1) == pytest.approx(1, abs=1e-5)
    assert {row["version"]["embedder"] for row in rows} == {first.result.embedder} == {"words-64"}


def test_one_page_gets_its_vectors_without_the_rest_of_its_site(crawled, exported, embedder):
    (row,) = exported(f"{crawled.base}/p1", vectors=True).lines("embeddings.jsonl")
    assert not any("fact2" in text for text in embedder.texts)
    assert row in exported(folder="all", vectors=True).lines("embeddings.jsonl")


def test_a_page_stored_while_vectors_were_being_made_gets_its_own(crawled, exported, embedder):
    def refresh_meanwhile(batch):
        if batch == 0:
            crawled.page("/p1", "It holds news.")
            crawled.refresh()

    embedder.before_batch = refresh_meanwhile
    rows = exported(vectors=True).lines("embeddings.jsonl")
    assert [len(row["vector"]) for row in rows if "It holds news." in row["text"]] == [64]


def described(kind):
    if isinstance(kind, UnionType):
        return " or ".join(map(described, get_args(kind)))
    if get_origin(kind) is list:
        return f"list of {described(get_args(kind)[0])}"
    return {Literal: "string", dict: "object"}.get(get_origin(kind)) or NAMES.get(
        kind, kind.__name__
    )


@pytest.mark.parametrize(("module", "page"), [(schemas, "export.md"), (report_types, "report.md")])
def test_the_docs_have_every_field_of_every_schema(module, page):
    sections = re.findall(r"(?ms)^### (\w+)$(.*?)(?=^#|\Z)", (DOCS / page).read_text("utf-8"))
    assert {name: re.findall(r"(?m)^\| `(\w+)` \| (.+?) \|", text) for name, text in sections} == {
        name: [(field, described(hint)) for field, hint in get_type_hints(kind).items()]
        for name, kind in vars(module).items()
        if is_dataclass(kind)
    }
