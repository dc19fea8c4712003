"""WebVTT and SRT captions, and any other timed speech, as sentences that know their time."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from scrapemind.page import Block, Document
from scrapemind.reading.formats import prose

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_LONG_PAUSE = 5
_LONGEST_PARAGRAPH = 30


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def read_captions(text: str, _url: str = "") -> Document:
    return Document(blocks=transcript(_without_repeats(_cue_lines(text))))


def transcript(cues: Iterable[Cue]) -> list[Block]:
    """Cues cut sentences anywhere, so they are joined up to a sentence's end or a pause."""
    runs: list[list[Cue]] = []
    for cue in cues:
        if runs and _continues(runs[-1], cue):
            runs[-1].append(cue._replace(text=prose.gap(runs[-1][-1].text, cue.text) + cue.text))
        else:
            runs.append([cue])
    return [
        Block("paragraph", "".join(cue.text for cue in run), anchor=f"t={int(run[0].start)}")
        for run in runs
    ]


def _continues(run: list[Cue], cue: Cue) -> bool:
    return cue.start == run[-1].start or (
        not prose.SENTENCE_END.search(run[-1].text)
        and cue.start - run[-1].end < _LONG_PAUSE
        and 0 <= cue.start - run[0].start < _LONGEST_PARAGRAPH
    )


def _cue_lines(text: str) -> Iterator[Cue]:
    """Each line of speech. Headers, notes, styles and cue numbers lie outside any cue."""
    lines = text.splitlines()
    times: tuple[float, float] | None = None
    spoken = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if timing := _TIMING.match(line):
            parts = timing.groups("0")
            times, spoken = (_seconds(*parts[:4]), _seconds(*parts[4:])), False
        elif not line.strip():
            times = None if spoken else times
        elif times and not (_TIMING.match(following) and (line.strip().isdigit() or not spoken)):
            spoken = True
            if words := prose.tidy(unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", line)))):
                yield Cue(*times, words)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _without_repeats(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Rolling captions show each line again as the next one comes in."""
    last = None
    for cue in cues:
        if not (last and cue.text == last.text and last.start < cue.start <= last.end + 0.1):
            yield cue
        last = cue
