"""Put each question of a file, or of the built-in suite, to its pages."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import scrapemind
from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.evaluation.rows import BadRow, Row, read_rows
from scrapemind.evaluation.scoring import Evaluation
from scrapemind.models.registry import answer_model, choose_model
from scrapemind.progress import Progress, Step, silent
from scrapemind.settings import Settings
from scrapemind.store.meter import Meter

SUITE = Path(__file__).with_name("suite")


def evaluate(
    file: Path | str | bytes | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score the questions in a CSV or JSON lines file or its bytes, or else the built-in suite."""
    settings, evaluation = settings or Settings(), Evaluation()
    if file is not None:
        given = file if isinstance(file, bytes) else Path(file).expanduser()
        _run(given, evaluation, settings, progress)
        return evaluation
    with TemporaryDirectory(prefix="scrapemind-") as name:
        folder = Path(name)
        with _apart(settings, folder / "store") as own:
            # The second round overwrites a page of the first, and asks about it again.
            for round_ in ("first", "later"):
                shutil.copytree(
                    SUITE / round_, folder, copy_function=shutil.copyfile, dirs_exist_ok=True
                )
                folder.chmod(0o700)  # An installed package may be read-only.
                _run(folder / "questions.csv", evaluation, own, progress)
    return evaluation


@contextmanager
def _apart(settings: Settings, home: Path) -> Iterator[Settings]:
    """A store of the suite's own, whose spending still counts towards the user's daily caps."""
    meter = Meter(settings)
    names = "daily_requests", "daily_texts", "daily_tokens"
    left = {
        name: max(cap - spent, 0)
        for name, spent in zip(names, asdict(meter.today()).values(), strict=True)
        if (cap := getattr(settings, name)) is not None
    }
    # The pages are files, but hold nothing private.
    model = choose_model(settings, public=True).name
    own = settings.replace(
        home=home, model=model, max_age=0, render="never", selector=None, foreign_urls=False, **left
    )
    try:
        yield own
    finally:
        spent = Meter(own).today()
        meter.correct(texts=spent.texts_embedded, tokens=spent.tokens)
        Meter(settings.replace(daily_requests=None)).spend(requests=spent.requests)


def _run(
    file: Path | bytes, evaluation: Evaluation, settings: Settings, progress: Progress
) -> None:
    rows, folder = read_rows(file), file.parent if isinstance(file, Path) else Path()
    good = [row for row in rows if isinstance(row, Row)]
    if good and all(row.answers is None for row in good):
        raise UsageError(
            "The file has no “answer” column. Add one, with the words that a right answer holds, "
            "or “not found” where the page has none."
        )
    for done, row in enumerate(rows):
        progress(Step("answer", f"Question {done + 1} of {len(rows)}", done, len(rows)))
        if isinstance(row, BadRow):
            evaluation.add_error(row, row.message)
        elif row.answers is None:
            evaluation.add_error(row, f"Line {row.line} has no answer. Give one, or “not found”.")
        else:
            _ask(row, folder, evaluation, settings, progress)


def _ask(
    row: Row, folder: Path, evaluation: Evaluation, settings: Settings, progress: Progress
) -> None:
    """A page that was not read, or a model that failed, must not pass for a wise refusal."""
    urls = [_beside(url, folder) for url in row.urls]
    try:
        target = scrapemind.Site(row.site) if row.site else urls
        answer = scrapemind.ask(target, row.question, settings=settings, progress=progress)
    except ScrapeMindError as error:
        evaluation.add_error(row, str(error))
        return
    if answer.status == "unreadable" or (
        answer.model_failed and answer_model(answer.model).is_remote
    ):
        evaluation.add_error(row, answer.message)
    else:
        evaluation.add(row, answer)


def _beside(url: str, folder: Path) -> str:
    """A saved page is looked for beside the file that names it."""
    path = (folder / url).absolute()
    return str(path) if os.path.isfile(path) else url  # noqa: PTH113  It bears any name.
