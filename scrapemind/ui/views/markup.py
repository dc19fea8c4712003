"""Build HTML in which every plain string is escaped."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from html import escape
from statistics import fmean
from typing import TypeAlias
from urllib.parse import unquote

_WORD = re.compile(r"[^\W\d_]+")


class Html(str):
    """Markup made by `tag`. Any operation on it gives a plain `str`, which is escaped again."""


Content: TypeAlias = "str | Iterable[Content] | None"


def join(*content: Content) -> Html:
    return Html("".join(_markup(piece) for piece in content))


def _markup(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(content)
    return "" if content is None else join(*content)


def tag(selector: str, /, *content: Content, **attributes: str | None) -> Html:
    """`tag("p.note", text, aria_label=...)`. An attribute that is None is left out."""
    name, *classes = selector.split(".")
    named = {"class": " ".join(classes) or None} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"'
        for key, value in named.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{join(*content)}</{name}>")


def direction(text: str, around: str = "") -> str:
    """The `dir` of a text. A browser would go by its first letter, which may begin a Latin name.

    `around` is the text that it stands in, which decides for one that mixes both directions.
    """
    if text.isascii():
        return "ltr" if _WORD.search(text) else "auto"
    own = _leanings(text)
    if not any(own):
        return "ltr" if own else "auto"
    words = max(own, _leanings(around), key=lambda leanings: fmean(leanings or [0]))
    return "rtl" if fmean(words) >= 1 / 2 else "ltr"


def _leanings(text: str) -> list[bool]:
    """For each word, whether it is written from right to left."""
    return [unicodedata.bidirectional(word[0]) in ("R", "AL") for word in _WORD.findall(text)]


def said(selector: str, text: str, around: str = "") -> Html:
    """A text on its own, in its own direction."""
    return tag(selector, text, dir=direction(text, around))


def link(url: str, *content: Content) -> Html:
    """A link to a web page, in a new tab. Any other kind of URL gives only the words."""
    if not url.startswith(("http://", "https://")):
        return tag("span", *content)
    return tag("a", *content, href=url, target="_blank", rel="noopener noreferrer")


def icon(name: str) -> Html:
    """One of the Material Symbols that Streamlit ships."""
    return tag("span.sm-icon", data_icon=name, aria_hidden="true")


def note(text: Content, symbol: str = "info") -> Html:
    return tag("p.sm-note", icon(symbol), tag("span", text))


def problem(text: str) -> Html:
    return tag("p.sm-note.sm-problem", icon("error"), tag("span", text), role="alert")


def when(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def short(url: str) -> str:
    if url.startswith("file:"):
        return unquote(url.rpartition("/")[2])
    return url.removeprefix("https://").removeprefix("http://").removesuffix("/")
