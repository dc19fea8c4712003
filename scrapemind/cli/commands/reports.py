from pathlib import Path
from typing import Any

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.views.report import exported_view, report_view

_name = click.argument("name", metavar="NAME|URL", shell_complete=options.stored_names)


@options.command()
@_name
def report(session: Session, name: str) -> int:
    """Show how fresh and sound a site is, by week.

    Exits with 1 if P90 staleness is past the target.
    """
    result = scrapemind.report(name, settings=session.settings)
    session.show(result, report_view)
    return int(result.breached)


@options.command()
@_name
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--vectors", is_flag=True, help="Put the vectors in the embedding payload.")
@click.option("--overwrite", is_flag=True, help="Replace an earlier export in DIR.")
def export(session: Session, name: str, folder: Path, **how: Any) -> None:
    """Write a site or a page out as files.

    Snapshots, structured JSON, a chunk manifest, an embedding payload and the quality report.
    """
    session.show(scrapemind.export(name, folder, **session.context, **how), exported_view)
