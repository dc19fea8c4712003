"""What Gemini's chat model and its embedder share: the key, and the meaning of each error."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from scrapemind.errors import ModelError, QuotaError
from scrapemind.models.remote.throttle import Transient
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from google.genai import Client

TIMEOUT = 60
"""Seconds for one request. The service refuses anything under 10."""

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
def explained(model: str, setting: str, key: str) -> Iterator[None]:
    """Turn whatever the clients raise into a `ModelError` or a `Transient`, without the key."""
    import httpx2
    from google.genai.errors import APIError
    from langchain_core.exceptions import LangChainException
    from langchain_google_genai._common import GoogleGenerativeAIError

    known = APIError, GoogleGenerativeAIError, LangChainException, httpx2.HTTPError
    try:
        yield
    except (*known, httpx2.InvalidURL, ValueError, TypeError, AttributeError) as error:
        for cause in _causes(error):
            if isinstance(cause, APIError):
                raise _refusal(cause.code, cause.details, model, setting, key) from None
            if isinstance(cause, httpx2.UnsupportedProtocol | httpx2.InvalidURL):
                raise ModelError("SCRAPEMIND_GEMINI_URL is not an http(s) address.") from None
            if isinstance(cause, httpx2.TransportError):
                timed_out = isinstance(cause, httpx2.TimeoutException)
                what = "Gemini did not reply in time" if timed_out else "Gemini cannot be reached"
                advice = f"{what}. Check the network, or use a local model."
                raise Transient(ModelError(advice), f"{what}; trying again") from None
        raise ModelError(
            "What came back is not a reply of Gemini's. A proxy or a sign-in page may be in the "
            "way; check the network and SCRAPEMIND_GEMINI_URL."
        ) from None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _refusal(code: int, body: Any, model: str, setting: str, key: str) -> Exception:
    error = body.get("error") if isinstance(body, dict) else None
    error = error if isinstance(error, dict) else {}
    message, details = str(error.get("message", "")), str(error.get("details", ""))
    if code == 429:
        return _out_of_quota(message, details, model, setting)
    if code == 408 or code >= 500:
        what = f"Gemini is unavailable (HTTP {code})"
        return Transient(ModelError(f"{what}. Try again later."), f"{what}; trying again")
    if code == 401 or "API_KEY" in details or "API key" in message:
        return ModelError(f"Gemini refused the key. {_KEY_ADVICE}")
    if code == 403:
        return ModelError(f"The key has no permission to use {model}. {_KEY_ADVICE}")
    if code == 404:
        return ModelError(f"Gemini has no model {model}. Name a current one in {setting}.")
    said = " ".join(message.replace(key, "…").split())[:200].rstrip(".") or f"HTTP {code}"
    if error.get("status") == "FAILED_PRECONDITION":
        return ModelError(f"Gemini does not serve this account: {said}. Check region and billing.")
    return ModelError(f"Gemini refused the request: {said}. Check {setting}.")


def _out_of_quota(message: str, details: str, model: str, setting: str) -> Exception:
    """A spent day carries a short `retryDelay` too, so the quota's name decides."""
    if re.search(r"limit: 0\b", message):
        return QuotaError(f"This key has no quota for {model}. Name another model in {setting}.")
    if "PerDay" in details:
        return QuotaError(
            f"Today's quota for {model} is spent. It resets at midnight Pacific time; until then, "
            "use a local model."
        )
    delay = re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", details)
    return Transient(
        QuotaError(f"Gemini keeps limiting the rate for {model}. Try again in a few minutes."),
        "Waiting for Gemini's quota",
        float(delay[1]) + 1 if delay else 20,
    )
