import gzip
import socket
import time
import tracemalloc
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import brotli
import pytest
import trustme
import zstandard

from scrapemind.reading import PageReader, ReadError, Validators, limits, read
from scrapemind.reading.http import fetch
from scrapemind.settings import Settings
from tests.support.documents import deflated_zeros
from tests.support.server import Reply, article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p><p>The deposit is 210 pounds.</p>")
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


@pytest.fixture
def reader(server, settings, monkeypatch):
    monkeypatch.setattr(fetch, "_FIRST_WAIT", 0.01)
    with PageReader(settings, [server.base]) as reader:
        yield reader


def raw(start, then=b"", pause=0.0):
    """A handler that writes `start`, and then `then` over and over."""

    def handle(request):
        request.wfile.write(start)
        while then:
            request.wfile.write(then)
            time.sleep(pause)

    return handle


def test_names_itself_and_claims_no_referrer(server):
    read(server.add("/", PAGE))

    headers = server.requests[0].headers
    assert "ScrapeMind/" in headers["user-agent"]
    assert "referer" not in headers


def test_an_error_says_what_arrived(server):
    page = read(server.add("/", Reply(article("Keep out", "<p>Members only.</p>"), 403)))

    assert (page.status, page.problem, page.blocks) == ("unreadable", "http", [])
    for fact in ("HTTP 403", f"{page.size} bytes", '"Keep out"', "Members only.", "--cookies"):
        assert fact in page.reason


def test_backs_off_from_passing_errors_only(server, reader):
    busy = server.add("/busy", [Reply(status=503), raw(b""), PAGE])
    down, gone = server.add("/down", Reply(status=502)), server.base + "/gone"

    assert [reader.read(url).http_status for url in (busy, down, gone)] == [200, 502, 404]
    assert (server.hits("/down"), server.hits("/gone")) == (3, 1)


@pytest.mark.parametrize("as_date", [False, True])
def test_does_not_wait_longer_than_the_deadline_allows(server, reader, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(hours=1)) if as_date else "3600"

    page = reader.read(server.add("/", Reply(status=429, headers={"Retry-After": wait})))

    assert page.retry_after == pytest.approx(3600, abs=60)
    assert server.hits("/") == 1


def test_a_crawler_can_do_its_own_pacing(server, settings):
    url = server.add("/", Reply(status=503, headers={"Retry-After": "1"}))

    with PageReader(settings, [url], retry=False) as reader:
        assert reader.read(url).retry_after == 1
    assert server.hits("/") == 1


def test_redirects_and_refreshes_cannot_go_on_for_ever(server, reader):
    server.add("/a", '<meta http-equiv="refresh" content="0;url=/b">')
    server.add("/b", Reply("", headers={"Refresh": "0; url=/a"}))
    server.add("/c", Reply(status=302, headers={"Location": "/c"}))

    assert [reader.read(server.base + path).problem for path in ("/a", "/c")] == ["limit"] * 2


def test_follows_a_location_in_raw_utf8(server, reader):
    server.add("/", raw("HTTP/1.1 302 x\r\nLocation: /voilà\r\nContent-Length: 0\r\n\r\n".encode()))
    target = server.add("/voil%C3%A0", PAGE)

    assert reader.read(server.base + "/").final_url == target


@pytest.mark.parametrize(
    "lead",
    [Reply(status=301, headers={"Location": "/b"}), "<meta http-equiv=refresh content='0;/b'>"],
)
def test_a_vetoed_target_is_reported_and_not_fetched(server, reader, lead):
    page = reader.read(server.add("/a", lead), may_follow=lambda url: False)

    assert (page.problem, page.final_url) == ("refused", server.base + "/b")
    assert server.hits("/b") == 0


def test_an_unwanted_body_is_not_waited_for(server, reader):
    url = server.add("/", raw(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x", 0.1))

    assert reader.read(url, wants=lambda kind: kind == "text/html").problem == "unsupported"


def test_revalidates_a_known_page_or_its_validators(server, reader):
    def handle(request):
        fresh = request.headers.get("If-None-Match") == '"1"'
        return Reply(status=304) if fresh else Reply(PAGE, headers={"ETag": '"1"'})

    url = server.add("/", handle)
    known = replace(reader.read(url), title="As stored")

    again = reader.read(url, known=known)
    bare = reader.read(url, known=Validators(url, '"1"'))

    assert again == replace(known, fetched_at=again.fetched_at) != known
    assert (bare.status, bare.http_status, bare.etag) == ("ok", 304, '"1"')
    assert reader.read(url, known=replace(known, rendered=True)).title == "Fees"
    assert reader.read(url, known=replace(known, final_url=url + "elsewhere")).title == "Fees"


def test_a_cut_does_not_shorten_a_number(server, reader):
    cut = Reply(PAGE, headers={"ETag": '"1"'}, cut_at=PAGE.index("210") + 2)

    page = reader.read(server.add("/", cut))

    assert (page.status, page.problem, page.etag) == ("partial", "cut_short", "")
    assert page.markdown.endswith("The fee is 12 pounds.")


@pytest.mark.parametrize(
    ("start", "drip", "problem"),
    [
        (HEAD, b"X", "timeout"),
        (b"", b"HTTP/1.1 103 Early Hints\r\n\r\n", "timeout"),
        (HEAD + b"\r\n" + PAGE.encode(), b" ", "cut_short"),
        (HEAD + b"Transfer-Encoding: chunked\r\n\r\n", b"0", "timeout"),
        (HEAD + b"Content-Encoding: deflate\r\n\r\nx\x9c", b"\0\0\0\xff\xff", "timeout"),
    ],
    ids=["headers", "hints", "body", "chunk size", "empty blocks"],
)
def test_a_dripping_server_meets_the_deadline(server, start, drip, problem):
    seconds = 3 if problem == "cut_short" else 0.4  # The start of that page must arrive in time.
    page = read(server.add("/", raw(start, drip, 0.02)), settings=Settings(timeout=seconds))

    assert page.problem == problem


def test_a_slow_resolver_meets_the_deadline(monkeypatch, network):
    monkeypatch.setattr("scrapemind.reading.http.guard.look_up", lambda host: time.sleep(60))

    assert read("shop.test", settings=Settings(timeout=0.1)).problem == "timeout"


@pytest.mark.parametrize(
    "reply",
    [
        raw(HEAD + b"\r\n", b"x" * 100_000),
        raw(HEAD + b"Content-Length: 99999999999\r\n\r\n"),
        Reply(deflated_zeros(1000), headers={"Content-Encoding": "deflate"}),
        Reply(brotli.compress(bytes(10**8), quality=1), headers={"Content-Encoding": "br"}),
        Reply(zstandard.compress(bytes(10**8), 1), headers={"Content-Encoding": "zstd"}),
        Reply(gzip.compress(gzip.compress(bytes(10**7))), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "declared", "deflate", "brotli", "zstd", "twice"],
)
def test_too_much_is_refused_before_it_fills_memory(server, reader, monkeypatch, reply):
    monkeypatch.setattr(limits, "TEXT_BYTES", 2_000_000)
    tracemalloc.start()
    page = reader.read(server.add("/", reply))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert (page.problem, "2 MB" in page.reason) == ("limit", True)
    assert peak < 10_000_000


def test_reads_chunked_gzip_after_early_hints(server, reader):
    body = gzip.compress(PAGE.encode())
    head = HEAD + b"Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)

    page = reader.read(server.add("/", raw(b"HTTP/1.1 103 Hints\r\n\r\n" + head + chunks)))

    assert (page.status, page.size) == ("ok", len(PAGE))


@pytest.mark.parametrize(
    "reply", [raw(b"SSH-2.0\r\n"), Reply(PAGE, headers={"Content-Encoding": "gzip"})]
)
def test_nonsense_is_a_network_problem(server, reader, reply):
    assert reader.read(server.add("/", reply)).problem == "network"


def test_a_closed_port_is_named(reader):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ReadError, match="could not be reached"):
            reader.fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/")


def test_keeps_a_connection_and_survives_its_loss(server, settings):
    ports = []

    def handle(request):
        ports.append(request.client_address[1])
        request.close_connection = len(ports) == 2
        return PAGE

    url = server.add("/", handle)
    with PageReader(settings, [url], retry=False) as reader:
        assert [reader.read(url).status for _ in range(3)] == ["ok"] * 3
    assert ports[0] == ports[1] != ports[2]


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_certificate_must_be_trusted_and_for_the_name(server, at, monkeypatch, variable):
    server.secure(authority := trustme.CA(), "shop.test")
    authority.cert_pem.write_to_path(f"{variable}.pem")
    server.add("/", PAGE)

    assert "cannot be trusted" in read(at("shop.test")).reason
    monkeypatch.setenv(variable, "mistyped.pem")
    assert f"mistyped.pem. Name a PEM file in {variable}" in read(at("shop.test")).reason
    monkeypatch.setenv(variable, f"{variable}.pem")
    assert read(at("shop.test")).status == "ok"
    assert "cannot be trusted" in read(at("other.test")).reason


def test_robots_headers_for_us_or_everyone_count(server, reader):
    rules = b"X-Robots-Tag: otherbot: nofollow, nosnippet\r\nX-Robots-Tag: NOINDEX\r\n"
    rules += b"X-Robots-Tag: ScrapeMind: noarchive\r\n\r\n"

    page = reader.read(server.add("/", raw(HEAD + rules + PAGE.encode())))

    assert page.robots == ["noindex", "noarchive"]


def test_a_debug_log_holds_no_cookie(server, reader, caplog):
    caplog.set_level("DEBUG")

    reader.read(server.add("/", Reply(PAGE, headers={"Set-Cookie": "session=hush-hush"})))

    assert "GET" in caplog.text
    assert "hush-hush" not in caplog.text


@pytest.mark.parametrize("hints", [b"", b"HTTP/1.1 103 Hints\r\n\r\n"])
@pytest.mark.parametrize(
    "line",
    [b"Bad Name: x", b"no colon", b"X: \0", b"Content-Length: ?", b"Transfer-Encoding: identity"],
)
def test_a_malformed_header_is_passed_over(server, reader, hints, line):
    head = hints + HEAD + line + b'\r\nETag: "1"\r\n' + line + b"\r\n\r\n"

    page = reader.read(server.add("/", raw(head + PAGE.encode())))

    assert (page.status, page.size, page.etag) == ("ok", len(PAGE), '"1"')
