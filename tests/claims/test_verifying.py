"""`verify` from end to end, with the small local model and with a chat model's stand-in."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from scrapemind import Settings, Site, UsageError, crawl, verify, verify_many, verify_text
from scrapemind.answering.claims.asking import answer_statement
from scrapemind.answering.claims.judges.local import scales_of
from scrapemind.context import open_context
from scrapemind.freshness.targets import make_fresh
from scrapemind.presentation.verdicts import count_line, draft_stretches, present_verdict
from scrapemind.reading.reader import PageReader
from scrapemind.ui import sample
from tests.support.gemini import KEY, ended, says
from tests.support.server import Reply, article

PRICE, REFUND = "The Team plan costs £40 a month.", "A refund can be requested within 30 days."
WRONG_PRICE = "The Team plan costs £55 a month."
ABSENT = "The founder keeps bees in Portugal."


def plans(price=PRICE, more=""):
    return article(
        "Larkspur plans", f"<h2>Prices</h2><p>{price}</p><h2>Refunds</h2><p>{REFUND}</p>{more}"
    )


@pytest.fixture
def url(server):
    return server.add("/plans", plans())


@pytest.fixture
def chat(gemini):
    return Settings(model="gemini")


def marked(text, marks):
    return [text[start:end] for start, end in marks]


def test_a_true_claim_is_supported_by_a_slice_of_its_chunk(url):
    result = verify(url, "The Team plan is £40 per month.")
    [quote] = result.quotes
    assert (result.status, quote.text, result.against) == ("supported", PRICE, [])
    assert result.chunks[quote.chunk].text[quote.start :].startswith(PRICE)


def test_a_contradiction_marks_the_words_that_differ(url):
    result = verify(url, WRONG_PRICE)
    [quote] = result.quotes
    assert (result.status, result.against) == ("contradicted", [0])
    assert marked(result.claim, result.marks) == ["£55"]
    assert marked(quote.text, quote.marks) == ["£40"]


def test_a_fare_is_held_against_the_column_that_the_claim_names():
    claims = (f"An adult return to Great Skerry costs £{n}." for n in ("19.40", "10.80"))
    wrong, single = (verify(str(sample.PAGE), claim) for claim in claims)
    assert wrong.status == "contradicted"
    assert marked(wrong.quotes[0].text, wrong.quotes[0].marks) == ["£18.40"]
    assert single.status in ("contradicted", "undecided")


def test_a_claim_of_two_parts_needs_both(url):
    start = "The Team plan costs £40 a month, and"
    claims = [f"{start} a refund can be requested within {days} days." for days in (30, 90)]
    claims.append(f"{start} the founder keeps bees in Portugal.")
    both, one, unknown = (done.result() for done in verify_many((url, c) for c in claims))
    assert (both.status, [quote.text for quote in both.quotes]) == ("supported", [PRICE, REFUND])
    assert (one.status, marked(one.claim, one.marks)) == ("contradicted", ["90 days"])
    assert unknown.status == "undecided" and "bees" in unknown.message


def test_a_sentence_that_two_parts_rest_on_is_quoted_once(server):
    both = f"{PRICE} It includes ten seats."
    claim = "The Team plan costs £40 a month and includes ten seats."
    assert [quote.text for quote in verify(server.add("/", plans(both)), claim).quotes] == [both]


def test_not_found_is_said_only_of_pages_that_were_all_read(url, server):
    result = verify(url, ABSENT)
    assert result.status == "not_found" and result.related and not result.quotes
    down = server.add("/down", Reply("Gone", 404))
    assert verify([url, down], ABSENT).status == "undecided"
    assert verify(down, ABSENT).status == "unreadable"


@pytest.mark.parametrize("is_site", [False, True])
def test_sources_that_disagree_are_both_shown(server, is_site):
    urls = [
        server.add("/", plans(more='<a href="/old">Old</a>')),
        server.add("/old", article("Team", f"<p>{WRONG_PRICE}</p>")),
    ]
    if is_site:
        crawl(urls[0], name="shop", delay=0)
    result = verify(Site("shop") if is_site else urls, PRICE)
    assert result.status == "undecided" and "disagree" in result.message
    sides = [
        (title, groups[0].quotes[0].text) for title, groups in present_verdict(result).sections
    ]
    assert sides == [("For the claim", PRICE), ("Against it", WRONG_PRICE)]


def test_a_comment_loses_to_the_page(server):
    comment = f'<section id="comments"><div class="comment"><p>{WRONG_PRICE}</p></div></section>'
    result = verify(server.add("/", plans(more=comment)), WRONG_PRICE)
    assert (result.status, result.quotes[0].text) == ("contradicted", PRICE)


def test_in_another_language_the_local_model_gives_the_passage_and_no_verdict(server):
    fare = "Die Fahrt zur Insel kostet 18 Euro und ist für die Kinder nicht teurer."
    url = server.add("/", article("Die Fähre", f"<p>{fare}</p>", "de"))
    result = verify(url, "Die Fahrt zur Insel kostet nicht mehr als 20 Euro.")
    assert (result.status, result.related[0].text) == ("undecided", fare)
    assert "only English" in result.message


def test_a_statement_given_to_ask_gets_a_yes_or_a_no(url, settings):
    with open_context(settings) as context:
        corpus = make_fresh(url, context)
        assert answer_statement("team plan price", corpus, context) is None
        answer = answer_statement(f"Is it true that {WRONG_PRICE[:-1]}?", corpus, context)
    assert (answer.status, answer.yes_no, answer.answer) == ("answered", "no", f"No. {PRICE}")


def test_a_draft_has_a_verdict_and_a_span_for_each_claim(url, server):
    seen = []
    draft = f"# Notes\n\nThe Team plan costs £40 a month. It costs £55 a month. Why?\n\n{ABSENT}"
    verified = verify_text(draft, url, on_claim=seen.append, settings=Settings(max_age=0))
    assert seen == verified.claims and server.hits("/plans") == 1
    assert count_line(verified) == "3 claims: 1 supported · 1 contradicted · 1 not found"
    pieces = list(draft_stretches(verified))
    assert "".join(text for text, _ in pieces) == verified.text
    assert ("It costs £55 a month.", 1) in pieces and seen[1].claim == WRONG_PRICE


def test_the_links_of_a_draft_lead_to_no_private_address(url, server):
    draft = f"The [Team plan]({url}) costs £40 a month.\n\n{REFUND}"
    linked, bare = verify_text(draft).claims
    assert linked.status == "unreadable" and "private address" in linked.message
    assert bare.status == "undecided" and "no link" in bare.message
    assert not server.requests
    allowed = Settings(allow_private=True, headers={"X-Key": "secret"})
    assert verify_text(draft, settings=allowed).claims[0].status == "supported"
    assert not any("X-Key" in request.headers for request in server.requests)


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        ("# Title", "no claim"),
        (PRICE, "link"),
        (f"{PRICE} " * 1001, "over 1,000"),
        (Path("a/b.md"), "a/b.md"),
    ],
    ids=["empty", "no source", "long", "missing"],
)
def test_a_draft_that_cannot_be_checked_is_refused(draft, cause):
    with pytest.raises(UsageError, match=cause):
        verify_text(draft)


@pytest.mark.parametrize(
    ("claim", "reply", "status"),
    [
        (PRICE, says("Yes.", PRICE, yes_no="yes"), "supported"),
        (WRONG_PRICE, says("It is not £55.", PRICE, yes_no="no"), "contradicted"),
        (ABSENT, says(verdict="absent"), "not_found"),
        (WRONG_PRICE, says("Yes.", PRICE, yes_no="yes"), "undecided"),
        (WRONG_PRICE, says("Yes.", WRONG_PRICE, yes_no="yes"), "undecided"),
        (PRICE, says("Yes.", yes_no="yes"), "undecided"),
        (PRICE, says("Perhaps.", PRICE), "undecided"),
        (ABSENT, says("No.", PRICE, yes_no="no"), "undecided"),
        ("Larkspur keeps bees in hives.", says("No.", PRICE, yes_no="no"), "undecided"),
        (PRICE, ended("SAFETY"), "undecided"),
    ],
)
def test_a_chat_models_verdict_stands_only_if_its_quotes_bear_it(
    url, gemini, chat, claim, reply, status
):
    gemini.replies = [reply]
    result = verify(url, claim, settings=chat)
    assert (result.status, result.model) == (status, "gemini")
    assert bool(result.quotes) == (status in ("supported", "contradicted")) != bool(result.related)


@pytest.mark.parametrize(("fare", "status"), [("£18.40", "supported"), ("£10.80", "undecided")])
def test_no_models_yes_makes_another_columns_figure_the_fare(gemini, chat, fare, status):
    row = "| Great Skerry | 50 min | £10.80 | £18.40 | £9.20 |"
    gemini.replies = [says("Yes.", row, yes_no="yes")]
    claim = f"An adult return to Great Skerry costs {fare}."
    assert verify(str(sample.PAGE), claim, settings=chat).status == status


def test_unless_a_model_is_named_no_private_page_or_draft_is_sent_out(url, gemini, monkeypatch):
    auto = Settings(model="auto", gemini_key=KEY, max_age=0)
    assert verify(url, PRICE, settings=auto).model == "local-small"
    read = PageReader.read
    monkeypatch.setattr(PageReader, "read", lambda *a, **k: replace(read(*a, **k), access="public"))
    auto = auto.replace(home=Path("public"))
    assert verify_text(PRICE, url, settings=auto).claims[0].model == "local-small"
    assert not gemini.calls
    gemini.replies = [says("Yes.", PRICE, yes_no="yes"), ended("SAFETY")]
    assert verify(url, PRICE, settings=auto).model == "gemini"
    result = verify(url, PRICE, settings=auto)
    assert (result.status, result.model, result.model_failed) == ("supported", "local-small", True)


@pytest.mark.parametrize("model", ["local", "local-small"])
def test_the_scales_were_fitted_on_the_signals_of_today(model):
    """If this fails, run `training/claims.py` for that model."""
    code = (
        f"from {scales_of.__module__} import scales_of; from claims_probe import signals_digest;"
        f"print(signals_digest(scales_of({model!r})))"
    )
    folder = Path(__file__).parents[2] / "training"
    digest = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True).strip()
    assert scales_of(model).probe == digest
