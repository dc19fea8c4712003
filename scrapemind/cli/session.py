"""What every command has at hand: the settings, progress, and a way to print results."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from scrapemind.cli.secrets import secrets_of
from scrapemind.cli.streams import json_line, plain, write
from scrapemind.cli.views.printout import Printout
from scrapemind.errors import ScrapeMindError
from scrapemind.text.scrubbing import scrub

if TYPE_CHECKING:
    from scrapemind.cli.progress import ProgressBar, ProgressLines
    from scrapemind.progress import Step
    from scrapemind.settings import Settings

T = TypeVar("T")


class Session:
    """One run of one command."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.verbose = False
        self.overrides: dict[str, Any] = {}
        """The settings that options have set."""
        self.question: str | None = None
        """Set by `ask`, whose failures keep the shape of an answer."""
        self._secrets: set[str] = set()
        self._exits = ExitStack()
        self._meter: ProgressBar | ProgressLines | None = None

    @cached_property
    def settings(self) -> "Settings":
        """Every command begins by asking for these, which also starts logs and progress."""
        from scrapemind.cli.logs import logging_to_stderr
        from scrapemind.cli.progress import ProgressBar, ProgressLines
        from scrapemind.settings import Settings

        self._exits.enter_context(logging_to_stderr(self.verbose, self._secrets))
        self._meter = ProgressBar() if sys.stderr.isatty() and not self.verbose else ProgressLines()
        settings = Settings(**self.overrides)
        self._secrets |= secrets_of(settings)
        return settings

    @property
    def context(self) -> dict[str, Any]:
        """The keyword arguments that every long verb of the library takes."""
        return {"settings": self.settings, "progress": self.progress}

    def progress(self, step: "Step") -> None:
        if meter := self._meter:
            meter(step)

    def pause(self) -> None:
        """Take the progress line off the screen, until the next step."""
        if self._meter:
            self._meter.clear()

    def close(self) -> None:
        meter, self._meter = self._meter, None
        if meter:
            meter.clear()
        self._exits.close()

    def show(self, result: T, view: Callable[[Printout, T], None]) -> None:
        """Print a result: as a JSON line, or else as `view` lays it out."""
        self.show_all([result], lambda out, _: view(out, result))

    def show_all(self, results: Sequence[T], view: Callable[[Printout, Sequence[T]], None]) -> None:
        """Print a JSON line for each result, or else one view of them all."""
        if self.as_json:
            for result in results:
                self.emit(result)
        else:
            out = Printout()
            view(out, results)
            self.print(out.render())

    def emit(self, result: object) -> None:
        from scrapemind.presentation.records import record

        self.print(json_line(record(result)))

    def print(self, text: str) -> None:
        self.pause()
        write(text)

    def note(self, message: str) -> None:
        """Tell the person something that is not part of the result."""
        self.pause()
        with suppress(OSError):
            write(f"{plain(message)}\n", sys.stderr)

    def fail(self, message: str, label: str = "Error: ") -> None:
        message = scrub(message, self._secrets)
        if not self.as_json:
            self.note(label + message)
            return
        from scrapemind.presentation.records import blank_answer, failure

        like = None if self.question is None else blank_answer(self.question)
        try:
            self.print(json_line(failure(message, like)))
        except OSError:
            self.note(label + message)

    def explain(self, error: Exception) -> ScrapeMindError:
        """Any failure as one whose message is fit to show."""
        import logging

        if isinstance(error, ScrapeMindError):
            return error
        logging.getLogger(__name__).debug("failed", exc_info=error)
        if isinstance(error, ImportError):
            said = str(error).strip().rpartition("\n")[2][:300]
            return ScrapeMindError(f"A library cannot be loaded ({said}). Run `scrapemind doctor`.")
        if isinstance(error, OSError) and error.strerror:
            place = f": {error.filename}" if error.filename else ""
            return ScrapeMindError(f"{error.strerror}{place}. Put that right, and try again.")
        return ScrapeMindError(
            f"ScrapeMind met a fault of its own ({type(error).__name__}: {str(error)[:300]}). "
            "Run the command again with --verbose, and report what it prints."
        )
