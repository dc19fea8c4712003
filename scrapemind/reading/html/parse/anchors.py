"""Choose, among the ids that precede a line, the one that is worth linking to."""

import re

from scrapemind.reading.html.parse.layout import HEADINGS, Attributes

_RANKS = {
    **dict.fromkeys((*HEADINGS, "dt", "summary"), 4),
    **dict.fromkeys(("section", "details"), 3),
    **dict.fromkeys(("a", "span", "article", "table", "figure", "li", "p", "aside", "pre"), 2),
    "div": 1,
}
# Frameworks make these up anew for each request, or give them to the page as a whole.
_USELESS = re.compile(
    r"^[:«]|:[rR]\w*:|^[BS]:|^(?:radix|headlessui|react|ember|mui|yui|ext-gen|__)|^_R_|[\s\x00-\x1f\x7f-\x9f]|"
    r"^(?:root|app|page|main|wrapper|container|(?:main-?)?content)$|"
    r"(?=[a-f]{0,7}\d)(?=\d{0,7}[a-f])[\da-f]{8}"
)


class Anchors:
    def __init__(self) -> None:
        self.best, self._rank = "", 0

    def note(self, tag: str, attributes: Attributes, *, in_text: bool) -> None:
        """An id in the midst of running text marks a word, not the block."""
        name = attributes.get("id") or (attributes.get("name") if tag == "a" else None)
        rank = _RANKS.get(tag, 0)
        if not name or not rank or rank < self._rank or (in_text and tag in ("a", "span")):
            return
        if not _USELESS.search(name):
            self.best, self._rank = name, rank

    def take(self) -> str:
        best, self.best, self._rank = self.best, "", 0
        return best
