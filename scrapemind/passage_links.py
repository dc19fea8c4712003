"""Links that open a page at a passage."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice, pairwise
from urllib.parse import quote

from scrapemind.page import Anchor
from scrapemind.urls import identity


def place(anchor: str) -> str:
    """Where in a PDF or a recording an anchor is: `page 3`, `1:15`, or else nothing."""
    fragment, label, _ = Anchor.parse(anchor)
    match = re.fullmatch(r"(page|t)=(\d+)", fragment)
    if not match:
        return ""
    if match[1] == "page":
        return f"page {label or match[2]}"
    minutes, seconds = divmod(int(match[2]), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def passage_link(url: str, anchor: str, text: str, earlier: str | None = None) -> str:
    """A link that opens the page at `text`, or at `anchor` if the browser cannot find that.

    `earlier` is all of the page's text before `text`, a block a line. A browser stops at the first
    match, so with it the link names only words that have not yet occurred.
    """
    target = Anchor.parse(anchor)
    address, _, route = identity(target.url or url).partition("#")
    fragment = route or quote(target.fragment, safe="/?:@!$&'*+,;=%")
    if not place(anchor) and (directives := _directives(text, earlier)):
        fragment += ":~:" + "&".join(f"text={directive}" for directive in directives)
    return f"{address}#{fragment}" if fragment else address


# What extraction adds or rewrites, and so may not stand on the page: fences, list and heading
# marks, the borders of cells and fields, and any word with a note, an exponent or a quotation mark.
# Wide spaces in code would have to match exactly.
_NOT_VERBATIM = re.compile(
    r"""^```.*|^ *(?:[-*]|\#+|\w{1,4}[.)]) |\n|\| | \|$| · |---|~~|\t|  +"""
    r"""|(?<![^\s~])\S{0,80}(?:[\^"'\\]|_[\d({]|\[[^\]\n]{0,200}\])\S*""",
    re.MULTILINE,
)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
# Where a phrase may end with no space: at a stop, or after kanji, since no match runs on past ruby.
_PHRASE_END = re.compile("(?<=[\u3001\u3002\uff0c])|(?<=[\u3400-\u9fff])(?=[\u3040-\u30ff])")
_ACCENT = re.compile("[\u0300-\u036f\u3099\u309a]")
_EDGE_WORDS = 5
_SIZES = (_EDGE_WORDS, 10, 20, 40)
_PHRASE_BYTES = 12
_SPARES = 4
_RUNS_TRIED = 12

_Run = list[str]
"""Words that follow each other in one block. A browser looks for each term within a block."""
_IsNew = Callable[[_Run], bool]


def _directives(text: str, earlier: str | None) -> list[str]:
    """The whole passage, and then spare phrases of it. The browser goes to the first it finds.

    The spares are for where our text is not the page's: a picture's alt text, ruby, or a space
    that we put between two elements.
    """
    runs = _runs(text)
    if earlier is None:  # A lone word at the start would likely match too early.
        runs = list(dropwhile(lambda run: len(run) == 1 and len(run[0]) < 12, runs)) or runs
        return [_range(runs, _EDGE_WORDS)] if runs else []
    seen = _folded(earlier)

    def is_new(words: _Run) -> bool:
        return _folded(" ".join(words)) not in seen

    whole = islice(_ranges(runs, _runs(earlier[-400:]), is_new), 2)
    spares = islice(_phrases(runs[:_RUNS_TRIED], is_new), _SPARES)
    return list(dict.fromkeys([*whole, *spares]))


def _ranges(runs: list[_Run], before: list[_Run], is_new: _IsNew) -> Iterator[str]:
    """From a start that is new, if need be with the words before it, to the passage's end."""
    for index, run in enumerate(runs[:_RUNS_TRIED]):
        lead = (before[-1:] + runs[:index] or [[]])[-1]
        size = next((size for size in _SIZES if is_new(run[:size])), 0)
        if size and _is_telling(run):
            yield _range(runs[index:], size)
            return
        start = run[:_EDGE_WORDS]
        prefix = next((lead[-size:] for size in _SIZES if is_new(lead[-size:] + start)), None)
        if prefix:
            yield f"{_term(prefix)}-,{_range(runs[index:], _EDGE_WORDS)}"


def _range(runs: list[_Run], size: int) -> str:
    if len(runs) == 1 and len(runs[0]) <= size + _EDGE_WORDS:
        return _term(runs[0])
    return f"{_term(runs[0][:size])},{_term(runs[-1][-_EDGE_WORDS:])}"


def _phrases(runs: list[_Run], is_new: _IsNew) -> Iterator[str]:
    """Short stretches that are new, from the start of the passage on."""
    for run in runs:
        for clause in _PHRASE_END.split(" ".join(run[: _SIZES[-1]])):
            phrase: _Run = []
            for word in clause.split():
                phrase = [*phrase[1 - _EDGE_WORDS :], word]
                if _is_telling(phrase) and is_new(phrase):
                    yield _term(phrase)
                    phrase = []
    # A short passage may have none that is free of our spaces, so try it without each of them.
    for one, other in pairwise(runs[0][:_EDGE_WORDS] if runs else []):
        if is_new([one, other]):
            yield _term([one + other])
    yield from (_term(run[:_EDGE_WORDS]) for run in runs if is_new(run[:_EDGE_WORDS]))


def _is_telling(words: _Run) -> bool:
    """Anything shorter may also stand in a menu, or other text that extraction left out."""
    return len(" ".join(words).encode()) >= _PHRASE_BYTES


def _runs(text: str) -> list[_Run]:
    return [run.split() for run in _NOT_VERBATIM.split(text) if re.search(r"\w\w", run)]


def _folded(text: str) -> str:
    """Its words between spaces, without the case and accents that a browser's search ignores."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return f" {' '.join(_WORD.findall(plain))} "


def _term(words: _Run) -> str:
    return quote(" ".join(words), safe="").replace("-", "%2D")
