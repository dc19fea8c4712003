import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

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

    with _saved_stdin() if file == "-" else nullcontext(file) as path:
        result = scrapemind.evaluate(path, settings=session.settings, progress=session.progress)
    passed = result.meets(threshold)
    if session.as_json:
        session.emit(record(result) | {"threshold": threshold, "passed": passed})
    else:
        session.draw(result, lambda out, result: evaluation_view(out, result, threshold))
    return int(not passed)


@contextmanager
def _saved_stdin() -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = Path(folder, "questions")
        path.write_bytes(sys.stdin.buffer.read())
        yield path
