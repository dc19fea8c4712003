"""The page, from top to bottom."""

from pathlib import Path

import streamlit as st

from scrapemind.errors import ScrapeMindError
from scrapemind.ui import conversation, form, library, privacy, runtime
from scrapemind.ui.tab import this_tab
from scrapemind.ui.views.markup import icon, problem, tag

ASSETS = Path(__file__).with_name("assets")
_PROMISE = "It answers from that page alone and shows you where, or says that it could not find it."


def show() -> None:
    st.set_page_config("ScrapeMind", ASSETS / "icon.svg", "wide", "collapsed")
    st.html(ASSETS / "frame.css")
    st.html(ASSETS / "results.css")
    try:
        runtime.settings()
    except ScrapeMindError as error:
        st.html(problem(str(error)))
        return
    tab = this_tab()
    with st.container(key="top", gap="xsmall"):
        st.html(_masthead(welcome=not tab.turns))
        form.show(tab)
    with st.container(key="conversation"):
        conversation.show(tab)
    with st.container(key="script"):
        script = (ASSETS / "script.js").read_text(encoding="utf-8")
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    with st.sidebar:
        privacy.show(tab)
        library.show(tab)
    if tab.dialog:
        tab.dialog()


def _masthead(welcome: bool) -> str:
    name = tag("h1", icon("format_ink_highlighter"), "ScrapeMind")
    if not welcome:
        return tag("header.sm-masthead", name)
    motto = tag("p.motto", "Ask a page. ", tag("mark", "See the passage."))
    return tag("header.sm-masthead.welcome", name, motto, tag("p", _PROMISE))
