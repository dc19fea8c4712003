"""JSON, laid out so that each value stands beside its name and its record's other values."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scrapemind.page import Block, Document
from scrapemind.reading import limits
from scrapemind.reading.formats.prose import tidy
from scrapemind.reading.formats.text import read_text
from scrapemind.reading.http.response import ReadError

_RECORD_FIELDS = 30
_LONGEST_NAME = 200
_NAMING_KEYS = ("name", "title", "label", "id")


def read_json(text: str, _url: str = "") -> Document:
    """Numbers keep their spelling. What is not JSON after all is read as text."""
    try:
        value = json.loads(text, parse_float=str, parse_int=str, parse_constant=str, strict=False)
        return Document(blocks=list(_blocks(value, 0)))
    except json.JSONDecodeError:
        return read_text(text)
    except RecursionError:
        raise ReadError(
            "limit", f"The JSON is nested more than {limits.JSON_DEPTH} deep. Try a part of it."
        ) from None


def _blocks(value: Any, depth: int) -> Iterator[Block]:
    """Plain values and small records first, then each larger part under a heading."""
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    sections = []
    for name, member in _members(value):
        fields = list(islice(_fields(member, ""), _RECORD_FIELDS + 1))
        if len(fields) > _RECORD_FIELDS or (name and _is_list_of_records(member)):
            sections.append((name or _name_of(member), member))
        elif text := " · ".join(fields):
            yield Block("record", f"{name}: {text}" if name else text)
    for number, (name, member) in enumerate(sections, 1):
        yield Block("heading", name or f"Item {number}", level=min(depth + 1, 6))
        yield from _blocks(member, depth + 1)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        return ((tidy(key), member) for key, member in value.items())
    return (("", member) for member in (value if isinstance(value, list) else [value]))


def _fields(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    if isinstance(value, dict) and value:
        for name, member in _members(value):
            inner = f"{path[-_LONGEST_NAME:]}.{name}" if path else name
            yield from _fields(member, inner, depth + 1)
    elif _is_list_of_records(value):
        for number, member in enumerate(value, 1):
            yield from _fields(member, f"{path[-_LONGEST_NAME:]}[{number}]", depth + 1)
    else:
        yield f"{path}: {_plain(value)}" if path else _plain(value)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(member, dict | list) for member in value)


def _plain(value: Any) -> str:
    if isinstance(value, list) and value:
        return ", ".join(map(_plain, value))
    return (tidy(value) or '""') if isinstance(value, str) else json.dumps(value)


def _name_of(value: Any) -> str:
    names = (value.get(key) for key in _NAMING_KEYS) if isinstance(value, dict) else ()
    return next((tidy(name)[:_LONGEST_NAME] for name in names if isinstance(name, str)), "")
