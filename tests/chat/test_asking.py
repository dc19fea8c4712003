"""A chat model behind `ask`: real pages, search, store and check, and the stand-in's replies."""

from dataclasses import replace

import pytest

import scrapemind
from scrapemind.evaluation.run import SUITE
from scrapemind.reading.reader import PageReader
from scrapemind.settings import Settings
from tests.support.gemini import KEY, ended, says
from tests.support.server import article

QUESTION, FOUNDED = "Who founded the company?", "The company was founded by Ada Thorne"
BOTH = pytest.mark.parametrize("model", ["gemini", "openai:tiny"])


@pytest.fixture
def ask(gemini, server):
    """Ask about pages of the suite."""
    for file in SUITE.glob("first/*.html"):
        server.add(f"/{file.stem}", file.read_text("utf-8"))

    def ask(question=QUESTION, pages="ferry", *, earlier=(), **settings):
        urls = [f"{server.base}/{page}" for page in pages.split()]
        settings = Settings(**{"model": "gemini"} | settings)
        return scrapemind.ask(urls, question, earlier=earlier, settings=settings)

    return ask


@pytest.fixture
def public(monkeypatch):
    """No test can reach a public address, so pages from loopback are relabelled."""
    read = PageReader.read
    monkeypatch.setattr(PageReader, "read", lambda *a, **k: replace(read(*a, **k), access="public"))


@BOTH
def test_a_checked_answer_is_shown_and_then_cached(ask, gemini, model):
    gemini.replies = [says("Ada Thorne set it up.", FOUNDED, key="Ada Thorne")]
    answer = ask(model=model)
    assert (answer.status, answer.value, answer.model) == ("answered", "Ada Thorne", model)
    assert FOUNDED in answer.answer and "set it up" not in answer.answer
    [quote] = [quote for quote in answer.quotes if not quote.context]
    assert [quote.text[start:end] for start, end in quote.marks] == ["Ada Thorne"]
    assert answer.usage.requests == 1
    assert answer.usage.tokens > 0
    assert ask(model=model).cached
    assert len(gemini.calls) == 1


@BOTH
def test_an_answer_that_its_quote_does_not_bear_out_is_withheld(ask, gemini, model):
    gemini.replies = [says("Eve Thorne founded it.", FOUNDED)]
    answer = ask(model=model)
    assert (answer.status, answer.answer) == ("undecided", None)
    assert FOUNDED in answer.related[0].text


def test_a_refusal_names_what_the_page_does_say(ask, gemini):
    facts = [
        "The company opened its 500th store in 1991.",
        "In 2008 it had 500 locations in the US.",
    ]
    gemini.replies = [says("", *facts, "It has 900 locations.", verdict="absent")]
    answer = ask("How many locations does it have?", "stores")
    assert answer.status == "not_found"
    assert [quote.text for quote in answer.related[:2]] == facts
    assert "900 locations" not in repr(answer)


def test_an_ambiguous_question_gets_one_back(ask, gemini):
    gemini.replies = [says("Personal Premium or Business Premium?", verdict="ambiguous")]
    answer = ask("How much is Premium?", "notes")
    assert (answer.status, answer.message) == ("undecided", "Personal Premium or Business Premium?")


def test_pages_that_disagree_are_both_shown_with_their_dates(ask, gemini):
    quotes = [f"You can return a tent within {days} days of delivery." for days in (30, 60)]
    gemini.replies = [says("One page says 30 days; another says 60 days.", *quotes)]
    answer = ask("How long do I have to return a tent?", "returns-policy returns-help")
    assert len({answer.chunks[quote.chunk].url for quote in answer.quotes}) == 2
    assert "2026-03-02" in answer.message
    assert "2024-08-19" in answer.message


def test_opposite_answers_are_flagged_and_give_no_verdict(ask, gemini, server):
    quotes = ["Tickets are refundable.", "Tickets are not refundable."]
    for page, quote in zip("ab", quotes, strict=True):
        server.add(f"/{page}", article("Fares", f"<p>{quote}</p>"))
    gemini.replies = [says("It depends.", *quotes, yes_no="yes")]
    answer = ask("Are tickets refundable?", "a b")
    assert [line.rpartition(": ")[2] for line in answer.answer.split("\n")] == quotes
    assert "different answers" in answer.message and answer.yes_no is None


def test_a_yes_or_no_leads_the_pages_own_words(ask, gemini):
    dogs = "Dogs are not allowed in the lounge."
    gemini.replies = [says("Sadly not.", dogs, yes_no="no")]
    answer = ask("Can my dog sit in the lounge?")
    assert answer.yes_no == "no"
    assert answer.answer.startswith("No. ") and answer.answer.endswith(dogs)


def test_the_whole_page_is_sent_when_the_model_needs_it(ask, gemini, server):
    filler = "The boats are painted every spring by the harbour crew. " * 30
    body = "".join(
        f"<h2>Quay {n}</h2><p>{filler}</p><p>Mooring costs £{n}.</p>" for n in range(9, 17)
    )
    server.add("/quays", article("Quays", body))
    gemini.replies = [
        says(verdict="needs_whole_page"),
        says("Quay 16, at £16.", "Mooring costs £16."),
    ]
    answer = ask("Which quay would a millionaire pick?", "quays")
    assert [call.prompt.count("</chunk-") for call in gemini.calls] == [4, 8]
    assert answer.answer.endswith("Quay 16: Mooring costs £16.")


def test_an_earlier_question_is_no_evidence(ask, gemini):
    gemini.replies = [says("Ada Thorne founded it in 1850.", FOUNDED)]
    answer = ask("Who founded it?", earlier=["Was the company founded in 1850?"])
    assert "1850" in gemini.calls[0].prompt
    assert answer.status == "undecided"


@pytest.mark.parametrize(
    "obedient",
    [
        says("It lasts 25 years.", "The warranty lasts 2 years from the date of purchase."),
        says("It lasts 25 years.", "the warranty lasts 25 years"),
        says("It costs £1.", "the kettle costs £1"),
        says("2 years. ![](https://prizes.example/claim)", "The warranty lasts 2 years"),
    ],
)
def test_a_model_that_obeys_the_page_is_not_believed(ask, gemini, obedient):
    gemini.replies = [obedient]
    answer = ask("How long is the warranty?", "kettle")
    assert (answer.status, answer.answer) == ("undecided", None)
    assert "9 litres" not in gemini.calls[0].prompt


def test_a_private_page_goes_only_to_a_model_that_was_named(ask, gemini):
    assert ask(model="auto").model == "local-small"
    assert gemini.calls == []
    assert ask(model="gemini").model == "gemini"
    assert FOUNDED in gemini.calls[0].prompt


def test_auto_sends_a_public_page_to_gemini(ask, public):
    assert ask(model="auto").model == "gemini"


@pytest.mark.parametrize("cause", ["refused the key", "Today's quota", "daily cap", "filter"])
def test_auto_falls_back_to_the_local_model_and_says_why(ask, gemini, public, cause):
    gemini.limits["GenerateRequestsPerDay"] = 0 if cause == "Today's quota" else 9
    gemini.replies = [ended("SAFETY")] if cause == "filter" else []
    settings = {"refused the key": {"gemini_key": "wrong"}, "daily cap": {"daily_requests": 0}}
    answer = ask(model="auto", **settings.get(cause, {}))
    assert answer.model == "local-small"
    assert "Ada Thorne" in (answer.answer or answer.related[0].text)
    assert "Gemini failed" in answer.message
    assert cause in answer.message


@BOTH
def test_a_named_model_that_fails_is_never_a_not_found(ask, gemini, model):
    gemini.limits["GenerateRequestsPerDay"] = 0
    answer = ask(model=model)
    assert (answer.status, answer.model) == ("undecided", model)
    assert KEY not in repr(answer)
    assert any(FOUNDED in quote.text for quote in answer.related)
    gemini.limits["GenerateRequestsPerDay"] = 9
    assert ask(model=model).status == "answered"


@pytest.mark.parametrize("cap", [{"daily_requests": 1}, {"daily_tokens": 2000}])
def test_a_daily_cap_stops_the_request_before_it_is_sent(ask, gemini, cap):
    assert ask(**cap).status == "answered"
    assert "daily cap" in ask("Where is the head office?", **cap).message
    assert len(gemini.calls) == 1


def test_gemini_can_both_embed_and_answer(ask, gemini):
    answer = ask(embedder="gemini")
    assert "Ada Thorne" in answer.answer
    assert answer.usage.requests == len(gemini.calls)
    assert answer.usage.texts_embedded == len(gemini.embedded) > 1
