"""Tokens in a URL's path, such as that of a share link, which may be all that guards a page."""

import re
from urllib.parse import unquote, urlsplit

_SHORTEST = 15
_HEXADECIMAL = re.compile(r"[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}", re.IGNORECASE)
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]*|\d+")
# Words and codes seldom change between digits and letters, or go on in capitals.
_CHANGE = re.compile(r"(?<=\d)[A-Za-z]|(?<=[A-Za-z])\d|(?<=[a-z])[A-Z]")
_CHARS_PER_CHANGE = 5
_PUBLIC_ID = re.compile(
    r"/(commits?|blob|blame|tree|raw|compare|rev|changeset|\+)/[\da-f.]{40,}(?=/|$)"
    r"|/10\.\d{4,9}/.*"  # A DOI.
    r"|/(products?|items?|dp|sku)/[^/]+",
    re.IGNORECASE,
)
_INVITATION = re.compile(
    r"(?<![a-z])(shared?|reset|invit(e|ation)s?|token|secret|private|magic|confirm|verify)/",
    re.IGNORECASE,
)


def has_token(url: str) -> bool:
    """Whether a part of its path looks random, and is not called a commit, a DOI or a product."""
    return _holds_random(_PUBLIC_ID.sub("/", _path(url)))


def has_named_token(url: str) -> bool:
    """Whether its path itself says what the token is for, as `/reset/…` does."""
    named = _INVITATION.search(path := _path(url))
    return bool(named and _holds_random(path[named.end() :]))


def _path(url: str) -> str:
    """With the fragment, which a page's address keeps only if it is an app's route."""
    parts = urlsplit(url)
    return unquote(parts.path + parts.fragment)


def _holds_random(path: str) -> bool:
    return any(map(_is_random, path.split("/")))


def _is_random(segment: str) -> bool:
    pieces = re.findall(r"[A-Za-z\d]+", segment)
    odd = [piece for piece in pieces if not _WORD_OR_NUMBER.fullmatch(piece)]
    size, changes = sum(map(len, odd)), sum(len(_CHANGE.findall(piece)) for piece in odd)
    is_jumbled = size >= _SHORTEST and changes * _CHARS_PER_CHANGE >= size
    return is_jumbled or bool(_HEXADECIMAL.search(segment))
