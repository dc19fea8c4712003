"""The kept versions of a page, and what changed between them."""

from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Literal

from scrapemind.settings import Settings
from scrapemind.store.collection import VERSIONS, Collection
from scrapemind.store.copies import read_page
from scrapemind.store.crawls import CrawlRun
from scrapemind.store.database import Database
from scrapemind.store.store import Store
from scrapemind.store.upkeep.changes import diff
from scrapemind.store.upkeep.naming import nothing_stored, pages_named


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """One state of a page's content."""

    url: str
    site: str
    """The site that holds it; empty if the page was asked about on its own."""
    title: str
    content_hash: str
    since: datetime
    """When it was first seen."""
    fetched_at: datetime
    """When it was last seen."""
    until: datetime | None
    """When it stopped answering; None for the current version."""
    retired: str
    """Why nothing took its place, if the page is out of service."""
    added: int
    removed: int
    diff: str
    """Lines that begin `-` or `+`, under `@@` and their heading. Empty for the oldest version."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PageEvent:
    """The last thing that happened to a page of a site."""

    url: str
    event: Literal["crawled", "new", "changed", "removed"]
    """`crawled` if it is as the site's first crawl found it."""
    at: datetime


def history(url: str, *, settings: Settings | None = None) -> list[Version]:
    """A page's versions, newest first. Each site or owner that holds it has a run of its own."""
    with Store(settings) as store, store.db.reading():
        if not (pages := pages_named(store.db, url)):
            raise nothing_stored(url)
        return [version for page in pages for version in _versions(store.db, page)[::-1]]


def site_history(name: str, *, settings: Settings | None = None) -> list[PageEvent]:
    """Every page that a site holds or has held, the latest event first."""
    with Store(settings) as store:
        site = Collection.site(name)
        runs = store.crawl_tables(site).load(CrawlRun)
        ends = [run.finished_at for run in runs if run.finished_at and not run.summary["stopped"]]
        rows = store.db.rows(
            f"""SELECT url, retired, count(*), max(iif(retired IS NULL, since, until)) AS at
                FROM {VERSIONS} WHERE g.collection = ? AND since IS NOT NULL
                GROUP BY g.id ORDER BY at DESC, url""",
            (store.find(site),),
        )
    return [_event(*row, first_crawled=min(ends, default=inf)) for row in rows]


def _event(url: str, retired: str, versions: int, when: str, *, first_crawled: float) -> PageEvent:
    at = datetime.fromisoformat(when)
    if retired or versions > 1:
        return PageEvent(url=url, event="removed" if retired else "changed", at=at)
    return PageEvent(url=url, event="new" if at.timestamp() > first_crawled else "crawled", at=at)


def _versions(db: Database, row: int) -> list[Version]:
    site, retired = db.row(
        """SELECT iif(kind = 'site', name, ''), coalesce(retired, '')
           FROM pages g JOIN collections c ON c.id = collection WHERE g.id = ?""",
        (row,),
    )
    rows = db.rows(
        "SELECT id, since, until FROM versions WHERE page = ? AND since IS NOT NULL ORDER BY id",
        (row,),
    )
    versions, before = [], None
    for version, since, until in rows:
        page = read_page(db, version)
        lines: list[str] = diff(before, page) if before else []
        versions.append(
            Version(
                url=page.url,
                site=site,
                title=page.title,
                content_hash=page.content_hash,
                since=datetime.fromisoformat(since),
                fetched_at=page.fetched_at,
                until=until and datetime.fromisoformat(until),
                retired=retired if version == rows[-1][0] else "",
                added=sum(line[0] == "+" for line in lines),
                removed=sum(line[0] == "-" for line in lines),
                diff="\n".join(lines),
            )
        )
        before = page
    return versions
