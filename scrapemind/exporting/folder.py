"""Writes an export out of sight, and moves it into place only once it is whole."""

import errno
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.exporting.layout import FILES, FOLDERS, PAGE_FILE

_STAGE = ".scrapemind-partial-"


@dataclass(slots=True)
class Stage:
    path: Path
    private: bool = False
    """Set this, and only the user's own account can read the export."""


@contextmanager
def staged(folder: Path, *, overwrite: bool) -> Iterator[Stage]:
    """An empty export to fill. After a failure or Ctrl-C, `folder` holds the old one or the new.

    It lies inside `folder`, which may be a mount point or have a parent that we cannot write.
    """
    with _explained(folder), ExitStack() as cleanup:
        _check(folder, overwrite=overwrite)
        if is_new := not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            cleanup.callback(_remove_if_empty, folder)
        stage = Path(tempfile.mkdtemp(prefix=_STAGE, dir=folder))
        cleanup.callback(shutil.rmtree, stage, ignore_errors=True)
        cleanup.enter_context(_lock(stage))
        _clear_abandoned(folder, but=stage)
        for name in FOLDERS:
            (stage / name).mkdir()
        yield (export := Stage(stage))
        _check(folder, overwrite=overwrite)  # Something may have appeared meanwhile.
        if export.private:
            ours = [folder] if is_new else [folder / name for name in FOLDERS]
            for path in filter(Path.exists, [*stage.rglob("*"), *ours]):
                path.chmod(0o700 if path.is_dir() else 0o600)
        with _uninterrupted():
            _swap(stage, folder)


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


def _swap(stage: Path, folder: Path) -> None:
    """Move the old export out and the new one in, or else put everything back."""
    aside = stage / "earlier"
    for name in FOLDERS:
        (aside / name).mkdir(parents=True)
    moves = [(old, aside / old.relative_to(folder)) for old in _earlier_files(folder)]
    moves += [(new, folder / new.relative_to(stage)) for new in _new_paths(stage, folder)]
    with ExitStack() as undo:
        for source, target in moves:
            source.replace(target)  # This moves a symbolic link, where writing would follow it.
            undo.callback(target.rename, source)
        undo.pop_all()


def _earlier_files(folder: Path) -> Iterator[Path]:
    """The manifest first. All its pages go, so none outlives its source; the user's files stay."""
    yield from (folder / name for name in reversed(FILES) if os.path.lexists(folder / name))
    for name in FOLDERS:
        yield from (file for file in folder.glob(f"{name}/*") if _is_page_file(file))


def _is_page_file(path: Path) -> bool:
    return bool(PAGE_FILE.fullmatch(path.name)) and (path.is_symlink() or not path.is_dir())


def _new_paths(stage: Path, folder: Path) -> Iterator[Path]:
    for name in FOLDERS:
        yield from (stage / name).iterdir() if (folder / name).exists() else [stage / name]
    yield from (stage / name for name in FILES)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a request to end, until the block is over."""
    if threading.current_thread() is not threading.main_thread():  # No other is interrupted.
        yield
        return
    held: list[int] = []
    try:
        with ExitStack() as restore:
            for number in (signal.SIGINT, signal.SIGTERM):
                before = signal.signal(number, lambda number, _: held.append(number))
                restore.callback(signal.signal, number, before)
            yield
    finally:
        if held:
            signal.raise_signal(held[0])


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
