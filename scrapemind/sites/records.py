"""Looking up what is on record about a site."""

from datetime import UTC, datetime

from scrapemind.errors import UsageError
from scrapemind.settings import Settings
from scrapemind.sites.scope.definition import Scope, parse_scope
from scrapemind.sites.summary import Decision
from scrapemind.store import Collection, Store
from scrapemind.store.crawls import Entry, Profile, SiteRecord
from scrapemind.urls import redact


def stored_scope(store: Store, name: str) -> Scope | None:
    site = next(store.crawl_tables(Collection.site(name)).load(SiteRecord), None)
    return parse_scope(site.scope, f"The scope of {name}") if site else None


def site_named(store: Store, name: str) -> Collection:
    if store.find(site := Collection.site(name)):
        return site
    known = [collection.name for collection in store.collections() if collection.kind == "site"]
    advice = f"The sites are {', '.join(known[:20])}" if known else "Crawl one first"
    raise UsageError(f"There is no site named {redact(name)!r}. {advice}.")


def is_unfinished(name: str, *, settings: Settings | None = None) -> bool:
    """Whether a site's crawl is still going, or ended early. A refresh finishes it."""
    with Store(settings) as store:
        return bool(store.crawl_tables(site_named(store, name)).unfinished_crawl())


def decisions(
    name: str, *, failed: bool = False, settings: Settings | None = None
) -> list[Decision]:
    """What became of each URL that a site's crawls met; or only of those that `failed`."""
    with Store(settings) as store:
        tables = store.crawl_tables(site_named(store, name))
        with store.reading():
            entries = [entry for entry in tables.load(Entry) if entry.failed or not failed]
            keepers = {page.url: page.similar_to for page in tables.load(Profile) if page.duplicate}
    return [_decision(entry, keepers.get(entry.url)) for entry in entries]


def _decision(entry: Entry, keeper: str | None) -> Decision:
    return Decision(
        url=entry.url,
        status="duplicate" if keeper and entry.state == "stored" else entry.state,
        rule=entry.rule,
        reason=entry.reason,
        at=datetime.fromtimestamp(entry.checked_at or entry.found_at, UTC),
        canonical=keeper or entry.leads_to or entry.url,
        http_status=entry.http_status,
        content_hash=entry.content_hash,
        access=entry.access,
        licence=entry.licence,
    )
