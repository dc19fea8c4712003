"""What a crawl or a refresh gives."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal

from scrapemind.page import Page

Stopped = Literal["interrupted", "errors", "vanished"]


@dataclass(slots=True, kw_only=True)
class CrawlSummary:
    """One run over one site. The first group counts this run, the second the site after it."""

    site: str
    fetched: int = 0
    """Pages that were new or had changed."""
    new: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: int = 0
    embedded: int = 0
    """Chunks that were given vectors."""
    rendered: int = 0
    render_seconds: float = 0
    render_aborts: int = 0
    seconds: float = 0
    new_share: float = 0
    """The share of the allowed URLs that the last run did not know."""
    added_urls: list[str] = field(default_factory=list)
    """The pages counted in `new`."""
    changed_urls: list[str] = field(default_factory=list)
    """The other pages counted in `fetched`."""
    removed_urls: list[str] = field(default_factory=list)
    """The pages counted in `removed`."""
    failed_urls: list[str] = field(default_factory=list)
    """The URLs counted in `failed`."""

    pages: int = 0
    """Pages that answer questions."""
    duplicates: int = 0
    """Pages left out because another says all that they say."""
    near_duplicates: int = 0
    allowed: int = 0
    denied: int = 0
    waiting: int = 0
    """Allowed URLs that were never fetched, because the run stopped or the budget was spent."""
    allowed_by_rule: dict[str, int] = field(default_factory=dict)
    denied_by_rule: dict[str, int] = field(default_factory=dict)

    ok: bool = True
    """False if the run stopped early, or if it leaves nothing to answer from."""
    stopped: Stopped | None = None
    """`interrupted`, `errors` or `vanished`."""
    resumed: bool = False
    warnings: list[str] = field(default_factory=list)
    dry_run: bool = False
    planned: list[str] = field(default_factory=list)
    """In a dry run, the URLs that would be taken first, in order."""

    def count(self, change: str, url: str) -> None:
        """Count and name a page that is `new`, `changed`, `unchanged`, `gone` or `failed`."""
        self.fetched += change in ("new", "changed")
        self.new += change == "new"
        self.unchanged += change == "unchanged"
        self.removed += change == "gone"
        self.failed += change == "failed"
        named = {
            "new": self.added_urls,
            "changed": self.changed_urls,
            "gone": self.removed_urls,
            "failed": self.failed_urls,
        }
        named.get(change, []).append(url)

    def for_record(self) -> dict[str, Any]:
        """Without the lists of pages, which would grow with every run and outlive `forget`."""
        return {name: value for name, value in asdict(self).items() if not name.endswith("_urls")}

    def count_render(self, page: Page) -> None:
        self.rendered += page.rendered
        self.render_seconds = round(self.render_seconds + page.render_seconds, 3)
        self.render_aborts += page.render_aborted


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """What became of one URL that a crawl met, and why."""

    url: str
    status: str
    """`stored`, `duplicate`, `waiting`, `denied`, `redirect`, `failed`, `missing` or `gone`."""
    rule: str
    """The rule that allowed or denied it."""
    reason: str
    at: datetime
    canonical: str
    """The URL that answers for this one: itself, the page it duplicates, or where it leads."""
    http_status: int | None
    content_hash: str
    access: str
    licence: str
