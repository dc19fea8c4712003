"""The parts of a page that stand at other URLs: its next page, and the documents that it embeds."""

import re
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborNode

from scrapemind import urls
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.tree import Tree

_PAGE_WORD = r"(?:page|paged|pagina|seite|pg|pagenum|page_?no)"
_NAMED_NUMBER = re.compile(rf"(?<!comment)[?&/_-]{_PAGE_WORD}[=/_-]?(\d{{1,4}})(?![\w-])", re.I)
_BARE_NUMBER = re.compile(r"(?:[/_-]p?|[?&]p=)(\d\d?)(?=/?$|\.\w{3,5}$)")
_MAY_BE_NUMBERED = re.compile(r"\d(?<!\d\d)\d{0,3}(?:$|[/&#.])")
_OUT_OF = r"\s++(?i:of|von|de|sur|di|van|/)\s+(\d+)\b"
_MAY_BE_COUNTED = re.compile(rf"\d{_OUT_OF}")  # A search can skip to a digit.
_COUNTED = re.compile(rf"\b(?i:page|seite|p[aá]gina)\s++(\d++){_OUT_OF}")
_EMBEDS = "object[data], embed[src], iframe[src], iframe[data-src]"
_FILE = re.compile(r"[^?#]*\.(?:pdf|docx|xlsx|pptx|od[tsp])(?:$|[?#])", re.IGNORECASE)
_HOSTED = re.compile(
    r"https?://(?:[\w-]+\.)*(?:(?:docs|drive)\.google\.com/(?!forms)|(?:scribd|issuu|airtable|"
    r"sharepoint|onedrive\.live)\.com/|slideshare\.net/|documentcloud\.org/)"
)
_LABEL_CHARS = 40


def next_page(tree: Tree, links: Links) -> str:
    """Where this text goes on. `rel=next` alone is not enough: it also leads to other articles."""
    url = links.page_url
    here, declared = _numbered(url, _NAMED_NUMBER) or (_stem(url), 1), ""
    bare = _numbered(url, _BARE_NUMBER)
    for node in tree.tags("link", "a"):
        attributes = node.attributes
        href, is_next = attributes.get("href") or "", "next" in (attributes.get("rel") or "")
        if not (is_next or _MAY_BE_NUMBERED.search(href)):
            continue
        target = links.absolute(href)
        if not target or target == url or urls.origin(target) != urls.origin(url):
            continue
        declared = declared or (target if is_next else "")
        following = (here[0], here[1] + 1)
        if _numbered(target, _NAMED_NUMBER) == following:
            return target
        label = node.text(strip=True)
        is_pager = is_next or label == str(following[1]) or "next" in label[:_LABEL_CHARS].lower()
        if is_pager and _numbered(target, _BARE_NUMBER) == following:
            return target
        if bare and _numbered(target, _BARE_NUMBER) == (bare[0], bare[1] + 1):
            declared = declared or (target if is_pager else "")
            if label == str(bare[1] + 1) and _links_to(tree, links, bare[0]):
                return target
    return declared if declared and _says_it_goes_on(tree) else ""


def _stem(url: str) -> str:
    """The URL without what a page number may change around itself."""
    return re.sub(r"(?:/index)?\.\w{3,5}(?=$|[?&])|/(?=$|[?&])", "", url).replace("?", "&")


def _numbered(url: str, number: re.Pattern[str]) -> tuple[str, int] | None:
    match = number.search(url)
    return (_stem(url[: match.start()] + url[match.end() :]), int(match[1])) if match else None


def _links_to(tree: Tree, links: Links, stem: str) -> bool:
    """Whether a link called 1 leads to the same URL without a number, as in a pager."""
    firsts = (node for node in tree.tags("a") if node.text(strip=True) == "1")
    return any(_stem(links.absolute(node.attributes.get("href"))) == stem for node in firsts)


def _says_it_goes_on(tree: Tree) -> bool:
    text = tree.body.text(separator=" ") if tree.body else ""
    match = _MAY_BE_COUNTED.search(text) and _COUNTED.search(text)
    return match is not None and int(match[1][:9]) < int(match[2][:9])


def embedded_documents(tree: Tree, links: Links) -> list[str]:
    files = (_file_in(node, _source(node, links)) for node in tree.css(_EMBEDS))
    return list(dict.fromkeys(filter(None, files)))


def foreign_document(tree: Tree, links: Links) -> str:
    """A document or a table that another site's viewer shows here, with no file to fetch."""
    for node in tree.tags("iframe"):
        url = _source(node, links)
        if _HOSTED.match(url) and not _file_in(node, url):
            return url.partition("?")[0]
    return ""


def _source(node: LexborNode, links: Links) -> str:
    get = node.attributes.get
    return links.absolute(get("data") or get("data-src") or get("src"))


def _file_in(node: LexborNode, url: str) -> str:
    """A viewer is a page that is told in its query which file to show."""
    path, _, query = url.partition("?")
    shown = next((value for name, value in parse_qsl(query) if name in ("file", "url", "src")), "")
    if _FILE.match(shown) and "view" in path.lower():
        return urls.join(url, shown) or ""
    return url if _FILE.match(url) or "pdf" in node.attrs.sget("type").lower() else ""
