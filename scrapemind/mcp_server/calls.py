"""What the tools share: their arguments, and the way from a call to its result."""

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable
from datetime import date
from typing import Annotated, NamedTuple

import anyio.to_thread
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field

import scrapemind
from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.presentation.records import Record, failure, record
from scrapemind.progress import Progress, Step

Question = Annotated[str, Field(description="One question that makes sense on its own.")]
Urls = Annotated[str | list[str] | None, Field(description="A web page's URL, or several.")]
SiteName = Annotated[str, Field(description="The name of a crawled site, in place of `url`.")]
UnderPath = Annotated[str, Field(description="With `site`: only the pages under this path.")]
AsOf = Annotated[date | None, Field(description="Use the version that was stored on this day.")]


class Tool(NamedTuple):
    call: Callable[..., Awaitable[CallToolResult]]
    """Its name, docstring and annotations are what the client's model reads."""
    read_only: bool = True


def target_of(
    url: str | list[str] | None, site: str, path: str
) -> "str | list[str] | scrapemind.Site":
    if bool(url) == bool(site) or (path and not site):
        raise UsageError("Give either `url`, or `site` with an optional `path`.")
    return url or scrapemind.Site(site, path=path)


async def run(
    work: Callable[[Progress], object], context: Context, like: Record | None = None
) -> CallToolResult:
    """Do blocking work on a thread, telling the client how it goes: a model may be downloading."""
    loop, steps = asyncio.get_running_loop(), itertools.count(1)

    def progress(step: Step) -> None:
        if not finished.is_set():
            report = context.report_progress(next(steps), message=step.detail)
            asyncio.run_coroutine_threadsafe(report, loop)

    finished = asyncio.Event()
    try:
        result = record(await anyio.to_thread.run_sync(work, progress, abandon_on_cancel=True))
    except ScrapeMindError as error:
        result = failure(str(error), like)
    finally:
        finished.set()
    return CallToolResult(
        content=[TextContent(type="text", text=json.dumps(result, ensure_ascii=False))],
        structured_content=result,
        is_error=result.get("status") == "error",
    )
