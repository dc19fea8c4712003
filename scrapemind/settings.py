"""Everything that a user can set, as one immutable object."""

import io
import json
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from dotenv import dotenv_values
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from scrapemind.errors import UsageError
from scrapemind.models.registry import AUTO, LOCAL_LARGE, LOCAL_SMALL, MODEL_NAMES

logging.getLogger("dotenv").addHandler(logging.NullHandler())  # It warns of lines that it skips.


def _gemini_key() -> SecretStr | None:
    """The key from the environment, else from `./.env`, which may set nothing else."""
    return _key_in(os.environ) or _key_in(dotenv())


def _key_in(variables: Mapping[str, str | None]) -> SecretStr | None:
    for name in ("GOOGLE_API_KEY", "GEMINI_API_KEY"):
        if key := (variables.get(name) or "").strip():
            return SecretStr(key)
    return None


def dotenv() -> Mapping[str, str | None]:
    """The file may be another program's, so nothing in it is a reason to stop."""
    try:
        data = Path(".env").read_bytes()
    except OSError:
        return {}
    text = data.decode(json.detect_encoding(data), errors="replace")  # PowerShell writes UTF-16.
    return dotenv_values(stream=io.StringIO(text))


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


_AnyCase = BeforeValidator(_folded)
_Path = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseSettings):
    """Arguments come first, then the variable `SCRAPEMIND_<NAME>`, then the default."""

    model_config = SettingsConfigDict(
        env_prefix="SCRAPEMIND_",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
    )

    home: _Path = Field(default_factory=lambda: platformdirs.user_data_path("scrapemind"))
    """The folder of the store."""
    max_age: NonNegativeFloat = 300
    """Seconds for which a stored page answers before it is checked for changes."""
    keep_versions: PositiveInt = 10
    """Versions kept of each page, the current one included."""
    keep_answers: NonNegativeFloat = 7
    """Days for which questions and answers are cached; 0 keeps none."""

    model: str = AUTO
    """What answers: `auto`, `gemini`, `local`, `local-small`, `local-large` or `PROVIDER:NAME`."""
    local_model: Annotated[Literal["local", "local-small", "local-large"], _AnyCase] = "local"
    """The local model that `auto` uses. If unset, one that `SCRAPEMIND_MODEL` names is kept."""
    embedder: Annotated[Literal["local", "multilingual", "gemini"], _AnyCase] = "local"
    """What makes vectors. `local` turns to `multilingual` for text that is not English."""
    model_cache: _Path = Field(default_factory=lambda: platformdirs.user_cache_path("scrapemind"))
    """The folder of the local models, ready to run."""
    model_source: _Path | None = None
    """A folder of `OWNER/NAME/` model downloads, used in place of Hugging Face."""

    gemini_key: SecretStr | None = Field(default_factory=_gemini_key)
    """The Gemini key; `GOOGLE_API_KEY` or `GEMINI_API_KEY` also set it, in `./.env` too."""
    gemini_model: str = "gemini-3.5-flash-lite"
    """The Gemini model that answers."""
    gemini_embedder: str = "gemini-embedding-2"
    """The Gemini model that makes vectors."""
    gemini_url: str | None = None
    """Another address for the Gemini service, without the version part."""
    gemini_texts_per_minute: PositiveInt = 100
    """Texts sent to Gemini's embedder in a minute; the default fits the free tier."""
    gemini_tokens_per_minute: PositiveInt = 30_000
    """Tokens sent to Gemini's embedder in a minute; the default fits the free tier."""
    daily_requests: NonNegativeInt | None = None
    """The most requests to remote models in a day."""
    daily_texts: NonNegativeInt | None = None
    """The most texts embedded by a remote model in a day."""
    daily_tokens: NonNegativeInt | None = None
    """The most tokens used on remote models in a day."""

    render: Annotated[Literal["auto", "always", "never"], _AnyCase] = "auto"
    """When to run a page's JavaScript in a browser."""
    selector: str | None = None
    """A CSS selector that the page must match; a page that does not is rendered."""
    browser: _Path | None = None
    """The Chromium or Chrome to render with, if not the one on PATH."""
    ocr: bool = False
    """Read scanned PDFs and large images without alt text (the `ocr` extra)."""
    transcribe: bool = False
    """Transcribe audio and video that has no captions (the `speech` extra)."""
    timeout: PositiveFloat = 30
    """Seconds allowed for fetching one URL, with its redirects and retries."""

    headers: dict[str, SecretStr] = Field(default_factory=dict)
    """Request headers, sent only to the origins of the URLs that were typed."""
    cookies: _Path | None = None
    """A cookie file in Netscape format."""
    only_hosts: Annotated[frozenset[str], NoDecode, BeforeValidator(_listed)] = frozenset()
    """If set, no other host is looked up or contacted for page content."""
    foreign_urls: bool = False
    """URLs come from someone else, so local files and private addresses are refused."""
    allow_private: bool = False
    """Reach a private host named in a URL even when that URL comes from someone else."""
    tenant: Annotated[str, Field(pattern=r"^[\w-]*$")] = ""
    """In a service, a name for one user, whose single pages and answers are then their own."""

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            name, cause = str(fault["loc"][0]), fault["msg"].removeprefix("Value error, ")
            raise UsageError(
                f"The setting {name} (SCRAPEMIND_{name.upper()}) is wrong. {cause}."
            ) from None

    @model_validator(mode="before")
    @classmethod
    def _keep_the_local_model(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Whoever set up one local model and then tries `auto` does not want another."""
        named = _folded(values.get("model")), _folded(os.environ.get("SCRAPEMIND_MODEL"))
        kept = [model.name for model in (LOCAL_SMALL, LOCAL_LARGE) if model.name in named]
        return {"local_model": kept[0]} | values if kept else values

    @field_validator("model")
    @classmethod
    def _known_model(cls, model: str) -> str:
        if (folded := model.strip().lower()) in MODEL_NAMES:
            return folded
        if ":" not in model.strip(": "):
            raise ValueError(f"Use {', '.join(MODEL_NAMES)} or PROVIDER:NAME")
        return model.strip()

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        copy = type(self)(**(dict(self) | changes))
        # The environment's headers are merged into those given, which would undo `headers={}`.
        kept = {name: copy.headers[name] for name in changes.get("headers", self.headers)}
        return copy.model_copy(update={"headers": kept})
