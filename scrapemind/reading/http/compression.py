"""Undoing a reply's compression, a bounded piece at a time.

Each decoder yields what it can, and then raises `EOFError` if the data ended before its stream did.
"""

import zlib
from collections.abc import Callable, Iterator
from typing import Any

import brotli
import zstandard

Decoder = Callable[[bytes], Iterator[bytes]]
DAMAGED = (zlib.error, brotli.error, zstandard.ZstdError)

_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_PIECE = 1 << 20


def _frames(data: bytes, start: Callable[[], Any], step: int, magic: bytes) -> Iterator[bytes]:
    """Decode `step` bytes at a time, for as long as a frame that begins with `magic` follows."""
    at = 0
    while True:
        frame = start()
        while not frame.eof:
            if not (piece := data[at : at + step]):
                raise EOFError
            at += len(piece)
            yield frame.decompress(piece)
        at -= len(frame.unused_data)
        if at == len(data) or not magic.startswith(data[at : at + len(magic)]):
            return


def _gzip(data: bytes) -> Iterator[bytes]:
    return _frames(data, lambda: zlib.decompressobj(wbits=31), _PIECE // 1024, _GZIP)


def _deflate(data: bytes) -> Iterator[bytes]:
    """Servers send it with zlib's header, as is right, or without."""
    has_header = data[0] & 15 == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    wbits = 15 if has_header else -15
    return _frames(data, lambda: zlib.decompressobj(wbits), _PIECE // 1024, data[:2])


def _zstd(data: bytes) -> Iterator[bytes]:
    """Four bytes can stand for 128 kB, and frames of other kinds may lie between its own."""
    return _frames(data, zstandard.ZstdDecompressor().decompressobj, _PIECE // 16384, b"")


def _brotli(data: bytes) -> Iterator[bytes]:
    stream = brotli.Decompressor()
    yield stream.process(data, output_buffer_limit=_PIECE)
    while not stream.is_finished():
        if not (piece := stream.process(b"", output_buffer_limit=_PIECE)):
            raise EOFError
        yield piece


_BY_NAME = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}


def declared(content_encoding: str) -> list[Decoder]:
    """The decoders in the order to apply them. Like a browser, it passes over unknown names."""
    names = [name.strip() for name in content_encoding.lower().split(",")]
    return [_BY_NAME[name] for name in reversed(names) if name in _BY_NAME]


def evident(data: bytes) -> Decoder | None:
    """The decoder that the first bytes call for."""
    return _gzip if data.startswith(_GZIP) else _zstd if data.startswith(_ZSTD) else None
