"""HTTP connections that go only to checked addresses and cannot outlast a deadline."""

import io
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from typing import Any
from urllib.parse import urlsplit

from scrapemind import urls
from scrapemind.reading.http.guard import Route, seconds_left

_IDLE_CONNECTIONS = 16
_IDLE_SECONDS = 30  # After longer, a router may have dropped it without a word.


@cache
def _tls() -> ssl.SSLContext:
    """Trusts the system's authorities, and Mozilla's for a Python that finds none."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Browsers accept such chains.
    context.set_alpn_protocols(["http/1.1"])
    return context


class _TimedStream(io.RawIOBase):
    """Gives each read only the time that is left, so a server gains nothing by dripping."""

    def __init__(self, sock: socket.socket, deadline: float) -> None:
        self._sock, self._deadline = sock, deadline
        self._stream = sock.makefile("rb", buffering=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(seconds_left(self._deadline))
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()

    def makefile(self, _mode: str) -> io.BufferedReader:
        return io.BufferedReader(self, 65536)


class _Connection(HTTPConnection):
    def __init__(self, url: str, route: Route) -> None:
        self._secure = url.startswith("https:")
        self.default_port = 443 if self._secure else 80
        super().__init__(urls.host(url), urlsplit(url).port or self.default_port)
        self.key = (urls.origin(url), route.private)
        self._route = route
        self._deadline = self.idle_since = 0.0

    def connect(self) -> None:
        self.sock = self._route.connect(self.port, self._deadline)
        if self._secure:
            self.sock.settimeout(seconds_left(self._deadline))
            self.sock = _tls().wrap_socket(self.sock, server_hostname=self.host)

    def response_class(self, sock: socket.socket, method: str) -> HTTPResponse:  # type: ignore[override]
        return HTTPResponse(_TimedStream(sock, self._deadline), method=method)  # type: ignore[arg-type]

    def get(self, url: str, headers: Mapping[str, str], deadline: float) -> HTTPResponse:
        self._deadline = deadline
        target = url.partition("#")[0].removeprefix(urls.origin(url))
        try:
            self.request("GET", target, headers=headers)
            reply = self.getresponse()
            while 100 < (reply.status or 0) < 200:  # Early hints come before the real reply.
                reply.headers = None  # type: ignore[assignment]
                reply.begin()
        except BaseException:
            self.close()
            raise
        return reply


class Connections:
    """Keeps a few connections open between requests. Safe to share between threads."""

    def __init__(self) -> None:
        self._idle: list[_Connection] = []
        self._lock = threading.Lock()

    @contextmanager
    def get(
        self, url: str, route: Route, headers: Mapping[str, str], deadline: float
    ) -> Iterator[HTTPResponse]:
        """The reply to one GET, with its body unread."""
        connection, reply = self._send(url, route, headers, deadline)
        is_clean = False
        try:
            yield reply
            is_clean = reply.length == 0 or (reply.chunked and reply.isclosed())
        finally:
            reply.close()
            if is_clean and connection.sock:
                self._keep(connection)
            else:
                connection.close()

    def _send(
        self, url: str, route: Route, headers: Mapping[str, str], deadline: float
    ) -> tuple[_Connection, HTTPResponse]:
        fresh = _Connection(url, route)
        with self._lock:
            while self._idle and self._idle[0].idle_since < time.monotonic() - _IDLE_SECONDS:
                self._idle.pop(0).close()
            if used := next((c for c in reversed(self._idle) if c.key == fresh.key), None):
                self._idle.remove(used)
        if used:
            try:
                return used, used.get(url, headers, deadline)
            except (ConnectionError, ssl.SSLError):
                pass  # The server closed it while it lay idle.
        return fresh, fresh.get(url, headers, deadline)

    def _keep(self, connection: _Connection) -> None:
        with self._lock:
            connection.idle_since = time.monotonic()
            self._idle.append(connection)
            if len(self._idle) > _IDLE_CONNECTIONS:
                self._idle.pop(0).close()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()
