"""Writes an export out of sight, and moves it into place only once it is whole."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.exporting.layout import FILES, FOLDERS, MANIFEST, PAGE_FILE

_STAGE = ".scrapemind-partial-"


@contextmanager
def staged(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """An empty export to fill. After a failure, `folder` is as it was or has no manifest.

    It lies inside `folder`, which may be a mount point or have a parent that we cannot write.
    """
    with _explained(folder), ExitStack() as cleanup:
        _check(folder, overwrite=overwrite)
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            cleanup.callback(_remove_if_empty, folder)
        stage = Path(tempfile.mkdtemp(prefix=_STAGE, dir=folder))
        cleanup.callback(shutil.rmtree, stage, ignore_errors=True)
        cleanup.enter_context(_lock(stage))
        _clear_abandoned(folder, but=stage)
        for name in FOLDERS:
            (stage / name).mkdir()
        yield stage
        _check(folder, overwrite=overwrite)  # Something may have appeared meanwhile.
        _move(stage, folder)


def _check(folder: Path, *, overwrite: bool) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder. Name a new or an existing folder.")
    taken = [path for name in (*FILES, *FOLDERS) if os.path.lexists(path := folder / name)]
    for path in taken:
        is_folder = path.is_dir() and not path.is_symlink()
        if is_folder != (path.name in FOLDERS):
            kind = "a file" if is_folder else "a real folder"
            raise UsageError(
                f"{path} is in the way: the export needs {kind} there. "
                "Move it, or name another folder."
            )
    if taken and not overwrite:
        raise UsageError(
            f"{folder} already holds {', '.join(path.name for path in taken)}. "
            "Name another folder, or add --overwrite to replace the export there."
        )


def _lock(stage: Path) -> FileLock:
    return FileLock(stage / "lock", blocking=False)


def _clear_abandoned(folder: Path, *, but: Path) -> None:
    """Remove what killed exports left. Their locks died with them."""
    for other in folder.glob(f"{_STAGE}*"):
        if other.name != but.name and other.is_dir() and not other.is_symlink():
            try:
                with _lock(other):
                    pass
            except Timeout:
                raise ScrapeMindError(
                    f"Another export is writing to {folder}. Wait for it, or name another folder."
                ) from None
            shutil.rmtree(other, ignore_errors=True)


def _move(stage: Path, folder: Path) -> None:
    """Renaming replaces a symbolic link, where writing would follow it."""
    (folder / MANIFEST).unlink(missing_ok=True)
    for name in FOLDERS:
        if (folder / name).exists():
            _replace_pages(stage / name, folder / name)
        else:
            (stage / name).rename(folder / name)
    for name in FILES:
        (stage / name).replace(folder / name)


def _replace_pages(new: Path, old: Path) -> None:
    """The earlier export's pages go, so none outlives its source. Other files are the user's."""
    for file in old.iterdir():
        if PAGE_FILE.fullmatch(file.name):
            file.unlink()
    for file in new.iterdir():
        file.replace(old / file.name)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = "Free some space" if full else "Check the path and its permissions"
        raise ScrapeMindError(
            f"The export to {folder} could not be written: {error.strerror}. "
            f"{advice}, or name another folder."
        ) from error
