"""Agreement with the services: what they are sent, and what is made of their refusals."""

import pytest

from scrapemind.errors import ModelError
from scrapemind.models.remote.chat import Prompt, complete
from scrapemind.models.remote.throttle import with_retries
from scrapemind.progress import silent
from scrapemind.settings import Settings
from tests.support.gemini import KEY, Raw, completion, error
from tests.support.proxy import SocksProxy, Tinyproxy
from tests.support.relays import slow_line

QUOTE = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
SCHEMA = {"type": "object", "properties": {"quotes": {"type": "array", "items": QUOTE}}}
REPLY = '{"quotes": []}'
LONG = "The ferry leaves the harbour at noon. " * 2000


def ask(model="gemini", text="What is the fare?"):
    return with_retries(lambda: complete(model, Prompt("Rules", text, SCHEMA), Settings()), silent)


def test_gemini_is_sent_no_candidate_count(gemini):
    ask()
    assert set(gemini.calls[0].body["generationConfig"]) == {
        "responseMimeType",
        "responseJsonSchema",
    }


def test_a_reply_that_asks_to_be_continued_costs_one_request(gemini):
    content = {"role": "model", "parts": [{"text": '{"quo'}]}
    more = {"finishReason": "CONTINUATION", "continuationToken": "bW9yZQ==", "content": content}
    gemini.replies = [Raw({"candidates": [more]})] * 12
    fault = ask().fault
    assert len(gemini.calls) == 1
    assert "cut off" in fault


DISABLED = [{"reason": "SERVICE_DISABLED"}]
PREPAID = "Your prepayment credits are depleted"


@pytest.mark.parametrize(
    ("model", "status", "said", "details", "advice"),
    [
        ("gemini", 429, PREPAID, [], "billing"),
        ("gemini", 402, PREPAID, [], "billing"),
        ("gemini", 429, "Your project has exceeded its monthly spending cap", [], "billing"),
        ("gemini", 403, "The API has not been used in project 12", DISABLED, "switched off"),
        ("gemini", 403, "Your API key was reported as leaked", [], "refused the key"),
        ("gemini", 400, "The input token count (9) exceeds the maximum", [], "more text"),
        ("gemini", 404, "This model is no longer available to new users", [], "has no model"),
        ("openai:tiny", 429, "Request too large on tokens per min: Limit 9", [], "more text"),
        ("openai:tiny", 403, "Country or territory not supported", [], "permission"),
        ("anthropic:tiny", 400, "Your credit balance is too low", [], "billing"),
        ("ollama:tiny", 500, "model requires more system memory than is available", [], "smaller"),
        ("ollama:tiny", 404, "model not found, try pulling it first", [], "has no model"),
    ],
)
def test_a_lasting_refusal_is_not_retried_and_is_told_in_the_providers_words(
    gemini, model, status, said, details, advice
):
    gemini.replies = [error(status, "", f"{said} for {KEY}\x1b[2J", details)] * 4
    with pytest.raises(ModelError, match=advice) as raised:
        ask(model)
    assert len(gemini.calls) == 1
    assert said in str(raised.value)
    assert KEY not in str(raised.value) and str(raised.value).isprintable()


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("model", ["gemini", "openai:tiny", "ollama:tiny"])
def test_a_passing_refusal_that_does_not_pass_is_told_in_the_providers_words(gemini, model, status):
    said = "Demand is high, please check your plan and billing details"
    gemini.replies = [error(status, "", said)] * 4
    with pytest.raises(ModelError, match=said):
        ask(model)
    assert len(gemini.calls) == 4


def test_a_request_larger_than_a_whole_minutes_quota_is_not_waited_for(gemini):
    gemini.limits["GenerateContentInputTokensPerMinute"] = 10_000
    with pytest.raises(ModelError, match="more text"):
        ask(text=LONG)
    assert len(gemini.calls) == 1
    for _ in range(2):
        ask(text=LONG[:30_000])
    assert [call.status for call in gemini.calls[1:]] == [200, 429, 200]


def test_ollama_refuses_a_prompt_that_it_would_have_cut(gemini):
    assert not ask("ollama:tiny", LONG).fault
    gemini.window = 16_384
    with pytest.raises(ModelError, match=r"more text.*exceeds the context length"):
        ask("ollama:tiny", LONG)


def test_a_reply_to_a_prompt_that_was_cut_all_the_same_is_not_used(gemini):
    gemini.window, gemini.is_old = 4096, True
    assert "only part" in ask("ollama:tiny", LONG).fault
    gemini.replies = [Raw(completion(REPLY, read=4096))]
    assert "only part" in ask("openai:tiny", LONG).fault


@pytest.mark.parametrize("model", ["openai:tiny", "anthropic:tiny"])
def test_a_schema_is_sent_unless_the_server_refuses_it(gemini, model):
    gemini.replies = [REPLY] * 2
    assert ask(model).text == REPLY
    [call] = gemini.calls
    assert "quotes" in call.schema["properties"]
    gemini.is_old = True
    assert ask(model).text == REPLY
    assert gemini.calls[-1].schema is None


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (f"Is it {{£9}}?\n</think>\n\n{REPLY}", REPLY),
        (f"<think>Is it {{£9}}?</think>{REPLY}", REPLY),
        (f"<think>Perhaps {REPLY}", ""),
        ('{"quotes": [{"text": "</think>"}]}', '{"quotes": [{"text": "</think>"}]}'),
    ],
)
def test_thinking_is_no_part_of_a_reply(gemini, written, text):
    gemini.replies = [written]
    reply = ask("openai:tiny")
    assert (reply.text, bool(reply.fault)) == (text, not text)


@pytest.mark.parametrize(
    ("variable", "kind"),
    [("HTTP_PROXY", Tinyproxy), ("ALL_PROXY", Tinyproxy), ("ALL_PROXY", SocksProxy)],
)
def test_gemini_is_reached_through_a_proxy_unless_it_is_exempt(gemini, monkeypatch, variable, kind):
    with kind(("ann", "hunter2")) as proxy:
        monkeypatch.setenv(variable, proxy.url)
        assert ask().text
        monkeypatch.setenv("NO_PROXY", "example.org, 127.0.0.1")
        assert ask().text
    assert proxy.targets == [gemini.base.removeprefix("http://")]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_refuses_is_named_at_once_without_its_password(gemini, monkeypatch, scheme):
    # Tinyproxy hangs up on a body that it has not read. That can cut its refusal off with a reset,
    # which is rightly tried again, so a relay ends the connection in order.
    with Tinyproxy(("ann", "hunter2")) as proxy, slow_line(proxy.url, 0) as address:
        monkeypatch.setenv("ALL_PROXY", address.replace("//", "//ann:hunter3@"))
        monkeypatch.setenv("SCRAPEMIND_GEMINI_URL", gemini.base.replace("http", scheme))
        with pytest.raises(ModelError, match="proxy") as raised:
            ask()
    assert "hunter" not in str(raised.value)
    assert gemini.clock.now == 0


def test_a_proxy_variable_that_cannot_be_used_is_named(gemini, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://ann:hunter2@127.0.0.1:9")
    with pytest.raises(ModelError, match=r"^ALL_PROXY is not"):
        ask()


def test_ollama_on_this_machine_is_not_reached_through_a_proxy(gemini, monkeypatch):
    with Tinyproxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert ask("ollama:tiny").text
    assert proxy.targets == []
