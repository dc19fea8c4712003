"""The tool `table`."""

from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

import scrapemind
from scrapemind.errors import UsageError
from scrapemind.mcp_server.calls import (
    Tool,
    run,
)
from scrapemind.presentation.cells import present_cell
from scrapemind.progress import Progress
from scrapemind.settings import Settings

MAX_CELLS = 50

_QUOTE_CHARS = 400


def tools(settings: Settings) -> list[Tool]:
    async def table(
        context: Context,
        urls: Annotated[str | list[str], Field(description="Web pages, a row each.")],
        questions: Annotated[str | list[str], Field(description="A column each.")],
    ) -> CallToolResult:
        """Put the same questions to several pages, for at most 50 cells. A cell has its `status`
        as from `ask`, the answer in a few `words`, the start of its `quote`, and a `link` to it.
        `ask` gives any of them in full."""

        def work(progress: Progress) -> object:
            down, across = (1 if isinstance(one, str) else len(one) for one in (urls, questions))
            if down * across > MAX_CELLS:
                raise UsageError(f"Ask for at most {MAX_CELLS} cells in one call.")
            rows = scrapemind.table(urls, questions, settings=settings, progress=progress)
            return {"rows": [{"url": r.url, "cells": list(map(_cell, r.cells))} for r in rows]}

        return await run(work, context)

    return [Tool(table)]


def _cell(answer: "scrapemind.Answer") -> dict[str, str]:
    cell = present_cell(answer)
    quote = cell.quote[:_QUOTE_CHARS] + "…" * (len(cell.quote) > _QUOTE_CHARS)
    return {"question": answer.question, "status": answer.status, **cell._asdict(), "quote": quote}
