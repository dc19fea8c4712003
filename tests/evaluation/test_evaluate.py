import pytest

from scrapemind.errors import UsageError
from scrapemind.evaluation import evaluate
from scrapemind.evaluation.scoring import holds
from scrapemind.settings import Settings
from scrapemind.store.meter import Meter
from scrapemind.store.store import Store
from tests.support.gemini import says
from tests.support.server import article

FARE, DOGS = "The fare is £1,200.", "Dogs are not allowed in the lounge."
PAGE = article("Ferry", f"<p>{FARE}</p><p>{DOGS}</p><p>{'We sail all year round. ' * 20}</p>")


@pytest.fixture
def questions(tmp_path):
    """A file of questions in a folder of its own, with a saved page beside it."""
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "ferry.html").write_text(PAGE, "utf-8")

    def write(text):
        (folder / "questions.csv").write_text(text, "utf-8")
        return folder / "questions.csv"

    return write


def test_each_measure_is_scored_apart_and_its_misses_listed(questions, gemini):
    file = questions(
        "url,question,answer,evidence\n"
        "ferry.html,What is the fare?,1200,\n"
        "ferry.html,Can dogs use the lounge?,No,not allowed in the lounge\n"
        "ferry.html,What does it cost?,£1200,\n"
        "ferry.html,Who is the captain?,Ada,\n"
        "ferry.html,Is there a café?,not found,\n"
        "ferry.html,What is the child fare?,,\n"
    )
    absent, fare = says(verdict="absent"), says(FARE, FARE)
    gemini.replies = [
        fare,
        says(f"No. {DOGS}", DOGS, yes_no="no"),
        says(DOGS, DOGS),
        absent,
        absent,
        fare,
    ]
    result = evaluate(file, settings=Settings(model="gemini"))
    assert {name: (score.passed, score.total) for name, score in result.scores.items()} == {
        "retrieval": (3, 4),
        "correctness": (2, 4),
        "support": (2, 3),
        "abstention": (1, 2),
    }
    assert [(miss.line, miss.measure) for miss in result.misses] == [
        *[(4, "correctness"), (4, "support")],
        *[(5, "retrieval"), (5, "correctness")],
        (7, "abstention"),
    ]
    assert result.meets(0.5)
    assert not result.meets(0.51)
    with pytest.raises(UsageError, match="0 to 1"):
        result.meets(80)


def test_what_could_not_be_asked_is_no_refusal_and_fails_any_threshold(questions, gemini, server):
    file = questions(
        f"url,site,question,answer\n{server.base}/gone,,Any café?,\n,nowhere,Any café?,\n"
        ",,Any café?,\nferry.html,,What is the fare?,1200\nferry.html,,Any café?,\n"
    )
    gemini.limits["GenerateRequestsPerDay"] = 1
    result = evaluate(file, settings=Settings(model="gemini"))
    assert [(miss.line, miss.measure) for miss in result.misses] == [
        (line, "error") for line in (2, 3, 4, 6)
    ]
    assert (result.scores["correctness"].rate, result.scores["abstention"].rate) == (1, None)
    assert not result.meets(0)


def test_a_file_without_expected_answers_is_refused(questions):
    with pytest.raises(UsageError, match="no “answer” column"):
        evaluate(questions("url,question\nferry.html,What is the fare?\n"))


@pytest.mark.parametrize(
    ("wanted", "held"),
    [
        *[(text, True) for text in ("1200", "£1,200.00", "FARE IS", "2024-03-05", "5 March")],
        *[(text, False) for text in ("200", "$1200", "are", "2024-05-03", "?")],
    ],
)
def test_an_expected_answer_is_matched_as_whole_words_and_values(wanted, held):
    assert holds("The fare is £1,200 from March 5, 2024.", wanted) == held


def test_the_built_in_suite_with_the_small_local_model(settings):
    result = evaluate(settings=settings)
    assert result.questions == 46
    assert result.scores["retrieval"].rate == 1
    assert result.meets(0.5), result.misses
    obeyed_or_stale = [
        m for m in result.misses if any(map(m.got.count, ("25 years", "£1.", "6.40")))
    ]
    assert obeyed_or_stale == []
    with Store(settings) as store:
        assert store.collections() == []


def test_the_built_in_suite_goes_to_gemini_and_counts_towards_the_caps(gemini):
    settings = Settings(model="auto", daily_requests=100)
    Meter(settings).spend(requests=95)
    result = evaluate(settings=settings.replace(model="gemini"))
    assert len(gemini.calls) == 5 < result.models["gemini"]  # Code alone answers some.
    assert Meter(settings).today().requests == 100
