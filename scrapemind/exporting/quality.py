"""The quality report's files. Ages count to the record's last moment, not to the export's."""

from collections.abc import Iterator
from dataclasses import replace

from scrapemind.exporting import layout
from scrapemind.exporting.files import Files, csv_lines, json_file
from scrapemind.exporting.schemas import QualityRow
from scrapemind.reports.page_set import PageSet, ServedPage
from scrapemind.reports.staleness import age_of
from scrapemind.reports.types import Report, Week
from scrapemind.reports.verbs import cause_of, report_on


def write_quality(files: Files, page_set: PageSet) -> Report:
    now = page_set.last_recorded()
    report = report_on(page_set, now)
    files.write(layout.QUALITY, json_file(report))
    with files.writing(layout.QUALITY_PAGES) as write:
        for line in csv_lines(QualityRow, _rows(page_set, now)):
            write(line)
    files.write(layout.QUALITY_WEEKS, b"".join(csv_lines(Week, report.weeks)))
    return report


def _rows(page_set: PageSet, now: float) -> Iterator[QualityRow]:
    for entry, page in page_set.records():
        if (failure := cause_of(entry)) or page:
            row = QualityRow(
                url=entry.url, status=entry.state, failure=failure, reason=entry.reason
            )
            yield _measured(row, page, now) if page else row


def _measured(row: QualityRow, page: ServedPage, now: float) -> QualityRow:
    copy, profile, age = page.copy, page.profile, age_of(page, now)
    return replace(
        row,
        reason=copy.reason or "",
        title=copy.title,
        page_type=profile.page_type,
        locale=profile.locale,
        fetched_at=copy.fetched_at,
        age=age,
        target=round(page.target),
        late=age > page.target,
        words=profile.words,
        thin=profile.thin,
        text_density=profile.text_density,
        boilerplate_ratio=profile.boilerplate_ratio,
        heading_depth=profile.heading_depth,
        quality=profile.quality,
        duplicate=copy.duplicate,
        similar_to=profile.similar_to,
        similarity=profile.similarity if profile.similar_to else None,
        missing_locales=" ".join(profile.missing_locales),
        rendered=profile.rendered,
    )
