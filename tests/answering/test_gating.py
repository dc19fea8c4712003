from dataclasses import replace

import pytest

from scrapemind.answering.drafters.local.calibration import Forest, Gate, Scorer, Thresholds
from scrapemind.answering.drafters.local.choosing import choose
from scrapemind.answering.drafters.local.doubts import is_beside_the_point
from scrapemind.answering.drafters.local.gating import weigh
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.multilingual import ForeignInquiry
from scrapemind.answering.drafters.local.options import Option
from scrapemind.answering.drafters.local.proposals import Proposal
from scrapemind.answering.drafters.local.reviewing import reviewed
from scrapemind.answering.wording.excerpts import excerpt
from scrapemind.chunking.statements import statements
from tests.support.chunks import chunks_of

ODDS = Scorer({"odds": [1]}, [0], [])
BOTH = Scorer({"own": [1], "second": [1]}, [0], [])
GATE = Gate(ODDS, ODDS, page=Thresholds(0.8, 0.2), site=Thresholds(0.6, 0.05))
FARE = Inquiry("What is the fare?", {})


def look_at(*odds, inquiry=FARE):
    [chunk] = chunks_of("The fare is £4 for adults. The fare is £2 for children.")
    proposals = [
        Proposal(excerpt("statement", [one]), one.text, "", None, {"odds": own})
        for one, own in zip(statements(chunk), odds, strict=False)
    ]
    return weigh(proposals, inquiry, GATE)


def test_each_tree_adds_the_leaf_that_its_tests_lead_to():
    forest = Forest([[0, 1], [1, 1]], [[0, 5], [2, 8]], [[1, 2, 3, 4], [10, 0, 20, 30]])
    scorer = Scorer({"a": [0], "b": [0]}, [100], [], forest)
    rows = [{"a": -1, "b": 0}, {"a": 1, "b": 3}, {"b": 9, "a": 0}]
    assert scorer.logits(rows).tolist() == [111, 123, 132]


def choice_among(odds):
    [chunk] = chunks_of(
        "Dogs travel free here. Cats pay the full fare.\n\nDogs travel free here too."
    )
    dogs, cats, again = statements(chunk)
    runs = [dogs], [cats], [again], [dogs, cats]
    options = [
        Option(excerpt("statement", run), None, {"odds": own, "key_inside": False})
        for run, own in zip(runs, odds, strict=True)
    ]
    return choose(options, ODDS, 1, 0)[0]


def test_a_passage_that_says_the_same_is_no_rival():
    twice, opposed = choice_among([1, -9, 0.9, -9]), choice_among([1, 0.9, -9, -9])
    assert twice.signals["chance"] == pytest.approx(opposed.signals["chance"])
    assert twice.signals["agreeing_share"] > -0.01 > -0.5 > opposed.signals["agreeing_share"]


def test_a_larger_excerpt_is_offered_only_if_it_is_nearly_as_likely():
    assert choice_among([1, -9, -9, 0.5]).wider.text.endswith("full fare.")
    assert choice_among([1, -9, -9, -2]).wider is None


def test_a_site_has_its_own_thresholds():
    site = replace(FARE, on_site=True)
    assert look_at(1, inquiry=site).is_sure and not look_at(1).is_sure
    assert look_at(-2).is_absent and not look_at(-2, inquiry=site).is_absent


@pytest.mark.parametrize(
    ("odds", "opinions", "shown", "reviews"),
    [
        ((5, 0), {}, "£4", 0),
        ((-4, -5), {}, None, 0),
        ((0.5, 0), {"£4": 3}, "£4", 1),
        ((0.5, 0), {"£4": -3, "£2": 3}, "£2", 2),
        ((2, -4), {"£4": -3}, None, 1),
    ],
)
def test_a_second_opinion_settles_what_is_in_doubt(odds, opinions, shown, reviews):
    asked = []

    def review(_title, passage):
        asked.append(passage)
        return next(odds for fare, odds in opinions.items() if fare in passage)

    look = reviewed(look_at(*odds), BOTH, review)
    assert look.is_sure == bool(shown) and len(asked) == reviews
    assert not shown or shown in look.best.text


@pytest.mark.parametrize(
    ("question", "answer", "is_barred"),
    [
        ("Is the Glam under $250?", "The Glam costs $280.", True),
        ("Is the Glam under $50?", "The Glam costs $150.", True),
        ("is it lighter than 500 g", "Weight: 550 g", True),
        ("Do children under 12 go free?", "Children under 12 go free.", False),
        ("What are the benefits?", "The benefits include the following:", True),
    ],
)
def test_what_the_reader_cannot_judge_is_not_answered(question, answer, is_barred):
    assert is_beside_the_point(answer, Inquiry(question, {})) == is_barred


def test_an_acronym_that_a_foreign_page_never_has_is_not_answered_from_its_neighbour():
    inquiry = ForeignInquiry("Welche MTU hat PPPoE?", {"mtu": 0.4, "pppo": 1}, language="de")
    assert is_beside_the_point("Für PPP ist die MTU 576.", inquiry)
    assert not is_beside_the_point("Für PPPoE ist die MTU 1492.", inquiry)


@pytest.mark.parametrize(
    ("question", "tag", "with_number", "without"),
    [
        ("Wie viele Kinder hatte sie?", "de", "Sie hatte drei Kinder.", "Sie liebte Kinder."),
        ("门票多少钱", "zh", "门票五十元。", "门票在门口出售。"),
        ("quand ferme le musée", "", "Il ferme à 18 h.", "Il ferme le soir."),
    ],
)
def test_a_question_for_a_number_in_another_language_wants_one(question, tag, with_number, without):
    inquiry = ForeignInquiry(question, {}, language=tag)
    assert (inquiry.fits(with_number), inquiry.fits(without)) == (1, -1)


def test_a_span_of_time_is_a_deadline():
    inquiry = Inquiry("What is the deadline for returns?", {})
    assert [inquiry.fits(text) for text in ("Within 14 working days.", "Use the form.")] == [1, -1]
