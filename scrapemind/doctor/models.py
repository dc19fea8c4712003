"""Whether the chosen models can answer: their key, their memory and their files."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from scrapemind.doctor.finding import Finding
from scrapemind.models import network, registry
from scrapemind.models.local import hub, runtime
from scrapemind.models.registry import ModelSpec
from scrapemind.models.remote import chat, gemini
from scrapemind.presentation.privacy import what_leaves, who_answers
from scrapemind.progress import Step
from scrapemind.settings import Settings
from scrapemind.text.humanize import counted, size

_MEMORY_BESIDE_READER = 500e6
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


class _Begun(Exception):
    """A rehearsal has seen enough."""


def answers(settings: Settings) -> Iterator[Finding]:
    model = registry.choose_model(settings, public=True)
    if model.is_gemini or registry.embeds_remotely(settings):
        network.check_proxies()
    if model.is_remote and not model.is_gemini:
        chat.check_provider(model.name)
    sent = what_leaves(settings) or ["No page text leaves this machine."]
    yield Finding("answers", "ok", " ".join([who_answers(settings), *sent]))


def key(settings: Settings) -> Iterator[Finding]:
    is_used = registry.choose_model(settings, public=True).is_gemini
    if is_used or registry.needs_gemini_key(settings):
        gemini.key_of(settings)
    if settings.gemini_key:
        yield Finding("key", "ok", "A Gemini key is set. It has not been tried.")
    else:
        yield Finding("key", "absent", "No Gemini key. GOOGLE_API_KEY sets one, in ./.env too.")


def memory(settings: Settings) -> Iterator[Finding]:
    model, memory = registry.choose_model(settings, public=True), psutil.virtual_memory()
    needed = _MEMORY_BESIDE_READER + sum(part.converted_size for part in model.parts)
    total = memory.total
    with suppress(OSError, ValueError):  # It says "max" if there is no limit.
        total = min(total, int(_CONTAINER_MEMORY.read_text()))
    free = min(memory.available, total)
    facts = f"A question needs about {size(needed)}, and {size(free)} of {size(total)} is free"
    if free >= needed:
        yield Finding("memory", "ok", f"{facts}. Models use {counted(runtime.cores(), 'core')}.")
        return
    remedy = "Add memory" if total < needed else "Close other programs"
    remedy += ", or use --model local-small or a Gemini key" * (
        model.weights == registry.LOCAL.weights
    )
    yield Finding("memory", "broken" if total < needed else "warning", f"{facts}. {remedy}.")


def files(settings: Settings) -> Iterator[Finding]:
    for role, model in _roles(settings, public=False).items():
        later = f"{model.download_mb:,} MB to download on first use, into {settings.model_cache}"
        if settings.model_source:
            later = f"made on first use from {settings.model_source}"
        if hub.is_ready(model, settings):
            yield Finding(role, "ok", model.repo)
        elif (settings.model_cache / model.name).exists():
            yield Finding(role, "warning", f"{model.repo} is damaged, and is made again: {later}")
        else:
            yield Finding(role, "absent", f"{model.repo}: {later}")


def download(settings: Settings) -> Iterator[Finding]:
    """The largest goes first, since it is the likeliest to find no room."""
    needed = _roles(settings, public=True).values()
    missing = [model for model in needed if not hub.is_ready(model, settings)]
    for model in sorted(missing, key=lambda model: -model.size):
        _rehearse(model, settings)
    if missing:
        yield Finding("download", "ok", "The missing models can be fetched.")


def _roles(settings: Settings, *, public: bool) -> dict[str, ModelSpec]:
    chosen = registry.choose_model(settings, public=public)
    roles = {
        "embedder": registry.local_embedder(settings),
        "reranker": registry.RERANKER,
        "reader": chosen.weights,
        "reviewer": chosen.reviewer,
    }
    return {role: model for role, model in roles.items() if model}


def _rehearse(model: ModelSpec, settings: Settings) -> None:
    """Start to obtain it as a question would, and stop at the first bytes, which are kept.

    The weights go first, because the hub sends large files from other hosts than small ones.
    """
    held: set[float] = set()

    def stop(step: Step) -> None:
        if step.done is None:  # The files are at hand, or another program is fetching them.
            raise _Begun
        held.add(step.done)
        if len(held) > 1:
            raise _Begun

    largest_first = tuple(sorted(model.files, key=lambda file: -file.size))
    with suppress(_Begun):
        hub.obtain(replace(model, files=largest_first), _stop_converting, settings, stop)


def _stop_converting(source: Path, target: Path) -> None:
    raise _Begun
