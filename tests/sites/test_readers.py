import pickle

from scrapemind.sites.engine.readers import RunReaders, close_on_worker


def test_a_worker_keeps_one_reader_for_a_run_until_the_run_ends(settings):
    sent = pickle.dumps(RunReaders("one", settings, []))
    first = pickle.loads(sent).get()
    assert pickle.loads(sent).get() is first
    assert pickle.loads(pickle.dumps(RunReaders("two", settings, []))).get() is not first
    close_on_worker("one")
    assert pickle.loads(sent).get() is not first
    close_on_worker()
