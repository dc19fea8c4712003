"""What Gemini's chat model and its embedder share: the key, and the meaning of each error."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from scrapemind.errors import ModelError, QuotaError
from scrapemind.models import network
from scrapemind.models.remote.refusals import TOO_LARGE, Refusal
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from google.genai import Client

TIMEOUT = 60
"""Seconds for one request. The service refuses anything under 10."""

_MOST_CHARS_PER_TOKEN = 5
_KEY_ADVICE = "Check GOOGLE_API_KEY, or get a key at https://aistudio.google.com/apikey."

# The clients warn of replies that we report ourselves, and Python would print those warnings.
for _client in ("langchain_google_genai", "google_genai"):
    logging.getLogger(_client).addHandler(logging.NullHandler())


def key_of(settings: Settings) -> str:
    if settings.gemini_key is None:
        raise ModelError(f"Gemini needs a key, and none is set. {_KEY_ADVICE}")
    key = settings.gemini_key.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", key):  # The HTTP client would quote it in its complaint.
        raise ModelError(f"The Gemini key holds a space or a stray character. {_KEY_ADVICE}")
    return key


def connect(settings: Settings) -> "Client":
    """Google's own client, which makes one attempt and speaks to the Gemini API alone."""
    from google.genai import Client, types

    options = types.HttpOptions(
        base_url=settings.gemini_url, api_version="v1beta", timeout=TIMEOUT * 1000
    )
    return Client(api_key=key_of(settings), vertexai=False, http_options=options)


@contextmanager
def explained(model: str, setting: str, key: str, sent: str) -> Iterator[None]:
    """Turn whatever the clients raise into a `ModelError` or a `Transient`, without the key."""
    import httpx2
    from google.genai.errors import APIError
    from langchain_core.exceptions import LangChainException
    from langchain_google_genai._common import GoogleGenerativeAIError

    network.check_proxies()
    known = APIError, GoogleGenerativeAIError, LangChainException, httpx2.HTTPError
    try:
        yield
    except (*known, httpx2.InvalidURL, ValueError, TypeError, AttributeError) as error:
        for cause in _causes(error):
            if isinstance(cause, APIError):
                raise _meaning(cause.code, cause.details, model, setting, key, sent) from None
            if isinstance(cause, httpx2.UnsupportedProtocol | httpx2.InvalidURL):
                raise ModelError("SCRAPEMIND_GEMINI_URL is not an http(s) address.") from None
            if isinstance(cause, httpx2.TransportError):
                refusal = Refusal("Gemini", 0, network.own_words(cause, [key]))
                timed_out = isinstance(cause, httpx2.TimeoutException)
                what = "Gemini did not reply in time" if timed_out else "Gemini cannot be reached"
                if remedy := network.remedy_for(cause):
                    raise refusal.error(f"{what}. {remedy}") from None
                advice = "Check the network and any proxy, or use a local model."
                raise refusal.passing(what, advice) from None
        raise ModelError(
            "What came back is not a reply of Gemini's. A proxy or a sign-in page may be in the "
            "way; check the network and SCRAPEMIND_GEMINI_URL."
        ) from None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _meaning(code: int, body: Any, model: str, setting: str, key: str, sent: str) -> Exception:
    error = body.get("error") if isinstance(body, dict) else None
    error = error if isinstance(error, dict) else {}
    message, details = str(error.get("message", "")), str(error.get("details", ""))
    delay = re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", details)
    wait = float(delay[1]) + 1 if delay else None
    refusal = Refusal("Gemini", code, network.own_words(message, [key]), wait)
    if code == 429 and (advice := _lasting_quota(message, details, model, setting, sent)):
        return refusal.error(advice, QuotaError)
    if meaning := refusal.common_meaning():
        return meaning
    if not error:
        advice = "Something on the way to Gemini refused. Check any proxy or SCRAPEMIND_GEMINI_URL."
    elif "SERVICE_DISABLED" in details:
        advice = "The Gemini API is switched off in this key's project. Enable it there."
    elif code == 401 or "API_KEY" in details or "API key" in message:
        advice = f"Gemini refused the key. {_KEY_ADVICE}"
    elif code == 403:
        advice = f"The key has no permission to use {model}. {_KEY_ADVICE}"
    elif code == 404:
        advice = f"Gemini has no model {model}. Name a current one in {setting}."
    elif error.get("status") == "FAILED_PRECONDITION":
        advice = "Gemini does not serve this account. Check region and billing."
    else:
        advice = f"Gemini refused the request. Check {setting}."
    return refusal.error(advice)


def _lasting_quota(message: str, details: str, model: str, setting: str, sent: str) -> str:
    """Advice, if waiting will not help. These refusals carry a short `retryDelay` too."""
    if re.search(r"limit: 0\b", message):
        return f"This key has no quota for {model}. Name another model in {setting}."
    if "PerDay" in details:
        return (
            f"Today's quota for {model} is spent. It resets at midnight Pacific time; until then, "
            "use a local model."
        )
    allowed = re.search(r"Tokens\w*PerMinute(?:(?!quotaId).)*quotaValue\W+(\d+)", details)
    if allowed and int(allowed[1]) < len(sent) / _MOST_CHARS_PER_TOKEN:
        return TOO_LARGE.format(f"this key's quota for {model}")
    return ""
