"""Get a local model onto this machine: download it once, convert it, and keep only the result."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from scrapemind.errors import ModelError
from scrapemind.models.local.seal import is_intact, seal
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress, Step
from scrapemind.settings import Settings

Converter = Callable[[Path, Path], None]
"""Reads a downloaded model from the first folder, and writes it ready to run into the second."""


def obtain(model: ModelSpec, convert: Converter, settings: Settings, progress: Progress) -> Path:
    """The folder of the converted model. One that is missing or damaged is made afresh."""
    folder = settings.model_cache / model.name
    if is_ready(model, settings):
        return folder
    try:
        settings.model_cache.mkdir(parents=True, exist_ok=True)
        lock = FileLock(settings.model_cache / f"{model.name}.lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            progress(Step("download", f"Waiting for another program to download {model.repo}"))
            held = lock.acquire()
        with held:
            if not is_ready(model, settings):
                _install(model, convert, folder, settings, progress)
    except OSError as error:
        raise ModelError(
            f"The model {model.repo} could not be saved in {settings.model_cache} "
            f"({error.strerror or error}). Make room there, or set SCRAPEMIND_MODEL_CACHE."
        ) from error
    return folder


def is_ready(model: ModelSpec, settings: Settings) -> bool:
    return is_intact(settings.model_cache / model.name)


def _install(
    model: ModelSpec, convert: Converter, folder: Path, settings: Settings, progress: Progress
) -> None:
    from safetensors import SafetensorError

    from scrapemind.models.local.download import download

    fetched, draft = (folder.with_name(f"{folder.name}.{end}") for end in ("download", "draft"))
    source = _on_disk(model, settings) or fetched
    if source == fetched:
        download(model, fetched, progress)
    progress(Step("download", f"Preparing {model.repo}"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        convert(source, draft)
        seal(draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except (SafetensorError, ValueError, KeyError) as error:
        shutil.rmtree(fetched, ignore_errors=True)
        remedy = "Run the command again" if source == fetched else f"Replace {source}"
        raise ModelError(f"The files of {model.repo} are damaged ({error}). {remedy}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(fetched, ignore_errors=True)


def _on_disk(model: ModelSpec, settings: Settings) -> Path | None:
    """The user's own copy: in the folder that they named, or in Hugging Face's shared cache."""
    if settings.model_source:
        folder = settings.model_source / model.repo
        if missing := [file.name for file in model.files if not (folder / file.name).is_file()]:
            raise ModelError(
                f"{folder} lacks {', '.join(missing)}. Download {model.repo} into it, "
                "or unset SCRAPEMIND_MODEL_SOURCE."
            )
        return folder
    from huggingface_hub import try_to_load_from_cache

    from scrapemind.models.local.download import is_whole

    for file in model.files:
        path = try_to_load_from_cache(model.repo, file.name, revision=model.revision)
        if not (isinstance(path, str) and is_whole(Path(path), file)):
            return None
    return Path(str(path)).parent
