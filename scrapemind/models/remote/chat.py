"""One request to a chat model: Gemini, or any other that LangChain knows."""

import re
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scrapemind.errors import ModelError
from scrapemind.models import network
from scrapemind.models.registry import answer_model
from scrapemind.models.remote import gemini, ollama
from scrapemind.models.remote.refusals import TOO_LARGE, Refusal
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

TIMEOUT = 180
"""Seconds for one request to a provider other than Gemini, which may be a laptop's CPU."""

_CUT_OFF = "its reply was cut off. Ask for less at a time"
_BLOCKED = "its content filter blocked the reply. Try a local model"
_FAULTS = dict.fromkeys(("max_tokens", "length", "model_length", "continuation"), _CUT_OFF)
_FAULTS |= dict.fromkeys(
    ("safety", "prohibited_content", "blocklist", "spii", "content_filter", "refusal"), _BLOCKED
)
_FAULTS["recitation"] = "it declined to quote this page. Try a local model"
_RAISED_FAULTS = {"LengthFinishReasonError": _CUT_OFF, "ContentFilterFinishReasonError": _BLOCKED}
_UNREAD = "it read only part of the text. Give it a larger context window, or name a larger model"

_TAKE_A_SCHEMA = ("openai", "azure_openai", "anthropic")
_ABOUT_THE_SCHEMA = re.compile(r"response.format|json.schema|output.(?:config|format)|grammar")
warnings.filterwarnings("ignore", "This model does not support OpenAI's structured output")


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    user: str
    schema: dict[str, Any]
    """The JSON schema of the reply, for the providers that can enforce one."""

    @property
    def messages(self) -> list[tuple[str, str]]:
        return [("system", self.system), ("user", self.user)]

    @property
    def text(self) -> str:
        return f"{self.system}\n{self.user}"


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    tokens: int | None
    fault: str
    """Why the text must not be used. Such a reply is paid for all the same."""


def complete(model: str, prompt: Prompt, settings: Settings) -> Completion:
    """One attempt, with `model` being `gemini` or `PROVIDER:NAME`. May raise `Transient`."""
    from langsmith import tracing_context

    provider, name = _parts(model)
    with tracing_context(enabled=False):  # A variable set for another project would upload pages.
        if answer_model(model).is_gemini:
            return _gemini(name, prompt, settings)
        return _other(provider, name, prompt)


def check_provider(model: str) -> None:
    """Raise `ModelError` if LangChain cannot make a client for `PROVIDER:NAME`. Nothing is sent."""
    _client(*_parts(model), Prompt("", "", {}))


def _parts(model: str) -> tuple[str, str]:
    provider, _, name = (part.strip() for part in model.partition(":"))
    return provider.lower().replace("-", "_"), name


def _gemini(name: str, prompt: Prompt, settings: Settings) -> Completion:
    from langchain_google_genai import ChatGoogleGenerativeAI

    key, setting = gemini.key_of(settings), "--model" if name else "SCRAPEMIND_GEMINI_MODEL"
    name = name or settings.gemini_model
    with gemini.explained(name, setting, key, prompt.text):
        client = ChatGoogleGenerativeAI(
            model=name,
            api_key=key,
            base_url=settings.gemini_url,
            vertexai=False,
            use_interactions_api=False,
            max_retries=1,  # This counts attempts.
            timeout=gemini.TIMEOUT,
            temperature=None,
        )
        # LangChain keeps `vertexai=False` to itself, so a variable could still send us to Vertex.
        client.client = gemini.connect(settings)
        # `with_structured_output` would mend a reply that was cut off, and hide that it was.
        message = client.invoke(
            prompt.messages,
            store=False,
            candidate_count=None,  # LangChain would send 1, and Gemini 3 supports none.
            automatic_continuation=False,  # Else the SDK repeats the request without limit.
            response_mime_type="application/json",
            response_json_schema=prompt.schema,
        )
    metadata = message.response_metadata
    blocked = (metadata.get("prompt_feedback") or {}).get("block_reason")
    ending = "safety" if blocked else str(metadata.get("finish_reason")).lower()
    unfinished = "" if ending == "stop" else "it did not finish its reply. Try again"
    return _reply("Gemini", message, _FAULTS.get(ending, unfinished))


def _other(provider: str, name: str, prompt: Prompt) -> Completion:
    model = f"{provider}:{name}"
    client = _client(provider, name, prompt)
    try:
        message = _invoke(client, provider, prompt)
    except Exception as error:  # noqa: BLE001  Each provider has exceptions of its own.
        if fault := _RAISED_FAULTS.get(type(error).__name__):
            return Completion("", None, f"{model} gave no answer: {fault}.")
        raise _failure(model, error) from None
    names = "finish_reason", "stop_reason", "stopReason", "done_reason"
    ending = next(filter(None, map(message.response_metadata.get, names)), "")
    fault = _FAULTS.get(str(ending).lower(), "")
    return _reply(model, message, _UNREAD if _read_only_part(message, prompt) else fault)


def _client(provider: str, name: str, prompt: Prompt) -> "BaseChatModel":
    from langchain.chat_models import init_chat_model

    network.check_proxies()
    options: dict[str, Any] = {"max_retries": 0, "timeout": TIMEOUT}
    if provider == "ollama":
        options = ollama.options(prompt.text, prompt.schema, TIMEOUT)
    try:
        client: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
    except Exception as error:  # noqa: BLE001
        # LangChain's message lists the providers, or gives the pip command of a missing one.
        said = network.own_words(error, limit=600)
        raise ModelError(f"{provider}:{name} cannot be used. {said}.") from None
    return client


def _invoke(client: "BaseChatModel", provider: str, prompt: Prompt) -> "AIMessage":
    """Older models and some compatible servers refuse a schema, and are asked without one."""
    if provider in _TAKE_A_SCHEMA:
        schema = {"name": "reply", "strict": True, "schema": _closed(prompt.schema)}
        try:
            return client.invoke(
                prompt.messages, response_format={"type": "json_schema", "json_schema": schema}
            )
        except Exception as error:
            if not _ABOUT_THE_SCHEMA.search(str(error)):
                raise
    return client.invoke(prompt.messages)


def _closed(schema: dict[str, Any]) -> dict[str, Any]:
    """A strict schema must require each property of an object, and allow no others."""
    if "items" in schema:
        return schema | {"items": _closed(schema["items"])}
    if "properties" not in schema:
        return schema
    closed = {name: _closed(part) for name, part in schema["properties"].items()}
    return schema | {"properties": closed, "required": [*closed], "additionalProperties": False}


def _read_only_part(message: "AIMessage", prompt: Prompt) -> bool:
    """Some servers cut a prompt to fit. Each word is at least one token, so the count tells."""
    read = message.usage_metadata["input_tokens"] if message.usage_metadata else 0
    return 0 < read < len(re.findall(r"\w{3,}", prompt.text))


def _reply(model: str, message: "AIMessage", fault: str) -> Completion:
    text = _without_thinking(str(message.text).strip())
    fault = fault or ("" if text else "its reply was empty. Try again")
    tokens = message.usage_metadata["total_tokens"] if message.usage_metadata else None
    return Completion(text, tokens, fault and f"{model} gave no answer: {fault}.")


def _without_thinking(text: str) -> str:
    """Some templates write the opening tag into the prompt, so only the closing one comes back."""
    if text.startswith(("{", "```")):  # The reply itself, in which a tag is a quote from the page.
        return text
    thinking, closed, reply = text.partition("</think>")
    return reply.strip() if closed or thinking.startswith("<think>") else text


def _failure(model: str, error: Exception) -> Exception:
    from langchain_core.exceptions import ContextOverflowError

    refusal = _refusal(model, error)
    if "Authorization" in str(error) or "header value" in str(error):  # It quotes the key, escaped.
        refusal = Refusal(model, 401, "")
    if refusal.status == 401:
        return refusal.error(f"{model} refused the key. Check that provider's API key variable.")
    if isinstance(error, ContextOverflowError):
        return refusal.error(TOO_LARGE.format(model))
    if meaning := refusal.common_meaning():
        return meaning
    if refusal.status == 403:
        return refusal.error(f"The key has no permission to use {model}. Check the account.")
    if refusal.status == 404:
        return refusal.error(f"The provider has no model {model}. Check the name and the address.")
    if re.search("Connect|Timeout", type(error).__name__) or getattr(error, "is_retryable", False):
        advice = "Check its address, the network and any proxy, or try again later."
        return refusal.passing(f"{model} cannot be reached", advice)
    return refusal.error(f"{model} failed. Try another model.")


def _refusal(model: str, error: Exception) -> Refusal:
    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", 0)
    delay = str(getattr(response, "headers", {}).get("retry-after", ""))
    wait = float(delay) if delay.isdecimal() else None
    code = getattr(error, "code", None)  # Only this tells that an OpenAI account is spent.
    said = str(error).removeprefix(f"Error code: {status}").lstrip(" -")
    said = f"{code}: {said}" if str(code).isidentifier() and code else said
    return Refusal(model, max(status, 0), network.own_words(said), wait)
