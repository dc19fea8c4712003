"""The user's headers, cookies and URL secrets, and where each of them may go."""

import json
import re
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes, urlsplit
from urllib.request import Request

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.settings import Settings
from scrapemind.text.scrubbing import scrub

if TYPE_CHECKING:
    from scrapemind.reading.http.connections import Reply

# These say nothing of who is asking, so a page fetched with them is still public.
_IMPERSONAL = {"accept", "accept-language", "user-agent"}
# A browser ignores these. The jar would drop the cookie, or all of them and print a warning.
_BAD_ATTRIBUTE = re.compile(
    r";\s*+(?:max-age(?!\s*=\s*-?\d{1,18}\s*(?:;|$))|(?:domain|path)(?=\s*(?:;|$))|version|port)"
    r"\s*+(?:=[^;]*+)?(?=;|$)",
    re.IGNORECASE,
)


class Credentials:
    """One cookie jar, and the headers of each typed origin."""

    def __init__(self, settings: Settings, typed_urls: Iterable[str]) -> None:
        if settings.foreign_urls:  # Whoever names the URL would be handed the user's secrets.
            settings = settings.model_copy(update={"headers": {}, "cookies": None})
        typed = [url for url in typed_urls if url.startswith(urls.WEB)]
        given = dict(_header(k, v.get_secret_value()) for k, v in settings.headers.items())
        self._headers: dict[str, dict[str, str]] = {}
        for url in typed:
            self._headers.setdefault(urls.origin(url), dict(given)).update(_login(url))

        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._jar = CookieJar(policy)
        self._own_domains: set[str] = set()
        self._secrets = {v for h in self._headers.values() for v in _secret_parts(h)}
        self._secrets |= {unquote(urlsplit(url).password or "") for url in typed}
        self._url_secrets = {urls.stored_name(u): s for u in typed if (s := urls.secrets_in(u))}
        self._as_typed = {urls.stored_name(url): urls.identity(url) for url in typed}
        self._as_typed |= {url: url for url in map(urls.identity, typed)}
        for secrets in self._url_secrets.values():
            self._secrets |= {*secrets, *map(unquote, secrets)}
        hosts = {urls.host(url) for url in typed}
        for cookie in read_cookie_file(settings.cookies) if settings.cookies else ():
            # A browser's export holds every site's cookies: a page must not reach the others'.
            domain = cookie.domain.lstrip(".")
            if any(_within(host, domain) or _within(domain, host) for host in hosts):
                self._own_domains.add(domain)
                self._secrets.add(cookie.value or "")
                if "." not in domain:  # The jar's name for `localhost` is `localhost.local`.
                    cookie.domain = f"{domain}.local"
                self._jar.set_cookie(cookie)

    def presented(self) -> str:
        """All that the user brings to the typed URLs, as one text; empty if that is nothing.

        Ask before the first request, since servers add cookies of their own.
        """
        headers = [pair for given in self._headers.values() for pair in given.items()]
        cookies = [(c.domain, c.path, c.name, c.value or "") for c in self._jar]
        parts = [sorted(headers), sorted(cookies), sorted(map(sorted, self._url_secrets.values()))]
        return json.dumps(parts) if any(parts) else ""

    def with_secrets(self, url: str) -> str:
        """A typed URL as it was typed, given the name that a crawl knows it by."""
        return self._as_typed.get(url, url)

    def headers_for(self, url: str, page_url: str) -> dict[str, str]:
        """The user's headers, if `url` is at the typed origin of the page being read."""
        home = urls.origin(page_url)
        if urls.origin(url) in (home, home.replace("http://", "https://")):
            return self._headers.get(home, {})
        return {}

    def cookies_for(self, url: str) -> dict[str, str]:
        request = Request(url)
        self._jar.add_cookie_header(request)
        return {"cookie": value} if (value := request.get_header("Cookie")) else {}

    def are_personal(self, url: str, page_url: str) -> bool:
        """Whether a request for `url` tells the server who the user is."""
        if self._url_secrets and urls.stored_name(page_url) in self._url_secrets:
            return True
        host = urls.host(url)
        return bool(self.headers_for(url, page_url).keys() - _IMPERSONAL) or any(
            _within(host, domain) for domain in self._own_domains
        )

    def masked(self, text: str) -> str:
        """`text` without the user's secrets, whole or cut off by an ellipsis."""
        return scrub(text, self._secrets)

    def keep_cookies(self, url: str, reply: "Reply") -> None:
        if lines := reply.headers.get_all("set-cookie"):
            del reply.headers["set-cookie"]
            for line in lines:
                reply.headers["set-cookie"] = _BAD_ATTRIBUTE.sub("", line)
            self._jar.extract_cookies(reply, Request(url))  # type: ignore[arg-type]

    def cookies_of(self, url: str) -> list[Cookie]:
        """The cookies of the host of `url`, to hand to a browser."""
        host = urls.host(url)
        names = (host, f"{host}.local")
        with self._jar._cookies_lock:  # type: ignore[attr-defined]
            return [
                cookie
                for cookie in self._jar
                if cookie.domain in names
                or (cookie.domain.startswith(".") and _within(host, cookie.domain[1:]))
            ]


def _secret_parts(headers: dict[str, str]) -> Iterator[str]:
    for name in headers.keys() - _IMPERSONAL:
        yield from (headers[name], *re.findall(r"(?<=[ =])[^\s;]+", headers[name]))


def _within(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def _header(name: str, value: str) -> tuple[str, str]:
    name, value = name.strip().lower(), value.strip()
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) or not value.isprintable():
        raise UsageError("A header is malformed. Write each as 'Name: value', on one line.")
    return name, _on_the_wire(value)


def _on_the_wire(value: str) -> str:
    """Headers are sent as Latin-1, so this sends the value's UTF-8 bytes, as curl does."""
    return value.encode().decode("latin-1")


def _login(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return {}
    pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return {"authorization": f"Basic {b64encode(pair).decode()}"}


def read_cookie_file(path: Path) -> Iterator[Cookie]:
    """The live cookies of a Netscape file.

    The standard library's reader refuses files without its first line, drops session cookies
    and quotes a faulty line, secret and all.
    """
    from w3lib.encoding import html_to_unicode

    try:
        text = html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise UsageError(f"The cookie file {path} cannot be read: {error.strerror}.") from None
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip().removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        if not (fields := _COOKIE_LINE.fullmatch(line)):
            raise UsageError(
                f"Line {number} of {path} is not a cookie in Netscape format, which has seven "
                "fields with tabs between them. Export the cookies again as cookies.txt."
            )
        cookie = _cookie(*fields.groups(""))
        if not cookie.is_expired(int(time.time())):
            yield cookie


_COOKIE_LINE = re.compile(
    r"(\S+)\s+(TRUE|FALSE)\s+(/\S*)\s+(TRUE|FALSE)\s+(?:(-?\d{1,20})(?:\.\d+)?\s+)?(\S+)(?:\s+([^\t]*))?",
    re.IGNORECASE,
)


def _cookie(
    domain: str, subdomains: str, path: str, secure: str, expires: str, name: str, value: str
) -> Cookie:
    shared = subdomains.upper() == "TRUE"
    domain = re.sub(r":\d+$", "", domain.lower().lstrip("."))
    return Cookie(
        version=0,
        name=_on_the_wire(name),
        value=_on_the_wire(value),
        port=None,
        port_specified=False,
        domain=f".{domain}" if shared else domain,
        domain_specified=shared,
        domain_initial_dot=shared,
        path=path,
        path_specified=True,
        secure=secure.upper() == "TRUE",
        expires=max(0, int(expires or 0)) or None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
