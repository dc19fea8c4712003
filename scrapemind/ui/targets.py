"""What the text in the URL box stands for."""

import re
from dataclasses import dataclass

import scrapemind
from scrapemind import urls
from scrapemind.errors import UsageError

SITE = "site:"

_BETWEEN_URLS = re.compile(r"[,;]?\s+")


@dataclass(frozen=True, slots=True)
class Target:
    """Web pages, or else a stored site."""

    urls: tuple[str, ...] = ()
    site: str = ""

    @property
    def argument(self) -> "tuple[str, ...] | scrapemind.Site":
        return scrapemind.Site(self.site) if self.site else self.urls


def parse(typed: str) -> Target:
    """One URL, several with spaces between them, or `site:NAME`."""
    text = typed.strip()
    if text.lower().startswith(SITE):
        if site := text[len(SITE) :].strip():
            return Target(site=site)
        raise UsageError(f"Put the name of a site from the library after “{SITE}”.")
    words = [word for word in _BETWEEN_URLS.split(text) if word] or [""]
    try:
        return Target(tuple(dict.fromkeys(map(web_url, words))))
    except UsageError:
        if len(words) == 1 or text.count("://") > 1:
            raise
        return Target((web_url(text),))  # One URL, with spaces in its path.


def web_url(typed: str) -> str:
    """Never a file: whoever can type into the app, or link to it, must not reach the disk."""
    url = urls.from_user(typed, files=False)
    if not url.startswith(urls.WEB):
        raise UsageError("The app reads no local files. Give a web address, or use the terminal.")
    return url
