"""A draft into claims, a claim into parts, and a statement told from a question."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.answering.claims.grammar import claim_in, parts
from scrapemind.answering.claims.texts import claims_in, typed_draft

TRAINING = Path(__file__).parents[2] / "training"


def claims(markdown):
    return claims_in(typed_draft(markdown))[1]


@pytest.mark.parametrize(
    ("claim", "second"),
    [
        ("The ferry costs £18 and leaves at noon.", "The ferry leaves at noon."),
        ("The ferry is red, but it has no café.", "The ferry has no café."),
        ("The ferry is red, and its café sells tea.", "The ferry's café sells tea."),
        ("The ferry is red, and the café sells tea.", "The café sells tea."),
        ("The ferry has two decks and a café.", "The ferry has a café."),
    ],
)
def test_each_part_of_a_claim_has_its_subject(claim, second):
    assert parts(claim)[1:] == [second]


@pytest.mark.parametrize(
    "claim",
    [
        "The café sells tea and cakes.",
        "The café sells tea, hot soup, and cakes of all kinds.",
        "Terms and conditions apply to all.",
        "The trip takes between 2 and 3 hours.",
        "If it rains and the sea is rough, the ferry stays in port.",
    ],
)
def test_a_list_or_a_condition_stays_whole(claim):
    assert parts(claim) == [claim]


@pytest.mark.parametrize(
    ("typed", "claim"),
    [
        ("Is it true that the fare is £18?", "The fare is £18."),
        ("true or false: dogs travel free", "dogs travel free."),
        ("The ferry leaves at noon.", "The ferry leaves at noon."),
        ("the fare is £18", "the fare is £18"),
        ("The season is over in May", "The season is over in May"),
        ("The best deck is deck A.", "The best deck is deck A."),
        ("The 4 sales and service centers are viewed as", ""),
        ("The ferry was built by...", ""),
        ("The fare for 2 adults is the", ""),
        ("The ferry is 40 years old and its name is:", ""),
        ("The fare is ____.", ""),
        ("max upload size", ""),
        ("ensure_ascii default", ""),
        ("shipping costs to Canada", ""),
        ("Opening hours.", ""),
        ("The price of shipping to Canada.", ""),
        ("error cannot connect to server", ""),
        ("check that box meaning", ""),
        ("Is the fare £18", ""),
        ("I need the fare to Seal Point.", ""),
        ("Tell me what the fare is.", ""),
    ],
)
def test_only_a_statement_is_taken_for_a_claim(typed, claim):
    assert claim_in(typed) == claim


def test_no_training_question_is_taken_for_a_statement():
    lines = (TRAINING / "questions.jsonl").read_text("utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in lines]
    assert [one for one in questions if claim_in(one) or claim_in(one.rstrip("?"))] == []


def test_a_draft_keeps_its_claims_and_skips_the_rest():
    draft = """# A day on the water

Dear reader, welcome aboard. Skerry Ferries was founded by Ada Thorne. It has three boats. She
retired in 2019. However, her son runs it now. Have you been? I think you will love it. It is
easy to book. What a bargain! Wow, that was easy! What a crew does is checked daily!

The fares are these:

| Route | Fare |
| --- | --- |
| Seal Point | £24 |

- Dogs travel free

```
ferry book --route K482
```
"""
    assert [claim.text for claim in claims(draft)] == [
        "Skerry Ferries was founded by Ada Thorne.",
        "Skerry Ferries has three boats.",
        "Ada Thorne retired in 2019.",
        "Ada Thorne's son runs it now.",
        "It is easy to book.",
        "What a crew does is checked daily!",
        "Route: Seal Point; Fare: £24.",
        "Dogs travel free",
    ]


@pytest.mark.parametrize(
    ("draft", "last"),
    [
        ("Acme Corp was founded by Dr. Jane Smith. She left in 2020.", "Jane Smith left in 2020."),
        ("Alder gives rides. Mara Quill founded it. She is a pilot.", "Mara Quill is a pilot."),
        ("Marie Curie won. She met Pierre Curie. He died in 1906.", "Pierre Curie died in 1906."),
        ("Ada Thorne is a pilot. She runs the Skerry Line. It is old.", "The Skerry Line is old."),
        ("Ada Thorne is a pilot. She flies daily. It is loud.", "It is loud."),
        ("According to Ada, the tower is tall. It dates from 1889.", "The tower dates from 1889."),
    ],
)
def test_a_pronoun_stands_only_for_what_it_can(draft, last):
    assert claims(draft)[-1].text == last


def test_a_claim_has_the_links_of_its_sentence_or_else_of_its_paragraph():
    draft = """The fare is £18. The [fare](https://a.example/) rose in May. The café is shut
(https://b.example/cafe). The pier is new.[^1] The boat is old.

The sea is cold.

[^1]: https://c.example/
"""
    a, b, c = "https://a.example/", "https://b.example/cafe", "https://c.example/"
    assert [(claim.text, set(claim.links)) for claim in claims(draft)] == [
        ("The fare is £18.", {a, b, c}),
        ("The fare rose in May.", {a}),
        ("The café is shut.", {b}),
        ("The pier is new.", {c}),
        ("The boat is old.", {a, b, c}),
        ("The sea is cold.", set()),
    ]


WORDS = (
    "It|She|Ada Thorne|the ferry|costs|is|and|,|£18|.|?|\n|\n\n|- |[1]|[a](http://a.example)|| x |"
)


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=40).map(" ".join))
def test_the_spans_of_any_draft_are_in_order_and_within_it(draft):
    text, found = claims_in(typed_draft(draft))
    edges = [edge for claim in found for edge in claim.span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    assert all(part.strip() for claim in found for part in parts(claim.text))
