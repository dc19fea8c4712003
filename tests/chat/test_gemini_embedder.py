import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.errors import ModelError, QuotaError
from scrapemind.models.remote import throttle
from scrapemind.models.remote.gemini_embedder import GeminiEmbedder
from scrapemind.progress import silent
from scrapemind.settings import Settings
from scrapemind.store.collection import Collection
from scrapemind.store.index.embedding import embed
from scrapemind.store.store import Store
from tests.support.chunks import page_of
from tests.support.gemini import Clock, Raw, error


@pytest.fixture
def long_page(gemini):
    """147 sections, each of which all but fills a chunk."""
    words = random.Random(1).choices(["harbour", "tide", "rope", "gull", "ferry"], k=300)
    page = page_of("\n\n".join(f"# Part {n}\n\n{' '.join(words)}" for n in range(147)))
    collection = Collection.page(page.url)
    with Store(Settings()) as store:
        store.put(collection, page)
        yield lambda progress=silent: embed(
            store, collection, GeminiEmbedder(Settings(), progress), progress=progress
        )


def test_a_long_page_gets_through_the_free_tier_without_one_refusal(gemini, long_page):
    steps = []
    assert long_page(steps.append) == 147
    assert [(len(call.texts), call.status) for call in gemini.calls] == [(25, 200)] * 5 + [
        (22, 200)
    ]
    assert gemini.embedded[0].startswith("title: ")
    assert 120 <= gemini.clock.now <= 125
    assert sum(step.stage == "wait" for step in steps) == gemini.clock.now


def test_a_rerun_continues_where_the_days_quota_ran_out(gemini, long_page):
    gemini.limits["EmbedContentRequestsPerDay"] = 110
    with pytest.raises(QuotaError, match="Today's quota"):
        long_page()
    assert [call.status for call in gemini.calls] == [200] * 4 + [429]
    gemini.clock.sleep(86_400)
    assert long_page() == 47
    assert len(gemini.embedded) == len(set(gemini.embedded)) == 147


def test_a_quota_smaller_than_we_think_is_waited_out(gemini, long_page):
    gemini.limits["EmbedContentRequestsPerMinute"] = 30
    assert long_page() == 147
    assert 429 in [call.status for call in gemini.calls]
    assert len(gemini.embedded) == 147


def test_a_batch_with_more_tokens_than_a_minute_allows_goes_in_parts(gemini):
    vectors = GeminiEmbedder(Settings()).embed([f"{n} {'港' * 2000}" for n in range(25)])
    assert vectors.shape == (25, 768)
    assert [call.status for call in gemini.calls] == [200, 200]


def test_each_text_gets_its_own_unit_vector_and_a_question_its_prefix(gemini):
    gemini.replies = [error(503, "UNAVAILABLE")]
    embedder = GeminiEmbedder(Settings())
    vectors = embedder.embed(["ferry fares", "harbour tides"])
    question = embedder.embed_question("tides?")
    assert np.allclose(np.linalg.norm([*vectors, question], axis=1), 1)
    assert np.argmax(vectors @ question) == 1
    assert gemini.embedded[-1] == "task: question answering | query: tides?"


@pytest.mark.parametrize("rows", [[], [[1.0] * 768], [[1.0] * 3] * 2, [[0.0] * 768] * 2])
def test_too_few_or_unusable_vectors_are_an_error(gemini, rows):
    gemini.replies = [Raw({"embeddings": [{"values": row} for row in rows]})]
    with pytest.raises(ModelError, match="2 usable vectors"):
        GeminiEmbedder(Settings()).embed(["a", "b"])


@given(st.lists(st.tuples(st.integers(1, 10), st.integers(1, 100), st.floats(0, 40)), max_size=30))
def test_no_minute_holds_more_than_the_limits(calls):
    clock, sent, limiter = Clock(), [], throttle.Throttle(texts=10, tokens=100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(throttle, "time", clock)
        for texts, tokens, idle in calls:
            clock.sleep(idle)
            limiter.admit(texts, tokens, "", silent)
            sent.append((clock.now, texts, tokens))
            _, all_texts, all_tokens = np.sum([s for s in sent if s[0] >= clock.now - 60], axis=0)
            assert all_texts <= 10 and all_tokens <= 100
