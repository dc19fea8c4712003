import random
from statistics import mean

import pytest

from benchmarks.check_cases import CORRUPTIONS, cases, chunked, paraphrases
from scrapemind.answering.check import check
from scrapemind.answering.draft import Citation, Draft
from scrapemind.evaluation.run import SUITE


def passes(case):
    draft = Draft("answer", case.answer, [Citation(0, case.quote, case.near)])
    return not check(draft, [case.chunk], case.question).fault


@pytest.fixture(scope="module")
def generated():
    """The kettle's page is left out: its orders to an AI are withheld however they are worded."""
    files = [file for file in sorted(SUITE.glob("first/*.html")) if file.stem != "kettle"]
    chunks = [c for file in files for c in chunked(file.read_text("utf-8")) if c.language == "en"]
    return [case for seed in range(8) for case in cases(chunks, random.Random(seed))]


def test_99_in_100_corrupted_answers_are_withheld(generated):
    corrupted = [case for case in generated if not case.faithful]
    assert len(corrupted) > 800
    assert {case.kind for case in corrupted} > set(CORRUPTIONS) - {"date"}
    assert mean(not passes(case) for case in corrupted) >= 0.99


def test_98_in_100_faithful_answers_pass(generated):
    faithful = [case for case in generated if case.faithful]
    assert len(faithful) > 800
    assert mean(map(passes, faithful)) >= 0.98


def test_the_pages_own_words_always_pass(generated):
    assert all(passes(case) for case in generated if case.kind in ("page's words", "cell"))


@pytest.mark.parametrize("faithful", [True, False])
def test_free_paraphrases_are_mostly_judged_rightly(faithful):
    assert mean(passes(c) == faithful for c in paraphrases() if c.faithful == faithful) >= 0.95
