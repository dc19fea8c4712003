import logging
from base64 import b64encode

import pytest

from scrapemind.errors import UsageError
from scrapemind.reading import read
from scrapemind.settings import Settings
from tests.support.server import Reply, article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p>")
COOKIES = (
    "# Netscape HTTP Cookie File\n"
    "#HttpOnly_.shop.test\tTRUE\t/\tFALSE\t0\tsession\tjarsecret\n"
    "shop.test\tFALSE\t/\tFALSE\t1\texpired\tx\n"
    "shop.test\tFALSE\t/\tTRUE\t0\thttps_only\tx\n"
    "other.test\tFALSE\t/\tFALSE\t0\tbank\tbanksecret\n"
)


@pytest.fixture
def cookies(tmp_path):
    (path := tmp_path / "cookies.txt").write_text(COOKIES)
    return path


def test_nothing_of_the_users_follows_a_redirect_to_another_site(server, at, cookies):
    server.add("/", Reply(status=302, headers={"Location": at("other.test", "/landing")}))
    server.add("/landing", PAGE)

    page = read(
        at("ann:p%40ss@shop.test"), settings=Settings(headers={"X-Key": "k"}, cookies=cookies)
    )

    first, second = (request.headers for request in server.requests)
    assert (first["x-key"], first["cookie"]) == ("k", "session=jarsecret")
    assert first["authorization"] == f"Basic {b64encode(b'ann:p@ss').decode()}"
    assert not second.keys() & {"x-key", "cookie", "authorization"}
    assert page.access == "credentials"


def test_someone_elses_url_gets_nothing_of_the_users(server, at, cookies):
    settings = Settings(headers={"X-Key": "k"}, cookies=cookies, foreign_urls=True)

    read(at("shop.test"), settings=settings)

    assert not server.requests[0].headers.keys() & {"x-key", "cookie"}


def test_nor_does_it_get_the_headers_in_the_environment(server, at, monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_HEADERS", '{"X-Key": "k"}')

    read(at("shop.test"), settings=Settings(foreign_urls=True))

    assert "x-key" not in server.requests[0].headers


def test_a_page_stays_public_if_nothing_personal_was_sent(server, at, cookies):
    server.add("/", Reply(status=302, headers={"Location": "/b", "Set-Cookie": "region=north"}))
    server.add("/b", PAGE)
    cookies.write_text("other.test\tFALSE\t/\tFALSE\t0\tbank\tbanksecret")
    settings = Settings(headers={"Accept-Language": "de"}, cookies=cookies)

    assert read(at("shop.test"), settings=settings).access == "public"


@pytest.mark.parametrize(
    "saved",
    [
        COOKIES.encode("utf-8-sig"),
        COOKIES.encode("utf-16"),
        COOKIES.replace("\n", "\r\n\r\n").encode(),
        COOKIES.replace("\t", "    ").encode(),
        COOKIES.partition("\n")[2].replace("TRUE", "true").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "spaces", "no heading"],
)
def test_a_cookie_file_is_read_however_it_was_saved(server, at, cookies, saved):
    cookies.write_bytes(saved)

    read(at("shop.test"), settings=Settings(cookies=cookies))

    assert server.requests[0].headers["cookie"] == "session=jarsecret"


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_cookies_reach_this_machine(server, network, at, cookies, host):
    network.names["localhost"] = ["127.0.0.1"]
    cookies.write_text(f"{host}\tFALSE\t/\tFALSE\t0\tsession\tjarsecret")

    read(at(host), settings=Settings(cookies=cookies))

    assert server.requests[0].headers["cookie"] == "session=jarsecret"


def test_a_faulty_cookie_file_or_header_is_named_but_not_shown(server, cookies):
    cookies.write_text('[{"name": "session", "value": "jarsecret"}]')

    for settings in (Settings(cookies=cookies), Settings(headers={"X": "jarsecret\r\nY: z"})):
        with pytest.raises(UsageError) as caught:
            read(server.base, settings=settings)
        assert "jarsecret" not in str(caught.value)


@pytest.mark.parametrize("status", [200, 401, 302, None])
def test_no_secret_shows_in_a_page_or_the_log(server, at, cookies, caplog, status):
    def reply(request):
        echo = " ".join(request.headers[name] for name in ("cookie", "x-key"))
        body = PAGE if status == 200 else f"<title>{echo}</title><p>{echo}"
        return status and Reply(body, status, {"Location": "/", "Set-Cookie": "a=newsecret"})

    server.add("/", reply)
    caplog.set_level(logging.DEBUG)
    settings = Settings(headers={"X-Key": "Token keysecret"}, cookies=cookies, timeout=3)

    page = read(at("ann:urlsecret@shop.test"), settings=settings)

    assert server.requests
    assert "secret" not in repr(page) + caplog.text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("attribute", ["Max-Age", "Max-Age=soon", "Domain", "Path", "Version=x"])
def test_a_malformed_attribute_costs_no_cookie(server, attribute):
    headers = {"Location": "/fees", "Set-Cookie": f"seen=1; {attribute}; HttpOnly"}
    server.add("/fees", PAGE)

    read(server.add("/", Reply(status=302, headers=headers)))

    assert server.requests[-1].headers["cookie"] == "seen=1"
