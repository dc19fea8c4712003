import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.models.local.batching import Batcher
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import LOCAL_SMALL
from scrapemind.progress import silent


@given(st.lists(st.lists(st.integers(), max_size=20), max_size=12), st.integers(1, 3))
def test_each_caller_gets_its_own_results_and_no_item_runs_twice(requests, lanes):
    ran = []

    def negated(items):
        ran.extend(items)
        return [-item for item in items]

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(Batcher(negated, threading.Semaphore(lanes)), requests))
    assert results == [[-item for item in items] for items in requests]
    assert sorted(ran) == sorted(item for items in requests for item in items)


class Turnstile:
    """One lane, which opens when three callers are waiting for it."""

    def __init__(self):
        self.all_there, self.lane = threading.Barrier(3), threading.Lock()

    def __enter__(self):
        self.all_there.wait(60)
        self.lane.acquire()

    def __exit__(self, *_):
        self.lane.release()


def test_those_that_wait_go_in_together_and_share_a_failure():
    batches = []

    def failing(items):
        batches.append(sorted(items))
        raise MemoryError

    batcher = Batcher(failing, Turnstile())
    with ThreadPoolExecutor(3) as pool:
        for future in [pool.submit(batcher, [n]) for n in range(3)]:
            with pytest.raises(MemoryError):
                future.result()
    assert batches == [[0, 1, 2]]


def test_a_reading_does_not_depend_on_what_it_is_read_with(settings):
    reader, question = Reader(LOCAL_SMALL.weights, settings, silent), "How much is a dog's ticket?"
    texts = ["Dogs cost £5.", "We sail at noon. Cats go free, but a dog needs a ticket for £7."]
    for text, together in zip(texts, reader.read(question, texts, 8), strict=True):
        [alone] = reader.read(question, [text], 8)
        assert together.answer == alone.answer
        assert together.refusal == pytest.approx(alone.refusal, abs=0.3)
