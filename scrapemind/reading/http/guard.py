"""Which hosts may be contacted for page content, and at which addresses."""

import re
import socket
import time
from collections.abc import Iterable
from concurrent.futures import wait
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal, get_args

from scrapemind import urls
from scrapemind.parallel import in_thread
from scrapemind.reading.http.deadline import seconds_left
from scrapemind.reading.http.proxies import Proxies, Proxy
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

Zone = Literal["public", "private", "forbidden"]

_LOOKUP_LIFE = 60
_LOOKUP_BEHIND_PROXY = 3  # Seconds. There, a query for an outside name often gets no reply at all.
_PRIVATE_NAME = re.compile(
    r"[^.]+|.*\.(localhost|localdomain|local|internal|intranet|private|corp|home|lan|arpa)"
)
_SCHEMES = {80: "http", 443: "https"}
_NAT64 = ip_network("64:ff9b::/96")
# Cloud metadata services that lie outside the link-local ranges.
_METADATA = {ip_address(a) for a in ("fd00:ec2::254", "100.100.100.200", "168.63.129.16")}


def zone(address: str) -> Zone:
    """Whether an IP address is on the internet, behind the user's door, or never to be reached."""
    ip: IPv4Address | IPv6Address = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if ip.is_loopback:
        return "private"
    if ip.is_link_local or ip.is_multicast or ip.is_reserved or ip in _METADATA:
        return "forbidden"
    is_site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return "public" if ip.is_global and not is_site_local else "private"


def look_up(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True, slots=True)
class Route:
    """How a checked host is reached: at these addresses, all public or all private, or by proxy."""

    host: str
    addresses: tuple[str, ...]
    private: bool
    proxies: Proxies
    scheme: str
    scheme_is_known: bool
    """The browser names only a port. At an unusual one, the page's own scheme is assumed."""

    def forwarder(self, port: int) -> Proxy | None:
        """The proxy that must be sent each request, since few allow a tunnel for plain HTTP."""
        proxy = self._proxy(port)
        return proxy if proxy and not proxy.is_socks and self._scheme(port) == "http" else None

    def connect(self, port: int, deadline: float) -> socket.socket:
        """A socket to the host, or a `ProxySocket` to its forwarder."""
        if not (proxy := self._proxy(port)):
            return self._connect_directly(port, deadline)
        sock = proxy.connect(deadline)
        return sock if self.forwarder(port) else proxy.tunnel(sock, self.host, port, deadline)

    def _scheme(self, port: int) -> str:
        return self.scheme if self.scheme_is_known else _SCHEMES.get(port, self.scheme)

    def _proxy(self, port: int) -> Proxy | None:
        return self.proxies.choose(self._scheme(port), self.host, port)

    def _connect_directly(self, port: int, deadline: float) -> socket.socket:
        """To the first address that answers. No name is looked up again."""
        if not self.addresses:
            reason = f"The host {self.host} was not found. Check its spelling and your connection."
            raise ReadError("network", reason)
        *others, last = self.addresses
        for address in others:
            try:
                return socket.create_connection((address, port), min(2, seconds_left(deadline)))
            except OSError:
                continue
        return socket.create_connection((last, port), seconds_left(deadline))


class Guard:
    """Checks each host before it is contacted, by the fetcher and the browser alike."""

    def __init__(self, settings: Settings, typed_urls: Iterable[str]) -> None:
        self.proxies = Proxies()
        self._only = {name.strip("[].") for name in settings.only_hosts}
        self._foreign = settings.foreign_urls and not settings.allow_private
        self._typed = {urls.host(url) for url in typed_urls}
        self._lookups: dict[str, tuple[float, list[str]]] = {}
        self._seen_public: set[str] = set()

    def route(self, host: str, page_url: str, deadline: float, scheme: str = "") -> Route:
        """How to reach `host` while reading `page_url`. Raises `ReadError` if we may not."""
        if self._only and host not in self._only:
            raise ReadError(
                "refused",
                f"{host} was not contacted. To allow it, add it to SCRAPEMIND_ONLY_HOSTS.",
            )
        schemes = [scheme] if scheme else _SCHEMES.values()
        is_proxied = any(self.proxies.choose(each, host) for each in schemes)
        zones = {address: zone(address) for address in self._addresses(host, deadline, is_proxied)}
        # We pick the most harmless of a host's addresses, but a proxy may pick the worst.
        pick = max if is_proxied else min
        by_name: Zone = "private" if is_proxied and _PRIVATE_NAME.fullmatch(host) else "public"
        chosen = pick(zones.values(), key=get_args(Zone).index, default=by_name)
        if chosen == "forbidden":
            reason = f"{host} is a link-local or reserved address, which is never contacted."
            raise ReadError("refused", reason)
        if chosen == "private":
            self._check_private(host, page_url)
        elif zones:
            self._seen_public.add(host)
        addresses = tuple(address for address in zones if zones[address] == chosen)
        assumed = scheme or ("http" if page_url.startswith("http:") else "https")
        return Route(host, addresses, chosen == "private", self.proxies, assumed, bool(scheme))

    def _check_private(self, host: str, page_url: str) -> None:
        if self._foreign:
            advice = "which is refused here. To allow it, set SCRAPEMIND_ALLOW_PRIVATE=1"
        elif host in self._seen_public:
            advice = "although it was public a moment ago. Check its DNS records"
        elif host not in self._typed or host != urls.host(page_url):
            advice = "which no page or redirect may lead to. To read it, give its URL yourself"
        else:
            return
        raise ReadError("refused", f"{host} is a private address, {advice}.")

    def _addresses(self, host: str, deadline: float, is_proxied: bool) -> list[str]:
        """Empty if this machine cannot resolve the name."""
        try:
            return [str(ip_address(host))]
        except ValueError:
            pass
        expires, addresses = self._lookups.get(host, (0, []))
        if expires < time.monotonic() or not (addresses or is_proxied):
            addresses = _look_up_in_time(host, seconds_left(deadline), is_proxied)
            self._lookups[host] = (time.monotonic() + _LOOKUP_LIFE, addresses)
        return addresses


def _look_up_in_time(host: str, seconds: float, is_proxied: bool) -> list[str]:
    """The system's resolver takes no time-out, so it runs in a thread that can be left behind."""
    lookup = in_thread(look_up, host)
    if is_proxied and not wait([lookup], min(seconds / 2, _LOOKUP_BEHIND_PROXY)).done:
        return []
    return [] if isinstance(lookup.exception(seconds), OSError | UnicodeError) else lookup.result()
