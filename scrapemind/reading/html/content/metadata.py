"""What a page says about itself, in its head and its JSON-LD."""

import re
from datetime import date

from scrapemind.page import Document
from scrapemind.reading.html.content.leads import embedded_documents, next_page
from scrapemind.reading.html.content.linked_data import Thing, said
from scrapemind.reading.html.parse.inline import plain
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.media import embedded
from scrapemind.reading.html.parse.styles import is_for_no_scripts
from scrapemind.reading.html.parse.tree import Tree

_PUBLISHED = (
    "article:published_time", "datepublished", "citation_publication_date", "citation_date",
    "dcterms.issued", "dcterms.created", "dc.date", "pubdate", "date",
)  # fmt: skip
_UPDATED = (
    "article:modified_time", "datemodified", "og:updated_time", "dcterms.modified", "last-modified",
)  # fmt: skip
_TITLE_PARENTS = ("head", "body", "div")
"""Not those of a picture's title."""
_FEEDS = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_REFRESH = re.compile(r"""\s*(\d{1,9})(?:\.\d*)?\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_IMMEDIATE_SECONDS = 1
_STUB_SECONDS = 10


def describe(tree: Tree, links: Links, things: list[Thing]) -> Document:
    """A document with everything but its blocks."""
    meta = _meta(tree)
    title = next(
        (n for n in tree.tags("title") if n.parent and n.parent.tag in _TITLE_PARENTS), None
    )
    document = Document(
        title=plain(title.text() if title else "") or plain(meta.get("og:title", "")),
        language=_language(tree, meta),
        published=_date(meta, _PUBLISHED, things, "datePublished"),
        updated=_date(meta, _UPDATED, things, "dateModified"),
        media=embedded(tree, links),
        next_page=next_page(tree, links),
        documents=embedded_documents(tree, links),
        robots=_robots(meta),
    )
    document.links, document.nofollow, document.actions = links.on_page()
    document.links = list(dict.fromkeys(document.links + document.documents))
    _add_relations(document, tree, links)
    return document


def refresh_target(tree: Tree, links: Links, *, is_stub: bool) -> str | None:
    """A page with nothing else to say may take a few seconds to send its reader on."""
    for node in tree.tags("meta"):
        if (node.attributes.get("http-equiv") or "").lower() != "refresh" or is_for_no_scripts(
            node
        ):
            continue
        match = _REFRESH.match(node.attributes.get("content") or "")
        if match and int(match[1]) <= (_STUB_SECONDS if is_stub else _IMMEDIATE_SECONDS):
            return links.absolute(match[2].strip()) or None
    return None


def _meta(tree: Tree) -> dict[str, str]:
    meta: dict[str, str] = {}
    for node in tree.tags("meta", "time"):
        get = node.attributes.get
        name = get("property") or get("name") or get("itemprop") or get("http-equiv") or ""
        if node.tag == "time" and not name:
            classes = get("class") or ""
            name = "pubdate" if "publish" in classes else "datemodified" * ("updated" in classes)
        name, value = name.lower(), get("content") or get("datetime") or ""
        if name in ("robots", "scrapemind"):
            meta["robots"] = f"{meta.get('robots', '')},{value}"
        else:
            meta.setdefault(name, value)
    return meta


def _language(tree: Tree, meta: dict[str, str]) -> str:
    root = tree.root.attributes if tree.root else {}
    declared = (
        root.get("lang"),
        root.get("xml:lang"),
        *map(meta.get, ("content-language", "og:locale")),
    )
    tags = (re.match(r"\s*([a-z]{2,3})(?![a-z])", tag.lower()) for tag in declared if tag)
    return next((tag[1] for tag in tags if tag and tag[1] not in ("und", "zxx")), "")


def _date(meta: dict[str, str], names: tuple[str, ...], things: list[Thing], key: str) -> str:
    for value in (*(said(thing.get(key)) for thing in things), *map(meta.get, names)):
        if value and (match := re.match(r"\s*(\d{4})[-/](\d\d?)[-/](\d\d?)", value)):
            try:
                return date(*map(int, match.groups())).isoformat()
            except ValueError:
                continue
    return ""


def _robots(meta: dict[str, str]) -> list[str]:
    directives = re.findall(r"[\w-]+(?::\s*[\w-]+)?", meta.get("robots", "").lower())
    return list(dict.fromkeys(directives + ["noindex", "nofollow"] * ("none" in directives)))


def _add_relations(document: Document, tree: Tree, links: Links) -> None:
    for node in tree.tags("link"):
        get = node.attributes.get
        relations = {"canonical", "alternate"}.intersection((get("rel") or "").lower().split())
        if not relations or not (url := links.absolute(get("href"))):
            continue
        if "canonical" in relations:
            document.canonical = document.canonical or url
        elif (get("type") or "").lower() in _FEEDS:
            document.feeds.append(url)
        elif language := plain(get("hreflang") or "").lower():
            document.alternates.setdefault(language, url)
