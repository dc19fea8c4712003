"""The tools `verify` and `verify_text`."""

from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

import scrapemind
from scrapemind.mcp_server.calls import AsOf, SiteName, Tool, UnderPath, Urls, run, target_of
from scrapemind.presentation.records import Record, record
from scrapemind.presentation.verdicts import blank_verification, differences
from scrapemind.progress import Progress
from scrapemind.settings import Settings

MAX_CLAIMS = 50

_QUOTE_CHARS = 400


def tools(settings: Settings) -> list[Tool]:
    async def verify(
        context: Context,
        claim: Annotated[str, Field(description="One statement that makes sense on its own.")],
        url: Urls = None,
        site: SiteName = "",
        path: UnderPath = "",
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Check a claim against the given pages alone. `status` is `supported` or `contradicted`
        (see `quotes` for the evidence and its links), `not_found` (the pages were read and do not
        speak to it), `undecided` (`message` says why; if sources disagree, `quotes` has both) or
        `unreadable`."""

        def work(progress: Progress) -> object:
            target = target_of(url, site, path)
            result = scrapemind.verify(
                target, claim, as_of=as_of, settings=settings, progress=progress
            )
            return {key: value for key, value in record(result).items() if key != "chunks"}

        return await run(work, context, like=blank_verification(claim))

    async def verify_text(
        context: Context,
        text: Annotated[str, Field(description="A draft, as plain text or Markdown.")],
        url: Urls = None,
        site: SiteName = "",
        path: UnderPath = "",
    ) -> CallToolResult:
        """Check each claim of a draft, for at most 50 claims. With no `url` or `site`, a claim is
        checked against the links in its own sentence or paragraph. Gives `counts`, and for each
        claim its `status` as from `verify` and the start of its `passages` with their links."""

        def work(progress: Progress) -> object:
            target = target_of(url, site, path) if url or site or path else None
            verified = scrapemind.verify_text(
                text, target, max_claims=MAX_CLAIMS, settings=settings, progress=progress
            )
            return {"counts": verified.counts, "claims": list(map(_brief, verified.claims))}

        return await run(work, context)

    return [Tool(verify), Tool(verify_text)]


def _brief(result: "scrapemind.Verification") -> Record:
    quotes = [quote for quote in result.quotes if not quote.context] or result.related[:1]
    return {
        "claim": result.claim,
        "status": result.status,
        "message": f"{differences(result)} {result.message}".strip(),
        "passages": [{"text": quote.text[:_QUOTE_CHARS], "url": quote.url} for quote in quotes],
    }
