"""Judges a URL against a scope, before any request is made for it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapemind import urls
from scrapemind.page_types import host_of, page_type, split_locale, wanted
from scrapemind.reading.formats.registry import CONTENT_TYPE_BY_SUFFIX, content_type_of
from scrapemind.sites.scope.actions import POSSIBLE_ACTION, Actions, has_verb
from scrapemind.sites.scope.definition import ContentType, Scope
from scrapemind.sites.scope.traps import signs_out, traps

OUTSIDE = "outside"

_NEVER_READ = (
    "css mjs map ico svg avif woff woff2 ttf eot otf xml wasm zip gz tgz bz2 xz 7z "
    "rar tar jar exe msi dmg pkg deb rpm apk iso whl doc ppt ics"
)
_BY_SUFFIX = dict.fromkeys(_NEVER_READ.split()) | CONTENT_TYPE_BY_SUFFIX


class Ruling(NamedTuple):
    allowed: bool
    rule: str


def folder_of(url: str) -> str:
    """`/docs/` for `/docs/`, `/docs/index.html` and `/docs`."""
    parts = urlsplit(url)
    parent, _, name = parts.path.rpartition("/")
    is_file = not name or re.search(r"\.[a-z]\w{1,4}$", name, re.IGNORECASE)
    return f"{urls.origin(url)}{parent if is_file else parts.path}/"


def type_by_suffix(url: str) -> ContentType | None:
    """What a URL probably holds: HTML, unless its suffix says otherwise. None if never read."""
    name = urlsplit(url).path.rpartition("/")[2].lower()
    return _BY_SUFFIX.get(name.rpartition(".")[2], "html") if "." in name else "html"


def type_by_header(media_type: str, url: str) -> ContentType | None:
    if "html" in media_type:
        return "html"
    if media_type in ("", "application/octet-stream", "binary/octet-stream"):
        return type_by_suffix(url)
    return content_type_of(media_type)


class Rules:
    """A scope, ready to judge URLs. If the user is `signed_in`, nothing may act in their name."""

    def __init__(self, scope: Scope, *, signed_in: bool = False) -> None:
        self.scope, self.signed_in = scope, signed_in
        self.is_wary = signed_in and POSSIBLE_ACTION not in scope.lift
        """Whether a link that only might be an action is left alone."""
        self.roots = scope.allow or [*(() if scope.allow_regex else map(folder_of, scope.seeds))]
        whole = [prefix for prefix in scope.allow if not prefix.startswith("/")]
        self.hosts = {host_of(url) for url in (*scope.seeds, *whole)}
        self._seeds = set(scope.seeds)
        self._actions = Actions(scope.seeds, signed_in=signed_in)
        self._allow = self._expanded(self.roots)
        self._deny = self._expanded(scope.deny)
        self._depth = self._expanded(list(scope.depth))

    def _expanded(self, prefixes: list[str]) -> list[tuple[str, str]]:
        """Each prefix in bare form and as written, longest first. A path holds on every host."""
        pairs = [
            (urls.bare(urls.join(f"https://{host}/", prefix) or prefix), prefix)
            for prefix in prefixes
            for host in self.hosts
        ]
        return sorted(set(pairs), key=lambda pair: (-len(pair[0]), pair))

    def judge(self, url: str) -> Ruling:
        if url in self._seeds:
            return Ruling(True, "seed")
        if host_of(url) not in self.hosts:
            return Ruling(False, OUTSIDE)
        root, allowed_by = _longest(self._allow, url)
        allowed_by = allowed_by or _first_match(self.scope.allow_regex, url)
        if not allowed_by:
            return Ruling(False, OUTSIDE)
        if type_by_suffix(url) not in (*self.scope.content_types, "html"):
            return Ruling(False, "content type")
        barred, denied_by = _longest(self._deny, url)
        denied_by = denied_by if len(barred) >= len(root) else ""
        if denied_by := denied_by or _first_match(self.scope.deny_regex, url):
            return Ruling(False, f"deny {denied_by}")
        if rule := self._limit(url, root or f"{host_of(url)}/"):
            return Ruling(False, rule)
        return Ruling(True, f"allow {allowed_by}")

    def is_harmless(self, url: str) -> bool:
        """For what is requested outside the scope: sitemaps, feeds, and a seed's redirects.

        A sign-in passes through queries of any shape, so only their words count against them.
        """
        if url in self._seeds or not self.signed_in:
            return True
        below = _below(_longest(self._allow, url)[0] or host_of(url), url)
        return not (signs_out(url) or has_verb(url, below=below))

    def excludes(self, url: str, media_type: str, language: str) -> str | None:
        """The rule, if any, that denies a page for what only its arrival has shown."""
        if type_by_header(media_type, url) not in self.scope.content_types:
            return "content type"
        languages = self.scope.languages
        return "language" if languages and language and not wanted(language, languages) else None

    def _limit(self, url: str, root: str) -> str | None:
        scope, kind = self.scope, page_type(url)
        if self.signed_in and signs_out(url):
            return "account"
        below = _below(root, url)
        for trap in traps(url, below=below, manual=kind in ("docs", "api")):
            if trap not in scope.lift:
                return trap
        if (action := self._actions.rule(url, below=below)) and action not in scope.lift:
            return action
        section, written = _longest(self._depth, url)
        if written and _levels(_below(section, url)) > scope.depth[written]:
            return f"depth {written}"
        if scope.page_types and kind not in scope.page_types:
            return "page type"
        if scope.languages:
            locale = split_locale(url)[0]
            if locale and not wanted(locale, scope.languages):
                return "language"
        return None


def _longest(prefixes: list[tuple[str, str]], url: str) -> tuple[str, str]:
    address = urls.bare(url)
    as_folder = address.partition("?")[0] + "/"
    matching = (pair for pair in prefixes if address.startswith(pair[0]) or as_folder == pair[0])
    return next(matching, ("", ""))


def _first_match(patterns: list[str], url: str) -> str:
    return next((pattern for pattern in patterns if re.search(pattern, url)), "")


def _below(prefix: str, url: str) -> str:
    return urls.bare(url)[len(prefix.rstrip("/")) :].partition("?")[0]


def _levels(path: str) -> int:
    return len([name for name in path.split("/") if name and not name.startswith("index.")])
