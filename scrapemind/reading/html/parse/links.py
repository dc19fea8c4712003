"""Make a page's links absolute, and list them."""

import re
from urllib.parse import quote

from scrapemind import urls
from scrapemind.reading.html.parse.tree import Tree

_PLAIN_PATH = re.compile(
    r"(/|https?://[\w.-]++/)((?:[\w-][\w.-]*+/?)++(?:\?[\w=&%.,+-]++)?)", re.ASCII
).fullmatch
_UNSAFE_IN_MARKDOWN = re.compile(r'[\x00-\x20()<>\\|`"\x7f-\xa0]')
_ACTS = re.compile(
    r"[\w-]*(-method=(?!get$)|confirm[\w-]*=(?!false$))|(data-)?hx-(post|put|patch|delete)="
    r"|role=(button|switch|(menuitem)?checkbox)|aria-pressed=|data-(remote|ajax)=true"
    r"|(wire:|phx-)click|onclick=.*\b(confirm|submit|post)\w*\(",
    re.IGNORECASE | re.DOTALL,
).match
_PLAIN_ATTRIBUTES = frozenset(("href", "class", "id", "title", "rel", "target"))


class Links:
    def __init__(self, tree: Tree, url: str) -> None:
        self._tree = tree
        self.page_url = url.partition("#")[0]
        base = next((node for node in tree.tags("base") if "href" in node.attrs), None)
        self._base = (base and urls.join(url, base.attrs.sget("href"))) or url
        self._known: dict[str, str] = {}

    def absolute(self, href: str | None) -> str:
        """The http(s) URL without its fragment, or nothing."""
        if href is None:
            return ""
        address = href.partition("#")[0]
        if (url := self._known.get(address)) is None:
            url = self._known[address] = self._resolve(address)
        return url

    def _resolve(self, address: str) -> str:
        """Most links need no parsing: they are a plain path after a host that is already known."""
        if (match := _PLAIN_PATH(address)) and (root := self.absolute(match[1])):
            return root + match[2]
        return (urls.join(self._base, address) or "").partition("#")[0]

    def target(self, href: str | None) -> str:
        """The whole URL, fit to stand between a Markdown link's parentheses, or nothing."""
        url = self.absolute(href)
        if url and href and (fragment := href.partition("#")[2].strip()):
            url = f"{url}#{fragment}"
        return _UNSAFE_IN_MARKDOWN.sub(_quoted, url)

    def on_page(self) -> tuple[list[str], list[str], list[str]]:
        """Every link, those only ever marked `nofollow`, and those only ever marked as actions."""
        followed: dict[str, bool] = {}
        plain: set[str] = set()
        for node in self._tree.tags("a", "area", "frame"):
            attributes = node.attributes
            href = attributes.get("href") or attributes.get("src") or "#"
            if href[0] != "#" and (url := self.absolute(href)) and url not in plain:
                follow = "nofollow" not in (attributes.get("rel") or "").lower()
                followed[url] = follow or followed.get(url, False)
                if follow and not _is_action(attributes):
                    plain.add(url)
        nofollow = [url for url, follow in followed.items() if not follow]
        actions = [url for url, follow in followed.items() if follow and url not in plain]
        return list(followed), nofollow, actions


def _is_action(attributes: dict[str, str | None]) -> bool:
    """Whether a link is marked up as a button, or to ask first, or to be sent other than by GET."""
    names = attributes.keys() - _PLAIN_ATTRIBUTES
    return any(_ACTS(f"{name}={attributes[name] or ''}") for name in names)


def _quoted(match: re.Match[str]) -> str:
    return quote(match[0])
