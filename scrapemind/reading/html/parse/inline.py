"""Gather the pieces of one line, and write it twice: as plain text and as Markdown."""

import re
from collections.abc import Callable

from scrapemind.reading.html.parse.layout import LayoutLine

BREAK = "\0"
"""Stands for `<br>` among white space. The parser lets no NUL through."""
LINK, CODE, BOLD, ITALIC, STRUCK, CONTROL = "[", "`", "**", "*", "~~", ""
"""The marks, each named by the Markdown that opens it. A control is a button or the like."""

_Span = tuple[str, int, int, str]
"""A mark, the range of pieces under it, and the Markdown that closes it."""

_UNSEEN = re.compile(
    "[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ufeff\ue000-\uf8ff]"
)
_MAY_BE_MARKUP = re.compile(r"[\\`*\[\]<~_&]").search
_MARKUP = re.compile(r"[\\`*\[\]]|<(?=[A-Za-z/!?]|$)|~(?=~)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BREAKS = re.compile(" ?\0[ \0]*")
_TICKS = re.compile("`+")


def tidy(text: str) -> str:
    """Single spaces, and no characters that a reader cannot see."""
    text = text.strip().replace("\n", " ")
    if "  " in text:
        text = " ".join(text.split())
    if text.isprintable():
        return text
    text = " ".join(_UNSEEN.sub("", text).split())
    return _BREAKS.sub("\n", text).strip() if BREAK in text else text


def straighten(text: str) -> str:
    """Browsers treat these quotation marks as equal when they look for a linked passage."""
    if text.isascii():
        return text
    return text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')


def plain(text: str) -> str:
    """One clean line, from an attribute or other text that has no markup."""
    return straighten(tidy(text.replace(BREAK, " ")))


def escape(text: str) -> str:
    return _MARKUP.sub(_escaped, text) if _MAY_BE_MARKUP(text) else text


def _escaped(match: re.Match[str]) -> str:
    return "\\" + match[0]


def line_of(text: str) -> LayoutLine:
    return LayoutLine(text, escape(text))


def fence(code: str, shortest: int) -> str:
    """More backticks than any run of them in `code`."""
    return "`" * max([shortest, *(len(run) + 1 for run in _TICKS.findall(code))])


class InlineRun:
    """The pieces of the line being read, and the marks that lie over them."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.open: dict[str, tuple[int, str]] = {}
        """By mark: its first piece, and the Markdown that will close it."""
        self._spans: list[_Span] = []

    def begin(self, mark: str, closing: str) -> bool:
        """False if the mark would add nothing here."""
        if mark in self.open or (CODE in self.open and mark != STRUCK):
            return False
        self.open[mark] = (len(self.pieces), closing)
        return True

    def end(self) -> None:
        mark, (start, closing) = self.open.popitem()
        if mark == CODE and self._spans and self._spans[-1][::2] == (CODE, start):
            start = self._spans.pop()[1]  # Markdown cannot write two code spans that touch.
        if start < len(self.pieces):
            self._spans.append((mark, start, len(self.pieces), closing))

    def tail(self) -> str:
        return "".join(self.pieces[-5:])[-24:]

    def take(self) -> LayoutLine:
        """End the line. Marks that are still open carry over to the next."""
        pieces, spans = self.pieces, self._spans
        if self.open:
            for mark, (start, closing) in reversed(self.open.items()):
                spans.append((mark, start, len(pieces), closing))
                self.open[mark] = (0, closing)
        if not spans:
            line = line_of(straighten(tidy("".join(pieces))))
        elif len(spans) == 1 and spans[0][0] == LINK and _is_all(pieces, spans[0]):
            text = straighten(tidy("".join(pieces)))
            line = LayoutLine(text, f"[{escape(text)}{spans[0][3]}", len(text))
        else:
            line = _marked(pieces, spans)
        pieces.clear()
        spans.clear()
        return line


def _is_all(pieces: list[str], span: _Span) -> bool:
    return span[1] == 0 and not "".join(pieces[span[2] :]).strip()


def _marked(pieces: list[str], spans: list[_Span]) -> LayoutLine:
    whole, verbatim = "".join(pieces), [span for span in spans if span[0] == CODE]
    if straighten(whole) != whole:
        pieces = _outside(verbatim, straighten, pieces)
    rich = _outside(verbatim, escape, pieces) if _MAY_BE_MARKUP(whole) else pieces.copy()
    sizes = {LINK: 0, CONTROL: 0, BOLD: 0}
    for mark, start, end, closing in spans:
        words = (pieces[start] if end - start == 1 else "".join(pieces[start:end])).split()
        if not words or not (words[0].isprintable() or tidy("".join(words))):
            continue
        if mark in sizes:
            sizes[mark] += len(" ".join(words))
        elif mark == STRUCK:
            _wrap(pieces, start, end, mark, closing)
        if closing:
            _wrap(rich, start, end, mark, closing)
    text = tidy("".join(pieces))
    bold = sizes[BOLD] > 0 and sizes[BOLD] >= len(text.rstrip(": "))
    return LayoutLine(text, tidy("".join(rich)), min(sizes[LINK] + sizes[CONTROL], len(text)), bold)


def _outside(spans: list[_Span], change: Callable[[str], str], pieces: list[str]) -> list[str]:
    changed: list[str] = []
    for _, start, end, _ in spans:
        changed += map(change, pieces[len(changed) : start])
        changed += pieces[start:end]
    changed += map(change, pieces[len(changed) :])
    return changed


def _wrap(pieces: list[str], start: int, end: int, opening: str, closing: str) -> None:
    """Put marks around some pieces, inside any white space at their edges."""
    whole = pieces[start] if end - start == 1 else "".join(pieces[start:end])
    spaced = whole.replace(BREAK, " ")
    at, size = len(spaced) - len(spaced.lstrip()), len(spaced.strip())
    core = whole[at : at + size]
    if opening == LINK:
        if start and pieces[start - 1].endswith("!"):
            pieces[start - 1] = pieces[start - 1][:-1] + "\\!"  # Or the link would be an image.
    elif opening == CODE:
        if "`" in core:
            opening, closing = f"{fence(core, 1)} ", f" {fence(core, 1)}"
        if BREAK in core:
            rows = filter(None, map(str.strip, core.split(BREAK)))
            core = f"{closing}{BREAK}{opening}".join(rows)
    elif opening != STRUCK and not _can_stress(pieces, start, end, whole, core):
        return
    if end - start > 1:
        pieces[start:end] = [""] * (end - start)
    pieces[end - 1] = f"{whole[:at]}{opening}{core}{closing}{whole[at + size :]}"


def _can_stress(pieces: list[str], start: int, end: int, whole: str, core: str) -> bool:
    """Stars inside a word or number would split it, and next to other stars they misparse."""
    before = pieces[start - 1][-1:] if start and whole[0] == core[0] else ""
    after = pieces[end][:1] if end < len(pieces) and whole[-1] == core[-1] else ""
    return not (before.isalnum() or after.isalnum() or before == "*" or BREAK in whole.strip("\0 "))
