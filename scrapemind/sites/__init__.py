"""Many pages as one site: crawling it within a scope, and keeping it fresh."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapemind.sites.crawling import crawl, scope_toml
    from scrapemind.sites.records import decisions
    from scrapemind.sites.refreshing import refresh, watch
    from scrapemind.sites.summary import CrawlSummary, Decision

__all__ = ["CrawlSummary", "Decision", "crawl", "decisions", "refresh", "scope_toml", "watch"]

_HOMES = {
    "CrawlSummary": "summary",
    "Decision": "summary",
    "crawl": "crawling",
    "decisions": "records",
    "refresh": "refreshing",
    "scope_toml": "crawling",
    "watch": "refreshing",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker loads only what it runs."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
