"""Taking in the bytes of a reply or a local file, within the limits."""

import mimetypes
import ssl
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from scrapemind.reading import limits
from scrapemind.reading.http import compression, ending
from scrapemind.reading.http.connections import Reply
from scrapemind.reading.http.response import ReadError, Response

_LAYERS = 5


def receive(reply: Reply, response: Response, max_bytes: int | None) -> None:
    """Read the body, and mark it `cut_short` unless its framing and compression both ended."""
    if reply.status in (204, 304):  # These have no body, whatever length they declare.
        return
    limit = max_bytes or _size_limit(response.content_type)
    _check_size(int(reply.headers.get("content-length", 0)), limit, response.status)
    is_first_part = ending.is_first_part(response)
    response.body, broke = _collect(reply.pieces(), limit, response.status)
    layers, unfinished = _decompress(response, limit)
    is_framed = "content-length" in reply.headers or "transfer-encoding" in reply.headers
    # Many servers end a reply of no declared length without TLS's closing message, or reset it.
    has_closed = isinstance(broke, ssl.SSLEOFError | None)
    if is_framed or (has_closed and (layers or not response.body)):
        is_whole = not (is_framed and broke)
    else:
        is_whole = not isinstance(broke, TimeoutError) and ending.looks_finished(
            response, not broke
        )
    response.cut_short = is_first_part or unfinished or not is_whole
    if response.cut_short and response.ok and not response.body:
        raise TimeoutError if isinstance(broke, TimeoutError) else ConnectionResetError


def _collect(
    pieces: Iterable[bytes], limit: int, status: int | None
) -> tuple[bytes, Exception | None]:
    """All the pieces that came, and the error that cut them off, if one did."""
    data = bytearray()
    try:
        for piece in pieces:
            data += piece
            _check_size(len(data), limit, status)
    except (OSError, EOFError) as error:
        return bytes(data), error
    except compression.DAMAGED:
        reason = "The reply's compression is damaged. Try again later."
        raise ReadError("network", reason, http_status=status) from None
    return bytes(data), None


def _decompress(response: Response, limit: int) -> tuple[int, bool]:
    """Returns how many layers were undone, and whether one of them broke off.

    Text may have more layers than were declared, as when a server and its cache both compress it.
    """
    declared = iter(compression.declared(response.headers.get("content-encoding", "")))
    may_hide_more = _is_text(response.content_type) or not response.content_type
    unfinished = False
    for layers in range(_LAYERS + 1):
        decoder = next(declared, compression.evident(response.body) if may_hide_more else None)
        if not (decoder and response.body):
            return layers, unfinished
        response.body, broke = _collect(decoder(response.body), limit, response.status)
        unfinished |= bool(broke)
    reason = f"The reply is compressed more than {_LAYERS} times over. Try another copy of it."
    raise ReadError("limit", reason, http_status=response.status)


def read_local_file(url: str) -> Response:
    path = Path(url2pathname(urlsplit(url).path))
    content_type = mimetypes.guess_type(path.name)[0] or ""
    try:
        if not path.is_file():
            raise ReadError("network", f"There is no file at {path}. Check the path.")
        _check_size(path.stat().st_size, _size_limit(content_type))
        return Response(url, None, {"content-type": content_type}, path.read_bytes(), "file")
    except OSError as error:
        raise ReadError("network", f"{path} cannot be read: {error.strerror}.") from None


def _is_text(content_type: str) -> bool:
    return content_type.startswith("text/") or content_type.endswith(("xml", "json"))


def _size_limit(content_type: str) -> int:
    return limits.TEXT_BYTES if _is_text(content_type) else limits.FILE_BYTES


def _check_size(size: int, limit: int, status: int | None = None) -> None:
    if size > limit:
        reason = f"It is larger than the limit of {limit / limits.MB:g} MB. Try a part of it."
        raise ReadError("limit", reason, http_status=status)
