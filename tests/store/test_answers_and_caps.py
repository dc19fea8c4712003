from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from scrapemind.errors import ModelError, QuotaError
from scrapemind.results import Answer, Quote, Source, Usage
from scrapemind.store import Meter, Store, cache_answer, cached_answer, clear_answers, embed, meter
from tests.support.stored import PAGE, URL, WordEmbedder, files_holding, long_paragraphs, page_of

ANSWER = Answer(
    status="answered",
    question="What does zebratea cost?",
    answer="5",
    quotes=[Quote(text="Tea costs 5.", chunk=0, start=0, url=URL, marks=[(10, 11)])],
    sources=[Source(url=URL, status="ok", problem=None, reason=None, fetched_at=datetime.now(UTC))],
)


def test_an_answer_comes_back_whole_from_a_file_of_its_own(store, settings):
    assert cached_answer(store, "key") is None
    for _ in range(2):
        cache_answer(store, "key", ANSWER, [PAGE, PAGE])
    assert cached_answer(store, "key") == replace(ANSWER, cached=True)
    assert files_holding(settings.home, "zebratea") == ["answers.sqlite3"]


def test_clearing_erases_the_questions(store, settings):
    cache_answer(store, ANSWER.question, ANSWER, [PAGE])
    assert clear_answers() == 1
    assert not files_holding(settings.home, "zebratea")


@pytest.mark.parametrize(("days", "kept"), [(0, False), (1e-12, False), (1, True), (1e30, True)])
def test_answers_are_kept_for_as_long_as_the_setting_says(settings, days, kept):
    with Store(settings.replace(keep_answers=days)) as store:
        cache_answer(store, "key", ANSWER, [PAGE])
        assert bool(cached_answer(store, "key")) == kept
    assert bool(files_holding(settings.home, "zebratea")) == kept


@pytest.mark.parametrize("name", ["requests", "texts", "tokens"])
def test_a_cap_refuses_the_request_that_would_pass_it(settings, name):
    capped = settings.replace(**{f"daily_{name}": 10})
    Meter(capped).spend(**{name: 7})
    before, second = Meter(capped).today(), Meter(capped)
    with pytest.raises(QuotaError, match=f"SCRAPEMIND_DAILY_{name.upper()}"):
        second.spend(**{name: 4})
    assert (second.usage, second.today()) == (Usage(), before)
    second.spend(**{name: 3})


def test_the_real_cost_replaces_the_estimate_and_the_next_day_starts_afresh(settings, monkeypatch):
    counted = Meter(settings.replace(daily_tokens=100))
    counted.spend(tokens=90)
    counted.correct(tokens=30)
    assert counted.usage == counted.today() == Usage(requests=1, tokens=120)
    monkeypatch.setattr(meter, "_day", lambda: "2999-01-01")
    counted.spend(tokens=90)
    assert counted.today() == Usage(requests=1, tokens=90)


def test_many_spenders_share_one_cap_exactly(settings):
    def is_allowed(_):
        try:
            Meter(settings.replace(daily_requests=15)).spend()
        except QuotaError:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_allowed, range(40))) == 15


def test_the_cap_stops_a_remote_embedder_before_the_batch_and_spares_a_local_one(settings):
    with Store(settings.replace(daily_texts=30)) as store:
        store.put(PAGE, page_of(*long_paragraphs(60)))
        with pytest.raises(QuotaError):
            embed(store, PAGE, remote := WordEmbedder("remote-8", remote=True))
        assert len(remote.texts) == 25
        assert embed(store, PAGE, WordEmbedder()) == 60


def test_a_failed_embedding_counts_as_a_request_and_no_more(settings):
    counted = Meter(settings)
    with pytest.raises(ModelError), counted.embedding(WordEmbedder(remote=True), ["Tea"]):
        raise ModelError("Down.")
    assert counted.usage == counted.today() == Usage(requests=1)
