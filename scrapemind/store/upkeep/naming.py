"""Which stored pages a person means by a URL, however they typed it."""

import json
import os
from pathlib import Path

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.store.collection import VERSIONS, Collection
from scrapemind.store.database import Database
from scrapemind.store.store import FOUND_GONE, Store


def locate(store: Store, typed: str) -> tuple[Collection, str]:
    """A site by its name, with no URL; else where a page's most recently read copy is.

    A copy does not count if that page was found gone, or taken out of service, after it was read.
    """
    if site := store.find(Collection.site(typed)):
        name = store.db.value("SELECT name FROM collections WHERE id = ?", (site,))
        return Collection.site(name), ""
    if not (pages := pages_named(store.db, typed)):
        raise nothing_stored(typed)
    row = store.db.row(
        f"""SELECT kind, name, owner, url FROM {VERSIONS} JOIN collections c ON c.id = g.collection
            WHERE g.id IN (SELECT value FROM json_each(?1)) AND since IS NOT NULL AND until IS NULL
                AND failed_reason IS NOT ?2 AND NOT EXISTS (
                    SELECT 1 FROM pages p JOIN versions w ON w.page = p.id
                    JOIN collections d ON d.id = p.collection
                    WHERE p.id IN (SELECT value FROM json_each(?1)) AND p.retired IS NOT NULL
                        AND p.url = g.url AND d.owner = c.owner AND w.until > v.fetched_at)
            ORDER BY fetched_at DESC, g.id""",
        (json.dumps(pages), FOUND_GONE),
    )
    if not row:
        raise UsageError(
            f"No version of {urls.redact(typed)!r} is in service: it is gone, or was never indexed "
            "to the end. Ask about it to read it again; `scrapemind history` shows what it said."
        )
    collection = Collection(*row[:3])
    store.find(collection)  # Chunks made another way are made again now, outside any snapshot.
    return collection, row[3]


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


def twins_of(db: Database, pages: list[int]) -> tuple[list[int], list[str]]:
    """The other pages with the content of these.

    First the ids of those whose URL is another spelling, such as `/docs/index.html` for `/docs/`,
    which a person takes for the same page. Then the URLs of the rest.
    """
    named = "(SELECT value FROM json_each(?1))"
    twins = db.rows(
        f"""SELECT id, url, retired FROM pages WHERE id NOT IN {named} AND (
                behind IN {named} OR id IN (SELECT behind FROM pages WHERE id IN {named})
                OR id IN (SELECT page FROM versions WHERE content_hash IN (
                    SELECT content_hash FROM versions WHERE page IN {named})))""",
        (json.dumps(pages),),
    )
    own = db.column(f"SELECT url FROM pages WHERE id IN {named}", (json.dumps(pages),))
    spelt = {spelling for url in own for spelling in urls.spellings(url)}
    same = {page for page, url, _ in twins if not spelt.isdisjoint(urls.spellings(url))}
    others = {url for page, url, retired in twins if page not in same and not retired}
    return sorted(same), sorted(others)


def nothing_stored(typed: str) -> UsageError:
    return UsageError(
        f"Nothing is stored under {urls.redact(typed)[:200]!r}. "
        "Run `scrapemind list` to see what is."
    )


def _spellings(typed: str) -> list[list[str]]:
    """The URL itself, then its near spellings."""
    try:
        url = urls.stored_name(urls.from_user(typed))
    except UsageError:  # It may be a file that has been deleted since.
        path = os.path.expanduser(typed.strip().replace("\0", ""))  # noqa: PTH111
        return [[path, Path(path).resolve().as_uri()]]
    scheme, _, rest = url.partition("://")
    schemes = [scheme] if "://" in typed or scheme == "file" else ["https", "http"]
    return [[url], [f"{one}://{rest.rstrip('/')}{end}" for one in schemes for end in ("", "/")]]
