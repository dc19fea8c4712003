from typing import Any

import click

import scrapemind
from scrapemind.cli import options, targets
from scrapemind.cli.session import Session
from scrapemind.cli.views.tracking import changes_view, tracked_list_view, tracked_view
from scrapemind.presentation.tracking import report_line, unchecked_note


@options.command()
@click.argument("words", nargs=-1, metavar="[URL] QUESTION", type=options.URL_OR_FILE)
@click.option(
    "--site",
    metavar="NAME",
    shell_complete=options.stored_names,
    help="Track a question to a crawled site.",
)
@click.option("--path", metavar="PREFIX", help="With --site: only the pages under this path.")
@click.option("--list", "listing", is_flag=True, help="Show the tracked questions.")
@click.option("--remove", type=int, metavar="ID", help="Stop tracking a question.")
@options.model
@options.reading
def track(session: Session, listing: bool, remove: int | None, **given: Any) -> None:
    """Keep a question, to be told when its answer changes.

    A question that is not answered yet can be tracked too. Exits with 4 if the page was unreadable.
    """
    if sum([listing, remove is not None, any(given.values())]) != 1:
        raise click.UsageError("Give one of these: a URL and a question, --list, or --remove.")
    if remove is not None:
        removed = scrapemind.untrack(remove, settings=session.settings)
        session.show(removed, lambda out, _: out.add(f"No longer tracked: {removed.question}"))
    elif not listing:
        target, question = targets.parse(**given)
        if question is None or (isinstance(target, list) and len(target) > 1):
            raise click.UsageError("Give one URL, then a question in quotation marks.")
        one = target[0] if isinstance(target, list) else target
        session.show(scrapemind.track(one, question, **session.context), tracked_view)
    elif tracked := scrapemind.tracked(settings=session.settings):
        session.show_all(tracked, tracked_list_view)
    else:
        session.note("Nothing is tracked yet.")


@options.command()
@click.argument("name", required=False, metavar="[URL|NAME]", shell_complete=options.stored_names)
@click.option("--past", is_flag=True, help="Show all changes found so far, and fetch nothing.")
@options.model
@options.reading
def changes(session: Session, name: str | None, past: bool) -> int:
    """Read the tracked pages again, and tell what changed.

    Each change is told once. Exits with 1 if an answer changed, and with 0 if none did. A page
    that cannot be read is named on standard error, and is no change.
    """
    if past:
        if name:
            raise click.UsageError("--past takes no URL or name.")
        if not (found := scrapemind.past_changes(settings=session.settings)):
            session.note("No change has been found so far.")
        session.show_all(found, changes_view)
        return 0
    report = scrapemind.changes(name, **session.context)
    session.show_all(report.changes, changes_view)
    for note in [*map(unchecked_note, report.unchecked), report_line(report)]:
        session.note(note)
    return int(bool(report.changes))
