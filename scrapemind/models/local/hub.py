"""Get a local model onto this machine: download it once, convert it, and keep only the result."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from scrapemind.errors import ModelError
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress, Step
from scrapemind.settings import Settings

Converter = Callable[[Path, Path], None]
"""Reads a downloaded model from the first folder, and writes it ready to run into the second."""

_SEAL = "seal.json"
_log = logging.getLogger(__name__)


def obtain(model: ModelSpec, convert: Converter, settings: Settings, progress: Progress) -> Path:
    """The folder of the converted model. One that is missing or damaged is made afresh."""
    folder = settings.model_cache / model.name
    if is_ready(model, settings):
        return folder
    try:
        settings.model_cache.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.model_cache / f"{model.name}.lock"):
            if not is_ready(model, settings):
                _install(model, convert, folder, settings, progress)
    except OSError as error:
        raise ModelError(
            f"The model {model.repo} could not be saved in {settings.model_cache} "
            f"({error.strerror or error}). Make room there, or set SCRAPEMIND_MODEL_CACHE."
        ) from error
    return folder


def is_ready(model: ModelSpec, settings: Settings) -> bool:
    """Whether the model's files are as we wrote them. Only a file touched since is read whole."""
    folder = settings.model_cache / model.name
    try:
        seal = json.loads((folder / _SEAL).read_bytes())
        return all(
            _stamp(folder / name) == stamp or _digest(folder / name) == digest
            for name, (stamp, digest) in seal.items()
        )
    except (OSError, ValueError):
        return False


def _install(
    model: ModelSpec, convert: Converter, folder: Path, settings: Settings, progress: Progress
) -> None:
    from safetensors import SafetensorError

    download, draft = (folder.with_name(f"{folder.name}.{end}") for end in ("download", "draft"))
    source = _on_disk(model, settings) or _download(model, download, progress)
    progress(Step("download", f"Preparing {model.repo}"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        convert(source, draft)
        seal = {file.name: (_stamp(file), _digest(file)) for file in draft.iterdir()}
        (draft / _SEAL).write_text(json.dumps(seal))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except (SafetensorError, ValueError, KeyError) as error:
        shutil.rmtree(download, ignore_errors=True)
        remedy = "Run the command again" if source == download else f"Replace {source}"
        raise ModelError(f"The files of {model.repo} are damaged ({error}). {remedy}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(download, ignore_errors=True)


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

    found = [
        try_to_load_from_cache(model.repo, f.name, revision=model.revision) for f in model.files
    ]
    paths = [Path(path) for path in found if isinstance(path, str)]
    return paths[0].parent if len(paths) == len(found) else None


def _download(model: ModelSpec, folder: Path, progress: Progress) -> Path:
    from httpx2 import HTTPError
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, OfflineModeIsEnabled
    from tqdm import tqdm

    detail = f"Downloading {model.repo} ({model.download_mb:,} MB, once)"
    total, finished = model.download_mb * 1e6, 0

    class Relay(tqdm):
        """Hands the client's byte counts to `progress`, and draws nothing."""

        def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(Step("download", detail, min(finished + self.n, total), total))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It warns of each retry.
    progress(Step("download", detail, 0, total))
    try:
        for file in model.files:
            path = hf_hub_download(
                model.repo, file.name, revision=model.revision, local_dir=folder, tqdm_class=Relay
            )
            finished += Path(path).stat().st_size
    except (HTTPError, EntryNotFoundError, OfflineModeIsEnabled) as error:
        _log.info("download of %s failed: %s", model.repo, error)
        raise ModelError(
            f"The model {model.repo} could not be downloaded from Hugging Face. Check the "
            "connection and run the command again, or set SCRAPEMIND_MODEL_SOURCE to a copy."
        ) from error
    return folder


def _stamp(file: Path) -> str:
    facts = file.stat()
    return f"{facts.st_size}/{facts.st_mtime_ns}"


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
