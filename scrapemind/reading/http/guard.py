"""Which hosts may be contacted for page content, and at which addresses."""

import socket
import time
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal

from scrapemind import urls
from scrapemind.parallel import in_thread
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

Zone = Literal["public", "private", "forbidden"]

_LOOKUP_LIFE = 60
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
    """The checked addresses of a host, all public or all private."""

    addresses: tuple[str, ...]
    private: bool

    def connect(self, port: int, deadline: float) -> socket.socket:
        """A socket to the first address that answers. No name is looked up again."""
        *others, last = self.addresses
        for address in others:
            try:
                return socket.create_connection((address, port), min(2, seconds_left(deadline)))
            except OSError:
                continue
        return socket.create_connection((last, port), seconds_left(deadline))


def seconds_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


class Guard:
    """Checks each host before it is contacted, by the fetcher and the browser alike."""

    def __init__(self, settings: Settings, typed_urls: Iterable[str]) -> None:
        self._only = {name.strip("[].") for name in settings.only_hosts}
        self._foreign = settings.foreign_urls and not settings.allow_private
        self._typed = {urls.host(url) for url in typed_urls}
        self._lookups: dict[str, tuple[float, list[str]]] = {}
        self._seen_public: set[str] = set()

    def route(self, host: str, page_url: str, deadline: float) -> Route:
        """How to reach `host` while reading `page_url`. Raises `ReadError` if we may not."""
        if self._only and host not in self._only:
            raise ReadError(
                "refused",
                f"{host} was not contacted. To allow it, add it to SCRAPEMIND_ONLY_HOSTS.",
            )
        zones = {address: zone(address) for address in self._addresses(host, deadline)}
        if public := tuple(address for address in zones if zones[address] == "public"):
            self._seen_public.add(host)
            return Route(public, private=False)
        if private := tuple(address for address in zones if zones[address] == "private"):
            self._check_private(host, page_url)
            return Route(private, private=True)
        raise ReadError(
            "refused", f"{host} is a link-local or reserved address, which is never contacted."
        )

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

    def _addresses(self, host: str, deadline: float) -> list[str]:
        try:
            return [str(ip_address(host))]
        except ValueError:
            pass
        expires, addresses = self._lookups.get(host, (0, []))
        if expires < time.monotonic():
            addresses = _look_up_in_time(host, deadline)
            self._lookups[host] = (time.monotonic() + _LOOKUP_LIFE, addresses)
        return addresses


def _look_up_in_time(host: str, deadline: float) -> list[str]:
    """The system's resolver takes no time-out, so it runs in a thread that can be left behind."""
    lookup = in_thread(look_up, host)
    failure = lookup.exception(seconds_left(deadline))
    if not isinstance(failure, OSError | UnicodeError) and (addresses := lookup.result()):
        return addresses
    raise ReadError(
        "network", f"The host {host} was not found. Check its spelling and your connection."
    )
