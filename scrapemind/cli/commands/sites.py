from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.commands.hook import Hook
from scrapemind.cli.session import Session
from scrapemind.cli.views.crawl import crawl_view, decisions_view, refresh_view
from scrapemind.cli.views.tracking import changes_view
from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.presentation.tracking import unchecked_note

if TYPE_CHECKING:
    from scrapemind.sites.summary import CrawlSummary

_running = options.together(
    click.option(
        "--no-embed",
        "embed",
        flag_value=False,
        default=True,
        help="Leave the vectors for later. Search by keyword works at once.",
    ),
    click.option(
        "--cluster", metavar="ADDRESS", help="Do the work on a Dask cluster (the cluster extra)."
    ),
    options.reading,
)


@options.command()
@click.argument("start", metavar="URL|SCOPE.toml|NAME", type=options.URL_OR_FILE)
@click.option("--name", metavar="NAME", help="What to call the site.")
@click.option("--max-pages", type=click.IntRange(min=1), metavar="N", help="The page budget.")
@click.option(
    "--delay",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Wait this long between requests. A Crawl-delay in robots.txt still holds.",
)
@click.option("--dry-run", is_flag=True, help="Show what would be taken, and store nothing.")
@click.option("--retry-failed", is_flag=True, help="Fetch only the URLs that failed last time.")
@click.option(
    "--write-scope",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the crawl's scope to a new TOML file, to edit and crawl from.",
)
@_running
def crawl(session: Session, start: str, write_scope: Path | None, **how: Any) -> int:
    """Read a whole site, to ask across it.

    Stays under the URL's folder and obeys robots.txt. After Ctrl-C, the same command resumes.
    Exits with 5 if the crawl stopped early or found nothing to answer from.
    """
    from scrapemind import sites

    if write_scope and write_scope.exists():
        raise UsageError(f"{write_scope} exists already. Name a new file for --write-scope.")
    summary = sites.crawl(start, **session.context, **how)
    session.show(summary, crawl_view)
    if write_scope:
        source = start if summary.dry_run or not summary.pages else summary.site
        given = {name: how[name] for name in ("name", "max_pages", "delay")}
        write_scope.write_text(
            sites.scope_toml(source, settings=session.settings, **given), "utf-8"
        )
        session.note(f"Wrote the scope to {write_scope}.")
    return 0 if summary.ok else ScrapeMindError.exit_code


@options.command()
@click.argument("name", required=False, metavar="[NAME|URL]", shell_complete=options.stored_names)
@click.option("--all", "everything", is_flag=True, help="Fetch every page, due or not.")
@click.option("--watch", is_flag=True, help="Keep running, and fetch pages as they fall due.")
@click.option(
    "--on-change",
    metavar="COMMAND",
    help="Run this for each tracked answer that changed, with the change as JSON on its input.",
)
@_running
def refresh(
    session: Session, name: str | None, watch: bool, on_change: str | None, **how: Any
) -> int:
    """Fetch the stored pages that are due.

    Covers every site and single page, unless one is named. Only changed text is embedded, and a
    page that cannot be read keeps its last good copy. Names the tracked answers that changed.
    """
    from scrapemind import sites

    hook = None if on_change is None else Hook(on_change)
    how |= session.context
    if watch:
        session.note("Watching for pages that fall due. Ctrl-C stops.")
        return _print_refreshed(session, sites.watch(name, **how), hook)
    if not (summaries := sites.refresh(name, **how)):
        session.note("Nothing is stored yet.")
    return _print_refreshed(session, summaries, hook)


@options.command()
@click.argument("name", shell_complete=options.stored_names)
@click.option("--failed", is_flag=True, help="Only the URLs that failed.")
def decisions(session: Session, name: str, failed: bool) -> None:
    """Show what a crawl did with each URL, and why."""
    from scrapemind import sites

    if found := sites.decisions(name, failed=failed, settings=session.settings):
        session.show_all(found, decisions_view)
    else:
        session.note("No URL has failed." if failed else "No URL is on record.")


def _print_refreshed(
    session: Session, summaries: Iterable["CrawlSummary"], hook: Hook | None
) -> int:
    from scrapemind.presentation.records import record

    code = 0
    for summary in summaries:
        report = scrapemind.changes_after(summary, **session.context)
        if session.as_json:
            session.emit(record(summary) | {"changed_answers": report.changes})
        else:
            session.show(summary, refresh_view)
            session.show_all(report.changes, changes_view)
        faults = [fault for change in report.changes if hook and (fault := hook.run(change))]
        for note in [*map(unchecked_note, report.unchecked), *faults]:
            session.note(note)
        code = code if summary.ok and not faults else ScrapeMindError.exit_code
    return code
