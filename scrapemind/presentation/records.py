"""Results as JSON. The command line's `--json` and the MCP server give these same shapes."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import msgspec

from scrapemind.page import Page

if TYPE_CHECKING:
    from scrapemind.comparing.results import TableRow
    from scrapemind.results import Answer

Record = dict[str, Any]

_LEADING = ("url", "final_url", "status", "reason", "http_status", "title")
_IN_A_CELL = ("question", "status", "value", "yes_no", "count", "answer", "message", "quotes")
_INTERNAL = ("blocks", "nofollow", "actions", "retry_after")


def record(result: object) -> Record:
    """Any result of the library, in JSON's own types."""
    if isinstance(result, Page):
        names = [*_LEADING, *(field.name for field in fields(Page)), "content_hash", "markdown"]
        result = {name: getattr(result, name) for name in names if name not in _INTERNAL}
    built: Record = msgspec.to_builtins(result, enc_hook=str)
    return built


def without_chunks(answer: "Answer") -> Record:
    """The chunks are most of an answer's size, and its quotes stand without them."""
    return {key: value for key, value in record(answer).items() if key != "chunks"}


def row_record(row: "TableRow") -> Record:
    cells = map(record, row.cells)
    brief = [{key: cell[key] for key in _IN_A_CELL} for cell in cells]
    return {"url": row.url, "title": row.title, "cells": brief}


def failure(message: str, like: Record | None = None) -> Record:
    """A failure, with every key of the result that it stands in for, so scripts can index it."""
    return (like or {}) | {"status": "error", "message": message}


def blank_answer(question: str) -> Record:
    from scrapemind.results import Answer

    return record(Answer(status="undecided", question=question))
