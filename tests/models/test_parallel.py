import threading

from hypothesis import given
from hypothesis import strategies as st

from scrapemind.parallel import in_order


@given(st.lists(st.integers(), max_size=30), st.integers(1, 4))
def test_results_come_in_order_with_no_more_at_once_than_allowed(items, at_once):
    places = threading.Semaphore(at_once)

    def negated(item):
        assert places.acquire(blocking=False)
        threading.Event().wait(item % 3 / 1000)
        places.release()
        return -item

    assert [done.result() for done in in_order(negated, items, at_once)] == [-n for n in items]


def test_others_go_on_past_a_slow_item_but_not_without_end():
    passed, items = threading.Event(), iter(range(100))

    def work(item):
        if item == 4:
            passed.set()
        return item or passed.wait(60)

    assert next(in_order(work, items, 2)).result() is True
    assert next(items) < 10
