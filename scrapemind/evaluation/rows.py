"""Read questions or claims from CSV, JSON lines or a JSON array. A bad row spoils only itself."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from scrapemind.errors import UsageError
from scrapemind.text.files import text_of

_TITLE_LINES = 30
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # Around a file that was copied from a chat.
_NO_RECORD = re.compile(r"\s*(?:[\[\]]?\s*|(?:#|//).*)")
_COLUMNS = {
    spelling: spellings[0]
    for spellings in (
        ("question", "questions", "query"),
        ("claim", "claims", "statement"),
        ("url", "urls", "link"),
        ("site",),
        ("answer", "answers", "expected", "expectedanswer"),
        ("evidence",),
        ("also",),
        ("never",),
        ("value",),
        ("kind",),
    )
    for spelling in spellings
}
_UNANSWERABLE = ("notfound", "unanswerable")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    question: str
    urls: list[str]
    site: str = ""
    answers: list[str] | None = None
    """Any one is right. Empty if the page holds no answer; None if the file does not say."""
    evidence: str = ""
    also: list[str] = field(default_factory=list)
    never: list[str] = field(default_factory=list)
    value: str = ""
    kind: str = ""


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    question: str
    message: str


def read_rows(file: Path | bytes, asked: str = "question") -> list[Row | BadRow]:
    """Every row that is not empty, in order. Raises `UsageError` if the whole file is wrong.

    `asked` is the column that fills each row's `question`: that of the name, or `claim`.
    """
    text = _FENCE.sub("", text_of(file))
    if not re.match(r"\s*[\[{]", text) and not re.search(r'^\s*\{\s*"', text, re.MULTILINE):
        rows = list(_from_csv(text, asked)) if text.strip() else []
    else:
        rows = list(_from_json(text, asked))
    if not rows:
        raise UsageError(f"The file holds no {asked}s. Write one on each line.")
    return rows


def _from_json(text: str, asked: str) -> Iterator[Row | BadRow]:
    """The records of an array have no lines of their own, so they are numbered instead."""
    whole = _json(text)
    if isinstance(whole, list | dict):
        records = list(enumerate(whole if isinstance(whole, list) else [whole], start=1))
    else:
        lines = enumerate(text.split("\n"), start=1)
        records = [
            (n, _json(line.strip().rstrip(",")))
            for n, line in lines
            if not _NO_RECORD.fullmatch(line)
        ]
    for line, record in records:
        if isinstance(record, dict):
            yield _row(line, record.items(), asked)
        else:
            example = f'{{"url": "…", "{asked}": "…"}}'
            yield BadRow(line, "", f"Line {line} is not a JSON object. Write it as {example}.")


def _json(text: str) -> object:
    try:
        return json.loads(text, parse_float=str, parse_int=str)  # Version 3.10 is not 3.1.
    except (ValueError, RecursionError):
        return None


def _from_csv(text: str, asked: str) -> Iterator[Row | BadRow]:
    lines = io.StringIO(text).readlines()
    above, delimiter, names = _header(lines, asked)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)
    line = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                advice = f"Put quotation marks around a cell that holds “{delimiter}”."
                yield BadRow(line, "", f"Line {line} has more cells than the header. {advice}")
            elif sum(cell.count("\n") and cell.count(delimiter) for cell in cells) >= len(names):
                yield BadRow(line, "", f"Line {line} opens a quotation mark that is not closed.")
            elif any(cell.strip() for cell in cells) and list(map(_column, cells)) != names:
                yield _row(line, zip(names, cells + [""] * len(names), strict=False), asked)
            line = above + reader.line_num + 1
    except csv.Error as error:
        yield BadRow(line, "", f"Line {line} is not CSV ({error}). Check its quotation marks.")


def _header(lines: list[str], asked: str) -> tuple[int, str, list[str]]:
    """The number of lines down to the header, its delimiter, and the columns that it names."""
    for number, line in enumerate(islice(lines, _TITLE_LINES), start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter))
            names = [_column(cell) for cell in cells]
            if asked in names and {"url", "site"}.intersection(names):
                return number, delimiter, names
    raise UsageError(
        f"The file has no header row that names a “{asked}” column and a “url” or “site” column. "
        "Add one, or write JSON lines."
    )


def _column(name: str) -> str:
    return _COLUMNS.get(_letters(name), "")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _row(line: int, record: Iterable[tuple[str, object]], asked: str) -> Row | BadRow:
    values: dict[str, list[str]] = {}
    for name, value in record:
        if not (column := _column(name)):
            continue
        if any(isinstance(item, dict | list) for item in _listed(value)):
            return BadRow(line, "", f"Line {line} has something other than text as its {column}.")
        texts = _texts(value, column)
        if values.get(column) and texts and column != "url" and values[column] != texts:
            return BadRow(line, "", f"Line {line} gives its {column} twice. Keep one.")
        values[column] = list(dict.fromkeys(values.get(column, []) + texts))
    question, site, evidence, short, kind = (
        " ".join(values.get(c, [])) for c in (asked, "site", "evidence", "value", "kind")
    )
    urls, answers = values.get("url", []), values.get("answer")
    if not question:
        return BadRow(line, "", f"Line {line} has no {asked}. Add one.")
    if bool(urls) == bool(site):
        return BadRow(line, question, f"Line {line} needs either a url or a site. Give one.")
    if answers and _letters(answers[0]) in _UNANSWERABLE:
        answers = []
    also, never = values.get("also", []), values.get("never", [])
    return Row(line, question, urls, site, answers, evidence, also, never, short, kind)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _texts(value: object, column: str) -> list[str]:
    """One cell may hold several URLs, apart by spaces, or several answers, apart by bars."""
    if isinstance(value, str) and column == "url":
        value = re.split(r"\s*[,;|]?\s+(?=https?://)|\s+\|\s+|\n", value)
    elif isinstance(value, str) and column in ("answer", "also", "never"):
        value = value.split("|")
    texts = (str(item).strip() for item in _listed(value) if item is not None)
    return [text for text in texts if text]
