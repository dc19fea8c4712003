"""The reference values come from transformers, running the same revisions in float32."""

import os

import numpy as np
import pytest

from scrapemind.errors import ModelError
from scrapemind.models.embedders import embedder_for
from scrapemind.models.local import hub
from scrapemind.models.local.encoders import Reranker
from scrapemind.models.local.reader import Reader
from scrapemind.models.registry import LOCAL_SMALL, MULTILINGUAL_RERANKER, ModelFile, ModelSpec
from scrapemind.progress import silent

TEXTS = [
    "The deposit for a tandem is 135 pounds.",
    "Bikes must be returned by six, or a late fee of 10 pounds applies.",
]


@pytest.mark.parametrize(
    ("language", "starts"),
    [
        ("en", [[0.0195, 0.0556, -0.0427, 0.0082], [0.0298, 0.0619, 0.0060, 0.0329]]),
        ("fr", [[-0.0173, 0.0045, -0.0387, -0.0401], [-0.0058, 0.1114, 0.0220, -0.0298]]),
    ],
)
def test_converted_embedders_match_the_originals(language, starts, settings):
    vectors = embedder_for(settings, [language]).embed(TEXTS)
    np.testing.assert_allclose(vectors[:, :4], starts, atol=0.015)


def test_the_converted_reranker_matches_the_original(settings):
    scores = Reranker(settings, silent).score("how much is the deposit", TEXTS)
    np.testing.assert_allclose(scores, [1.53, -9.97], atol=0.3)


@pytest.mark.parametrize(
    ("question", "texts", "expected"),
    [
        (
            "Wie hoch ist die Kaution?",
            [
                "Die Kaution für ein Tandem beträgt 135 Euro.",
                "Die Räder sind bis 18 Uhr zurückzugeben.",
            ],
            [-1.06, -5.38],
        ),
        (
            "保証金はいくらですか？",
            ["タンデム自転車の保証金は一万円です。", "自転車は午後六時までに返却してください。"],
            [-0.66, -6.42],
        ),
    ],
)
def test_the_multilingual_reranker_matches_the_original(question, texts, expected, settings):
    """These values come from XLM-RoBERTa's forward pass, written out in NumPy in float32."""
    scores = Reranker(settings, silent, MULTILINGUAL_RERANKER).score(question, texts)
    np.testing.assert_allclose(scores, expected, atol=0.3)


def test_the_reader_answers_and_knows_when_it_cannot(settings):
    reader, text = Reader(LOCAL_SMALL.weights, settings, silent), " ".join(TEXTS)
    known = reader.read("What is the deposit for a tandem?", [text], 8)[0]
    assert known.answer == "135 pounds"
    refusals = [known.refusal, reader.read("Who owns the shop?", [text], 8)[0].refusal]
    np.testing.assert_allclose(refusals, [-7.51, 2.81], atol=0.5)
    yes, no = reader.judge("What is the deposit for a tandem?", TEXTS)
    assert yes > max(no, 0) + 1


TINY = ModelSpec("acme/tiny", "a" * 40, (ModelFile("weights.bin", 7, ""),))


def copy(source, target):
    (target / "ready.bin").write_bytes((source / "weights.bin").read_bytes())


@pytest.fixture
def from_folder(settings, tmp_path):
    folder = tmp_path / "source" / TINY.repo
    folder.mkdir(parents=True)
    (folder / "weights.bin").write_bytes(b"weights")
    return settings.replace(model_cache=tmp_path / "cache", model_source=tmp_path / "source")


@pytest.mark.parametrize("damage", [b"weighty", b""])
def test_a_damaged_model_is_made_again(damage, from_folder):
    file = hub.obtain(TINY, copy, from_folder, silent) / "ready.bin"
    file.write_bytes(damage)
    os.utime(file, (0, 0))
    assert not hub.is_ready(TINY, from_folder)
    hub.obtain(TINY, copy, from_folder, silent)
    assert file.read_bytes() == b"weights"


def test_a_folder_without_the_model_is_named(from_folder):
    with pytest.raises(ModelError, match=r"lacks config\.json.*SCRAPEMIND_MODEL_SOURCE"):
        embedder_for(from_folder, ["en"]).embed(TEXTS)


def test_damaged_weights_leave_nothing_behind(from_folder):
    folder = from_folder.model_source / "sentence-transformers/all-MiniLM-L6-v2"
    folder.mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (folder / name).write_text("{}")
    with pytest.raises(ModelError, match="damaged"):
        embedder_for(from_folder, ["en"]).embed(TEXTS)
    assert not any(path.is_dir() for path in from_folder.model_cache.iterdir())
