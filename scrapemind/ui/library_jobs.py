"""Jobs on the library. They run one at a time, for all tabs."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import scrapemind
from scrapemind.ui import runtime
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.tab import Tab
from scrapemind.ui.targets import web_url

STOPPABLE = ("Crawling", "Refreshing")


@dataclass(frozen=True, slots=True)
class Archive:
    """An export as a zip file, since the app writes to no folder that is typed into it."""

    data: bytes
    warnings: list[str]


def crawl(tab: Tab, typed: str, name: str, max_pages: int | None) -> None:
    url, settings = web_url(typed), tab.settings()

    def work(job: BackgroundJob[Any]) -> object:
        return [
            scrapemind.crawl(
                url,
                name=name.strip() or None,
                max_pages=max_pages,
                stop=job.stop,
                settings=settings,
                progress=job.progress,
            )
        ]

    _start(tab, "Crawling", work)


def refresh(tab: Tab, name: str) -> None:
    settings = tab.settings()
    _start(
        tab,
        "Refreshing",
        lambda job: scrapemind.refresh(
            name, everything=True, stop=job.stop, settings=settings, progress=job.progress
        ),
    )


def export(tab: Tab, name: str) -> None:
    def work(job: BackgroundJob[Any]) -> Archive:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "export")
            exported = scrapemind.export(
                name, folder, settings=runtime.settings(), progress=job.progress
            )
            archive = Path(shutil.make_archive(str(folder), "zip", folder))
            return Archive(archive.read_bytes(), exported.warnings)

    _start(tab, "Exporting", work)


def forget(tab: Tab, name: str) -> None:
    _start(tab, "Forgetting", lambda _: scrapemind.forget(name, settings=runtime.settings()))
    tab.forget(name)


def _start(tab: Tab, title: str, work: Callable[[BackgroundJob[Any]], object]) -> None:
    tab.library_job = runtime.start(title, work)
