
import click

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
    help="Exit with 1 if any score is below this.",
)
@options.model
@options.reading
def evaluate(session: Session, file: str | None, threshold: float) -> int:
    """Score the answers to your own questions.

    FILE is CSV or JSON lines, with each question's page and expected answer. With no file, the
    built-in suite runs.
    """
    from scrapemind import evaluation
    from scrapemind.records import record

    source = options.source_of(file) if file else None
    result = evaluation.evaluate(source, settings=session.settings, progress=session.progress)
    passed = result.meets(threshold)
    if session.as_json:
        session.emit(record(result) | {"threshold": threshold, "passed": passed})
    else:
        session.draw(result, lambda sheet, result: evaluation_view(sheet, result, threshold))
    return int(not passed)
