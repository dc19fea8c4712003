from threading import Event

import numpy as np
import pytest

from scrapemind.errors import ModelError, QuotaError, StoreError
from scrapemind.store import Meter, Store, embed, search
from tests.support.stored import (
    PAGE,
    SITE,
    URL,
    WordEmbedder,
    bodies,
    find,
    index,
    long_paragraphs,
    page_of,
)


def failing_at(batch):
    def fail(number):
        if number == batch:
            raise QuotaError("Spent.")

    return WordEmbedder(remote=True, before_batch=fail)


def test_a_remote_model_gets_batches_of_25_chunks_with_progress(store, settings):
    store.put(PAGE, page_of(*long_paragraphs(60)))
    embedder, meter, steps = WordEmbedder(remote=True), Meter(settings), []
    assert embed(store, PAGE, embedder, meter, steps.append) == 60
    assert [len(batch) for batch in embedder.batches] == [25, 25, 10]
    assert embedder.texts == [f"title: Shop | text: {c.text}" for c in store.chunks(PAGE)]
    assert [(step.done, step.total) for step in steps] == [(0, 60), (25, 60), (50, 60), (60, 60)]
    assert (meter.usage.requests, meter.usage.texts_embedded) == (3, 60)


def test_a_local_model_gets_passages_and_costs_no_requests(store, settings):
    store.put(PAGE, page_of(*long_paragraphs(30)))
    embedder, meter = WordEmbedder(), Meter(settings)
    embed(store, PAGE, embedder, meter)
    passages = [p.text for chunk in store.chunks(PAGE) for p in chunk.passages()]
    assert (embedder.texts, len(embedder.batches)) == (passages, 2)
    assert (meter.usage.requests, meter.usage.texts_embedded) == (0, len(passages))


def test_a_rerun_continues_and_the_page_counts_only_after_its_last_batch(store):
    page = page_of(*long_paragraphs(60))
    with pytest.raises(QuotaError):
        index(store, PAGE, page, failing_at(2))
    assert store.page(PAGE) is None
    assert search(store, PAGE, "item1").pages == 0
    index(store, PAGE, page, embedder := WordEmbedder(remote=True))
    assert len(embedder.texts) == 10
    assert find(store, PAGE, "item1", embedder).complete


def test_the_old_version_answers_whole_while_the_new_is_embedded(store, settings):
    index(store, PAGE, page_of("Tea costs 5."))
    seen = []

    def ask_from_elsewhere(number):
        with Store(settings) as other:
            found = find(other, PAGE, "tea")
            seen.append((bodies(found.by_keywords), bodies(found.by_vector), found.complete))

    page = page_of("Tea costs 6.", *long_paragraphs(30))
    index(store, PAGE, page, WordEmbedder(before_batch=ask_from_elsewhere))
    assert seen == [(["Tea costs 5."], ["Tea costs 5."], True)] * 2
    assert bodies(find(store, PAGE, "tea").by_keywords) == ["Tea costs 6."]


def test_a_newer_version_put_meanwhile_is_finished_too(store, settings):
    def put_from_elsewhere(number):
        if number == 0:
            with Store(settings) as other:
                other.put(PAGE, page_of("Tea costs 6."))

    index(store, PAGE, page_of("Tea costs 5."), WordEmbedder(before_batch=put_from_elsewhere))
    assert bodies(find(store, PAGE, "tea").by_vector) == ["Tea costs 6."]
    assert store.db.value("SELECT count(*) FROM vectors") == 1


def test_only_changed_text_is_embedded_whichever_page_held_the_rest(store):
    paragraphs = long_paragraphs(30)
    index(store, PAGE, page_of(*paragraphs, "Tea costs 5."))
    index(store, SITE, page_of(*paragraphs, "Tea costs 6."), embedder := WordEmbedder())
    assert [text.split() for text in embedder.texts] == [["Part", "30", "Tea", "costs", "6."]]


def test_a_site_is_searchable_by_keyword_before_and_between_its_batches(store):
    store.put(SITE, page_of(*long_paragraphs(30), "Tea costs 5."))
    embedder = failing_at(1)
    found = find(store, SITE, "tea", embedder)
    assert (len(found.by_keywords), found.by_vector, found.complete) == (1, [], False)
    with pytest.raises(QuotaError):
        embed(store, SITE, embedder)
    found = find(store, SITE, "item3", embedder)
    assert found.by_vector
    assert not found.complete


@pytest.mark.parametrize("collection", [PAGE, SITE])
def test_stopping_keeps_the_batch_in_hand(store, collection):
    store.put(collection, page_of(*long_paragraphs(60)))
    stop = Event()
    assert (
        embed(store, collection, WordEmbedder(before_batch=lambda _: stop.set()), stop=stop) == 25
    )
    assert embed(store, collection, WordEmbedder(), at_once=3) == 35
    assert find(store, collection, "item59").complete


def test_two_embedders_never_mix(store):
    small, large = WordEmbedder("words-32"), WordEmbedder("words-128")
    index(store, PAGE, page_of("Tea costs 5."), small)
    assert not find(store, PAGE, "tea", large).by_vector
    embed(store, PAGE, large)
    for embedder in (small, large):
        (hit,) = find(store, PAGE, "Part 0 tea costs 5", embedder).by_vector
        assert hit.score == pytest.approx(1)


@pytest.mark.parametrize("reply", [np.ones((1, 4)), np.full((2, 4), np.nan)])
def test_unusable_vectors_are_refused(store, reply):
    embedder = WordEmbedder()
    embedder.embed = lambda texts: reply
    with pytest.raises(ModelError, match="one usable vector for each"):
        index(store, PAGE, page_of("Tea", "Coffee"), embedder)
    assert store.db.value("SELECT count(*) FROM vectors") == 0


def test_a_passage_that_can_never_get_its_vector_is_an_error_and_no_endless_loop(store):
    store.put(PAGE, page_of("Tea"))
    store.db.run("UPDATE passages SET hash = 1")
    with pytest.raises(StoreError, match="damaged"):
        embed(store, PAGE, WordEmbedder())


def test_a_page_with_no_text_is_stored_and_finds_nothing(store):
    index(store, PAGE, page_of())
    found = find(store, PAGE, "tea")
    assert (list(found.copies), found.by_keywords, found.by_vector) == ([URL], [], [])
