"""The library's words outside a job, which would have reworded them itself."""

from collections.abc import Iterator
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


def explained(error: ScrapeMindError) -> str:
    return for_app(str(error), sharing.audience())


@contextmanager
def failures_shown() -> Iterator[None]:
    try:
        yield
    except ScrapeMindError as error:
        st.html(problem(explained(error)))
