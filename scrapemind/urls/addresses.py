"""Making sense of a typed URL, naming its page, and comparing it with others."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ada_url import URL, HostType, join_url

from scrapemind.errors import UsageError
from scrapemind.urls.secrets import without_secrets

WEB = ("http://", "https://")

_WRAPPERS = "<>\"'`“”‘’"
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_LOGIN = re.compile(r"(?!mailto:)[^/:@]+:[^/@]*@", re.IGNORECASE)
_PATH = re.compile(r"[.~\\]|/(?!/)|[a-z]:[\\/]|[^/:]+\.(pdf|html?|txt|json|vtt|srt)$", re.I)
_USER_INFO = re.compile(r"^(https?://)[^/?#]*@")
_ROUTES = ("/", "!")


def from_user(typed: str, *, files: bool = True) -> str:
    """The absolute URL that a person means, with its fragment and any password still in it.

    A file's path becomes a `file://` URL. With `files=False` the disk is not looked at.
    """
    text = _unwrapped(typed)
    if not text:
        raise UsageError("The URL is empty. Give a web address, such as https://example.com/page.")
    if files and os.path.isfile(path := os.path.expanduser(text)):  # noqa: PTH111, PTH113
        return Path(path).resolve().as_uri()
    if _PATH.match(text):
        cause = "There is no file at" if files else "Local files are not read here:"
        raise UsageError(f"{cause} {_shown(text)}. Check the path, or give a web address.")
    scheme = None if _LOGIN.match(text) else _SCHEME.match(text)
    if scheme and scheme[1].lower() not in ("http", "https", "file"):
        raise UsageError(f"{_shown(text)} is not a web address. Give an http or https URL.")
    try:
        return URL(text).href if scheme else _with_scheme(text)
    except ValueError:
        raise UsageError(
            f"{_shown(text)} is not a URL. Give a web address, such as https://example.com/page."
        ) from None


def _unwrapped(typed: str) -> str:
    """Without the spaces, quotation marks and brackets that pasting brings along."""
    text = re.sub("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]", "", typed).strip()
    if link := re.fullmatch(r"\[[^\]]*\]\((\S+)\)|\((\S+)\)", text):
        return link[1] or link[2]
    while len(text) > 1 and text[0] in _WRAPPERS and text[-1] in _WRAPPERS:
        text = text[1:-1].strip()
    return text


def _with_scheme(text: str) -> str:
    """https, except for this machine, bare addresses and odd ports, which seldom have it."""
    text = text.removeprefix("//")
    url = URL(f"https://{text}")
    name = url.hostname
    is_address = url.host_type != HostType.DEFAULT
    if (url.username and not _LOGIN.match(text)) or re.fullmatch(r"[\d.]{1,6}", text):
        raise ValueError("an e-mail address or a number")
    if name == "localhost" or name.endswith(".localhost") or is_address or url.port:
        return url.href if re.search(r":443(/|$)", text) else URL(f"http://{text}").href
    if "." not in name:
        raise ValueError("a word")
    return url.href


def _shown(typed: str) -> str:
    return repr(redact(typed)[:200])


def redact(typed: str) -> str:
    """`typed` without its login and secret parameters, even if it is too malformed to parse."""
    typed = without_secrets(typed)
    if re.match(r"\s*https?://[^/:@]*(:\d+)?[/?#]", typed, re.IGNORECASE):
        return typed
    return re.sub(r"^(\W*[a-z]+:/+)?.*@", r"\1", typed, flags=re.IGNORECASE | re.DOTALL)


def identity(url: str) -> str:
    """The address that is requested for the page at an absolute URL.

    It has no password, and no fragment unless that is an app's route, such as `#/pricing`.
    """
    address, _, fragment = url.partition("#")
    if "@" in address:
        address = _USER_INFO.sub(r"\1", address)
    route = fragment.partition(":~:")[0]
    return f"{address}#{route}" if route.startswith(_ROUTES) and route.strip("/!") else address


def stored_name(url: str) -> str:
    """The name under which that page is stored and shown: its address, less any secrets."""
    return identity(without_secrets(url))


def join(base: str, href: str) -> str | None:
    """Where a link on the page at `base` leads, as a browser sees it; None unless http(s)."""
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(WEB):
        return None
    return _USER_INFO.sub(r"\1", url) if "@" in url else url


def host(url: str) -> str:
    """The host's name or address, without brackets, port or final dot; empty for a file."""
    return (urlsplit(url).hostname or "").rstrip(".")


def origin(url: str) -> str:
    """Scheme, host and port, as in `https://example.com:8443`."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def same_site(url: str, other: str) -> bool:
    """Whether two URLs share a registered domain, which a.github.io and b.github.io do not."""
    return _site(host(url)) == _site(host(other))


def _site(name: str) -> str:
    is_address = name.rpartition(".")[2].isdigit()
    return name if is_address else _public_suffixes().privatesuffix(name) or name


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def bare(url: str) -> str:
    """Without the scheme and `www.`, between which sites redirect freely."""
    return url.partition("://")[2].removeprefix("www.")


def spellings(url: str) -> list[str]:
    """The addresses under which a site may come to serve the same page."""
    stem = re.sub(r"/(index\.\w+)?$", "", bare(url))
    starts, ends = ("http://", "https://"), ("", "/", "/index.html")
    return [
        url,
        *(f"{start}{www}{stem}{end}" for start in starts for www in ("", "www.") for end in ends),
    ]
