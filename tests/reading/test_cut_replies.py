import gzip
import json
import os
import socket
import time
import zlib

import brotli
import pytest
import trustme
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.reading import PageReader, read
from tests.support.server import Reply, article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p><p>The deposit is 210 pounds.</p>").encode()
CUT = PAGE.index(b"210") + 2


def in_zlib(wbits):
    def compress(start, rest):
        stream = zlib.compressobj(wbits=wbits)
        first = stream.compress(start) + stream.flush(zlib.Z_SYNC_FLUSH)
        return first, stream.compress(rest) + stream.flush()

    return compress


def in_brotli(start, rest):
    stream = brotli.Compressor()
    return stream.process(start) + stream.flush(), stream.process(rest) + stream.finish()


def in_zstd(start, rest):
    stream = zstandard.ZstdCompressor().compressobj()
    first = stream.compress(start) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    return first, stream.compress(rest) + stream.flush()


def in_two_members(start, rest):
    second = gzip.compress(rest)
    return gzip.compress(start) + second[:1], second[1:]


# Each compresses two halves so that the first can be decoded without the second.
CODINGS = {
    "plain": ("identity", lambda *halves: halves),
    "gzip": ("gzip", in_zlib(31)),
    "members": ("x-gzip", in_two_members),
    "deflate": ("deflate", in_zlib(15)),
    "bare deflate": ("Deflate", in_zlib(-15)),
    "brotli": ("br", in_brotli),
    "zstd": ("zstd", in_zstd),
    "stacked": ("gzip, br", lambda *halves: in_brotli(*in_zlib(31)(*halves))),
    "two headers": ("br\r\nContent-Encoding: zstd", lambda *halves: in_zstd(*in_brotli(*halves))),
    "undeclared": ("br", lambda *halves: in_brotli(*in_zstd(*halves))),
}
FRAMINGS = {
    "length": lambda sent, size: b"Content-Length: %d\r\n\r\n%b" % (size, sent),
    "chunks": lambda sent, size: (
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b" % (size, sent)
        + b"\r\n0\r\n\r\n" * (len(sent) == size)
    ),
    "close": lambda sent, size: b"\r\n" + sent,
}


def reply(sent, size=0, coding="identity", framing="close", kind="text/html"):
    head = f'HTTP/1.1 200 OK\r\nETag: "1"\r\nContent-Type: {kind}\r\nContent-Encoding: {coding}\r\n'

    def handle(request):
        if "If-None-Match" in request.headers:
            return Reply(status=304)
        request.wfile.write(head.encode() + FRAMINGS[framing](sent, size))
        return None

    return handle


@pytest.fixture
def reader(server, settings):
    with PageReader(settings, [server.base], retry=False) as reader:
        yield reader


@pytest.fixture
def secure(server, monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    server.secure(authority, "127.0.0.1")


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("name", CODINGS)
def test_a_cut_reply_is_partial_and_is_fetched_afresh(server, reader, name, framing):
    coding, compress = CODINGS[name]
    start, rest = compress(PAGE[:CUT], PAGE[CUT:])
    size = len(start + rest)
    url = server.add("/", [reply(sent, size, coding, framing) for sent in (start, start + rest)])

    cut = reader.read(url)
    whole = reader.read(url, known=cut)

    assert (cut.status, cut.problem) == ("partial", "cut_short")
    assert cut.markdown.endswith("The fee is 12 pounds.")
    assert (whole.status, whole.size, whole.etag) == ("ok", len(PAGE), '"1"')


@given(st.sampled_from(sorted(CODINGS.keys() - {"plain"})), st.data())
def test_compression_cut_anywhere_shows_even_if_a_gateway_gave_it_a_length(
    server, reader, name, data
):
    coding, compress = CODINGS[name]
    start, rest = compress(PAGE[:CUT], PAGE[CUT:])
    sent = (start + rest)[: data.draw(st.integers(1, len(start + rest) - 1))]

    page = reader.read(server.add("/", reply(sent, len(sent), coding, "length")))

    is_whole_member = name == "members" and sent == start[:-1]
    assert page.status != "ok" or is_whole_member


@pytest.mark.parametrize(
    ("kind", "whole"),
    [
        ("text/plain", "The fee is 12 pounds.\nThe deposit is 210 pounds."),
        ("text/csv", "item,pounds\nfee,12\ndeposit,210\n"),
        ("application/json", json.dumps({"fee": 12, "deposit": 210}, indent=1)),
        ("text/xml", "<?xml version='1.0'?>\n<fees>\n<a>12</a>\n<b>210</b>\n</fees>"),
        ("text/html", "<h1>Fees</h1><p>The fee is 12 pounds.</p><p>The deposit is 210 pounds.</p>"),
    ],
)
def test_text_of_no_declared_length_must_show_its_end(server, reader, kind, whole):
    halves = (whole[: whole.index("210") + 2], whole)
    url = server.add("/", [reply(text.encode(), kind=kind) for text in halves])

    cut, again = reader.read(url), reader.read(url)

    assert (cut.problem, "21" in cut.markdown, again.status) == ("cut_short", False, "ok")


def test_a_reset_after_the_closing_mark_loses_nothing(server, reader):
    def reset_after(sent):
        def handle(request):
            reply(sent)(request)
            time.sleep(0.2)
            request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, bytes([1, *[0] * 7]))
            os.close(request.connection.detach())

        return handle

    assert reader.read(server.add("/whole", reset_after(PAGE))).status == "ok"
    assert reader.read(server.add("/cut", reset_after(PAGE[:CUT]))).problem == "cut_short"


def test_a_robots_file_needs_no_last_line_break(server, reader):
    url = server.add("/robots.txt", reply(b"User-agent: *\nDisallow: /cart", kind="text/plain"))

    assert not reader.fetch(url).cut_short


def test_a_secure_connection_that_was_not_closed_is_a_cut(server, secure):
    def closed(request):
        lines(request)
        request.connection.settimeout(1)
        socket.socket.close(request.connection.unwrap())

    lines = reply(b"The fee is 12 pounds.\nThe deposit is 210 pounds.\n", kind="text/plain")

    assert read(server.add("/", lines)).problem == "cut_short"
    assert read(server.add("/", reply(PAGE[:CUT]))).problem == "cut_short"
    assert read(server.add("/", closed)).status == "ok"
    assert read(server.add("/", reply(PAGE))).status == "ok"


@pytest.mark.parametrize(
    ("start", "end", "size", "status"),
    [
        (0, CUT, len(PAGE), "partial"),
        (0, CUT, "*", "partial"),
        (CUT - 1, len(PAGE), len(PAGE), "unreadable"),
        (0, CUT, None, "unreadable"),
        (0, len(PAGE), len(PAGE), "ok"),
    ],
)
def test_a_part_that_nobody_asked_for_is_not_the_page(server, reader, start, end, size, status):
    headers = {"Content-Range": f"bytes {start}-{end - 1}/{size}"} if size else {}

    page = reader.read(server.add("/", Reply(PAGE[start:end], 206, headers | {"ETag": '"1"'})))

    assert page.status == status
    assert ("deposit" in page.markdown) == bool(page.etag) == (status == "ok")


def test_text_is_unpacked_however_often_it_was_packed_up_to_a_limit(server, reader):
    body, statuses = b"fee,pounds\ndeposit,210\n", []
    for _ in range(6):
        body = gzip.compress(body)
        page = reader.read(server.add("/", Reply(body, headers={"Content-Type": "text/csv"})))
        statuses.append(page.problem or "210" in page.markdown)

    assert statuses == [True] * 5 + ["limit"]


def test_stray_bytes_after_gzip_do_no_harm(server, reader):
    stray = Reply(gzip.compress(PAGE) + b"\r\n<!-- 3 ms -->", headers={"Content-Encoding": "gzip"})

    assert reader.read(server.add("/", stray)).status == "ok"
