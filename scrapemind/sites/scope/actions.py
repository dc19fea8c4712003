"""Tells links that may do something, such as delete a page, from links that show one.

No list of verbs covers every site and language, so a URL's shape counts as much as its words, and
a query is trusted only if it is known to do no more than choose a page.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

ACTION, POSSIBLE_ACTION = "action", "possible action"
MARKED_ACTION = "marked action"
"""A link that only its markup gives away. It is lifted with `POSSIBLE_ACTION`."""

_VERB = re.compile(
    r"del(ete)?|remove|destroy|erase|purge|trash|clear|reset|restore|revert|rollback|cancel|revoke"
    r"|(dis|en)able|(de)?activate|approve|reject|accept|decline|confirm|toggle|mark|send|submit"
    r"|(un)?(subscribe|follow|watch|publish|lock|block|ban|like|star|pin)|(up|down)?vote"
    r"|(log|sign)(out|off)"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ITEM = re.compile(r"(?!v\d+$)[\w-]*\d[\w-]*")
_DATE = re.compile(r"/(19|20)\d\d([/-]\d\d?){1,2}(?=/)")
_COMMAND = re.compile(r"[^\W\d_]+([-_][^\W\d_]+)?")
_PAGING = {"page", "paged", "offset", "start", "lang", "language", "locale", "hl", "version"}
_CHOOSING = {"id", "p", "title", "pageid", "page_id"}
_VIEWER = re.compile(r"((index|default|doku|page|article|(view|show|display)[a-z]*)(\.\w+)?)?")


class Actions:
    """Weighs three signs: a verb, a shape that acts on something, and the right to act."""

    def __init__(self, seeds: Iterable[str], *, signed_in: bool) -> None:
        self._signed_in = signed_in
        self._vouched = defaultdict[str, set[str]](set)
        """By path, the parameters that the user gave in a seed."""
        for seed in map(urlsplit, seeds):
            self._vouched[seed.path].update(name for name, _ in _pairs(seed.query))

    def rule(self, url: str, *, below: str) -> str | None:
        """`below` is the part of the path that the user did not ask for by name."""
        names = unquote(_DATE.sub("", below)).strip("/").split("/")
        shaped = _acts_on_item(names) or self._has_unknown_query(url)
        signs = self._signed_in + has_verb(url, below=below) + shaped
        return {2: POSSIBLE_ACTION, 3: ACTION}.get(signs)

    def _has_unknown_query(self, url: str) -> bool:
        parts = urlsplit(url)
        known = _PAGING | self._vouched.get(parts.path, set())
        if _VIEWER.fullmatch(parts.path.rpartition("/")[2].lower()):
            known |= _CHOOSING
        return any(name not in known for name, _ in _pairs(parts.query))


def has_verb(url: str, *, below: str) -> bool:
    """In a short name, or at the start of a long one: `how-to-delete-a-page` is a subject."""
    values = (value for _, value in _pairs(urlsplit(url).query))
    for name in [*unquote(below).split("/"), *values]:
        words = [word.lower() for word in _WORD.findall(name.partition(".")[0])]
        if any(map(_VERB.fullmatch, words if len(words) <= 3 else words[:1])):
            return True
    return False


def hung_on(url: str) -> tuple[str, str] | None:
    """For a URL such as `/rates/undo`, the page that it would act on, and the word."""
    page, _, word = url.rpartition("/")
    return (page, word) if _is_command(unquote(word)) else None


def _acts_on_item(names: list[str]) -> bool:
    """As `/17/undo` and `/delete/17` do."""
    if len(names) < 2:
        return False
    before, last = names[-2:]
    if _ITEM.fullmatch(before) and _is_command(last):
        return True
    return bool(_VERB.fullmatch(before.lower()) and _ITEM.fullmatch(last))


def _is_command(name: str) -> bool:
    """A word or two. A title starts with a capital, and a file has a suffix."""
    return bool(_COMMAND.fullmatch(name)) and not name[0].isupper()


def _pairs(query: str) -> list[tuple[str, str]]:
    return [(name.lower(), value) for name, value in parse_qsl(query, keep_blank_values=True)]
