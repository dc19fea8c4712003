"""Download a model's files from Hugging Face, resuming where an earlier try stopped.

The hub's own client gives the address, the token and the time-out, but not the transfer: it starts
again after an interruption, checks no hash, and by default needs Xet hosts that firewalls block.
"""

import math
import shutil
import time
from pathlib import Path

import httpx2
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from scrapemind import __version__
from scrapemind.errors import ModelError
from scrapemind.models import network
from scrapemind.models.local.seal import sha256
from scrapemind.models.registry import ModelFile, ModelSpec
from scrapemind.progress import Progress, Step
from scrapemind.text.humanize import time_left

_FRUITLESS_TRIES = 3
"""A file is given up after this many tries in a row that add nothing to it."""
_MARGIN = 4 / 3  # The converted copy is written while the download is still there.
_ESTIMATE_SECONDS = 5

_TRY_AGAIN = "Run the command again to go on from there"
_BY_HAND = "set SCRAPEMIND_MODEL_SOURCE to a copy"


class _Interrupted(Exception):
    """A failure that may pass, in words for the user."""


def download(model: ModelSpec, folder: Path, progress: Progress) -> None:
    """Complete the model's files in `folder`. What has arrived stays there, whatever happens."""
    if constants.is_offline_mode():
        raise ModelError(
            f"The model {model.repo} is not on this machine, and offline mode forbids its "
            f"download. Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or {_BY_HAND}."
        )
    network.check_proxies()
    folder.mkdir(exist_ok=True)
    _check_room(model, folder)
    constants.HF_HUB_DISABLE_TELEMETRY = True  # Or building the headers makes a request of its own.
    headers = build_hf_headers(library_name="scrapemind", library_version=__version__)
    with httpx2.Client(
        headers=headers | {"Accept-Encoding": "identity"},
        follow_redirects=True,  # The token does not follow them to another host.
        timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
    ) as client:
        transfer = _Transfer(model, folder, client, progress)
        for file in model.files:
            transfer.get(file)


def is_whole(path: Path, file: ModelFile) -> bool:
    return _size(path) == file.size and sha256(path) == file.sha256


def _check_room(model: ModelSpec, folder: Path) -> None:
    needed = model.size + model.converted_size * _MARGIN - _held(model, folder)
    if (free := shutil.disk_usage(folder).free) < needed:
        raise ModelError(
            f"The model {model.repo} needs {math.ceil(needed / 1e6):,} MB in {folder.parent}, "
            f"which has {free // 10**6:,} MB free. Make room there, or set SCRAPEMIND_MODEL_CACHE."
        )


class _Transfer:
    def __init__(
        self, model: ModelSpec, folder: Path, client: httpx2.Client, progress: Progress
    ) -> None:
        self._model, self._folder, self._client = model, folder, client
        self._gauge = _Gauge(model, _held(model, folder), progress)

    def get(self, file: ModelFile) -> None:
        """A file with the wrong hash is fetched once more, as the damage may be an old try's."""
        path = self._folder / file.name
        for _ in range(2):
            self._complete(file, path)
            if is_whole(path, file):
                return
            path.unlink()
        raise self._failure(
            f"{file.name} arrived damaged twice",
            f"A proxy or a mirror may be changing it. Check HF_ENDPOINT, or {_BY_HAND}.",
        )

    def _complete(self, file: ModelFile, path: Path) -> None:
        fruitless = 0
        while (start := _size(path)) < file.size:
            self._gauge.show(_held(self._model, self._folder))
            try:
                self._extend(file, path, start)
            except _Interrupted as cause:
                held = _held(self._model, self._folder)
                fruitless = 0 if _size(path) > start else fruitless + 1
                if fruitless == _FRUITLESS_TRIES:
                    kept = f"{held / 1e6:,.0f} of {self._model.download_mb:,} MB are kept"
                    advice = f"{kept}. {_TRY_AGAIN}, or {_BY_HAND}."
                    raise self._failure(str(cause), advice) from None
                self._gauge.hold(held, str(cause))
                time.sleep(2 * fruitless)

    def _extend(self, file: ModelFile, path: Path, start: int) -> None:
        """One request for the rest of the file."""
        url = hf_hub_url(self._model.repo, file.name, revision=self._model.revision)
        rest = {"Range": f"bytes={start}-"} if start else {}
        try:
            with self._client.stream("GET", url, headers=rest) as reply:
                # A mirror may ignore the range, and send the whole file.
                position = start if reply.status_code == httpx2.codes.PARTIAL_CONTENT else 0
                self._check(reply, file.size - position)
                others = _held(self._model, self._folder) - start
                with path.open("ab") as out:
                    for piece in reply.iter_bytes():
                        out.write(piece[max(start - position, 0) :])
                        position += len(piece)
                        self._gauge.show(others + min(max(position, start), file.size))
                        if position > file.size:
                            break
        except (httpx2.UnsupportedProtocol, httpx2.InvalidURL):
            raise ModelError("HF_ENDPOINT is not an http(s) address.") from None
        except (httpx2.LocalProtocolError, UnicodeError):  # Its words would quote the token.
            raise ModelError("HF_TOKEN holds a stray character. Mend it, or unset it.") from None
        except httpx2.RequestError as error:
            host = error.request.url.host
            if isinstance(error, httpx2.TimeoutException):
                seconds = constants.HF_HUB_DOWNLOAD_TIMEOUT
                stall = f"{host} sent nothing for {seconds} s (HF_HUB_DOWNLOAD_TIMEOUT)"
                raise _Interrupted(stall) from None
            cause = f"the connection to {host} failed ({network.own_words(error)})"
            if remedy := network.remedy_for(error):
                raise self._failure(cause, remedy) from None
            raise _Interrupted(cause) from None
        if position < file.size:
            raise _Interrupted(f"{reply.url.host} broke off")

    def _check(self, reply: httpx2.Response, length: int) -> None:
        status, host = reply.status_code, reply.url.host
        if not reply.is_success:
            said = reply.headers.get("X-Error-Message", reply.reason_phrase)
            token = self._client.headers.get("Authorization", "").removeprefix("Bearer ")
            cause = f"{host} answered HTTP {status} ({network.own_words(said, [token])})"
            if status in (408, 429) or reply.is_server_error:
                raise _Interrupted(cause)
            raise self._failure(cause, f"Check HF_TOKEN, HF_ENDPOINT and any proxy, or {_BY_HAND}.")
        stated = reply.headers.get("Content-Length", str(length))
        if stated != str(length) and "Content-Encoding" not in reply.headers:
            raise self._failure(
                f"{host} sent something else in its place",
                f"A sign-in page may be in the way. Check the network, or {_BY_HAND}.",
            )

    def _failure(self, cause: str, advice: str) -> ModelError:
        return ModelError(
            f"The model {self._model.repo} could not be downloaded: {cause}. {advice}"
        )


class _Gauge:
    """Reports how far a download is, and how long the rest will take at its pace so far."""

    def __init__(self, model: ModelSpec, held: int, progress: Progress) -> None:
        self._model, self._progress = model, progress
        self._held_at_start = held
        self._started = self._estimated = time.monotonic()
        self._time_left = ""

    def show(self, held: int) -> None:
        now, gained = time.monotonic(), held - self._held_at_start
        if gained > 0 and now - self._estimated >= _ESTIMATE_SECONDS:
            seconds = (self._model.size - held) * (now - self._started) / gained
            self._estimated, self._time_left = now, f"; {time_left(seconds)}"
        self._report(held, f" ({self._model.download_mb:,} MB, once{self._time_left})")

    def hold(self, held: int, cause: str) -> None:
        self._report(held, f": {cause}; trying again")

    def _report(self, held: int, note: str) -> None:
        detail = f"Downloading {self._model.repo}{note}"
        self._progress(Step("download", detail, held, self._model.size))


def _held(model: ModelSpec, folder: Path) -> int:
    return sum(_size(folder / file.name) for file in model.files)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
