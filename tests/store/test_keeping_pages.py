import pickle
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from scrapemind.chunking.chunks import split
from scrapemind.store import Collection, Store, embed, prepare, search
from tests.support.stored import PAGE, SITE, URL, WordEmbedder, bodies, find, index, page_of

both_kinds = pytest.mark.parametrize("collection", [PAGE, SITE], ids=["page", "site"])
TWIN = "https://example.org/print/shop"


def noon(day):
    return datetime(2024, 3, day, 12).astimezone(UTC)


def failure(reason="The server answered 503."):
    return page_of(status="unreadable", problem="http", reason=reason)


def count(store, table):
    return store.db.value(f"SELECT count(*) FROM {table}")


@both_kinds
def test_a_page_and_its_chunks_come_back_as_they_went_in(store, collection):
    page = page_of("Tea costs £5 · 茶", "Coffee", etag='"a"', links=["https://example.org/x"])
    assert index(store, collection, pickle.loads(pickle.dumps(prepare(page)))) == "new"
    assert store.page(collection, URL) == page
    assert store.chunks(collection, URL) == split(page)
    assert store.collections() == [collection]


@both_kinds
def test_unchanged_content_only_moves_the_date_and_validators(store, collection):
    index(store, collection, page_of("Tea costs 5.", fetched_at=noon(1), etag="1"))
    rows, embedder = store.db.rows("SELECT * FROM chunks"), WordEmbedder()
    again = page_of("Tea costs 5.", fetched_at=noon(2), etag="2")
    assert index(store, collection, again, embedder) == "unchanged"
    copy = store.page_info(collection, URL)
    assert (copy.since, copy.fetched_at, copy.etag) == (noon(1), noon(2), "2")
    assert store.db.rows("SELECT * FROM chunks") == rows
    assert embedder.texts == []
    assert find(store, collection, "tea").by_vector[0].chunk.fetched_at == noon(2)


def test_new_links_and_boilerplate_are_taken_in_without_a_new_version(store):
    page = page_of("Tea costs 5.", "All rights reserved.")
    index(store, SITE, page)
    demoted = [replace(block, main=n < 2) for n, block in enumerate(page.blocks)]
    page = replace(page, blocks=demoted, links=[TWIN])
    assert index(store, SITE, page) == "unchanged"
    assert store.page(SITE, URL) == page
    assert store.chunks(SITE, URL) == split(page)
    assert count(store, "versions") == 1
    assert bodies(find(store, SITE, "rights").by_keywords) == ["All rights reserved."]


@both_kinds
def test_a_reading_that_arrives_late_does_not_replace_a_newer_one(store, collection):
    index(store, collection, page_of("Tea costs 6.", fetched_at=noon(2)))
    index(store, collection, page_of("Tea costs 5.", fetched_at=noon(1)))
    assert bodies(find(store, collection, "tea").by_keywords) == ["Tea costs 6."]


def test_a_clock_that_was_ahead_does_not_freeze_a_page(store):
    index(store, PAGE, page_of("Tea costs 5.", fetched_at=datetime.now(UTC) + timedelta(days=9)))
    assert index(store, PAGE, page_of("Tea costs 6.")) == "changed"
    assert bodies(find(store, PAGE, "tea").by_keywords) == ["Tea costs 6."]


def test_a_change_that_was_undone_before_its_vectors_were_in_never_answers(store):
    index(store, PAGE, page_of("Tea costs 5.", fetched_at=noon(1)))
    store.put(PAGE, page_of("Tea costs 6.", fetched_at=noon(2)))
    store.confirm(PAGE, URL, noon(3))
    embed(store, PAGE, WordEmbedder())
    assert bodies(find(store, PAGE, "tea").by_keywords) == ["Tea costs 5."]
    assert store.page_info(PAGE).fetched_at == noon(3)


@both_kinds
def test_a_failed_reading_marks_the_last_good_copy_until_the_next_good_one(store, collection):
    index(store, collection, page_of("Tea costs 5.", fetched_at=noon(1)))
    store.note_failure(collection, failure())
    source = find(store, collection, "tea").copies[URL].source
    assert (source.status, source.stale, source.fetched_at) == ("ok", True, noon(1))
    assert (source.problem, source.reason) == ("http", "The server answered 503.")
    store.confirm(collection, URL, noon(2))
    assert (store.page_info(collection, URL).stale, store.page_info(collection, URL).reason) == (
        False,
        None,
    )


def test_an_unreadable_page_is_never_stored(store):
    store.note_failure(PAGE, failure())
    with pytest.raises(ValueError, match="unreadable"):
        store.put(PAGE, failure())
    assert store.collections() == []


@both_kinds
def test_a_retired_page_stops_answering_keeps_its_past_and_can_return(store, collection):
    index(store, collection, page_of("Tea costs 5.", fetched_at=noon(1)))
    assert store.retire(collection, URL, "gone")
    assert not store.retire(collection, URL, "gone")
    assert store.page(collection, URL) is None
    assert find(store, collection, "tea").pages == 0
    assert bodies(find(store, collection, "tea", as_of=noon(2)).by_vector) == ["Tea costs 5."]
    assert index(store, collection, store.last_page(collection, URL)) == "new"
    assert bodies(find(store, collection, "tea").by_keywords) == ["Tea costs 5."]


@both_kinds
@pytest.mark.parametrize(("day", "price"), [(1, None), (2, 2), (3, 2), (4, 4), (5, 4), (20, 6)])
def test_a_day_answers_from_the_version_that_it_ended_with(store, collection, day, price):
    for n in (2, 4, 6):
        index(store, collection, page_of(f"Tea costs {n}.", fetched_at=noon(n)))
    found = find(store, collection, "tea", as_of=date(2024, 3, day))
    expected = [f"Tea costs {price}."] if price else []
    assert bodies(found.by_keywords) == bodies(found.by_vector) == expected
    page = store.page(collection, URL, as_of=date(2024, 3, day))
    assert (page and page.fetched_at) == (price and noon(price))


@both_kinds
def test_versions_beyond_the_limit_go_with_all_their_rows(settings, collection):
    with Store(settings.replace(keep_versions=2)) as store:
        for n in range(5):
            index(store, collection, page_of(f"Tea costs {n}.", "Coffee costs 9."))
        tables = ("versions", "bodies", "chunks", "passages", "vectors")
        assert [count(store, table) for table in tables] == [2, 2, 2, 4, 3]


def test_languages_are_shares_of_the_text_and_count_a_waiting_version(store):
    store.put(SITE, page_of("x" * 294, url=URL, language="de"))
    store.put(SITE, page_of("x" * 94, url=TWIN))
    assert store.languages(SITE) == {"de": 0.75, "en": 0.25}
    index(store, PAGE, page_of("Tea"))
    store.put(PAGE, page_of("Thé", language="fr"))
    assert store.languages(PAGE) == {"fr": 1}
    assert store.languages(Collection.site("none")) == {}


def test_a_sites_revision_changes_with_what_a_search_sees_and_nothing_else(store):
    def changes(step):
        before = store.revision(SITE)
        step()
        return store.revision(SITE) != before

    assert changes(lambda: store.put(SITE, page_of("Tea"), page_type="docs"))
    assert changes(lambda: embed(store, SITE, WordEmbedder()))
    assert not changes(lambda: store.put(SITE, page_of("Tea"), page_type="docs"))
    assert not changes(lambda: embed(store, SITE, WordEmbedder()))
    assert changes(lambda: store.label(SITE, URL, page_type="blog"))
    assert changes(lambda: store.retire(SITE, URL, "gone"))


def test_a_sites_name_is_the_same_in_any_letter_case(store):
    store.put(Collection.site("Docs"), page_of("Tea"))
    assert store.page(Collection.site(" dOCS "), URL)


def test_pages_put_in_one_transaction_land_together_or_not_at_all(store):
    with pytest.raises(KeyboardInterrupt), store.db.writing():
        store.put(SITE, page_of("Tea"))
        raise KeyboardInterrupt
    assert store.collections() == []


@pytest.mark.parametrize(
    "event",
    [
        lambda store: store.reveal(SITE, TWIN),
        lambda store: store.retire(SITE, URL, "gone"),
        lambda store: store.put(SITE, page_of("Coffee only.")),
        lambda store: store.put(SITE, page_of("Tea costs 5.", "More.", url=TWIN)),
        lambda store: store.hide(SITE, URL, behind=TWIN),
    ],
    ids=["revealed", "keeper gone", "keeper changed", "itself changed", "roles swapped"],
)
def test_a_hidden_duplicate_answers_again_once_it_is_no_longer_covered(store, event):
    for url in (URL, TWIN):
        index(store, SITE, page_of("Tea costs 5.", url=url))
    store.hide(SITE, TWIN, behind=URL)
    store.put(SITE, page_of("Tea costs 5.", url=TWIN))
    found = find(store, SITE, "tea")
    assert (list(found.copies), found.pages, found.term_counts) == ([URL], 1, {'"tea"': 1})
    assert store.page_info(SITE, TWIN).duplicate
    event(store)
    found = find(store, SITE, "tea")
    assert TWIN in {h.chunk.url for h in found.by_keywords} & {h.chunk.url for h in found.by_vector}


def test_pages_split_another_way_are_split_again_without_a_fetch(store):
    index(store, SITE, page_of("Tea costs 4.", fetched_at=noon(1)))
    index(store, SITE, page := page_of("Tea costs 5."))
    store.db.run("UPDATE collections SET recipe = 'older'")
    store.db.run("UPDATE chunks SET chunk = 'in a form that is no longer read'")
    assert bodies(search(store, SITE, "tea").by_keywords) == ["Tea costs 5."]
    assert store.chunks(SITE, URL) == split(page)
    assert bodies(find(store, SITE, "tea", as_of=noon(2)).by_vector) == ["Tea costs 4."]
