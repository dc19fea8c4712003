"""An export from start to end: one snapshot of the store, written a page at a time."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scrapemind import __version__
from scrapemind.chunking.chunks import SPLITTER
from scrapemind.errors import UsageError
from scrapemind.exporting import layout
from scrapemind.exporting.files import Files, json_file, json_line
from scrapemind.exporting.folder import staged
from scrapemind.exporting.pages import chunk_line, page_file
from scrapemind.exporting.quality import write_quality
from scrapemind.exporting.schemas import ChunkLine, ChunkVersion, EmbeddingLine, Manifest
from scrapemind.exporting.snapshot import snapshot
from scrapemind.progress import Progress, Step, silent
from scrapemind.reports.page_set import PageSet, ServedPage
from scrapemind.reports.types import Report
from scrapemind.settings import Settings
from scrapemind.store import Store

if TYPE_CHECKING:
    from scrapemind.exporting.chunk_vectors import ChunkVectors


@dataclass(frozen=True, slots=True, kw_only=True)
class Exported:
    """What an export wrote."""

    name: str
    """The site's name, or the page's URL."""
    folder: Path
    pages: int
    chunks: int
    files: int
    bytes: int
    embedder: str | None
    """What made the vectors, if they were asked for."""
    warnings: list[str]


def export(
    name_or_url: str,
    folder: str | os.PathLike[str],
    *,
    vectors: bool = False,
    overwrite: bool = False,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Exported:
    """Write a stored site or page into `folder`. The same store gives the same bytes.

    `vectors` adds one to each chunk, first making any that are lacking. `overwrite` replaces an
    earlier export there; no other file is touched. If any page is not public, only the user's own
    account can read the files.
    """
    target = _path(folder)
    with Store(settings) as store:
        page_set = PageSet.named(store, name_or_url)
        with (
            staged(target, overwrite=overwrite) as stage,
            tempfile.TemporaryFile(dir=stage.path) as listing,
        ):
            writer = _ExportWriter(
                page_set,
                Files(stage.path, listing),
                _vectors(page_set, progress) if vectors else None,
            )
            with store.reading():
                report = writer.write(progress)
            stage.private = writer.is_private
    return Exported(
        name=page_set.name,
        folder=target,
        pages=writer.counts["pages"],
        chunks=writer.counts["chunks"],
        files=writer.files.count,
        bytes=writer.files.bytes,
        embedder=writer.embedder,
        warnings=list(_warnings(page_set, report, writer.counts)),
    )


def _path(folder: str | os.PathLike[str]) -> Path:
    if not (typed := os.fspath(folder)).strip() or "\0" in typed:
        raise UsageError(f"{typed!r} cannot be a folder. Name a new or an existing folder.")
    return Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111


def _vectors(page_set: PageSet, progress: Progress) -> "ChunkVectors":
    from scrapemind.exporting.chunk_vectors import ChunkVectors

    return ChunkVectors(page_set, progress)


class _ExportWriter:
    def __init__(self, page_set: PageSet, files: Files, vectors: "ChunkVectors | None") -> None:
        self.page_set, self.files, self.vectors = page_set, files, vectors
        self.embedder = vectors.embedder.name if vectors else None
        self.counts = Counter[str]()
        self.is_private = False

    def write(self, progress: Progress) -> Report:
        page_set, files = self.page_set, self.files
        report = write_quality(files, page_set)
        if not (total := report.pages + (report.duplicates if page_set.url else 0)):
            raise UsageError(f"{page_set.name} has no page to export. Crawl it, then try again.")
        with files.writing(layout.CHUNKS) as chunks, files.writing(layout.EMBEDDINGS) as payload:
            for _, held in page_set.records():
                self.is_private |= held is not None and held.copy.access != "public"
                if held and (page_set.url or not held.copy.duplicate):
                    progress(Step("export", "Exporting pages", self.counts["pages"], total))
                    for line, embedding in self._write_page(held):
                        chunks(json_line(line))
                        payload(json_line(embedding))
        files.finish(self._manifest(report))
        return report

    def _write_page(self, held: ServedPage) -> Iterator[tuple[ChunkLine, EmbeddingLine]]:
        """Write the page's own two files, and yield its lines for the two shared ones."""
        store, collection, copy = self.page_set.store, self.page_set.collection, held.copy
        page, chunks = self.page_set.page(copy), store.chunks(collection, copy.url)
        stem = layout.stem_of(copy.url)
        data = page_file(held, page, snapshot=f"{layout.SNAPSHOTS}/{stem}.html")
        self.files.write(data.snapshot, snapshot(page).encode())
        self.files.write(f"{layout.PAGES}/{stem}.json", json_file(data))
        self.counts.update({"pages": 1, "chunks": len(chunks), copy.access: 1, "stale": copy.stale})
        version = ChunkVersion(
            content_hash=copy.content_hash,
            first_seen=copy.since,
            splitter=SPLITTER,
            embedder=self.embedder or "",
        )
        vectors = self.vectors.of(chunks) if self.vectors else [None] * len(chunks)
        for position, (chunk, vector) in enumerate(zip(chunks, vectors, strict=True)):
            line = chunk_line(held, data, chunk, position)
            yield (
                line,
                EmbeddingLine(
                    chunk_id=line.chunk_id,
                    text=line.text,
                    metadata=line.metadata,
                    version=version,
                    vector=vector,
                ),
            )

    def _manifest(self, report: Report) -> Manifest:
        return Manifest(
            generator=f"scrapemind {__version__}",
            name=self.page_set.name,
            kind="page" if self.page_set.url else "site",
            as_of=report.as_of,
            pages=self.counts["pages"],
            chunks=self.counts["chunks"],
            splitter=SPLITTER,
            embedder=self.embedder,
            dimensions=self.vectors.dimensions if self.vectors else None,
        )


def _warnings(page_set: PageSet, report: Report, counts: Counter[str]) -> Iterator[str]:
    if page_set.url and page_set.collection.kind == "site":
        site = page_set.collection.name
        yield f"This is one page of the site {site}. For all of them, export {site}."
    if report.waiting:
        yield f"The site was crawled only in part. URLs never fetched: {report.waiting:,}."
    if stale := counts["stale"]:
        yield f"Pages that failed their last reading, exported from an older copy: {stale:,}."
    if personal := counts["credentials"]:
        yield f"Pages read with your credentials: {personal:,}. Share the export with care."
