"""Taking in the bytes of a reply or a local file, within the limits."""

import mimetypes
from io import BufferedReader
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import urllib3

from scrapemind.reading import limits
from scrapemind.reading.http.connections import Reply
from scrapemind.reading.http.guard import seconds_left
from scrapemind.reading.http.response import ReadError, Response


def receive(reply: Reply, response: Response, max_bytes: int | None, deadline: float) -> None:
    """Read the body piece by piece, so that neither its size nor its compression can hurt."""
    limit = max_bytes or _size_limit(response.content_type)
    if reply.status not in (204, 304):  # These have no body, whatever length they declare.
        _check_size(int(reply.headers.get("content-length", 0)), limit, response.status)
    # urllib3 only decompresses, which it does a bounded piece at a time.
    encoding = {"content-encoding": response.headers.get("content-encoding", "")}
    stream = urllib3.HTTPResponse(BufferedReader(reply), encoding, preload_content=False)
    pieces, size = [], 0
    try:
        while piece := stream.read1(1 << 18, decode_content=True):
            pieces.append(piece)
            size += len(piece)
            _check_size(size, limit, response.status)
            seconds_left(deadline)
    except urllib3.exceptions.DecodeError:
        reason = "The reply's compression is damaged. Try again later."
        raise ReadError("network", reason, http_status=response.status) from None
    except (urllib3.exceptions.HTTPError, TimeoutError) as error:
        if response.ok and not pieces:
            timed_out = isinstance(error, TimeoutError | urllib3.exceptions.TimeoutError)
            raise (TimeoutError if timed_out else ConnectionResetError) from None
        response.cut_short = True
    response.body = b"".join(pieces)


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


def _size_limit(content_type: str) -> int:
    is_text = content_type.startswith("text/") or content_type.endswith(("xml", "json"))
    return limits.TEXT_BYTES if is_text else limits.FILE_BYTES


def _check_size(size: int, limit: int, status: int | None = None) -> None:
    if size > limit:
        reason = f"It is larger than the limit of {limit / limits.MB:g} MB. Try a part of it."
        raise ReadError("limit", reason, http_status=status)
