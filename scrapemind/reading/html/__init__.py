"""HTML to blocks of text, with a verdict on whether it is the page that was asked for."""

from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser

from scrapemind.page import Block, Document, PageStatus, Problem


@dataclass(slots=True)
class Extraction:
    """What some HTML holds. The blocks are kept even if it is unreadable, to say what arrived."""

    document: Document
    status: PageStatus = "ok"
    problem: Problem | None = None
    why: str = ""
    """Unless the status is `ok`, a few words for what arrived, such as "a bot check"."""
    needs_browser: bool = False
    refresh_to: str | None = None
    """Where an immediate meta refresh leads."""


def extract(html: str, url: str, *, selector: str | None = None) -> Extraction:
    """Read the page at `url`. With a CSS `selector`, what it matches is the main content."""
    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    document = Document(title=title.text().strip() if title else "")
    links = (urldefrag(urljoin(url, a.attrs.sget("href"))).url for a in tree.css("a[href]"))
    document.links = [link for link in dict.fromkeys(links) if link.startswith("http")]
    for node in (tree.css_first(selector or "main") or tree).css("h1, h2, h3, p, li, tr, pre"):
        if text := " ".join(node.text().split()):
            level = int(node.tag[1]) if node.tag in ("h1", "h2", "h3") else 0
            document.blocks.append(Block("heading" if level else "paragraph", text, level=level))
    if not document.blocks:
        return Extraction(document, "unreadable", "needs_browser", "an empty shell", True)
    return Extraction(document)
