import pytest

from scrapemind.answering.follow_up import readings, resolve
from scrapemind.text.tokens import meaning

FERRY = "How much is an adult return to Great Skerry?"
DOSE = "What is the dose of Painex for adults?"
PRO = "How much is the Pro plan?"

# The earlier questions, parted by ` | `; the follow-up; and what it means.
FOLLOW_UPS = [
    (FERRY, "and for children?", "How much is a children return to Great Skerry?"),
    (FERRY, "what about a single?", "How much is an adult single to Great Skerry?"),
    (FERRY, "and to Little Holm?", "How much is an adult return to Little Holm?"),
    (FERRY, "What about Little Holm?", "How much is an adult return to Little Holm?"),
    (FERRY, "and in winter?", "How much is an adult return to Great Skerry in winter?"),
    (DOSE, "and for children?", "What is the dose of Painex for children?"),
    (DOSE, "what about Calmol", "What is the dose of Calmol for adults?"),
    (DOSE, "and children?", "What is the dose of Painex for children?"),
    (DOSE, "Can I take it with alcohol?", "Can I take Painex with alcohol?"),
    (DOSE, "What are its side effects?", "What are Painex's side effects?"),
    (DOSE, "and the side effects?", "What is the side effects of Painex for adults?"),
    (PRO, "Does it include SSO?", "Does the Pro plan include SSO?"),
    (PRO, "what about Basic", "How much is the Basic plan?"),
    (PRO, "And the Team plan?", "How much is the Team plan?"),
    (PRO, "and per year?", "How much is the Pro plan per year?"),
    (PRO, "And does that include VAT?", "Does the Pro plan include VAT?"),
    (PRO, "how about the enterprise one?", "How much is the enterprise plan?"),
    (PRO, "for students?", "How much is the Pro plan for students?"),
    (PRO, "Is it free to cancel it?", "Is it free to cancel the Pro plan?"),
    ("Who runs the Heron Cottage?", "What is its rent?", "What is the Heron Cottage's rent?"),
    ("how much does the tandem cost", "how heavy is it", "how heavy is the tandem"),
    ("how much does the tandem cost", "and the cargo bike?", "how much does the cargo bike cost"),
    ("What was revenue in 2023?", "and in 2024?", "What was revenue in 2024?"),
    ("What was revenue in 2023?", "2022?", "What was revenue in 2022?"),
    ("What was revenue in 2023?", "and profit?", "What was profit in 2023?"),
    ("When does the pool open on Monday?", "and Sunday?", "When does the pool open on Sunday?"),
    ("When does the pool open on Monday?", "and the gym?", "When does the gym open on Monday?"),
    ("When does the pool open?", "When does it close?", "When does the pool close?"),
    ("Are dogs allowed?", "what about cats?", "Are cats allowed?"),
    ("Are dogs allowed?", "Do they need a ticket?", "Do dogs need a ticket?"),
    ("Can I bring a dog?", "and a bicycle?", "Can I bring a bicycle?"),
    ("What does sort_keys do?", "What is its default?", "What is sort_keys's default?"),
    ("What does json.dumps return?", "and json.loads?", "What does json.loads return?"),
    ("Who is Ada Byron?", "When was she born?", "When was Ada Byron born?"),
    ("How long is shipping to Canada?", "same for Mexico", "How long is shipping to Mexico?"),
    ("max upload size on free", "and on pro?", "max upload size on pro"),
    ("How much is Pro? | Has it SSO?", "Can I cancel it?", "Can I cancel Pro?"),
    (f"{PRO} | what about Basic", "Does it have SSO?", "Does the Basic plan have SSO?"),
    (f"{DOSE} | and for children?", "and Calmol?", "What is the dose of Calmol for children?"),
    (f"{PRO} | Where is the office?", "When does it open?", "When does the office open?"),
]


@pytest.mark.parametrize(("earlier", "asked", "meant"), FOLLOW_UPS)
def test_what_a_follow_up_means_is_among_its_few_readings(earlier, asked, meant):
    found = readings(asked, earlier.split(" | "))
    assert meaning(meant) in map(meaning, found) and len(found) <= 4


@pytest.mark.parametrize(
    "asked",
    [
        "Is it free to bring a bicycle?",
        "Is it possible to pay by card?",
        "How long does it take to get a refund?",
        "Does it matter which deck I sit on?",
        "Is it true that dogs travel free?",
        "What does it say about refunds?",
        "Where is the office?",
        "And where is the office?",
        "What is this page about?",
        "If I lose my ticket, can I replace it?",
        "Does the cafe have its own toilet?",
        "Can Tom Reed bring his dog?",
        "Which ferries that take cars run on Sunday?",
        "In which year was the pier built?",
        "opening hours",
        "Do they accept cards?",
        "What is their phone number?",
        "Which camera does he use?",
        "Do ferries run when it snows?",
    ],
)
def test_a_complete_question_is_left_alone_and_costs_no_search(asked):
    assert readings(asked, [FERRY]) == [asked]
    assert resolve(asked, [FERRY], lambda reading: pytest.fail(reading)) == asked


@pytest.mark.parametrize(
    ("earlier", "asked"), [([], "What about Basic?"), (["When was it founded?"], "Who owns it?")]
)
def test_a_follow_up_with_nothing_to_lean_on_is_left_alone(earlier, asked):
    assert readings(asked, earlier) == [asked]


@pytest.mark.parametrize("replaced", ["pool", "sauna"])
def test_the_page_chooses_among_the_readings(replaced):
    def support(reading):
        return -9.0 if replaced in reading else 5.0

    earlier = "Is the sauna near the pool?"
    assert resolve("and the gym?", [earlier], support) == earlier.replace(replaced, "gym")
