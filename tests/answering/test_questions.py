import pytest

from scrapemind import UsageError
from scrapemind.models.local.encoders import Reranker
from scrapemind.progress import silent
from scrapemind.text import questions as question
from scrapemind.text.keywords import searchable, terms


@pytest.mark.parametrize(
    ("asked", "language"),
    [
        ("What is the fee?", "en"),
        ("max upload size", "en"),
        ("ensure_ascii default", "en"),
        ("kubectl", ""),
        ("los angeles office address", "en"),
        ("what does 東京 mean", "en"),
        ("Quel est le prix du billet ?", "fr"),
        ("Wie hoch ist der Preis?", "de"),
        ("Was kostet die Karte?", "de"),
        ("¿Cuánto cuesta la entrada?", "es"),
        ("貸出期間は何日ですか", "ja"),
        ("horaires ouverture piscine", ""),
        ("Öffnungszeiten", ""),
    ],
)
def test_language_of_a_question(asked, language, settings):
    assert question.language_of(asked, Reranker(settings, silent).knows) == language


@pytest.mark.parametrize(
    ("asked", "whole"),
    [
        ("Summarise this page", True),
        ("Summarise section 3", False),
        ("What is this page about?", True),
        ("How many days notice is mentioned in the contract?", False),
        ("Do all plans include support?", False),
        ("Where is the summary of benefits?", False),
    ],
)
def test_questions_that_need_the_whole_page(asked, whole):
    assert question.needs_whole_page(asked) == whole


@pytest.mark.parametrize("asked", ["", "  \n", "???", "\u200b", "why " * 400])
def test_an_empty_or_endless_question_is_refused(asked):
    with pytest.raises(UsageError, match="The question is"):
        question.cleaned(asked)


def test_a_question_loses_its_control_characters():
    assert question.cleaned("\ufeffwhat\r\nis\x1b  it\udc80?") == "what is it?"


def test_keywords_are_stemmed_in_their_own_language():
    assert terms("Wie hoch sind die Mieten?", "de") == ['"hoch"*', '"miet"*']
    assert terms("Сколько стоят билеты?", "ru")[-1] == '"билет"*'


def test_search_terms_are_quoted_and_match_how_pages_write():
    assert terms('v7.0.20 "NEAR(" OR') == ['"7"', '"0"', '"20"', '"near"', '"7 0 20"']
    assert '"price"' in terms("how much is it")
    assert searchable("Only $1,200. Call (555) 123-4567").split()[-5:] == [
        *("Call", "(555)", "123-4567", "price", "phone")
    ]
    assert "期間" in searchable("貸出期間は").split()


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ("install with docker", "How do I install with docker?"),
        ("Descale my kettle", "How do I descale my kettle?"),
        ("command to list pods", "How do I list pods?"),
        ("install size", "What is the install size?"),
        ("check in time", "What is the check in time?"),
        ("upload speed", "What is the upload speed?"),
        ("year a king died", "What is the year a king died?"),
        ("get rid of it, but when", "Get rid of it, but when?"),
    ],
)
def test_a_task_is_put_to_the_reader_as_a_how_to(typed, sentence):
    assert question.as_sentence(typed) == sentence
    assert question.asks_how(typed) == sentence.startswith("How")


@pytest.mark.parametrize(
    ("asked", "is_yes_or_no"),
    [
        ("on the free plan is there an export", True),
        ("In winter which boats are running?", False),
        ("Are prices net or gross by default?", False),
        ("does the week start on Sunday or on Monday", False),
        ("gift cards available?", True),
        ("from when are gift cards available?", False),
        ("In Python can you tell me the default timeout", False),
        ("Is it summer or winter?", False),
        ("Is it stored in memory or on the server?", False),
        ("Is there a fee for cancelling or rescheduling?", True),
        ("Can I pay by cash or card?", True),
        ("Is it refundable or not?", True),
        ("Does it need version 3 or newer?", True),
        ("My printer jams, any ideas?", False),
        ("My printer jams, any warranty?", True),
    ],
)
def test_only_what_a_yes_would_answer_is_a_yes_or_no_question(asked, is_yes_or_no):
    assert question.is_yes_or_no(asked) == is_yes_or_no
