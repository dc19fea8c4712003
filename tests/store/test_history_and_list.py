from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.errors import UsageError
from scrapemind.store import history, stored
from scrapemind.store.upkeep.changes import changed_ranges
from tests.support.stored import PAGE, SITE, URL, index, long_paragraphs, page_of

MARCH, APRIL, MAY = (datetime(2024, month, 1, tzinfo=UTC) for month in (3, 4, 5))


def test_history_lists_versions_newest_first_with_what_changed(store):
    index(store, PAGE, first := page_of("Tea costs 5.", "Coffee costs 7.", fetched_at=MARCH))
    index(store, PAGE, page_of("Tea costs 5.", "Coffee costs 8.", "Milk", fetched_at=APRIL))
    store.confirm(PAGE, URL, MAY)
    new, old = history("example.org/shop")
    assert (old.since, old.until, old.diff) == (MARCH, APRIL, "")
    assert old.content_hash == first.content_hash
    assert (new.since, new.fetched_at, new.until) == (APRIL, MAY, None)
    assert new.diff == "@@ Part 1\n-Coffee costs 7.\n+Coffee costs 8.\n+# Part 2\n+Milk"
    assert (new.added, new.removed) == (3, 1)


def test_history_shows_prices_that_traded_places(store):
    store.put(SITE, page_of("£5", "£7"))
    store.put(SITE, page_of("£7", "£5"))
    assert history(URL)[0].added == history(URL)[0].removed == 2


def test_history_says_why_a_page_left_its_site(store):
    store.put(SITE, page_of("Tea"))
    store.retire(SITE, URL, "The server answered 410.")
    (version,) = history(URL)
    assert (version.site, version.retired) == ("docs", "The server answered 410.")
    assert version.until >= version.since
    with pytest.raises(UsageError, match="Nothing is stored"):
        history("https://example.org/other")


lines = st.lists(st.sampled_from("abcdefghijkl"), max_size=14)


@given(lines, lines)
def test_the_changes_turn_the_old_lines_into_the_new(old, new):
    patched = list(old)
    for gone, come in reversed(list(changed_ranges(old, new))):
        patched[gone.start : gone.stop] = new[come.start : come.stop]
    assert patched == new
    assert not list(changed_ranges(old, old))


def test_a_long_table_shows_just_the_rows_that_changed():
    old = [f"| {n} | 5 |" for n in range(40_000)]
    new = [f"| {n} | {5 + n % 2} |" for n in range(40_000)]
    assert [list(gone) for gone, _ in changed_ranges(old, new)] == [
        [n] for n in range(1, 40_000, 2)
    ]


def test_the_list_gives_counts_sizes_and_ages(store, settings):
    assert stored() == []
    index(store, PAGE, page_of("Tea", fetched_at=MARCH, title="Old"))
    index(store, PAGE, page_of("Teas", fetched_at=APRIL, title="New"))
    store.put(SITE, page_of(*long_paragraphs(3), fetched_at=MARCH))
    store.put(SITE, page_of("Milk", url=f"{URL}/milk", fetched_at=MAY))
    store.note_failure(SITE, page_of(status="unreadable"))
    site, page = stored(settings=settings)
    assert (page.kind, page.name, page.title) == ("page", URL, "New")
    assert (page.pages, page.versions, page.chunks, page.fetched_at) == (1, 2, 1, APRIL)
    assert (site.name, site.pages, site.chunks, site.stale_pages) == ("docs", 2, 4, 1)
    assert (site.fetched_at, site.oldest) == (MAY, MARCH)
    assert 4000 < site.bytes < page.bytes  # Only the page has a vector index.
