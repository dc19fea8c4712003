"""A page's Markdown and HTML, made inert: no script, and nothing that loads."""

import re
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt

from scrapemind import urls

# With no rule for images or raw HTML, both stay text.
_MARKDOWN = MarkdownIt("zero").enable(
    ["escape", "entity", "backticks", "link", "emphasis", "strikethrough"]
)
_MARKUP = re.compile(r"[\\`*_\[~&]")
_STRUCK = re.compile(r"~~(?=\S)([^~\n]+)~~")

_TAGS = """table caption colgroup col thead tbody tfoot tr th td a abbr b blockquote br code dd del
    div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike
    strong sub sup time tt u ul var"""
_ATTRIBUTES = """abbr alt aria-colspan aria-hidden aria-label aria-rowspan class colspan dir headers
    hidden id lang role rowspan scope span start style title"""
_UNSHOWN = "script style template noscript textarea iframe object noembed noframes"
_STYLES = {"display", "visibility", "text-align", "text-decoration", "text-decoration-line"}


def inline(text: str, markdown: str = "") -> str:
    """A line's HTML: from its Markdown if that has any marks, else from its plain text."""
    if _MARKUP.search(markdown):
        html: str = _MARKDOWN.renderInline(markdown.replace("  \n", "\n"))
    else:
        html = _STRUCK.sub(r"<s>\1</s>", escape(text, quote=False))
    return html.replace("\n", "<br>\n")


def link_opening(url: str) -> str:
    """Only a web address becomes a link, and never with its password."""
    address = urls.join(url, url)
    return f'<a href="{escape(address)}">' if address else "<a>"


def _link_open(_renderer: object, tokens: list[Any], at: int, *_: object) -> str:
    return link_opening(tokens[at].attrs["href"])


_MARKDOWN.add_render_rule("link_open", _link_open)
_MARKDOWN.normalizeLink = lambda url: url  # type: ignore[method-assign]  # `link_opening` does it.


def table_html(html: str, base: str) -> str:
    """A table's own markup, less all that runs, loads or submits. What it hid stays hidden."""

    def kept(_tag: str, name: str, value: str) -> str | None:
        if name == "style" and ("(" in value or "\\" in value):
            return "display:none" if re.search(r"(?i)display\s*:\s*none", value) else None
        return urls.join(base, value) if name == "href" else value

    return nh3.clean(
        html,
        tags=set(_TAGS.split()),
        clean_content_tags=set(_UNSHOWN.split()),
        attributes={"*": set(_ATTRIBUTES.split()), "a": {"href"}},
        attribute_filter=kept,
        filter_style_properties=_STYLES,
        link_rel=None,
    )
