"""The tools `read` and `sites`."""

from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

import scrapemind
from scrapemind.freshness.targets import is_barred
from scrapemind.mcp_server.calls import (
    Tool,
    run,
)
from scrapemind.presentation.portions import portion
from scrapemind.progress import Progress
from scrapemind.settings import Settings
from scrapemind.store.upkeep.open_sites import open_sites


def tools(settings: Settings) -> list[Tool]:
    async def read(
        context: Context,
        url: Annotated[str, Field(description="A web page's URL.")],
        section: Annotated[str, Field(description="Only the part under this heading.")] = "",
        offset: Annotated[int, Field(ge=0, description="The last result's `next_offset`.")] = 0,
        links: Annotated[bool, Field(description="Give its links in place of its text.")] = False,
    ) -> CallToolResult:
        """The main content of a web page or PDF as Markdown, 20,000 characters at a time.
        `sections` lists its headings, and `next_offset` is null at the end. Unless `status` is
        `ok`, `reason` says what arrived instead. For a long page, prefer `ask` or `search`."""

        def work(progress: Progress) -> object:
            page = scrapemind.read(url, settings=settings, progress=progress)
            return portion(page, section=section, offset=offset, links=links)

        return await run(work, context)

    async def sites(context: Context) -> CallToolResult:
        """The sites that the user has crawled. Give a `name` as `site` to the other tools."""
        public_only = is_barred(settings)
        return await run(
            lambda _: {"sites": open_sites(settings, public_only=public_only)}, context
        )

    return [Tool(read), Tool(sites)]
