"""When each page that was asked about on its own is next to be read."""

import time
from typing import NamedTuple

from scrapemind.freshness import schedule
from scrapemind.page_types import page_type
from scrapemind.store import Collection, PageInfo, Store


class ScheduledPage(NamedTuple):
    due_at: float
    collection: Collection


def by_due_time(store: Store, collections: list[Collection]) -> list[ScheduledPage]:
    found = [(collection, store.page_info(collection)) for collection in collections]
    pages = [ScheduledPage(due_at(store, c, copy), c) for c, copy in found if copy]
    return sorted(pages, key=lambda page: page.due_at)


def due_at(store: Store, collection: Collection, copy: PageInfo) -> float:
    target, read_at = schedule.target(page_type(copy.url), {}), copy.fetched_at.timestamp()
    if max(copy.fetched_at, copy.failed_at or copy.fetched_at).timestamp() > time.time():
        return 0  # It was dated by a wrong clock, so its age is unknown.
    if copy.failed_at:  # The longer it has been failing, the longer it is left.
        failed_at = copy.failed_at.timestamp()
        return failed_at + min(target, max(schedule.FIRST_RETRY, (failed_at - read_at) / 8))
    first_seen, changes = store.changes_seen(collection)
    return read_at + schedule.interval(target, watched=read_at - first_seen, changes=changes)
