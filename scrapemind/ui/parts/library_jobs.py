"""Jobs on the library. They run one at a time, for all tabs."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import scrapemind
from scrapemind.settings import Settings
from scrapemind.store.upkeep.pages import store_state
from scrapemind.ui import runtime, uploads
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.tab import Tab
from scrapemind.ui.targets import web_url
from scrapemind.ui.views.markup import short

STOPPABLE = ("Crawling", "Refreshing")

_erasures_after: "WeakKeyDictionary[BackgroundJob[Any], int]" = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Archive:
    """An export as a zip file, since the app writes to no folder that is typed into it."""

    name: str
    data: bytes
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Readings:
    """What reading pages did to them, and to the answers that are tracked."""

    summaries: "list[scrapemind.CrawlSummary]"
    reports: "list[scrapemind.ChangeReport]"


def crawl(tab: Tab, typed: str, name: str, max_pages: int | None) -> None:
    """With no limit typed the default holds, and not the limit of the site's last crawl."""
    url, settings = web_url(typed), tab.settings()

    def work(job: BackgroundJob[Any]) -> object:
        from scrapemind.sites.scope.definition import Scope

        summary = scrapemind.crawl(
            url,
            name=name.strip() or None,
            max_pages=max_pages or Scope.model_fields["max_pages"].default,
            stop=job.stop,
            settings=settings,
            progress=job.progress,
        )
        return _with_changes([summary], settings, job)

    _start(tab, "Crawling", work)


def refresh(tab: Tab, name: str) -> None:
    settings = tab.settings()

    def work(job: BackgroundJob[Any]) -> object:
        summaries = scrapemind.refresh(
            name, everything=True, stop=job.stop, settings=settings, progress=job.progress
        )
        return _with_changes(summaries, settings, job)

    _start(tab, "Refreshing", work)


def _with_changes(
    summaries: "list[scrapemind.CrawlSummary]", settings: Settings, job: BackgroundJob[Any]
) -> Readings:
    ended = [summary for summary in summaries if summary.stopped != "interrupted"]
    reports = (scrapemind.changes_after(s, settings=settings, progress=job.progress) for s in ended)
    return Readings(summaries, [report for report in reports if report.checked or report.unchecked])


def check(tab: Tab) -> None:
    settings = tab.settings()
    _start(
        tab,
        "Checking for changes",
        lambda job: Readings([], [scrapemind.changes(settings=settings, progress=job.progress)]),
    )


def export(tab: Tab, name: str) -> None:
    def work(job: BackgroundJob[Any]) -> Archive:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "export")
            exported = scrapemind.export(
                name, folder, settings=runtime.settings(), progress=job.progress
            )
            data = Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()
        slug = re.sub(r"[^\w.]+", "-", short(exported.name))[:80].strip("-.")
        stamp = f"{datetime.now(UTC).astimezone():%Y-%m-%d}"
        return Archive(f"{slug}-{stamp}.zip", data, exported.warnings)

    _start(tab, "Exporting", work)


def forget(tab: Tab, name: str) -> None:
    def work(_: BackgroundJob[Any]) -> object:
        forgotten = scrapemind.forget(name, settings=runtime.settings())
        uploads.discard(forgotten.name)
        return forgotten

    _start(tab, "Forgetting", work)


def is_outdated(job: BackgroundJob[Any]) -> bool:
    """Whether something was forgotten after a job, whose outcome may name it or hold its text."""
    return job in _erasures_after and _erasures_after[job] != _erasures()


def _start(tab: Tab, title: str, work: Callable[[BackgroundJob[Any]], object]) -> None:
    def run(job: BackgroundJob[Any]) -> object:
        before = _erasures()
        result = work(job)
        _erasures_after[job] = before if isinstance(result, Archive) else _erasures()
        return result

    tab.library_job = runtime.start(title, run)


def _erasures() -> int:
    return store_state(settings=runtime.settings()).erasures
