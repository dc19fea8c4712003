"""Find the images, recordings and caption tracks that a page embeds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from scrapemind.page import Media
from scrapemind.reading.html.parse.inline import plain
from scrapemind.reading.html.parse.layout import Attributes
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.tree import Tree

_SAYS_NOTHING = re.compile(
    r"(?:image|img|photo|picture|icon|logo|banner|spacer|thumbnail|placeholder|arrow|alt|null|"
    r"undefined)?[\W\d_]*(?<![\d✓✔✗✘✅❌])|.*\.(?:png|jpe?g|gif|webp|svg)|(?:img|dsc|image)[\W\d_]+|"
    r".*\bavatar\b.*",
    re.IGNORECASE,
)
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_PLAYERS = re.compile(r"//(?:www\.)?(?:youtube(?:-nocookie)?\.com/embed|player\.vimeo\.com)/")
_ICON_PIXELS = 48
_PICTURE_PIXELS = 300


def alt_text(image: Attributes) -> str:
    """What an image says; nothing if it is only decoration."""
    alt = image.get("alt")
    if not alt or _is_decoration(image) or 0 < _pixels(image) <= 2:
        return ""
    return _meaning(alt)


@lru_cache(maxsize=1024)
def _meaning(alt: str) -> str:
    alt = plain(alt)
    return "" if len(alt) < 80 and _SAYS_NOTHING.fullmatch(alt) else alt


def image_source(image: Attributes) -> str | None:
    """Lazy loaders keep a placeholder in `src`."""
    for name in _SOURCES:
        if (url := image.get(name)) and not url.startswith("data:"):
            return url
    return (image.get("srcset") or "").strip().partition(" ")[0] or None


def _is_decoration(image: Attributes) -> bool:
    return image.get("role") in ("presentation", "none") or image.get("aria-hidden") == "true"


def _pixels(image: Attributes) -> int:
    """The declared width; 0 if there is none."""
    width = (image.get("width") or "").removesuffix("px")
    return int(width) if width.isdecimal() and len(width) < 6 else 0


def embedded(tree: Tree, links: Links) -> list[Media]:
    found: dict[str, Media] = {}
    for node in tree.tags("img", "video", "audio", "iframe"):
        for media in _media(node, links):
            if media.url:
                found.setdefault(media.url, media)
    return list(found.values())


def _media(node: LexborNode, links: Links) -> Iterator[Media]:
    attributes = node.attributes
    if node.tag == "img":
        pixels = _pixels(attributes)
        # An empty alt declares decoration, but many editors write one for every picture.
        declined = "alt" in attributes and not attributes["alt"] and pixels < _PICTURE_PIXELS
        if not (declined or _is_decoration(attributes) or 0 < pixels <= _ICON_PIXELS):
            yield Media("image", links.absolute(image_source(attributes)), alt_text(attributes))
        return
    label = plain(attributes.get("aria-label") or attributes.get("title") or "")
    source = node.css_first("[src]:not(track, img)")
    url = links.absolute(source.attributes["src"] if source else None)
    if node.tag != "iframe" or _PLAYERS.search(url):
        yield Media("audio" if node.tag == "audio" else "video", url, label)
    if track := _best_track(node):
        name = plain(track.get("label") or label)
        yield Media("captions", links.absolute(track["src"]), name)


def _best_track(recording: LexborNode) -> Attributes | None:
    """One track a recording: the others are its translations."""
    tracks = [
        track.attributes
        for track in recording.css("track[src]")
        if (track.attributes.get("kind") or "subtitles").lower() in ("captions", "subtitles")
    ]
    return max(tracks, key=lambda t: ("default" in t, t.get("kind") == "captions"), default=None)
