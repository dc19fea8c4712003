"""The page, from top to bottom."""

import streamlit as st

from scrapemind.errors import ScrapeMindError
from scrapemind.store.upkeep.pages import store_state
from scrapemind.ui import ASSETS, live, runtime, sessions, sharing
from scrapemind.ui.parts import conversation, form, library, models
from scrapemind.ui.parts.notices import failures_shown
from scrapemind.ui.tab import Tab
from scrapemind.ui.turns import Mode
from scrapemind.ui.views.markup import icon, problem, tag

_WELCOMES: dict[Mode, tuple[str, str]] = {
    "Ask": (
        "Ask a page. ",
        "It answers from that page alone and shows you where, or says that it could not find it.",
    ),
    "Verify": (
        "Check a draft. ",
        "Each claim is held against its sources, and the words that differ are marked.",
    ),
    "Compare": (
        "Compare pages. ",
        "The same questions go to every page, and each answer opens to its quote.",
    ),
}
_NOT_SHARED = (
    "This app was not started for sharing, so it opens only on the machine that runs it. "
    "Its owner can share it as the manual says under “Who can reach it”."
)


def show() -> None:
    st.set_page_config("ScrapeMind", layout="wide", initial_sidebar_state="collapsed")
    for sheet in ("frame.css", "results.css", "tasks.css"):
        st.html(ASSETS / sheet)
    if sharing.is_intruder():
        st.html(_masthead(None))
        st.html(problem(_NOT_SHARED))
        return
    with failures_shown():
        _page(sessions.this_tab())
    runtime.form_sent.set()


def _page(tab: Tab) -> None:
    with st.container(key="trouble"), failures_shown():  # The form must outlast a failing store.
        tab.follow_store()
    seen = tab.seen, *_shared_work()
    with st.container(key="top", gap="xsmall"):
        with st.container(key="head", horizontal=True, vertical_alignment="center"):
            st.html(_masthead(None if tab.turns else tab.mode))
            form.modes(tab)
        form.show(tab)
    with st.container(key="conversation"):
        conversation.show(tab)
    with st.container(key="script"):
        script = (ASSETS / "script.js").read_text(encoding="utf-8")
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        live.follow(lambda: _look(tab), seen)
    with st.sidebar:
        models.show(tab)
        library.show(tab)
    sessions.keep(tab)
    if tab.dialog:
        tab.dialog(tab)


def _look(tab: Tab) -> object:
    """What another tab or program may change. If the store fails, a rerun will say why."""
    sessions.keep(tab)
    try:
        return store_state(settings=runtime.settings()), *_shared_work()
    except ScrapeMindError:
        return None


def _shared_work() -> tuple[object, ...]:
    return runtime.library_job, models.has_lighter_choices()


def _masthead(welcome: Mode | None) -> str:
    name = tag("h1", icon("format_ink_highlighter"), "ScrapeMind")
    if not welcome:
        return tag("header.sm-masthead", name)
    task, promise = _WELCOMES[welcome]
    motto = tag("p.motto", task, tag("mark", "See the passage."))
    return tag("header.sm-masthead.welcome", name, motto, tag("p", promise))
