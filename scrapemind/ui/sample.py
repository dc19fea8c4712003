"""An invented page that the app serves itself, so that it can be tried with no network."""

from typing import TypeVar

import streamlit as st

from scrapemind.presentation.remedies import rewritten
from scrapemind.ui import ASSETS, sharing
from scrapemind.ui.targets import Target

T = TypeVar("T")

PATH = "/sample"
PAGE = ASSETS / "sample.html"
QUESTIONS = {
    "How much is an adult return to Great Skerry?": "table",
    "How late can I cancel for a full refund?": "gavel",
    "How many employees does the company have?": "search_off",
}
"""A table cell, a clause and a near miss, each with its icon."""


def target() -> Target:
    """Where the app reads it."""
    return Target((sharing.own_address() + PATH,))


def address() -> str:
    """Where this tab's browser finds it, which may be through a proxy."""
    seen = st.context.url if sharing.is_shared() else None
    return seen.rstrip("/") + PATH if seen else target().urls[0]


def as_seen(result: T) -> T:
    """A result whose links to the sample lead there from this tab's browser."""
    own, seen = target().urls[0], address()
    if own == seen:
        return result
    return rewritten(result, ("url", "final_url"), lambda url: url.replace(own, seen))
