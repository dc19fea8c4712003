"""Make a page's links absolute, and list them."""

import re
from urllib.parse import quote

from scrapemind import urls
from scrapemind.reading.html.parse.tree import Tree

_PLAIN_PATH = re.compile(
    r"(/|https?://[\w.-]++/)((?:[\w-][\w.-]*+/?)++(?:\?[\w=&%.,+-]++)?)", re.ASCII
).fullmatch
_UNSAFE_IN_MARKDOWN = re.compile(r'[\x00-\x20()<>\\|`"\x7f-\xa0]')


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

    def on_page(self) -> tuple[list[str], list[str]]:
        """Every link, and those that are only ever marked `nofollow`."""
        followed: dict[str, bool] = {}
        for node in self._tree.tags("a", "area", "frame"):
            attributes = node.attributes
            href = attributes.get("href") or attributes.get("src") or "#"
            if href[0] != "#" and (url := self.absolute(href)) and not followed.get(url):
                followed[url] = "nofollow" not in (attributes.get("rel") or "").lower()
        return list(followed), [url for url, follow in followed.items() if not follow]


def _quoted(match: re.Match[str]) -> str:
    return quote(match[0])
