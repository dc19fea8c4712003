"""Keep the page up to date: while a job runs, and when the store changes."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from scrapemind.ui.jobs import BackgroundJob, news
from scrapemind.ui.sessions import this_tab

_TICK = 0.2
_POLL = 1.5
_GLANCE, _GLANCES = 0.05, 16


def watch(job: BackgroundJob[Any], draw: Callable[[], object] = lambda: None) -> None:
    """Call `draw` as jobs move on, and run the whole script again when this one ends.

    It should draw no button: a click on one can be lost between two calls.
    """
    seen = news()

    def ends() -> bool:
        """Wait for something new to draw, since each redraw takes the CPU from the models."""
        nonlocal seen
        for _ in range(_GLANCES):
            # A click on the page interrupts `this_tab`. One in a dialog would have to wait.
            if this_tab().dialog or news() != seen or job.wait(_GLANCE):
                break
        seen = news()
        return job.done

    _repeat(_TICK, draw, ends)


def follow(look: Callable[[], object], seen: object) -> None:
    """Run the whole script again when `look` no longer gives what was `seen`."""
    _repeat(_POLL, lambda: None, lambda: look() != seen)


def _repeat(seconds: float, draw: Callable[[], object], is_over: Callable[[], bool]) -> None:
    in_script = True

    @st.fragment(run_every=seconds)
    def tick() -> None:
        # A rerun from the middle of the script would empty the widgets not yet drawn.
        if not in_script and is_over():
            st.rerun()
        draw()

    tick()
    in_script = False
