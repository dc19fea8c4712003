import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import chromadb
import pytest
from chromadb.config import Settings

from scrapemind.store import Collection, embed
from scrapemind.store.index import embedding, nearest, searching
from scrapemind.store.prepared import RECIPE
from tests.support.stored import (
    PAGE,
    SITE,
    WordEmbedder,
    bodies,
    files_holding,
    find,
    index,
    long_paragraphs,
    page_of,
)

PARAGRAPHS = ["Tea costs 5.", *long_paragraphs(10)]


def chroma_of(settings, collection):
    folder = settings.home / "chroma" / collection.key
    return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))


def test_each_url_has_a_collection_that_knows_how_it_was_made(store, settings):
    index(store, PAGE, page_of("Tea costs 4.", "Coffee"))
    index(store, PAGE, page_of("Tea costs 5.", "Coffee"))
    with chroma_of(settings, PAGE) as client:
        (chroma,) = client.list_collections()
        assert chroma.name.startswith(PAGE.key)
        assert (chroma.metadata["embedder"], chroma.metadata["chunks"]) == ("words-64", RECIPE)
        assert chroma.count() == 2
    assert not files_holding(settings.home / "chroma", "Coffee")


def alter_results(monkeypatch, alter):
    query = chromadb.Collection.query
    monkeypatch.setattr(
        chromadb.Collection, "query", lambda *a, **k: {"ids": [alter(query(*a, **k)["ids"][0])]}
    )


def test_it_is_chroma_that_ranks(store, monkeypatch):
    index(store, PAGE, page_of(*PARAGRAPHS))
    alter_results(monkeypatch, lambda ids: ids[::-1])
    assert bodies(find(store, PAGE, "tea costs", limit=1).by_vector) != ["Tea costs 5."]


def test_a_passage_that_the_graph_does_not_reach_is_still_found(store, monkeypatch):
    index(store, PAGE, page_of(*PARAGRAPHS))
    alter_results(monkeypatch, lambda ids: ids[1:])
    assert bodies(find(store, PAGE, "tea costs", limit=1).by_vector) == ["Tea costs 5."]


def test_a_large_index_is_searched_through_its_graph_alone(store, monkeypatch):
    monkeypatch.setattr(nearest, "_SMALL", 5)
    index(store, PAGE, page_of(*PARAGRAPHS))
    assert bodies(find(store, PAGE, "tea costs", limit=1).by_vector) == ["Tea costs 5."]


def test_a_question_does_not_wait_for_a_large_index_to_be_built(store, settings, monkeypatch):
    monkeypatch.setattr(searching, "_INDEXED_ON_THE_WAY", 2)
    monkeypatch.setattr(embedding, "_INDEXED_AT_ONCE", 8)
    index(store, SITE, page_of(*PARAGRAPHS[::-1]))
    shutil.rmtree(settings.home / "chroma")
    found, steps = find(store, SITE, "tea costs", limit=1), []
    assert (bodies(found.by_vector), found.complete) == (["Tea costs 5."], True)
    embed(store, SITE, WordEmbedder(), progress=steps.append)
    assert [(step.done, step.total) for step in steps] == [(10, 21), (18, 21)]
    assert not store.chroma(SITE.key).is_behind()


def test_a_search_does_not_wait_while_another_holds_the_index(store):
    index(store, SITE, page_of(*PARAGRAPHS))
    expected = find(store, SITE, "tea costs")
    with ThreadPoolExecutor(1) as pool, store.chroma(SITE.key).locked():
        assert pool.submit(find, store, SITE, "tea costs").result(10) == expected


def test_an_index_is_not_built_again_without_cause(store, settings):
    folder = settings.home / "chroma" / SITE.key
    graphs = set()
    for n in range(5):
        index(store, SITE, page_of(*PARAGRAPHS, *[f"More {k}" for k in range(n % 3)]))
        assert find(store, SITE, "tea").complete
        graphs |= {path.name for path in folder.iterdir() if path.is_dir()}
    assert len(graphs) == 1


def test_nothing_that_was_in_memory_ends_up_in_an_index(store, settings):
    for n in range(8):
        with ThreadPoolExecutor(8) as pool:  # Leave freed memory in each of the allocator's arenas.
            list(pool.map(lambda size: len(b"AQ.secret-key " * size), [30, 300, 3000, 9000] * 20))
        page = page_of(*PARAGRAPHS[: n + 1], url=f"https://example.org/{n}")
        index(store, Collection.page(page.url), page)
    for needle in ("AQ.secret-key", "is line", "example.org"):
        assert not files_holding(settings.home / "chroma", needle)
    assert find(store, Collection.page(page.url), "tea").by_vector


def test_the_users_own_chroma_settings_are_not_ours(store, monkeypatch, tmp_path):
    monkeypatch.setenv("CHROMA_API_IMPL", "no.such.Client")
    (tmp_path / ".env").write_text("MIGRATIONS=nonsense\n")
    index(store, PAGE, page_of("Tea costs 5."))
    assert bodies(find(store, PAGE, "tea").by_vector) == ["Tea costs 5."]


def garble(file, seed=0):
    file.write_bytes(random.Random(seed).randbytes(file.stat().st_size))


def garble_a_block(file, seed):
    data, chance = bytearray(file.read_bytes()), random.Random(seed)
    for start in chance.sample(range(4096, len(data), 4096), 6):
        data[start : start + 4096] = chance.randbytes(4096)
    file.write_bytes(data)


HARMS = {
    "all lost": lambda folder: shutil.rmtree(folder.parent),
    "a file in its place": lambda folder: (shutil.rmtree(folder), folder.write_text("x")),
    "catalogue lost": lambda folder: (folder / "chroma.sqlite3").unlink(),
    "catalogue garbled": lambda folder: garble(folder / "chroma.sqlite3"),
    "catalogue cut": lambda folder: os.truncate(folder / "chroma.sqlite3", 20_000),
    "graph lost": lambda folder: shutil.rmtree(next(folder.glob("*/"))),
    "graph garbled": lambda folder: garble(next(folder.glob("*/data_level0.bin"))),
    "graph cut": lambda folder: os.truncate(next(folder.glob("*/header.bin")), 10),
} | {
    f"catalogue holed {n}": lambda folder, n=n: garble_a_block(folder / "chroma.sqlite3", n)
    for n in range(4)
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_lost_or_damaged_index_is_rebuilt_from_the_record(store, settings, harm):
    index(store, PAGE, page_of(*PARAGRAPHS))
    before, embedder = find(store, PAGE, "tea"), WordEmbedder()
    HARMS[harm](settings.home / "chroma" / PAGE.key)
    assert find(store, PAGE, "tea", embedder) == before
    assert embedder.texts == []
    index(store, PAGE, page_of("Tea costs 6."))
    assert bodies(find(store, PAGE, "tea").by_vector) == ["Tea costs 6."]
