"""The URLs that every crawl leaves alone unless its scope lifts the rule.

A page wrongly denied makes a false "not found", so each rule is narrow: `/account/` is denied, but
`/docs/account/` is a page about accounts.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

Trap = Literal[
    "campaign",
    "session",
    "search",
    "tags",
    "account",
    "cart",
    "calendar",
    "pagination",
    "loop",
    "possible action",
]

LAST_PAGE = 50
LAST_OFFSET = 1000
MAX_URL = 2000
MAX_FOLDERS = 20
MAX_PARAMETERS = 5

_NOISE: dict[Trap, re.Pattern[str]] = {
    "campaign": re.compile(
        r"(utm|mtm|pk|hsa)_\w+|[gd]clid|[gw]braid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl"
        r"|_hsenc|_hsmi|mkt_tok|ref_src"
    ),
    "session": re.compile(r"(php|j|asp|os|zen)?_?sess(ion)?_?id\w*|oscsid|zenid|cfid|cftoken"),
}
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)
_SESSION_VALUE = re.compile(r"(sid|session)=([0-9a-z-]{24,})?")

_SECTIONS: dict[Trap, re.Pattern[str]] = {
    "search": re.compile(r"/search(-?results)?(\.\w+|/)?$"),
    "tags": re.compile(r"/(tags?|tagged)(/|$)"),
    "account": re.compile(
        r"/((log|sign)[-_]?(in|up|out|off)|wp-(login|admin)|register|(my-?)?account)([/.]|$)"
    ),
    "cart": re.compile(r"/((shopping-?)?(cart|basket)|checkout|wishlist)([/.]|$)"),
}
_QUERIES: dict[Trap, re.Pattern[str]] = {
    "search": re.compile(r"(q|s|query|search|keywords?|sort(_?by)?|order_?by)=[^/]*"),
    "tags": re.compile(r"tags?=.*"),
    "account": re.compile(r"(action|do)=(log_?(in|out)|register|edit|delete)|replytocom=.*"),
    "cart": re.compile(r"add[-_]to[-_](cart|basket|wishlist)=.*"),
    "calendar": re.compile(r"(tribe-bar-|cal_?)?(date|month|week|day)=\d[\d/-]*"),
}
_SIGN_OUT = re.compile(r"/(log|sign)[-_]?(out|off)([/.?]|$)", re.IGNORECASE)
_DATE_AT_END = re.compile(r"/((?:19|2\d)\d\d)(?:[/-]\d\d?){1,2}(?:/|\.\w+)?$")
_CALENDAR = re.compile(r"/(calendars?|agenda|events?)/(.*/)?\d{4}([/-]\d\d?){0,2}(/|\.\w+)?$")
_PAGE_IN_PATH = re.compile(r"/page[/-](\d{1,9})(?:/|\.\w+)?$")
_LAST = {"page": LAST_PAGE, "paged": LAST_PAGE, "offset": LAST_OFFSET, "start": LAST_OFFSET}


def signs_out(url: str) -> bool:
    return bool(_SIGN_OUT.search(url))


def without_noise(url: str, lifted: Collection[Trap] = ()) -> tuple[str, Trap | None]:
    """The same page without campaign and session parameters, and which of the two it had."""
    found: Trap | None = None
    if "=" not in url:
        return url, None
    if "session" not in lifted and (bare := _SESSION_IN_PATH.sub("", url)) != url:
        url, found = bare, "session"
    base, _, query = url.partition("?")
    kept = []
    for pair in query.split("&") if query else ():
        if (noise := _noise(pair.lower())) and noise not in lifted:
            found = noise
        else:
            kept.append(pair)
    return (f"{base}?{'&'.join(kept)}" if kept else base) if found else url, found


def _noise(pair: str) -> Trap | None:
    if _SESSION_VALUE.fullmatch(pair):
        return "session"
    name = pair.partition("=")[0]
    return next((trap for trap, names in _NOISE.items() if names.fullmatch(name)), None)


def traps(url: str, *, below: str, manual: bool) -> Iterator[Trap]:
    """The rules that deny `url`.

    `below` is the part of its path that the user did not ask for by name. In a `manual`, a folder
    called `search` or `cart` is a subject, not a function.
    """
    parts = urlsplit(url.lower())
    query = parse_qsl(parts.query, keep_blank_values=True)
    below = below.lower()
    if not manual:
        yield from (trap for trap, section in _SECTIONS.items() if section.search(below))
    for name, value in query:
        yield from (trap for trap, pair in _QUERIES.items() if pair.fullmatch(f"{name}={value}"))
    if _CALENDAR.search(parts.path) or _far_from_now(parts.path, dict(query)):
        yield "calendar"
    if _past_last_page(parts.path, query):
        yield "pagination"
    folders = Counter(name for name in below.split("/") if name and not name.isdigit())
    if (
        len(url) > MAX_URL
        or len(query) > MAX_PARAMETERS
        or below.count("/") > MAX_FOLDERS
        or max(folders.values(), default=0) > 3
    ):
        yield "loop"


def _far_from_now(path: str, query: dict[str, str]) -> bool:
    dated = _DATE_AT_END.search(path)
    year = dated[1] if dated else query.get("year", "")[:4]
    return year.isdecimal() and not 1990 <= int(year) <= datetime.now(UTC).year + 1


def _past_last_page(path: str, query: list[tuple[str, str]]) -> bool:
    numbers = [*query, *(("page", number) for number in _PAGE_IN_PATH.findall(path))]
    return any(
        name in _LAST and value.isdecimal() and int(value[:9]) > _LAST[name]
        for name, value in numbers
    )
