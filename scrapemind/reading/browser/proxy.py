"""A loopback SOCKS5 proxy that puts a browser's every connection through the guard.

Interception inside the browser misses WebSockets, workers and pop-ups; a proxy misses nothing,
and it is the proxy, not the browser, that looks names up and knows the user's own proxy.
"""

import asyncio
import logging
import re
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from scrapemind.reading import limits
from scrapemind.reading.http.proxies import Proxy, ProxySocket, authority
from scrapemind.reading.http.response import ReadError

log = logging.getLogger(__name__)

Connect = Callable[[str, int], socket.socket]
"""Opens a connection to a host and port, or raises `ReadError` or `OSError`."""

_NO_LOGIN = b"\5\0"
_GRANTED, _DENIED = (b"\5" + code + b"\0\1" + bytes(6) for code in (b"\0", b"\2"))
_CONNECT, _NAME, _IPV4 = 1, 3, 1
_PIECE = 1 << 16
_PLAIN_REQUEST = re.compile(rb"[A-Z]+ /(?!.*\r\nupgrade: *websocket)", re.IGNORECASE | re.DOTALL)
_BODY_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


@asynccontextmanager
async def guarded_proxy(connect: Connect) -> AsyncIterator[str]:
    """The address of a proxy that lasts, with all its connections, as long as this context."""
    relay = _Relay(connect)
    server = await asyncio.start_server(relay.accept, "127.0.0.1", 0)
    try:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for task in relay.tasks:
            task.cancel()


class _Relay:
    def __init__(self, connect: Connect) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self._connect = connect
        self._allowance = limits.RENDER_BYTES

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        task.add_done_callback(lambda _: writer.transport.abort())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            host, port = await _destination(reader, writer)
            sock = await asyncio.to_thread(self._connect, host, port)
        except (ReadError, OSError, EOFError, ValueError) as error:
            log.debug("browser connection not made: %s", error)
            writer.write(_DENIED)
            return
        writer.write(_GRANTED)
        with sock, suppress(ReadError, OSError):
            pieces = _pieces(reader, first := await reader.read(_PIECE))
            if isinstance(sock, ProxySocket) and _PLAIN_REQUEST.match(first):
                pieces = _forwarded(pieces, sock.proxy, authority(host, port))
            elif isinstance(sock, ProxySocket):
                deadline = time.monotonic() + limits.RENDER_SECONDS
                sock = await asyncio.to_thread(sock.proxy.tunnel, sock, host, port, deadline)
            far_reader, far_writer = await asyncio.open_connection(sock=sock.dup())
            sock.close()
            try:
                replies = _pieces(far_reader)
                await asyncio.gather(self._pump(pieces, far_writer), self._pump(replies, writer))
            finally:
                far_writer.transport.abort()

    async def _pump(self, pieces: AsyncIterator[bytes], writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while self._allowance > 0 and (piece := await anext(pieces, b"")):
                self._allowance -= len(piece)
                writer.write(piece)
                await writer.drain()
        writer.close()


async def _pieces(reader: asyncio.StreamReader, first: bytes = b"") -> AsyncIterator[bytes]:
    if first:
        yield first
    while piece := await reader.read(_PIECE):
        yield piece


async def _forwarded(
    pieces: AsyncIterator[bytes], proxy: Proxy, target: str
) -> AsyncIterator[bytes]:
    """The browser's requests as an HTTP proxy wants them: with the checked host, and the login."""
    login = "".join(f"\r\n{name}: {value}" for name, value in proxy.headers.items()).encode()
    unsent, body_left = b"", 0
    async for piece in pieces:
        unsent += piece
        if not body_left and b"\r\n\r\n" in unsent:
            head, end, unsent = unsent.partition(b"\r\n\r\n")
            body_left = int(length[1]) if (length := _BODY_LENGTH.search(head)) else 0
            yield head.replace(b" ", f" http://{target}".encode(), 1) + login + end
        if body := unsent[:body_left]:
            unsent, body_left = unsent[len(body) :], body_left - len(body)
            yield body


async def _destination(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_LOGIN)
    _, command, _, kind = await reader.readexactly(4)
    if command != _CONNECT:
        raise ValueError("not a request to connect")
    if kind == _NAME:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == _IPV4 else 16)))
    return host.lower().strip("[]").rstrip("."), int.from_bytes(await reader.readexactly(2))
