"""Keep a part of the page up to date while a job runs."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from scrapemind.ui.jobs import BackgroundJob

_TICK = 0.2


def watch(job: BackgroundJob[Any], draw: Callable[[], object]) -> None:
    """Call `draw` several times a second, and run the whole script again when the job ends."""
    in_script = True

    @st.fragment(run_every=_TICK)
    def tick() -> None:
        draw()
        # A rerun from the middle of the script would empty the widgets not yet drawn.
        if not in_script and job.wait(_TICK * 0.75):
            st.rerun()

    tick()
    in_script = False
