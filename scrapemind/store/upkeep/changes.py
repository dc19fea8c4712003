"""What changed between two versions of a page, line by line.

`difflib` alone takes quadratic time over a long table with many changed rows. So the lines that
stand once in each version are matched first, and it sees only the gaps between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from scrapemind.page import Document

_LONGEST_GAP = 300


def diff(old: Document, new: Document) -> list[str]:
    """Removed and added lines. Each run of them follows a line `@@` that names its heading."""
    (before, old_headings), (after, new_headings) = _lines(old), _lines(new)
    lines = []
    for gone, come in changed_ranges(before, after):
        heading = new_headings[come.start] if come else old_headings[gone.start]
        lines.append(f"@@ {heading}".rstrip())
        lines += [f"-{before[n]}" for n in gone] + [f"+{after[n]}" for n in come]
    return lines


def _lines(document: Document) -> tuple[list[str], list[str]]:
    lines, headings, heading = [f"Title: {document.title}"], [""], ""
    for block in document.blocks:
        marks = ""
        if block.kind == "heading":
            heading, marks = block.text, "#" * block.level + " "
        own = block.caption.splitlines() + (marks + block.text).splitlines()
        lines += own
        headings += [heading] * len(own)
    return lines, headings


def changed_ranges(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    """Each stretch of `old` that differs, with the stretch of `new` that replaces it."""
    for (i, j), (i_end, j_end) in pairwise([(-1, -1), *_anchors(old, new), (len(old), len(new))]):
        i, j = i + 1, j + 1
        while i < i_end and j < j_end and old[i] == new[j]:
            i, j = i + 1, j + 1
        while i < i_end and j < j_end and old[i_end - 1] == new[j_end - 1]:
            i_end, j_end = i_end - 1, j_end - 1
        if max(i_end - i, j_end - j) > _LONGEST_GAP:
            yield range(i, i_end), range(j, j_end)
        elif i < i_end or j < j_end:
            matcher = SequenceMatcher(None, old[i:i_end], new[j:j_end], autojunk=False)
            for kind, a, a_end, b, b_end in matcher.get_opcodes():
                if kind != "equal":
                    yield range(i + a, i + a_end), range(j + b, j + b_end)


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of lines that stand once in each version, in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    place = {line: j for j, line in enumerate(new) if in_new[line] == in_old[line] == 1}
    ends: list[int] = []  # For each length, the lowest place in `new` at which a run ends.
    links: dict[int, tuple[int, int]] = {}
    for i, line in enumerate(old):
        if (j := place.get(line, -1)) >= 0:
            length = bisect_left(ends, j)
            links[j] = i, ends[length - 1] if length else -1
            ends[length : length + 1] = [j]
    run, j = [], ends[-1] if ends else -1
    while j >= 0:
        run.append((links[j][0], j))
        j = links[j][1]
    return run[::-1]
