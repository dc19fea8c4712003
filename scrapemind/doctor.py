"""Whether an installation is ready: its store, models, key, browser and extras."""

import platform
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from scrapemind import __version__
from scrapemind.errors import ScrapeMindError
from scrapemind.models import registry
from scrapemind.models.local.hub import is_ready
from scrapemind.presentation.privacy import what_leaves, who_answers
from scrapemind.reading.browser.pool import probe
from scrapemind.settings import Settings
from scrapemind.store import Meter, Store
from scrapemind.store.answers import check_answers

_EXTRAS = {"ocr": "rapidocr", "speech": "faster_whisper", "cluster": "distributed"}


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    state: Literal["ok", "absent", "broken"]
    """What is `absent` is optional, or comes by itself on first use."""
    detail: str


def examine(settings: Settings | None = None) -> list[Finding]:
    """Look at each part in turn, without making a request or downloading anything."""
    settings = settings or Settings()
    versions = f"ScrapeMind {__version__} on Python {platform.python_version()}"
    return [
        Finding("version", "ok", versions),
        _store(settings),
        _answerer(settings),
        _key(settings),
        *_models(settings),
        _browser(settings),
        *_extras(),
    ]


def _store(settings: Settings) -> Finding:
    try:
        with Store(settings) as store:
            store.check()
            kinds = [kind for kind, _ in {(one.kind, one.name) for one in store.collections()}]
        check_answers(settings)
        Meter(settings).today()
    except ScrapeMindError as error:
        return Finding("store", "broken", str(error))
    free = shutil.disk_usage(settings.home).free / 1e9
    held = f"pages: {kinds.count('page')}, sites: {kinds.count('site')}"
    return Finding("store", "ok", f"{settings.home} ({held}; {free:,.1f} GB free)")


def _answerer(settings: Settings) -> Finding:
    sent = what_leaves(settings) or ["No page text leaves this machine."]
    return Finding("answers", "ok", " ".join([who_answers(settings), *sent]))


def _key(settings: Settings) -> Finding:
    if settings.gemini_key:
        return Finding("key", "ok", "A Gemini key is set. It has not been tried.")
    state: Literal["absent", "broken"] = "absent"
    if registry.needs_gemini_key(settings):
        state = "broken"
    return Finding("key", state, "No Gemini key. GOOGLE_API_KEY sets one, in ./.env too.")


def _models(settings: Settings) -> Iterator[Finding]:
    reader = registry.choose_model(settings, public=False).weights
    roles = {
        "embedder": registry.local_embedder(settings),
        "reranker": registry.RERANKER,
        "reader": reader,
    }
    for role, model in roles.items():
        if model and is_ready(model, settings):
            yield Finding(role, "ok", model.repo)
        elif model:
            later = (
                f"{model.download_mb:,} MB to download on first use, into {settings.model_cache}"
            )
            yield Finding(role, "absent", f"{model.repo}: {later}")


def _browser(settings: Settings) -> Finding:
    try:
        return Finding("browser", "ok", probe(settings.browser))
    except ScrapeMindError as error:
        is_needed = settings.browser or settings.render == "always"
        return Finding("browser", "broken" if is_needed else "absent", str(error))


def _extras() -> Iterator[Finding]:
    for extra, module in _EXTRAS.items():
        if find_spec(module):
            yield Finding(extra, "ok", "installed")
        else:
            advice = f'To add it, run `pip install ".[{extra}]"` in your clone of ScrapeMind.'
            yield Finding(extra, "absent", f"Not installed. {advice}")
