"""A tracked question as it is kept in the store."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from scrapemind.freshness.targets import is_barred
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store
from scrapemind.store.tracked import TrackedRow, tracked_tables
from scrapemind.tracking.judging import Baseline
from scrapemind.tracking.results import Tracked

_HOW_TO_READ = ("render", "selector", "ocr", "transcribe")


@dataclass(frozen=True, slots=True, kw_only=True)
class TrackedState:
    baseline: Baseline
    content: str
    """Names the stored content that was last judged."""
    reading: dict[str, Any]
    """The settings with which the page is read again. Credentials are never among them."""
    public: bool
    needs_credentials: bool
    checked_at: datetime
    problem: str = ""


class TrackedEntry(NamedTuple):
    row: TrackedRow
    state: TrackedState

    @property
    def summary(self) -> Tracked:
        collection, state = self.row.collection, self.state
        return Tracked(
            id=self.row.id,
            url=collection.name if collection.kind == "page" else "",
            site=collection.name if collection.kind == "site" else "",
            question=self.row.question,
            answer=state.baseline.answer,
            checked_at=state.checked_at,
            problem=state.problem,
            needs_credentials=state.needs_credentials,
        )


def entries(store: Store) -> list[TrackedEntry]:
    """Those that these settings may see."""
    rows = tracked_tables(store).rows()
    every = (TrackedEntry(row, msgspec.json.decode(row.state, type=TrackedState)) for row in rows)
    return [entry for entry in every if entry.state.public or not is_barred(store.settings)]


def way_of_reading(settings: Settings) -> dict[str, Any]:
    """A URL that came from someone else stays barred from private addresses, whoever checks it."""
    given = {name: getattr(settings, name) for name in _HOW_TO_READ}
    chosen = {k: v for k, v in given.items() if v != Settings.model_fields[k].default}
    return chosen | ({"foreign_urls": True} if is_barred(settings) else {})


def content_of(store: Store, collection: Collection) -> str:
    """Differs whenever an answer might. Empty if the page is gone."""
    if collection.kind == "site":
        return str(store.revision(collection))
    copy = store.page_info(collection)
    return copy.content_hash if copy else ""
