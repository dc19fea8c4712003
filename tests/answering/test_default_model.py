"""The default model on the built-in suite, and on the cases."""

import pytest

from scrapemind import Settings, ask, evaluate
from scrapemind.answering.drafters.local.calibration import calibration
from tests.support.cases import CASES, faults
from training.probe import signals_digest


@pytest.mark.parametrize("name", ["local", "local-small", "multilingual"])
def test_a_calibration_was_fitted_on_the_signals_as_they_are(name):
    assert calibration(name).probe == signals_digest(), "Fit it again: see docs/how-it-works.md."


def test_the_built_in_suite():
    result = evaluate(settings=Settings(model="local"))
    rates = {name: score.rate for name, score in result.scores.items()}
    assert rates["retrieval"] == rates["abstention"] == 1, result.misses
    assert rates["correctness"] >= 0.9 and rates["support"] >= 0.95, result.misses
    assert all(score.rate >= 0.5 for score in result.kinds.values()), result.misses


@pytest.mark.parametrize(
    ("case", "expected"), [(case, one) for case in CASES for one in case.ask], ids=str
)
def test_case(case, expected, server):
    answer = ask(case.serve(server), expected["question"], settings=Settings(model="local"))
    said = "\n".join([answer.answer or "", *(quote.text for quote in answer.quotes)])
    assert faults(expected, answer.status, said) == []
