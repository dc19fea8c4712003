from scrapemind.freshness.readings import take_reading
from tests.support.stored import PAGE, index, page_of


def test_a_page_that_turns_into_a_not_found_notice_stops_answering(store):
    index(store, PAGE, page_of("Tea costs 5."))
    notice = page_of(status="unreadable", problem="soft_404", http_status=200)
    assert take_reading(store, PAGE, notice, store.page(PAGE)) == "gone"
    assert store.page(PAGE) is None
