from datetime import date
from typing import Any

import click

import scrapemind
from scrapemind.cli import options, targets
from scrapemind.cli.asking import AskRunner
from scrapemind.cli.session import Session
from scrapemind.cli.views.quotes import chunks_view


class _Asking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ensure_object(Session).question = ""
        return super().parse_args(ctx, args)


@options.command(cls=_Asking)
@click.argument("words", nargs=-1, metavar="[URL]... [QUESTION]", type=options.URL_OR_FILE)
@click.option("--chunks", is_flag=True, help="Also print the 4 chunks that search found.")
@click.option(
    "--batch",
    type=options.FILE_OR_STDIN,
    help='Ask each row of a JSON lines or CSV file: a "url" or a "site", and a "question".',
)
@options.model
@targets.target_options
@options.reading
def ask(session: Session, chunks: bool, batch: str | None, as_of: date | None, **given: Any) -> int:
    """Answer a question from pages or a crawled site.

    With no question, takes one after another, and later ones may refer to earlier ones. A URL may
    be a file's path. - stands for standard input: the question, or a list of URLs.

    Exits with 0 if answered, 1 if not found, 3 if undecided and 4 if the page was unreadable.
    """
    runner = AskRunner(session, as_of, chunks)
    if batch:
        if any(given.values()):
            raise click.UsageError("With --batch, the file gives the URLs, sites and questions.")
        return runner.batch(batch)
    target, question = targets.parse(**given)
    return runner.converse(target) if question is None else runner.ask(target, question)


@options.command()
@click.argument("words", nargs=-1, metavar="[URL]... QUESTION", type=options.URL_OR_FILE)
@targets.target_options
@options.reading
def search(session: Session, as_of: date | None, **given: Any) -> None:
    """Find the 4 chunks closest to a question.

    Takes the same URLs and sites as ask, and loads no model that answers.
    """
    target, question = targets.parse(**given)
    if question is None:
        raise click.UsageError("Put a question after the URL, in quotation marks.")
    chunks = scrapemind.search(target, question, as_of=as_of, **session.context)
    session.show({"chunks": chunks}, lambda out, _: chunks_view(out, chunks))
