"""Files that the owner hands to the app. They are read as local files, and so stay private."""

import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from scrapemind.errors import UsageError
from scrapemind.ui import runtime

UPLOAD = "upload:"
_GRACE_SECONDS = 600  # For a file that is still being read, and so not yet stored.
_LONGEST_NAME = 60


def keep(name: str, data: bytes) -> str:
    """Save a file in place of any of that name, and return what names it in the URL box."""
    safe = re.sub(r"[^\w.]+", "-", name)[-_LONGEST_NAME:].strip("-.") or "file"
    try:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder() / safe).write_bytes(data)
    except OSError as error:
        raise UsageError(f"{safe} could not be saved: {error.strerror}.") from None
    return UPLOAD + safe


def url_of(typed: str) -> str:
    """Only what is listed in the folder can be named, so no path leads out of it."""
    name = typed[len(UPLOAD) :]
    if file := _files().get(name):
        return file.as_uri()
    raise UsageError(f"No file called {name!r} has been uploaded. Choose “Upload a file”.")


def name_of(url: str) -> str:
    """What names an uploaded file in the URL box; empty for any other URL."""
    return next((UPLOAD + name for name, file in _files().items() if file.as_uri() == url), "")


def discard(url: str) -> None:
    if name := name_of(url):
        (_folder() / name.removeprefix(UPLOAD)).unlink(missing_ok=True)


def sweep() -> None:
    """Delete the files that could not be read, or that were forgotten from the terminal."""
    from scrapemind.store import Store

    if not (files := _files()):
        return
    with Store(runtime.settings()) as store, suppress(FileNotFoundError):
        for file in files.values():
            is_old = file.stat().st_mtime < time.time() - _GRACE_SECONDS
            if is_old and not store.page_collections(file.as_uri()):
                file.unlink()


class CookieFile:
    """A tab's cookies, on disk only for as long as something refers to them."""

    def __init__(self, data: bytes) -> None:
        from scrapemind.reading.http.credentials import read_cookie_file

        self._folder = tempfile.TemporaryDirectory(prefix="scrapemind-")
        self.path = Path(self._folder.name, "cookies.txt")
        self.path.write_bytes(data)
        try:
            self.sites = sorted({one.domain.lstrip(".") for one in read_cookie_file(self.path)})
        except UsageError as error:
            raise UsageError(str(error).replace(str(self.path), "that file")) from None
        if not self.sites:
            raise UsageError("That file holds no live cookie. Sign in, and export them again.")


def _folder() -> Path:
    return runtime.settings().home.resolve() / "uploads"


def _files() -> dict[str, Path]:
    return {file.name: file for file in _folder().glob("*")}
