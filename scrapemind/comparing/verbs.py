"""`table`: read each page once, and put every question to it."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import tee

from scrapemind import urls
from scrapemind.answering.verbs import ask_many
from scrapemind.comparing.results import TableRow
from scrapemind.context import open_context
from scrapemind.errors import ScrapeMindError, UsageError
from scrapemind.freshness.targets import Corpus, make_fresh
from scrapemind.parallel import in_order
from scrapemind.progress import Progress, Step, silent
from scrapemind.results import Answer
from scrapemind.settings import Settings
from scrapemind.text.questions import cleaned

MAX_PAGES, MAX_QUESTIONS, MAX_CELLS = 1000, 100, 5000

_READ_AHEAD = 2
_log = logging.getLogger(__name__)


def table(
    pages: str | Sequence[str],
    questions: str | Sequence[str],
    *,
    on_row: Callable[[TableRow], None] | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> list[TableRow]:
    """A row for each URL, in order, whatever happens to the others.

    `on_row` gets each row as soon as it is finished. Answers are cached one by one, so a call that
    was interrupted resumes where it stopped.
    """
    settings = settings or Settings()
    typed, asked = _listed(pages), [cleaned(question) for question in _listed(questions)]
    _check_size(len(typed), len(asked))
    read = partial(_read, settings=settings, progress=progress)
    ahead, behind = tee(done.result() for done in in_order(read, typed, _READ_AHEAD))
    answers = ask_many(
        ((page, question) for page in ahead if isinstance(page, Corpus) for question in asked),
        settings=settings,
        progress=partial(_unless_routine, progress),
    )
    rows: list[TableRow] = []
    total = len(typed) * len(asked)
    for url, page in zip(typed, behind, strict=True):
        shown, cells = urls.redact(url.strip()), list[Answer]()
        for question in asked:
            done = len(rows) * len(asked) + len(cells)
            progress(Step("answer", f"Cell {done + 1:,} of {total:,}: {shown}", done, total))
            if isinstance(page, str):
                cells.append(Answer(status="unreadable", question=question, message=page))
            else:
                cells.append(_cell(question, next(answers)))
        title = next((source.title for cell in cells for source in cell.sources), "")
        rows.append(TableRow(url=shown, title=title, cells=cells))
        if on_row:
            on_row(rows[-1])
    return rows


def _listed(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _check_size(pages: int, questions: int) -> None:
    if not (pages and questions):
        raise UsageError("A table needs at least one URL and one question.")
    if pages > MAX_PAGES or questions > MAX_QUESTIONS or pages * questions > MAX_CELLS:
        raise UsageError(
            f"A table has at most {MAX_PAGES:,} pages, {MAX_QUESTIONS} questions and {MAX_CELLS:,} "
            f"cells, and this one is {pages:,} by {questions:,}. Split it into several."
        )


def _read(url: str, settings: Settings, progress: Progress) -> Corpus | str:
    """A page, or why it is unread. An old copy does not stand in: a cell has no room to say so."""
    try:
        urls.from_user(url, files=not settings.foreign_urls)
    except UsageError as error:
        return str(error)
    with open_context(settings, progress, batched=True) as context:
        corpus = make_fresh(url, context)
        if not corpus.collections:
            return corpus.why_unreadable
        copy = context.store.page_info(corpus.collections[0])
        return str(copy.reason) if copy and copy.stale else corpus


def _cell(question: str, answer: Future[Answer]) -> Answer:
    """A failure that has a message, such as a full disk, would befall every cell."""
    try:
        return answer.result()
    except ScrapeMindError:
        raise
    except Exception as error:  # noqa: BLE001  One cell must not sink the table.
        _log.debug("failed", exc_info=error)
        message = f"ScrapeMind met a fault of its own ({type(error).__name__}). Ask this alone."
        return Answer(status="undecided", question=question, message=message)


def _unless_routine(progress: Progress, step: Step) -> None:
    """The steps of each question would hide the count of cells."""
    if step.stage not in ("search", "answer"):
        progress(step)
