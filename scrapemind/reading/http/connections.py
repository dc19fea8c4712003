"""HTTP connections that go only to checked addresses and cannot outlast a deadline.

httpcore2 speaks HTTP and keeps the pool. It has no sockets of its own: it asks the backend here,
which ignores the host's name and follows the request's `Route`.
"""

import logging
import os
import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException, HTTPMessage
from pathlib import Path
from selectors import EVENT_READ, DefaultSelector
from typing import Any

import httpcore2

from scrapemind.reading.http.deadline import seconds_left
from scrapemind.reading.http.guard import Route
from scrapemind.reading.http.response import ReadError

_AUTHORITY_FILES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_IDLE_CONNECTIONS = 16
_IDLE_SECONDS = 30  # After longer, a router may have dropped it without a word.
_LONGEST_HEAD = 100_000
_HEAD_END = re.compile(rb"\n\r?\n")
# A browser passes over such a header line, where httpcore2 would refuse the whole reply.
_BAD_HEADER = re.compile(
    rb"\n(?:(?![\w!#$%&'*+.^`|~-]+:|[ \t])|(?=.*[\0\v\f])"
    rb"|content-length:(?![ \t]*\d[\d, \t]*\r?$)|transfer-encoding:(?![ \t]*chunked\s*$))"
    rb".*(?:\n[ \t].*)*",
    re.IGNORECASE | re.MULTILINE,
)

# Its debug lines hold each reply's headers, cookies included.
logging.getLogger("httpcore2.http11").setLevel(logging.INFO)


def tls_context() -> ssl.SSLContext:
    return _tls(*map(os.getenv, _AUTHORITY_FILES))


@cache
def _tls(*files: str | None) -> ssl.SSLContext:
    """Trusts the system's authorities, Mozilla's for a Python that finds none, and the user's."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    for variable, file in zip(_AUTHORITY_FILES, files, strict=True):
        try:
            if file:
                context.load_verify_locations(*((None, file) if Path(file).is_dir() else (file,)))
        except OSError:
            reason = f"No certificates could be read from {file}. Name a PEM file in {variable}."
            raise ReadError("network", reason) from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Browsers accept such chains.
    context.options &= ~getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)
    return context


@dataclass(slots=True)
class _Exchange:
    """The request that a thread is making. httpcore2 passes nothing of it on to a backend."""

    route: Route
    deadline: float
    has_connected: bool = False


_exchange: ContextVar[_Exchange] = ContextVar("exchange")


class _TimedStream(httpcore2.NetworkStream):
    """Gives each step only the time that is left, so a server gains nothing by dripping."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._awaits_reply = False
        self._unread = b""

    def _timed(self) -> socket.socket:
        self._sock.settimeout(seconds_left(_exchange.get().deadline))
        return self._sock

    def read(self, max_bytes: int, *_: Any, **__: Any) -> bytes:
        try:
            data, self._unread = self._unread or self._timed().recv(max_bytes), b""
        except ssl.SSLEOFError:
            if not self._awaits_reply:
                raise
            data = b""
        if not self._awaits_reply:
            return data
        if not data:
            raise ConnectionResetError
        self._awaits_reply = False
        return self._tidy_head(data) if data.startswith(b"HTTP/") else data

    def _tidy_head(self, data: bytes) -> bytes:
        """The head that `data` begins, without malformed lines. What follows is kept for later."""
        while not (end := _HEAD_END.search(data)):
            if len(data) > _LONGEST_HEAD or not (more := self._timed().recv(_LONGEST_HEAD)):
                return data
            data += more
        self._unread = data[end.end() :]
        self._awaits_reply = data.startswith(b"HTTP/1.1 1")  # Early hints precede the real reply.
        return _BAD_HEADER.sub(b"", data[: end.start()]) + end[0]

    def write(self, buffer: bytes, *_: Any, **__: Any) -> None:
        self._timed().sendall(buffer)
        self._awaits_reply = True

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, *_: Any, **__: Any
    ) -> "_TimedStream":
        secured = ssl_context.wrap_socket(
            self._timed(), server_hostname=server_hostname, suppress_ragged_eofs=False
        )
        return _TimedStream(secured)

    def get_extra_info(self, info: str) -> bool | None:
        if info != "is_readable":  # Asked of an idle connection, to learn if it was closed.
            return None
        with DefaultSelector() as selector:
            selector.register(self._sock, EVENT_READ)
            return bool(self._unread or selector.select(0))

    def close(self) -> None:
        self._sock.close()


class _GuardedBackend(httpcore2.NetworkBackend):
    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> _TimedStream:
        exchange = _exchange.get()
        exchange.has_connected = True
        return _TimedStream(exchange.route.connect(port, exchange.deadline))


class Reply:
    """A reply's status and headers, and its body, which is still to be read."""

    def __init__(self, response: httpcore2.Response) -> None:
        self.status, self.headers = response.status, HTTPMessage()
        for name, value in response.headers:
            self.headers[name.decode("latin-1")] = value.decode("latin-1")
        self._response = response

    def info(self) -> HTTPMessage:
        """The headers, as a cookie jar asks for them."""
        return self.headers

    def pieces(self) -> Iterator[bytes]:
        """The body as it arrives. Raises `OSError` where it breaks off."""
        try:
            yield from self._response.iter_stream()
        except httpcore2.ProtocolError:  # The body ended early, or its chunks are malformed.
            raise ConnectionResetError from None


class Connections:
    """Keeps a few connections open between requests. Safe to share between threads."""

    def __init__(self) -> None:
        self._pools: dict[tuple[bool, bool], httpcore2.ConnectionPool] = {}

    @contextmanager
    def get(
        self, url: str, route: Route, headers: Mapping[str, str], deadline: float
    ) -> Iterator[Reply]:
        """The reply to one GET. Raises `OSError`, or `HTTPException` if it is not HTTP."""
        token = _exchange.set(_Exchange(route, deadline))
        try:
            with closing(self._send(url, route, headers)) as response:
                yield Reply(response)
        except httpcore2.ProtocolError:
            raise HTTPException from None  # Its message may quote a header.
        finally:
            _exchange.reset(token)

    def _send(self, url: str, route: Route, headers: Mapping[str, str]) -> httpcore2.Response:
        address = url.partition("#")[0]
        host, slash, path = address.partition("://")[2].partition("/")
        origin, target = httpcore2.URL(url).origin, slash + path
        if proxy := route.forwarder(origin.port):
            target, headers = address, {**headers, **proxy.headers}
        request = httpcore2.Request(
            "GET",
            httpcore2.URL(scheme=origin.scheme, host=origin.host, port=origin.port, target=target),
            headers=[
                (name, value.strip(" \t").encode("latin-1"))
                for name, value in {"host": host, **headers}.items()
            ],
        )
        pool = self._pool(route, secure=url.startswith("https:"))
        while True:
            try:
                return pool.handle_request(request)
            except (ConnectionError, ssl.SSLError):
                if _exchange.get().has_connected:  # Else the server closed it while it lay idle.
                    raise

    def _pool(self, route: Route, secure: bool) -> httpcore2.ConnectionPool:
        """A connection to a private address never serves a request that was routed as public."""
        pool = httpcore2.ConnectionPool(
            ssl_context=tls_context() if secure else None,  # It is slow.
            max_connections=None,
            max_keepalive_connections=_IDLE_CONNECTIONS,
            keepalive_expiry=_IDLE_SECONDS,
            network_backend=_GuardedBackend(),
        )
        return self._pools.setdefault((route.private, secure), pool)

    def close(self) -> None:
        for pool in list(self._pools.values()):
            pool.close()
