"""The three ways to ask: once, at a prompt, and for each row of a file."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import scrapemind
from scrapemind.cli.options import file_or_stdin
from scrapemind.cli.session import Session
from scrapemind.cli.streams import one_line
from scrapemind.cli.views.answer import answer_view, answer_with_chunks
from scrapemind.errors import UsageError

if TYPE_CHECKING:
    from scrapemind.cli.targets import Target
    from scrapemind.results import Answer

EXIT_CODES = {"answered": 0, "not_found": 1, "undecided": 3, "unreadable": 4}


@dataclass
class AskRunner:
    """Each method returns the exit code."""

    session: Session
    as_of: date | None
    chunks: bool

    def ask(self, target: "Target", question: str, earlier: Sequence[str] = ()) -> int:
        from scrapemind.answering import loading

        session = self.session
        session.question = question
        loading.start(session.settings, question, reader=True)  # While `ask` is being imported.
        answer = scrapemind.ask(
            target, question, earlier=earlier, as_of=self.as_of, **session.context
        )
        self._show(answer)
        return EXIT_CODES[answer.status]

    def batch(self, file: str) -> int:
        from scrapemind.evaluation.rows import BadRow, read_rows

        session = self.session
        rows = read_rows(file_or_stdin(file))
        good = (row for row in rows if not isinstance(row, BadRow))
        answers = scrapemind.ask_many(
            ((scrapemind.Site(row.site) if row.site else row.urls, row.question) for row in good),
            as_of=self.as_of,
            **session.context,
        )
        for row in rows:
            self._announce(row.question or f"Line {row.line}")
            session.question = row.question
            if isinstance(row, BadRow):
                session.fail(row.message)
            else:
                with self._carrying_on():
                    self._show(next(answers).result())
            self._gap()
        return 0

    def converse(self, target: "Target") -> int:
        at_terminal = sys.stdin.isatty()
        if at_terminal and not self._open(target):
            return EXIT_CODES["unreadable"]
        earlier: list[str] = []
        for question in _typed() if at_terminal else self._piped():
            with self._carrying_on():
                self.ask(target, question, tuple(earlier))
            earlier.append(question)
            self._gap()
        if not (earlier or at_terminal):
            raise UsageError("There is no question. Put one after the URL, in quotation marks.")
        return 0

    def _open(self, target: "Target") -> bool:
        """Read the pages and load the models first, so that no question waits for them."""
        session, pages = self.session, []
        if isinstance(target, list) and not self.as_of:
            pages = scrapemind.index(target, **session.context)
        for page in pages:
            readable = page.status != "unreadable"
            session.note(
                f"Read {one_line(page.title or page.url)}" if readable else f"{page.reason}"
            )
        if pages and all(page.status == "unreadable" for page in pages):
            return False
        scrapemind.warm_up(session.settings, session.progress)
        session.note("Ask a question. Ctrl-D ends.\n")
        return True

    def _show(self, answer: "Answer") -> None:
        self.session.show(answer, answer_with_chunks if self.chunks else answer_view)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except Exception as error:  # noqa: BLE001  One question must not sink those after it.
            self.session.fail(str(self.session.explain(error)))

    def _piped(self) -> Iterator[str]:
        for line in sys.stdin.buffer:
            if question := line.decode("utf-8-sig", "replace").strip():
                self._announce(question)
                yield question

    def _announce(self, question: str) -> None:
        if not self.session.as_json:
            self.session.print(f"? {one_line(question)}\n")

    def _gap(self) -> None:
        if not self.session.as_json:
            self.session.print("\n")


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` line editing and history.

    while True:
        try:
            if not sys.stdout.isatty():
                sys.stderr.write("? ")
            question = input("? " if sys.stdout.isatty() else "").strip()
        except (EOFError, KeyboardInterrupt):
            sys.stderr.write("\n")
            return
        if question.lower() in ("exit", "quit"):
            return
        if question:
            yield question
