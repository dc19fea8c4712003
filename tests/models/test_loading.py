import gc
import threading
import weakref

import pytest

from scrapemind.answering import loading
from scrapemind.models.local import runtime
from scrapemind.models.local.encoders import LocalEmbedder, Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.local.tokenizing import NarrowedUnigram, WholeVocabulary
from scrapemind.models.registry import LOCAL_SMALL, MULTILINGUAL_EMBEDDER, MULTILINGUAL_RERANKER
from scrapemind.progress import silent

TEXTS = [
    "Die Donaudampfschifffahrtsgesellschaft erstattet 1.299,50 € binnen 30 Tagen.",
    "返品は購入後３０日以内に受け付けます。退货须在三十天内提出。",
    "يمكن طلب الاسترداد خلال ثلاثين يومًا. Возврат возможен. คืนเงินได้ภายในสามสิบวัน",
    "a<s>b <mask> c</s>\n\t𓀀𓀁 x𓀀y ﬁ①",
    "",
    ("Combien coûte l'abonnement ?", "Il coûte 40 € par mois. " * 200),
]


def multilingual_reranker(settings):
    return Reranker(settings, silent, MULTILINGUAL_RERANKER)._bert


def reader(settings):
    return Reader(LOCAL_SMALL.weights, settings, silent)._t5


def test_a_narrowed_tokenizer_gives_the_ids_of_the_whole_one(settings):
    embedder = LocalEmbedder(MULTILINGUAL_EMBEDDER, settings, silent).load()
    for model in (embedder, multilingual_reranker(settings)):
        assert isinstance(model.tokenizer, NarrowedUnigram)
        whole = WholeVocabulary((model.folder / "tokenizer.json").read_bytes())
        assert model.tokenizer.encode(TEXTS) == whole.encode(TEXTS)


def test_the_reader_and_the_multilingual_reranker_take_turns_in_memory(settings):
    in_use = reader(settings)
    reranker = weakref.ref(multilingual_reranker(settings))
    assert reranker()
    assert reader(settings) is in_use
    gc.collect()
    assert not reranker()


@pytest.mark.parametrize(
    ("question", "languages", "is_english"),
    [
        ("Wie viel kostet der Tarif im Monat?", ["de"], False),
        ("How much does the plan cost?", ["de"], False),
        ("How much does the plan cost?", ["en"], True),
    ],
)
def test_the_models_for_the_language_are_loaded_ahead(settings, question, languages, is_english):
    wanted, other = (reader, multilingual_reranker)[:: 1 if is_english else -1]
    kind = type(wanted(settings))
    other(settings)
    loading.start(settings, question, languages, reader=True)
    for thread in threading.enumerate():
        if thread.name == "load models":
            thread.join()
    assert type(runtime._kept["reader"]) is kind
