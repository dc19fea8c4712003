import sys

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.streams import one_line
from scrapemind.cli.views.store import forgotten_view, history_view, stored_view
from scrapemind.errors import UsageError
from scrapemind.presentation.library import extent
from scrapemind.text.humanize import counted


@options.command("list")
def list_stored(session: Session) -> None:
    """Show the stored pages and sites."""
    if entries := scrapemind.stored(settings=session.settings):
        session.show_all(entries, stored_view)
    else:
        session.note("Nothing is stored yet.")


@options.command()
@click.argument("url", shell_complete=options.stored_names)
def history(session: Session, url: str) -> None:
    """Show a page's versions, and what changed."""
    session.show_all(scrapemind.history(url, settings=session.settings), history_view)


@options.command()
@click.argument("target", required=False, metavar="URL|NAME", shell_complete=options.stored_names)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@click.option("--answers", is_flag=True, help="Erase all cached questions and answers instead.")
def forget(session: Session, target: str | None, yes: bool, answers: bool) -> None:
    """Erase a page or a site for good.

    Its versions, chunks, vectors, keywords and cached answers go too. A page that is forgotten
    from a site does not return with the next refresh.
    """
    if answers == (target is not None):
        raise click.UsageError("Give either a URL, a site's name, or --answers.")
    settings = session.settings
    if target is None:
        count = scrapemind.clear_answers(settings=settings)
        erased = f"Erased {counted(count, 'cached answer')}."
        session.show({"answers": count}, lambda out, _: out.add(erased))
        return
    if not yes:
        doomed = scrapemind.forget(target, dry_run=True, settings=settings)
        _confirm(f"Erase {one_line(doomed.name)} ({extent(doomed)}) for good?")
    session.show(scrapemind.forget(target, settings=settings), forgotten_view)


def _confirm(question: str) -> None:
    if not sys.stdin.isatty():
        raise UsageError(f"{question} Add --yes to confirm.")
    if not click.confirm(question, err=True):
        raise UsageError("Not confirmed, so nothing was erased.")
