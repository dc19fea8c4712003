"""What a page is built of: its scripts and style sheets, and all that they could take hold of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from selectolax.lexbor import LexborNode

from scrapemind import urls
from scrapemind.reading.html.parse.tree import LimitError, parse
from scrapemind.sites.analysis.fingerprints import fingerprint

_CODE = "script, style, link[rel~=stylesheet i], iframe, frame"
_HEADING = ":is(h1, h2, h3, h4, h5, h6)"
_NAMES_A_PLACE = (
    f"a[id], {_HEADING}[id], :is(h2, h3, h4, h5, h6) > [id], section > span[id]:has(+ {_HEADING})"
)
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[\w-]+")
_SELECTOR = re.compile(r"[.#][\w-]+")
_BY_PART = re.compile(r"\[(?:class|id)[*^$|]=\W{0,2}([\w-]+)")
_PART = re.compile(r"[^\W_]+")
_QUOTE = "[\"'`]"
_CLASS_IN_SCRIPT = re.compile(
    rf"\.([\w-]++)(?=[\w .#>+~,*-]{{0,200}}+(?:{_QUOTE}|\$\{{|:\w|\[[\w-]+[=\]^*]))"
    rf"|(?:{_QUOTE}|class\W?=)([\w -]++)(?={_QUOTE}|\$\{{|\])"
)
_CHANGES_TEXT = re.compile(
    r"(?<![\w-])content\s*:|display\s*:\s*(?:none|var)|visibility|opacity|line-through|"
    r"(?:height|font-size)\s*:\s*0(?!\.)|vertical-align\s*:\s*su|-\d{3}|scale|"
    r"(?<![\w-])color\s*:\s*transparent"
)


@dataclass(frozen=True, slots=True)
class Template:
    """Pages that run the same code on the same classes and ids are drawn alike."""

    code: frozenset[int] = frozenset()
    """Scripts, style sheets and frames, and the tags and attributes that are meant for scripts."""
    labels: frozenset[str] = frozenset()
    """Each `.class` and `#id`, without its digits."""
    sought: frozenset[str] | None = frozenset()
    """The labels that the code names. None if some of it is unknown, and so may name any."""

    def __or__(self, other: "Template") -> "Template":
        sought = None if self.sought is None or other.sought is None else self.sought | other.sought
        return Template(self.code | other.code, self.labels | other.labels, sought)

    def covers(self, page: "Template") -> bool:
        """Whether the page has no other code, and nothing new for this code to take hold of."""
        is_same_code = bool(page.code) and page.code <= self.code
        return is_same_code and not any(map(self._seeks, page.labels - self.labels))

    def _seeks(self, label: str) -> bool:
        """A script may put a name together, as in `"#price-" + item` or `item + "-price"`."""
        starts = (label[: joint.end()] for joint in re.finditer("[-_]", label))
        ends = (label[0] + label[joint.start() :] for joint in re.finditer("[-_][a-zA-Z]", label))
        names = chain([label], starts, ends, _parts(label))
        return self.sought is None or not self.sought.isdisjoint(names)


def template_of(html: str, url: str) -> Template:
    """Of the page's own code, only what stands in its HTML is searched for names."""
    try:
        tree = parse(html)
    except LimitError:
        return Template()
    handlers = [node.attrs.sget("onload") for node in tree.css("body[onload]")]
    parts = {*handlers, *(_source(node, url) for node in tree.css(_CODE))}
    places = {node.attributes["href"] for node in tree.css('a[href^="#"]')}
    places |= {f"#{node.id}" for node in tree.css(_NAMES_A_PLACE)}
    hooks = {hook for node in tree.css(":not(pre, pre *, img)") for hook in _hooks(node)}
    hooks = {_DIGITS.sub("", hook) for hook in hooks - places}
    labels = frozenset(hook for hook in hooks if hook[:1] in ".#")
    sought = names_in_script(" ".join([*handlers, *(node.text() for node in tree.scripts)]))
    sought |= names_in_rules("".join(node.text() for node in tree.tags("style")))
    return Template(frozenset(map(fingerprint, parts | hooks - labels)), labels, sought)


def names_in_script(source: str) -> frozenset[str]:
    """Any word may be an id, since each id is a variable too. A class must stand in a string."""
    source = _DIGITS.sub("", source)
    classes = " ".join(map("".join, _CLASS_IN_SCRIPT.findall(source))).split()
    ids = set(_WORD.findall(source))
    parts = _parts(*_BY_PART.findall(source))
    return frozenset([*(f".{name}" for name in classes), *(f"#{name}" for name in ids), *parts])


def names_in_rules(css: str) -> frozenset[str]:
    """The labels in the rules that could hide text, write it or change its meaning."""
    rules = (piece.rpartition("{") for piece in css.split("}"))
    selectors = " ".join(selector for selector, _, body in rules if _CHANGES_TEXT.search(body))
    selectors = _DIGITS.sub("", selectors)
    return frozenset([*_SELECTOR.findall(selectors), *_parts(*_BY_PART.findall(selectors))])


def _parts(*names: str) -> list[str]:
    """The words by which a selector such as `[class*=price]` finds these names."""
    return [f"*{part}" for name in names for part in _PART.findall(name)]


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
