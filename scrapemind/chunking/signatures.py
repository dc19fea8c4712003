"""A function's signature as the label of what is said of it."""

import re
from collections.abc import Iterator

from scrapemind.text.tokens import meaning

_SIGNATURE = re.compile(r"((?:\S+ ){0,3}?\S*[\w>\]])\(([^)]*,.*?)(\)[^()]*)?", re.DOTALL)
_SHORT_CHARS = 60


def abridged(label: str, question: str = "") -> str:
    """A long signature with only the parameters that the question names; any other label as it is.

    All that is said of a function would otherwise seem to be about each of its parameters.
    """
    if len(label) <= _SHORT_CHARS or not (match := _SIGNATURE.fullmatch(label)):
        return label
    topic, kept = meaning(question), list[str]()
    for parameter in _parameters(match[2]):
        name = meaning(re.split(r"[=:]", parameter)[0])
        if name and name <= topic:
            kept.append(parameter)
        elif kept[-1:] != ["…"]:
            kept.append("…")
    return f"{match[1]}({', '.join(kept)}{match[3] or ')'}"


def _parameters(text: str) -> Iterator[str]:
    """A comma within brackets or quotes parts nothing."""
    start = depth = 0
    for mark in re.finditer(r"""'[^']*'|"[^"]*"|[][(){},]""", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and depth <= 0:
            yield text[start : mark.start()].strip()
            start = mark.end()
    yield text[start:].strip()
