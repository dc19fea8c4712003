"""Which stored pages a person means by a URL, however they typed it."""

import json
import os
from pathlib import Path

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.store.database import Database


def pages_named(db: Database, typed: str) -> list[int]:
    """The ids of the page in every collection that holds it, under that URL or a redirect to it."""
    for spellings in _spellings(typed):
        if pages := db.column(
            """SELECT id FROM pages WHERE url IN (SELECT value FROM json_each(?1))
               UNION SELECT page FROM versions v
               WHERE final_url IN (SELECT value FROM json_each(?1))
                   AND id = (SELECT max(id) FROM versions WHERE page = v.page)""",
            (json.dumps(spellings),),
        ):
            return pages
    return []


def nothing_stored(typed: str) -> UsageError:
    return UsageError(
        f"Nothing is stored under {urls.redact(typed)[:200]!r}. "
        "Run `scrapemind list` to see what is."
    )


def _spellings(typed: str) -> list[list[str]]:
    """The URL itself, then its near spellings."""
    try:
        url = urls.identity(urls.from_user(typed))
    except UsageError:  # It may be a file that has been deleted since.
        path = os.path.expanduser(typed.strip().replace("\0", ""))  # noqa: PTH111
        return [[path, Path(path).resolve().as_uri()]]
    scheme, _, rest = url.partition("://")
    schemes = [scheme] if "://" in typed or scheme == "file" else ["https", "http"]
    return [[url], [f"{one}://{rest.rstrip('/')}{end}" for one in schemes for end in ("", "/")]]
