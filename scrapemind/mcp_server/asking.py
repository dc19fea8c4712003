"""The tools `ask` and `search`."""

from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

import scrapemind
from scrapemind.mcp_server.calls import (
    AsOf,
    Question,
    SiteName,
    Tool,
    UnderPath,
    Urls,
    run,
    target_of,
)
from scrapemind.presentation.records import blank_answer, without_chunks
from scrapemind.progress import Progress
from scrapemind.settings import Settings


def tools(settings: Settings) -> list[Tool]:
    async def ask(
        context: Context,
        question: Question,
        url: Urls = None,
        site: SiteName = "",
        path: UnderPath = "",
        as_of: AsOf = None,
        chunks: Annotated[bool, Field(description="Also give the 4 chunks searched.")] = False,
    ) -> CallToolResult:
        """Answer a question from the given pages alone. `status` is `answered` (see `answer`,
        `value`, `yes_no`, `count`, and `quotes` for the evidence and its links), `not_found` (the
        page was read and this was not found), `undecided` (`related` may hold the answer,
        unconfirmed) or `unreadable`."""

        def work(progress: Progress) -> object:
            target = target_of(url, site, path)
            answer = scrapemind.ask(
                target, question, as_of=as_of, settings=settings, progress=progress
            )
            return answer if chunks else without_chunks(answer)

        return await run(work, context, like=blank_answer(question))

    async def search(
        context: Context,
        question: Question,
        url: Urls = None,
        site: SiteName = "",
        path: UnderPath = "",
        as_of: AsOf = None,
    ) -> CallToolResult:
        """The 4 chunks of the given pages that bear most on a question, best first. They are the
        closest there are, whether or not they hold the answer."""

        def work(progress: Progress) -> object:
            target = target_of(url, site, path)
            chunks = scrapemind.search(
                target, question, as_of=as_of, settings=settings, progress=progress
            )
            return {"chunks": chunks}

        return await run(work, context)

    return [Tool(ask), Tool(search)]
