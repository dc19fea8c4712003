"""Keep the page up to date: while a job runs, and when the store changes."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from scrapemind.ui.jobs import BackgroundJob

_TICK = 0.2
_POLL = 1.5


def watch(job: BackgroundJob[Any], draw: Callable[[], object] = lambda: None) -> None:
    """Call `draw` several times a second, and run the whole script again when the job ends.

    It should draw no button: a click on one can be lost between two calls.
    """
    _repeat(_TICK, draw, lambda: job.wait(_TICK * 0.75))


def follow(look: Callable[[], object], seen: object) -> None:
    """Run the whole script again when `look` no longer gives what was `seen`."""
    _repeat(_POLL, lambda: None, lambda: look() != seen)


def _repeat(seconds: float, draw: Callable[[], object], is_over: Callable[[], bool]) -> None:
    in_script = True

    @st.fragment(run_every=seconds)
    def tick() -> None:
        draw()
        # A rerun from the middle of the script would empty the widgets not yet drawn.
        if not in_script and is_over():
            st.rerun()

    tick()
    in_script = False
