"""Write out what a visitor sees but the markup disguises: ratings and masked addresses."""

import re
from contextlib import suppress
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.inline import plain
from scrapemind.reading.html.parse.tree import Tree

_IN_DATA = ("data-rating", "data-score", "data-stars", "data-rate")
_CANDIDATES = ", ".join(
    [
        "[class*=star i]:not([class*=start]), [class*=rating i], [class*=rated i]",
        "[role=img][aria-label]:not(img, svg)",
        *(f"[{name}]" for name in _IN_DATA),
    ]
)
_ONLY_STARS = re.compile(r"[\s★☆⭐✩✭✮✯\ufe0f\ue000-\uf8ff]*")
_STAR = re.compile(r"[★☆⭐✩✭✮✯]")
_NAMED = re.compile(r"(?<![a-z])(?:stars?|rating|rated)(?![a-z])")
_IN_CLASS = re.compile(
    r"(?<![a-z])(?:stars?|rating|rated)(?:[-_]+(?:small|mini|medium|large))?[-_]*"
    r"(?P<whole>[0-5])(?:[-_.]?(?P<tenths>\d))?(?!\S)"
)
_IN_WORDS = ("zero", "one", "two", "three", "four", "five")
_IN_VARIABLE = re.compile(r"--(?:rating|stars|score)\s*:\s*(\d(?:\.\d+)?)\s*(?:;|$)")
_WIDTH = re.compile(r"(?<![\w-])width\s*:\s*(\d{1,3}(?:\.\d+)?)%")
_FILLED = re.compile(r"(?<![a-z])(?:fill(?:ed)?|full|on|active|checked|solid|fas|lit)(?![a-z])")
_EMPTY = re.compile(r"(?<![a-z])(?:empty|off|o|outlined?|regular|far|inactive|gr[ae]y)(?![a-z])")
_MAX_RATINGS = 2000
_MAX_PARTS = 40


def undisguise(tree: Tree) -> None:
    done: set[int] = set()
    for node in tree.css(f"[data-cfemail], {_CANDIDATES}")[:_MAX_RATINGS]:
        if node.mem_id in done or node.tag in ("html", "body", "img", "svg", "input", "meta"):
            continue
        if "data-cfemail" in node.attributes:
            text = _unmasked(node.attrs.sget("data-cfemail"))
        else:
            text = f" {rating} " if (rating := _rating(node)) else ""
        if text:
            done.update(inner.mem_id for inner in node.traverse())
            rewrite(node, text)


def rewrite(node: LexborNode, text: str) -> None:
    """Make `text` all that the element says."""
    for child in list(node.iter(include_text=True)):
        child.remove(recursive=False)
    node.insert_child(text)
    if node.tag == "a" and "email-protection" in node.attrs.sget("href"):
        del node.attrs["href"]


def _unmasked(code: str) -> str:
    """Cloudflare hides an address by XOR with its first byte."""
    with suppress(ValueError):
        key, *masked = bytes.fromhex(code)
        return plain(bytes(byte ^ key for byte in masked).decode())
    return ""


def _rating(node: LexborNode) -> str:
    """What a row of stars stands for; nothing if the element is not one, or does not tell."""
    parts = list(islice(node.traverse(), _MAX_PARTS + 1))
    if len(parts) > _MAX_PARTS or not _ONLY_STARS.fullmatch(text := node.text()):
        return ""
    if node.css_matches("input, button, label, img[alt]:not([alt=''])"):
        return ""
    glyphs, attributes = len(_STAR.findall(text)), node.attributes
    classes = (attributes.get("class") or "").lower()
    if not (glyphs or _NAMED.search(classes) or "data-rating" in attributes):
        return ""
    if _is_one_of_a_row(node):
        return ""
    for part in parts:
        label = plain(part.attributes.get("aria-label") or part.attributes.get("title") or "")
        if any(map(str.isdigit, label)) and not _is_one_of_a_row(part):
            return label
    stars = [child for child in node.iter() if child.is_element_node]
    scale = glyphs if glyphs in (5, 10) else len(stars) if len(stars) == 5 else 0
    value = _stated(node, classes)
    if value is None and (width := _filled_share(parts[1:3])) is not None:
        return f"{width:g}% of the stars"
    value = _counted(stars) if value is None else value
    if value is None or value > (scale or 5):
        return ""
    return f"{value:g} out of {scale} stars" if scale else f"{value:g} stars"


def _is_one_of_a_row(node: LexborNode) -> bool:
    """`star-3` may be the third star, and not three of them."""
    if node.parent is None or len(_STAR.findall(node.text())) > 1:
        return False
    alike = 0
    for side in ("prev", "next"):
        other = getattr(node, side)
        for _ in range(4):
            if other is None:
                break
            alike += other.tag == node.tag and not other.text(strip=True).strip("★☆")
            other = getattr(other, side)
    return alike >= 2


def _stated(node: LexborNode, classes: str) -> float | None:
    for name in _IN_DATA:
        if re.fullmatch(r"\d\d?(?:\.\d+)?", value := node.attrs.sget(name)):
            return round(float(value), 2)
    if match := _IN_VARIABLE.search(node.attrs.sget("style")):
        return float(match[1])
    if match := _IN_CLASS.search(classes):
        return float(f"{match['whole']}.{match['tenths'] or 0}")
    words = re.findall(r"[a-z]+", classes) if _NAMED.search(classes) else []
    whole = next((_IN_WORDS.index(word) for word in words if word in _IN_WORDS), None)
    return None if whole is None else whole + 0.5 * ("half" in words)


def _filled_share(layers: list[LexborNode]) -> float | None:
    """Bright stars are often laid over dull ones, and cut to a width."""
    for layer in layers:
        is_starry = _STAR.search(layer.text()) or (
            layer.parent and re.search(r"star(?!t)", layer.parent.attrs.sget("class").lower())
        )
        if is_starry and (match := _WIDTH.search(layer.attrs.sget("style"))):
            return float(match[1])
    return None


def _counted(stars: list[LexborNode]) -> float | None:
    """Five icons, of which the classes tell the full from the empty."""
    looks = [re.sub(r"\d", "", star.attrs.sget("class").lower()) for star in stars]
    if len(stars) != 5 or len({star.tag for star in stars}) > 1:
        return None
    halves = sum("half" in look for look in looks) / 2
    whole = [look for look in looks if "half" not in look]
    if any(map(_EMPTY.search, whole)):
        return sum(not _EMPTY.search(look) for look in whole) + halves
    if any(map(_FILLED.search, whole)):
        return sum(bool(_FILLED.search(look)) for look in whole) + halves
    if len(set(whole)) == 2 or halves:
        return len(list(takewhile(lambda look: look == looks[0], whole))) + halves
    return None
