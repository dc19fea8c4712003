"""The proxy that the usual variables name for a target, and the way through it."""

import re
import socket
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from ipaddress import ip_address, ip_network
from urllib.parse import unquote
from urllib.request import getproxies_environment

from scrapemind.reading.http.deadline import seconds_left
from scrapemind.reading.http.response import ReadError

# A password is often typed with its `@`, `#` or `/` unescaped, which a URL parser would trip over.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>http|socks|socks5h?)://|(?!\w+://))(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)
_PROXY_SOFTWARE = re.compile(r"tinyproxy|squid|privoxy|mitmproxy|zscaler", re.IGNORECASE)
_LONGEST_HEAD = 65_536
_CHECK_LOGIN = "Give the right user and password in {}, as in user:password@host:port."
_CHECK_TARGET = "Check the URL, or add its host to NO_PROXY to go round the proxy."


@dataclass(frozen=True, slots=True)
class Proxy:
    variable: str
    is_socks: bool
    host: str
    port: int
    login: tuple[bytes, bytes] | None = field(repr=False)

    def __str__(self) -> str:
        return f"proxy {authority(self.host, self.port)} ({self.variable})"

    @property
    def headers(self) -> dict[str, str]:
        """What an HTTP proxy is sent with each request."""
        if not self.login:
            return {}
        return {"proxy-authorization": f"Basic {b64encode(b':'.join(self.login)).decode()}"}

    def connect(self, deadline: float) -> "ProxySocket":
        with self._blamed():
            plain = socket.create_connection((self.host, self.port), seconds_left(deadline))
        sock = ProxySocket(fileno=plain.detach())
        sock.proxy = self
        return sock

    def check(self, status: int, headers: Mapping[str, str], host: str) -> None:
        """Raises `ReadError` if a reply to a forwarded request is the proxy's, not the site's."""
        is_own = (
            status == 407
            or "x-squid-error" in headers
            or "error=" in headers.get("proxy-status", "")
            or ("via" not in headers and _PROXY_SOFTWARE.match(headers.get("server", "")))
        )
        if status >= 400 and is_own:
            raise self._refusal(status, host)

    def tunnel(self, sock: socket.socket, host: str, port: int, deadline: float) -> socket.socket:
        """Turn a connection to the proxy into one to the target. The proxy looks the name up."""
        with sock, self._blamed():
            ask = self._ask_in_socks if self.is_socks else self._ask_in_http
            ask(_Dialogue(sock, deadline), host, port)
            return socket.socket(fileno=sock.detach())

    def _ask_in_http(self, dialogue: "_Dialogue", host: str, port: int) -> None:
        target = authority(host, port)
        lines = [f"{name}: {value}" for name, value in ({"host": target} | self.headers).items()]
        head = dialogue.ask(
            "\r\n".join([f"CONNECT {target} HTTP/1.1", *lines, "", ""]).encode(), 12
        )
        if not re.fullmatch(rb"HTTP/1\.\d \d{3}", head):
            raise ValueError
        if (status := int(head[-3:])) // 100 != 2:
            raise self._refusal(status, host)
        while not head.endswith((b"\n\r\n", b"\n\n")):
            head += dialogue.read(1)
            if len(head) > _LONGEST_HEAD:
                raise ValueError

    def _ask_in_socks(self, dialogue: "_Dialogue", host: str, port: int) -> None:
        """RFC 1928, and RFC 1929 for the login."""
        version, method = dialogue.ask(b"\5\2\0\2" if self.login else b"\5\1\0", 2)
        if version != 5:
            raise ValueError
        if method == 2 and self.login:
            method = dialogue.ask(b"\1" + b"".join(map(_counted, self.login)), 2)[1]
        if method:
            raise self._refusal(407, host)
        try:
            packed = ip_address(host).packed
            target = (b"\1" if len(packed) == 4 else b"\4") + packed
        except ValueError:
            target = b"\3" + _counted(host.encode())
        _, failure, _, kind = dialogue.ask(b"\5\1\0" + target + port.to_bytes(2), 4)
        if failure:
            what = "does not allow" if failure == 2 else "could not reach"
            raise self._failure(f"{what} {host}", _CHECK_TARGET)
        dialogue.read(({1: 4, 4: 16}.get(kind) or dialogue.read(1)[0]) + 2)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        advice = f"Check {self.variable} and your connection."
        try:
            yield
        except TimeoutError:
            raise self._failure("did not answer in time", advice) from None
        except OSError as error:
            cause = (error.strerror or "it hung up").lower()
            raise self._failure(f"could not be used: {cause}", advice) from None
        except ValueError:
            protocol = "SOCKS5" if self.is_socks else "HTTP"
            raise self._failure(f"did not answer in {protocol}", advice) from None

    def _refusal(self, status: int, host: str) -> ReadError:
        """Its own words are left out, since they may repeat the login."""
        if status in (401, 407):
            what = "refused the login" if self.login else "asks for a login"
            return self._failure(what, _CHECK_LOGIN.format(self.variable))
        phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
        what = "could not reach" if status >= 500 else "does not allow"
        return self._failure(f"{what} {host}: HTTP {status}{phrase}", _CHECK_TARGET)

    def _failure(self, what: str, advice: str) -> ReadError:
        return ReadError("network", f"The {self} {what}. {advice}")


class ProxySocket(socket.socket):
    """A connection that ends at a proxy: requests on it name their whole URL."""

    proxy: Proxy


@dataclass(slots=True)
class _Dialogue:
    """Reads no more than it is told to, since what follows belongs to the tunnel."""

    sock: socket.socket
    deadline: float

    def ask(self, message: bytes, size: int) -> bytes:
        self.sock.settimeout(seconds_left(self.deadline))
        self.sock.sendall(message)
        return self.read(size)

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            self.sock.settimeout(seconds_left(self.deadline))
            if not (more := self.sock.recv(size - len(data))):
                raise ConnectionResetError
            data += more
        return data


class Proxies:
    """What the variables said when it was made. A lower-case name outranks an upper-case one."""

    def __init__(self) -> None:
        self._named = getproxies_environment()
        self._exempt = self._named.get("no", "").lower().replace(",", " ").split()

    def choose(self, scheme: str, host: str, port: int | None = None) -> Proxy | None:
        """Raises `ReadError` for a variable that makes no sense, rather than go round it."""
        kind = next((kind for kind in (scheme, "all") if self._named.get(kind, "").strip()), None)
        if not kind or any(_covers(entry, host, port) for entry in self._exempt):
            return None
        proxy = _parsed(f"{kind.upper()}_PROXY", self._named[kind].strip())
        # To a proxy on another machine, `localhost` would mean that machine.
        return None if _is_loopback(host) and not _is_loopback(proxy.host) else proxy


def authority(host: str, port: int | None) -> str:
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def _parsed(variable: str, value: str) -> Proxy:
    parts = _ADDRESS.fullmatch(value)
    if not parts or int(parts["port"] or 0) > 65_535:
        reason = (
            f"{variable} does not name a proxy that can be used. "
            "Write it as http://host:port or socks5://host:port, also for https pages."
        )
        raise ReadError("network", reason)
    is_socks = (parts["scheme"] or "").lower().startswith("socks")
    user, password = (unquote(parts[name] or "").encode() for name in ("user", "password"))
    port = int(parts["port"] or (1080 if is_socks else 80))
    login = (user, password) if user else None
    return Proxy(variable, is_socks, parts["host"].strip("[]").lower(), port, login)


def _covers(entry: str, host: str, port: int | None) -> bool:
    """An entry of NO_PROXY is `*`, a range of addresses, or a host with all those under it."""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    domain = "." + entry.lstrip("*.").rstrip(".")
    return entry == "*" or any(f".{authority(host, p)}".endswith(domain) for p in (None, port))


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host)
        return address.is_loopback or address.is_unspecified
    return f".{host}".endswith(".localhost")


def _counted(data: bytes) -> bytes:
    return bytes([len(data)]) + data
