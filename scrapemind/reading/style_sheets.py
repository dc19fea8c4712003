"""A page's linked style sheets, for when there is no browser to apply them."""

import html
import re
from collections.abc import Callable

from scrapemind import urls
from scrapemind.reading.html.parse.styles import MAX_RULES_CHARS
from scrapemind.reading.http.response import ReadError, Response

_LINK = re.compile(r"<link\s[^<>]*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_MAX_SHEETS = 3


def linked_rules(markup: str, url: str, fetch: Callable[[str], Response]) -> str:
    """All of them or none, since one sheet may show what another hides.

    Only a few small sheets of the page's own are taken. More than that needs a browser's cascade.
    """
    addresses = []
    for tag in _LINK.findall(markup):
        given = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag)}
        if given.get("rel", "").lower() == "stylesheet" and given.get("media") != "print":
            is_conditional = given.get("media", "all") not in ("all", "screen")
            address = urls.join(url, html.unescape(given.get("href", "")))
            if is_conditional or not address or urls.origin(address) != urls.origin(url):
                return ""
            addresses.append(address)
    rules = ""
    for address in addresses if len(addresses) <= _MAX_SHEETS else ():
        try:
            sheet = fetch(address)
        except ReadError:
            return ""
        rules += sheet.text
        if not sheet.ok or sheet.cut_short or "@import" in rules or len(rules) > MAX_RULES_CHARS:
            return ""
    return rules
