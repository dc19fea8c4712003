"""The library's words outside a job, which would have reworded them itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from scrapemind.errors import ScrapeMindError
from scrapemind.presentation.remedies import for_app, reworded
from scrapemind.ui import sample, sharing
from scrapemind.ui.views.markup import problem

T = TypeVar("T")


def told(result: T) -> T:
    return sample.as_seen(reworded(result, sharing.audience()))


def _explained(error: ScrapeMindError) -> str:
    return for_app(str(error), sharing.audience())


def attempt(action: Callable[[], object]) -> None:
    """Carry out a click in the library. A refusal is kept for the library to show."""
    st.session_state.library_problem = ""
    try:
        action()
    except ScrapeMindError as error:
        st.session_state.library_problem = _explained(error)


@contextmanager
def failures_shown() -> Iterator[None]:
    try:
        yield
    except ScrapeMindError as error:
        st.html(problem(_explained(error)))
