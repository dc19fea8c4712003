"""One request to a chat model: Gemini, or any other that LangChain knows."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scrapemind.errors import ModelError, QuotaError
from scrapemind.models.registry import answer_model
from scrapemind.models.remote import gemini
from scrapemind.models.remote.throttle import Transient
from scrapemind.settings import Settings
from scrapemind.text.scrubbing import environment_secrets, scrub

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

TIMEOUT = 180
"""Seconds for one request to a provider other than Gemini, which may be a laptop's CPU."""

_CUT_OFF = "its reply was cut off. Ask for less at a time"
_BLOCKED = "its content filter blocked the reply. Try a local model"
_FAULTS = dict.fromkeys(("max_tokens", "length", "model_length"), _CUT_OFF)
_FAULTS |= dict.fromkeys(
    ("safety", "prohibited_content", "blocklist", "spii", "content_filter", "refusal"), _BLOCKED
)
_FAULTS["recitation"] = "it declined to quote this page. Try a local model"


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    user: str
    schema: dict[str, Any]
    """The JSON schema of the reply, for the providers that can enforce one."""

    @property
    def messages(self) -> list[tuple[str, str]]:
        return [("system", self.system), ("user", self.user)]


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    tokens: int | None
    fault: str
    """Why the text must not be used. Such a reply is paid for all the same."""


def complete(model: str, prompt: Prompt, settings: Settings) -> Completion:
    """One attempt, with `model` being `gemini` or `PROVIDER:NAME`. May raise `Transient`."""
    from langsmith import tracing_context

    provider, _, name = (part.strip() for part in model.partition(":"))
    provider = provider.lower().replace("-", "_")
    with tracing_context(enabled=False):  # A variable set for another project would upload pages.
        if answer_model(model).is_gemini:
            return _gemini(name, prompt, settings)
        return _other(provider, name, prompt)


def _gemini(name: str, prompt: Prompt, settings: Settings) -> Completion:
    from langchain_google_genai import ChatGoogleGenerativeAI

    key, setting = gemini.key_of(settings), "--model" if name else "SCRAPEMIND_GEMINI_MODEL"
    name = name or settings.gemini_model
    with gemini.explained(name, setting, key):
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
        message = client.invoke(prompt.messages)
    except Exception as error:  # noqa: BLE001  Each provider has exceptions of its own.
        raise _failure(model, error) from None
    names = "finish_reason", "stop_reason", "stopReason", "done_reason"
    ending = next(filter(None, map(message.response_metadata.get, names)), "")
    return _reply(model, message, _FAULTS.get(str(ending).lower(), ""))


def _client(provider: str, name: str, prompt: Prompt) -> "BaseChatModel":
    from langchain.chat_models import init_chat_model

    options: dict[str, Any] = {"max_retries": 0, "timeout": TIMEOUT}
    if provider == "ollama":
        # Its default window is small, and what does not fit is dropped without a word.
        needed = len((prompt.system + prompt.user).encode()) // 3 + 2048
        window = max(8192, 1 << needed.bit_length())
        options = {
            "num_ctx": window,
            "format": prompt.schema,
            "client_kwargs": {"timeout": TIMEOUT},
        }
    try:
        client: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
    except Exception as error:  # noqa: BLE001
        # LangChain's message lists the providers, or gives the pip command of a missing one.
        raise ModelError(f"{provider}:{name} cannot be used. {_scrubbed(error, 600)}.") from None
    return client


def _reply(model: str, message: "AIMessage", fault: str) -> Completion:
    text = str(message.text).strip()
    fault = fault or ("" if text else "its reply was empty. Try again")
    tokens = message.usage_metadata["total_tokens"] if message.usage_metadata else None
    return Completion(text, tokens, fault and f"{model} gave no answer: {fault}.")


def _failure(model: str, error: Exception) -> Exception:
    from langchain_core import exceptions

    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", 0)
    if status in (401, 403) or "Authorization" in str(error):
        return ModelError(f"{model} refused the key. Check that provider's API key variable.")
    if status == 404:
        return ModelError(f"The provider has no model {model}. Check the name and the address.")
    if status == 402 or "insufficient_quota" in str(getattr(error, "body", "")):
        return QuotaError(f"The quota for {model} is spent. Check the account's billing.")
    if status == 429:
        delay = str(getattr(response, "headers", {}).get("retry-after", ""))
        spent = QuotaError(f"{model} keeps limiting the rate. Try again in a few minutes.")
        return Transient(spent, f"Waiting for {model}", float(delay) if delay.isdecimal() else 5)
    if isinstance(error, exceptions.ContextOverflowError):
        return ModelError(f"This is more text than {model} can read. Name a larger model.")
    unreachable = re.search("Connect|Timeout", type(error).__name__)
    if unreachable or status >= 500 or getattr(error, "is_retryable", False):
        what = f"{model} " + ("cannot be reached" if unreachable else "is unavailable")
        failed = ModelError(f"{what}. Check its address and the network, or try again later.")
        return Transient(failed, f"{what}; trying again")
    return ModelError(f"{model} failed: {_scrubbed(error, 200)}. Try another model.")


def _scrubbed(error: Exception, limit: int) -> str:
    """A provider's own words, less any key or password that they repeat."""
    text = scrub(re.sub(r"input_value=.*", "", str(error)), environment_secrets())
    return " ".join(text.split())[:limit].rstrip(".")
