import time
from base64 import b64encode

import pytest
import trustme

from scrapemind.reading import read
from scrapemind.reading.http import guard
from scrapemind.reading.http.proxies import Proxies
from scrapemind.settings import Settings
from tests.support.proxy import SocksProxy, Tinyproxy, free_port
from tests.support.server import Reply, article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p>")
LOGIN = ("ann", "hush-hush")
KINDS = pytest.mark.parametrize("kind", [Tinyproxy, SocksProxy])
SCHEMES = pytest.mark.parametrize("scheme", ["http", "https"])


@pytest.fixture
def site(server, at, monkeypatch, tmp_path):
    """The URL of `PAGE` under a scheme, at a host that this machine cannot resolve."""

    def serve(scheme):
        if scheme == "https":
            server.secure(authority := trustme.CA(), "far.test")
            authority.cert_pem.write_to_path(tmp_path / "company.pem")
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))
        server.add("/", PAGE)
        return at("far.test")

    return serve


@KINDS
@SCHEMES
def test_a_page_is_read_through_a_proxy_that_alone_gets_its_login(
    server, network, site, monkeypatch, kind, scheme
):
    with kind(LOGIN) as proxy:
        monkeypatch.setenv(f"{scheme}_proxy", proxy.url)
        page = read(url := site(scheme))

    assert (page.status, page.access) == ("ok", "public")
    assert proxy.targets == [url.split("/")[2]]
    assert set(network.contacted) == {"127.0.0.1"}
    assert "proxy-auth" not in str(server.requests).lower()


@KINDS
@SCHEMES
@pytest.mark.parametrize(
    ("login", "words"), [("ann:hush-wrong@", "refused the login"), ("", "asks for a login")]
)
def test_a_refused_login_is_the_proxys_and_its_password_is_not_shown(
    site, monkeypatch, caplog, kind, scheme, login, words
):
    caplog.set_level("DEBUG")
    with kind(LOGIN) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("ann:hush-hush@", login))
        page = read(site(scheme))

    assert page.reason.startswith(f"The proxy 127.0.0.1:{proxy.port} (ALL_PROXY) {words}.")
    for secret in ("hush", b64encode(b"ann:hush-wrong").decode()):
        assert secret not in repr(page) + caplog.text


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("ann:hush@127.0.0.1:{closed}", "(HTTP_PROXY) could not be used: connection refused"),
        ("socks5://ann:hush@127.0.0.1:{closed}", "(HTTP_PROXY) could not be used"),
        ("ftp://ann:hush@127.0.0.1:{closed}", "HTTP_PROXY does not name a proxy"),
        ("http://ann:hush", "HTTP_PROXY does not name a proxy"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_and_not_gone_round(server, monkeypatch, value, words):
    monkeypatch.setenv("HTTP_PROXY", value.format(closed=free_port()))

    page = read(server.add("/", PAGE))

    assert (words in page.reason, "hush" in page.reason, server.requests) == (True, False, [])


def test_a_proxys_own_errors_are_told_from_the_sites(server, monkeypatch):
    with Tinyproxy(rules=["ConnectPort 443", 'Upstream none "127.0.0.1"']) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        down = read(f"http://127.0.0.1:{free_port()}/")
        barred = read(server.base.replace("http:", "https:"))
        missing = read(server.base + "/missing")

    assert "(ALL_PROXY) could not reach 127.0.0.1: HTTP 500" in down.reason
    assert "(ALL_PROXY) does not allow 127.0.0.1: HTTP 403" in barred.reason
    assert (missing.problem, missing.http_status) == ("http", 404)


@pytest.mark.parametrize("host", ["intranet.test", "mixed.test", "10.0.0.5", "wiki", "hr.corp"])
def test_no_page_leads_the_proxy_to_a_private_host(server, network, at, proxy, monkeypatch, host):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    network.names["mixed.test"] = ["8.1.1.1", "10.0.0.5"]
    server.add("/", Reply(status=302, headers={"Location": at(host, "/secret")}))
    server.add("/secret", PAGE)

    assert (read(at("shop.test")).problem, len(proxy.targets)) == ("refused", 1)
    assert read(at(host, "/secret")).access == "private"


def test_a_silent_resolver_is_not_waited_for_behind_a_proxy(site, proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    monkeypatch.setattr(guard, "look_up", lambda host: time.sleep(60))
    monkeypatch.setattr(guard, "_LOOKUP_BEHIND_PROXY", 0.01)

    assert read(site("http")).status == "ok"


@pytest.mark.parametrize(
    ("exempt", "direct", "proxied"),
    [
        ("", "localhost 127.0.0.1 ::1", "shop.test"),
        ("Shop.test, .other.test", "shop.test www.shop.test other.test", "myshop.test"),
        ("*.shop.test other.test:8443 far.test:80", "www.shop.test other.test", "far.test"),
        ("10.0.0.0/8,[fc00::1],fc00::2", "10.1.2.3 fc00::1 fc00::2", "11.1.2.3 shop.test"),
        ("*", "shop.test", ""),
    ],
)
def test_what_is_reached_directly(monkeypatch, exempt, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", exempt)

    hosts = f"{direct} {proxied}".split()

    assert [host for host in hosts if Proxies().choose("https", host, 8443)] == proxied.split()


@pytest.mark.parametrize("typed", ["p@ss/w#rd", "p%40ss%2Fw%23rd"])
def test_the_most_particular_variable_counts_and_a_password_may_be_unescaped(monkeypatch, typed):
    monkeypatch.setenv("ALL_PROXY", "SOCKS5H://[fc00::1]")
    monkeypatch.setenv("HTTPS_PROXY", "upper.test:1")
    monkeypatch.setenv("https_proxy", f" http://ann:{typed}@lower.test:2/ ")

    secure, plain = (Proxies().choose(scheme, "shop.test") for scheme in ("https", "http"))

    assert (secure.host, secure.port, secure.login) == ("lower.test", 2, (b"ann", b"p@ss/w#rd"))
    assert (plain.host, plain.port, plain.is_socks) == ("fc00::1", 1080, True)


@pytest.mark.parametrize(
    "start",
    [lambda: Tinyproxy(LOGIN, ["ConnectPort 443"]), lambda: SocksProxy(LOGIN)],
    ids=["http", "socks"],
)
def test_the_browser_goes_through_the_proxy_and_the_guard(server, at, monkeypatch, start):
    def echo(request):
        return request.rfile.read(int(request.headers["Content-Length"]))[-21:]

    script = f"""
        const tried = ["{at("intranet.test", "/secret")}", "https://cdn.test/"];
        const body = "The fee is 12 pounds.".padStart(200000);
        Promise.allSettled(tried.map(url => fetch(url)))
          .then(() => fetch("/fee", {{method: "POST", body}}))
          .then(reply => reply.text()).then(text => fee.textContent = text)"""
    server.add("/", article("Fees", "<p id=fee></p><script src=/app.js></script>"))
    server.add("/app.js", Reply(script, headers={"Content-Type": "text/javascript"}))
    server.add("/fee", echo)

    with start() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        page = read(url := at("far.test"), settings=Settings(render="always"))

    assert "The fee is 12 pounds." in page.markdown
    assert set(proxy.targets) == {url.split("/")[2], "cdn.test:443"}
    assert "proxy-auth" not in str(server.requests).lower()
