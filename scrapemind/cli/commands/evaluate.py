import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.views.evaluation import evaluation_view


@options.command("eval")
@click.argument("file", required=False, type=options.FILE_OR_STDIN)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="Exit with 1 if any score is below this, from 0 to 1.",
)
@options.model
@options.reading
def evaluate(session: Session, file: str | None, threshold: float) -> int:
    """Score the answers to your own questions.

    FILE is CSV or JSON lines, with each question's page and expected answer. With no file, the
    built-in suite runs. Exits with 1 if a score is below the threshold or a row cannot be asked.
    """
    from scrapemind.presentation.records import record

    result = scrapemind.evaluate(file and options.file_or_stdin(file), **session.context)
    passed = result.meets(threshold)
    fields = record(result) | {"threshold": threshold, "passed": passed}
    session.show(fields, lambda out, _: evaluation_view(out, result, threshold))
    return int(not passed)
