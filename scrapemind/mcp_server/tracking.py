"""The tools `track` and `changes`."""

from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

import scrapemind
from scrapemind.mcp_server.calls import (
    Question,
    SiteName,
    Tool,
    UnderPath,
    run,
    target_of,
)
from scrapemind.progress import Progress
from scrapemind.settings import Settings


def tools(settings: Settings) -> list[Tool]:
    async def track(
        context: Context,
        question: Question,
        url: Annotated[str, Field(description="A web page's URL.")] = "",
        site: SiteName = "",
        path: UnderPath = "",
    ) -> CallToolResult:
        """Answer a question and keep it, so that `changes` tells when its answer changes."""

        def work(progress: Progress) -> object:
            target = target_of(url, site, path)
            one = target if isinstance(target, scrapemind.Site) else url
            return scrapemind.track(one, question, settings=settings, progress=progress)

        return await run(work, context)

    async def changes(context: Context) -> CallToolResult:
        """Read the tracked pages again. `changes` has each answer `before` and `after`, and is
        told only once, so pass it on to the user. `unchecked` has those that could not be read."""
        return await run(
            lambda progress: scrapemind.changes(settings=settings, progress=progress), context
        )

    return [Tool(track, read_only=False), Tool(changes, read_only=False)]
