"""What a question is put to, and which of its pages and versions the question sees."""

import hashlib
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Literal, Self
from urllib.parse import unquote, urlsplit

from scrapemind.store.database import stamp


@dataclass(frozen=True, slots=True)
class Collection:
    """One page that was asked about, named by its URL, or all the pages of a crawled site."""

    kind: Literal["page", "site"]
    name: str
    owner: str = ""
    """A digest of the credentials and headers that a page is read with; empty if there are none.
    Each owner has a copy and a history of their own."""

    @classmethod
    def page(cls, url: str, *, owner: str = "") -> Self:
        return cls("page", url, owner)

    @classmethod
    def site(cls, name: str) -> Self:
        return cls("site", name.strip())

    @property
    def key(self) -> str:
        """Names it on disk and in Chroma. The letter case of a site's name does not count."""
        name = self.name.casefold() if self.kind == "site" else self.name
        if self.owner:
            name += f"\0{self.owner}"
        return f"{self.kind}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:32]}"


@dataclass(frozen=True, slots=True, kw_only=True)
class PageFilter:
    """Keeps a search to some of a site's pages. An empty field keeps all."""

    path: str = ""
    """How the URL's path starts."""
    page_type: str = ""
    language: str = ""
    """A language or a locale, such as `pt` or `pt-BR`."""

    def __bool__(self) -> bool:
        return bool(self.path or self.page_type or self.language)


EVERYTHING = PageFilter()

VERSIONS = "pages g CROSS JOIN versions v ON v.page = g.id"
PASSAGES = f"{VERSIONS} CROSS JOIN passages p ON p.version = v.id"
PASSAGES_FIRST = (
    "passages p CROSS JOIN versions v ON v.id = p.version CROSS JOIN pages g ON g.id = v.page"
)
"""The same join, for a query that starts from a few passages."""


@dataclass(frozen=True, slots=True)
class View:
    """A condition on the joins above that picks at most one version of each page."""

    collection: int
    as_of: date | None = None
    """A moment, or a day, which counts to its end in local time."""
    page_filter: PageFilter = EVERYTHING
    waiting: bool = False
    """Pick the versions that wait for their vectors, and not those in service."""
    duplicates: bool = False
    """Include the pages that are hidden behind another. The past always does."""

    @property
    def where(self) -> str:
        conditions = ["g.collection = :collection", self._when()]
        if not (self.duplicates or self.as_of):
            conditions.append("g.behind IS NULL")
        if self.page_filter:  # A page also stands for its hidden duplicates.
            conditions.append(
                f"""({self._narrowed("g")} OR EXISTS (
                    SELECT 1 FROM pages twin
                    WHERE twin.behind = g.id AND {self._narrowed("twin")}))"""
            )
        return " AND ".join(conditions)

    def values(self, **more: Any) -> dict[str, Any]:
        return more | {
            "collection": self.collection,
            "moment": self.as_of and stamp(_moment(self.as_of)),
            "path": path_of(self.page_filter.path),
            "page_type": self.page_filter.page_type.strip(),
            "language": tag_of(self.page_filter.language),
        }

    def _when(self) -> str:
        if self.waiting:
            return "v.since IS NULL"
        if self.as_of:
            return "v.since <= :moment AND (v.until IS NULL OR v.until > :moment)"
        return "v.since IS NOT NULL AND v.until IS NULL"

    def _narrowed(self, page: str) -> str:
        # `pt` takes in `pt-br`, and `pt-br` takes in a page known only to be `pt`.
        tag = f"coalesce(nullif({page}.locale, ''), v.language)"
        conditions = [
            self.page_filter.path and f"instr({page}.path, :path) = 1",
            self.page_filter.page_type and f"{page}.page_type = :page_type COLLATE NOCASE",
            self.page_filter.language
            and f"""(instr({tag} || '-', :language || '-') = 1 OR v.language = :language
                OR instr(:language, {tag} || '-') = 1)""",
        ]
        return " AND ".join(filter(None, conditions))


def _moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time.max)


def tag_of(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def path_of(url: str) -> str:
    """The path of a URL, or of a path typed with or without its first slash."""
    return "/" + unquote(urlsplit(url).path if "://" in url else url).lstrip("/")
