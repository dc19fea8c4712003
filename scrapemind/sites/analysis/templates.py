"""What a page is built of: its scripts and style sheets, and all that they could take hold of."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from scrapemind import urls
from scrapemind.reading.html.parse.tree import LimitError, parse
from scrapemind.sites.analysis.fingerprints import fingerprint

Template = frozenset[int]

_CODE = "script, style, link[rel~=stylesheet i], iframe, frame"
_HEADING = ":is(h1, h2, h3, h4, h5, h6)"
_NAMES_A_PLACE = (
    f"a[id], {_HEADING}[id], :is(h2, h3, h4, h5, h6) > [id], section > span[id]:has(+ {_HEADING})"
)
_DIGITS = re.compile(r"\d+")


def template_of(html: str, url: str) -> Template:
    """Pages that run the same code on the same classes and ids are drawn alike."""
    try:
        tree = parse(html)
    except LimitError:
        return frozenset()
    parts = {_source(node, url) for node in tree.css(_CODE)}
    places = {node.attributes["href"] for node in tree.css('a[href^="#"]')}
    places |= {f"#{node.id}" for node in tree.css(_NAMES_A_PLACE)}
    hooks = {hook for node in tree.css(":not(pre, pre *, img)") for hook in _hooks(node)}
    parts |= {_DIGITS.sub("", hook) for hook in hooks - places}
    return frozenset(map(fingerprint, parts))


def _source(node: LexborNode, url: str) -> str:
    address = node.attributes.get("src") or node.attributes.get("href")
    return urls.join(url, address) or address if address else node.text()


def _hooks(node: LexborNode) -> Iterator[str]:
    if node.tag and "-" in node.tag:
        yield node.tag
    for name, value in node.attributes.items():
        if name == "class":
            yield from (f".{word}" for word in (value or "").split())
        elif name == "id":
            yield f"#{value}"
        elif "-" in name or name.startswith(("on", ":", "@")):
            yield name
