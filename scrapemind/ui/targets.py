"""What the text in the URL box stands for."""

import re
from dataclasses import dataclass

import scrapemind
from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.ui import uploads

SITE = "site:"

# A comma with no space after it parts two URLs only where what follows can be nothing else.
_BETWEEN_URLS = re.compile(
    rf"[,;]?\s+|[,;](?=https?://|www\.|{uploads.UPLOAD}|(?:[\w-]+\.)+[a-z]{{2,}}(?::\d+)?/)",
    re.IGNORECASE,
)
_HOSTS = re.compile(r"[\w.-]+(?:[,;][\w.-]+)+")


@dataclass(frozen=True, slots=True)
class Target:
    """Web pages and uploaded files, or else a stored site."""

    urls: tuple[str, ...] = ()
    site: str = ""

    @property
    def argument(self) -> "tuple[str, ...] | scrapemind.Site":
        return scrapemind.Site(self.site) if self.site else self.urls

    @property
    def typed(self) -> str:
        """What names it in the URL box. Nothing names a file that is not the app's own copy."""
        names = (url if url.startswith(urls.WEB) else uploads.name_of(url) for url in self.urls)
        return SITE + self.site if self.site else " ".join(names)


def parse(typed: str, *, has_library: bool = True) -> Target:
    """URLs and `upload:NAME`s, with spaces or commas between them, or one `site:NAME`."""
    text = typed.strip()
    if not has_library and re.search(rf"(?i)(^|[\s,;])({SITE}|{uploads.UPLOAD})", text):
        raise UsageError("Stored sites and files are not open to visitors. Give a web address.")
    if text.lower().startswith(SITE):
        if site := text[len(SITE) :].strip():
            return Target(site=site)
        raise UsageError(f"Put the name of a site from the library after “{SITE}”.")
    words = [word for part in _BETWEEN_URLS.split(text) if part for word in _hosts(part)] or [""]
    try:
        return Target(tuple(dict.fromkeys(map(_url, words))))
    except UsageError:
        if len(words) == 1 or text.count("://") > 1 or uploads.UPLOAD in text:
            raise
        return Target((web_url(text),))  # One URL, with spaces in its path.


def _hosts(word: str) -> list[str]:
    return re.split("[,;]", word) if _HOSTS.fullmatch(word) else [word]


def _url(word: str) -> str:
    return uploads.url_of(word) if word.lower().startswith(uploads.UPLOAD) else web_url(word)


def web_url(typed: str) -> str:
    """Never a file: whoever can type into the app, or link to it, must not reach the disk."""
    url = urls.from_user(typed, files=False)
    if not url.startswith(urls.WEB):
        raise UsageError("The app reads no local files. Check the path, or give a web address.")
    return url
