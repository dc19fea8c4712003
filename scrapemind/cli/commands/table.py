import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.views.table import table_view

if TYPE_CHECKING:
    from scrapemind.comparing.results import TableRow


@options.command()
@click.argument("pages", nargs=-1, metavar="[URL]...", type=options.URL_OR_FILE)
@click.option("-q", "--question", "asked", multiple=True, help="A column. Repeatable.")
@click.option("--urls", type=options.FILE_OR_STDIN, help="A file of URLs: a list, or CSV.")
@click.option("--questions", type=options.FILE_OR_STDIN, help="A file of questions, likewise.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write the table, with quotes and links, to a .csv, .xlsx or .md file.",
)
@options.model
@options.setting(
    "--max-age",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Check a stored page for changes once it is this old: 300 by default.",
)
@options.reading
def table(
    session: Session,
    pages: tuple[str, ...],
    asked: tuple[str, ...],
    urls: str | None,
    questions: str | None,
    out: Path | None,
) -> None:
    """Put the same questions to many pages.

    Pages go down and questions across. After Ctrl-C, the same command resumes. Exits with 0 once
    every row is printed, whatever its cells say.
    """
    from scrapemind.presentation.records import row_record
    from scrapemind.presentation.table_files import TABLE_FORMATS

    if out:
        if out.suffix.lower() not in TABLE_FORMATS:
            raise click.UsageError("The name after --out must end in .csv, .xlsx or .md.")
        if not os.access(out.parent, os.W_OK):
            raise click.UsageError(f"The folder {out.parent} is missing, or cannot be written to.")
        inputs = filter(None, [urls, questions, *pages])
        if any(os.path.realpath(out) == os.path.realpath(one) for one in inputs):
            raise click.UsageError("--out would overwrite a file that is read. Name another.")
    if not (asked or questions):
        raise click.UsageError("A table needs at least one question. Put -q before each.")
    down = options.expand_urls(pages) if pages else []
    down += scrapemind.read_urls(options.file_or_stdin(urls)) if urls else []
    across = list(asked)
    across += scrapemind.read_questions(options.file_or_stdin(questions)) if questions else []

    def emit(row: "TableRow") -> None:
        session.emit(row_record(row))

    rows = scrapemind.table(
        down, across, on_row=emit if session.as_json else None, **session.context
    )
    if not session.as_json:
        session.show_all(rows, table_view)
    if out:
        out.write_bytes(TABLE_FORMATS[out.suffix.lower()].write(rows))
        session.note(f"Wrote {out}.")
