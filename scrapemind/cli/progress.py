"""Progress on standard error: one line that vanishes on a terminal, a few plain ones elsewhere."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line, write
from scrapemind.presentation.progress import STAGES, amount, share_done
from scrapemind.progress import Step

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

_QUIET_SECONDS = 5


def describe(step: Step) -> str:
    detail = one_line(step.detail)
    return detail if detail[:1].isupper() else f"{STAGES[step.stage]}: {detail}".rstrip(": ")


class ProgressLines:
    """A line every few seconds. A download or a wait is announced at once; a quick job, never."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._last_at = clock()
        self._announced = ""

    def __call__(self, step: Step) -> None:
        with self._lock:
            subject = {"download": step.detail, "wait": "wait"}.get(step.stage, self._announced)
            if subject != self._announced or self._clock() - self._last_at >= _QUIET_SECONDS:
                self._announced, self._last_at = subject, self._clock()
                with suppress(OSError):  # Nobody is listening, which is no reason to stop.
                    write(
                        ": ".join(filter(None, [describe(step), amount(step)])) + "\n", sys.stderr
                    )

    def clear(self) -> None:
        self._last_at = self._clock()


class ProgressBar:
    """The latest step, redrawn in place."""

    def __init__(self) -> None:
        from rich.spinner import Spinner

        self._lock = threading.Lock()
        self._live: Live | None = None
        self._spinner = Spinner("dots", style="cyan")
        self._step = Step("fetch", "")

    def __call__(self, step: Step) -> None:
        from rich.console import Console
        from rich.live import Live

        with self._lock:
            self._step = step
            if self._live is None:
                self._live = Live(
                    console=Console(stderr=True),
                    get_renderable=self._line,
                    transient=True,
                    refresh_per_second=8,
                    redirect_stdout=False,
                    redirect_stderr=False,
                )
                self._live.start()

    def clear(self) -> None:
        with self._lock:
            if self._live:
                self._live.stop()
            self._live = None

    def _line(self) -> "RenderableType":
        from rich import progress_bar
        from rich.console import Group
        from rich.padding import Padding
        from rich.table import Table
        from rich.text import Text

        step = self._step
        words = Table.grid(padding=(0, 1), expand=True)
        words.add_column()
        words.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
        words.add_row(self._spinner, Text(describe(step)))
        if (share := share_done(step)) is None:
            return words
        bar = progress_bar.ProgressBar(1, share, 32, complete_style="cyan", finished_style="cyan")
        gauge = Table.grid(padding=(0, 1))
        gauge.add_row(bar, Text(amount(step), "dim", no_wrap=True))
        return Group(words, Padding.indent(gauge, 2))
