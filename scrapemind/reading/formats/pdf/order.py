"""The order in which lines are drawn is usually the order of reading. This mends the exceptions."""

from collections import defaultdict
from itertools import groupby, pairwise

from scrapemind.reading.formats import prose
from scrapemind.reading.formats.grids import is_figure
from scrapemind.reading.formats.pdf.geometry import TextLine

Stack = list[TextLine]

_MOST_GUTTERS = 8
_NUMBERED_LINES = 20


def in_reading_order(lines: list[TextLine]) -> list[TextLine]:
    lines = _without_line_numbers(lines)
    for _ in range(_MOST_GUTTERS):
        if not _part_columns(lines):
            break
    return _beside_their_labels(lines)


def _without_line_numbers(lines: list[TextLine]) -> list[TextLine]:
    """As in the margin of a transcript."""
    if sum(map(_is_long, lines)) > 3:
        for _, run in groupby(lines, lambda line: line.text.isdecimal()):
            numbers = list(run)
            counts = all(line.text == str(n) for n, line in enumerate(numbers, 1))
            is_column = numbers[0].y - numbers[-1].y > len(numbers) * numbers[0].size / 2
            if counts and is_column and len(numbers) >= _NUMBERED_LINES:
                return [line for line in lines if line not in numbers]
    return lines


def _is_long(line: TextLine) -> bool:
    has_words = line.text.count(" ") >= 3 or not line.text.isascii()
    return has_words and line.right - line.left > 9 * line.size


def _part_columns(lines: list[TextLine]) -> bool:
    """Put one after the other two columns of prose that were drawn straight across the page."""
    crossings: list[list[int]] = []
    for n, (left, right) in enumerate(pairwise(lines)):
        is_across = left.right < right.left and abs(left.y - right.y) < 1.2 * left.size
        is_row = right.rules.top - right.rules.bottom < 4 * right.size
        if is_across and _is_long(left) and _is_long(right) and not is_row:
            for group in crossings[-_MOST_GUTTERS:]:
                if (
                    n - group[-1] < 16
                    and abs(lines[group[-1] + 1].left - right.left) < 2 * left.size
                ):
                    group.append(n)
                    break
            else:
                crossings.append([n])
    for group in crossings:
        lefts, rights = [lines[n] for n in group], [lines[n + 1] for n in group]
        if len(group) > 2 and _flows(lefts) and _flows(rights):
            _sort_by_side(lines, group[0], group[-1] + 2, min(line.left for line in rights) - 1)
            return True
    return False


def _flows(column: list[TextLine]) -> bool:
    """Lines of prose are full, and most carry on a sentence. A table's cells start afresh."""
    width = max(line.right - line.left for line in column)
    running_on = sum(
        above.right - above.left > 0.75 * width
        and not prose.SENTENCE_END.search(above.text)
        and line.text[0].isalpha()
        and not line.text[0].isupper()
        for above, line in pairwise(column)
    )
    return running_on >= 0.4 * (len(column) - 1)


def _sort_by_side(lines: list[TextLine], start: int, end: int, gutter: float) -> None:
    def spans(line: TextLine) -> bool:
        return line.left < gutter < line.right

    def belongs(line: TextLine, neighbour: TextLine) -> bool:
        return not spans(line) and abs(line.y - neighbour.y) < 2.5 * neighbour.size

    while start and belongs(lines[start - 1], lines[start]):
        start -= 1
    while end < len(lines) and belongs(lines[end], lines[end - 1]):
        end += 1
    bands = (
        sorted(band, key=lambda x: x.left > gutter) for _, band in groupby(lines[start:end], spans)
    )
    lines[start:end] = [line for band in bands for line in band]


def _beside_their_labels(lines: list[TextLine]) -> list[TextLine]:
    """A form's values, and a table drawn a column at a time, join the rows that they stand in."""
    stacks = _stacks(lines)
    running = [stack for stack in stacks if _is_prose(stack)]
    first_end = min((max(line.right for line in stack) for stack in running), default=0)
    gutters = [stack[0].left for stack in running if stack[0].left > first_end]
    left_of = _left_neighbours(lines, gutters)
    stacks = _split_into_rows(stacks, left_of)
    heads = {stack[0]: stack for stack in stacks}
    drawn_next = {one[0]: other[0] for one, other in pairwise(stacks)}
    followers: defaultdict[TextLine | None, list[TextLine]] = defaultdict(list)
    for line, stack in heads.items():
        label = left_of.get(line)
        if label not in heads or _is_prose(heads[label]):
            label = None
        elif (other := drawn_next.get(label, line)) is not line:
            # A label beside several rows has its own first cell drawn straight after it.
            has_row = other.left > label.right and left_of.get(other, label) is label
            is_cell = label.text.endswith(":") or (len(stack) < 5 and not _is_prose(stack))
            if not is_cell or (has_row and abs(other.y - label.y) < 10 * label.size):
                label = None
        followers[label].append(line)
    ordered, waiting = [], followers[None][::-1]
    while waiting:
        line = waiting.pop()
        ordered += heads[line]
        waiting += followers[line][::-1]
    return ordered


def _stacks(lines: list[TextLine]) -> list[Stack]:
    """Paragraphs, and cells of several lines."""
    stacks = [lines[:1]] if lines else []
    for above, line, after in zip(lines, lines[1:], lines[2:] + lines[:1], strict=False):
        in_column = is_figure(above.text) or (is_figure(after.text) and after.is_under(line))
        are_values = is_figure(line.text) and in_column and not _is_long(line)
        are_labels = line.text.endswith(":") and not _is_long(line)
        if line.is_under(above) and not (are_values or are_labels or above.text.endswith(":")):
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _is_prose(stack: Stack) -> bool:
    return sum(map(_is_long, stack)) > 1


def _left_neighbours(lines: list[TextLine], gutters: list[float]) -> dict[TextLine, TextLine]:
    rows: list[Stack] = []
    for line in sorted(lines, key=lambda line: line.y):
        if rows and line.y - rows[-1][0].y < 0.5 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return {
        right: left
        for row in rows
        for left, right in pairwise(sorted(row, key=lambda line: line.left))
        if left.right < right.left + right.size
        and not any(left.right < gutter < right.left + 2 * right.size for gutter in gutters)
    }


def _split_into_rows(stacks: list[Stack], left_of: dict[TextLine, TextLine]) -> list[Stack]:
    """A stack with a separate value beside most of its lines is a column, not a cell."""
    labels = {left_of.get(stack[0]) for stack in stacks}
    columns = set()
    for stack in sorted(stacks, key=lambda stack: -stack[0].left):
        if sum(line in labels for line in stack) >= max(3, 0.6 * len(stack)):
            columns.add(stack[0])
            labels.update(map(left_of.get, stack))
    parted = ([[line] for line in stack] if stack[0] in columns else [stack] for stack in stacks)
    return [stack for parts in parted for stack in parts]
