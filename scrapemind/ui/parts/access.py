"""Other ways in to a page: a file, the cookies of a sign-in, and a browser."""

from dataclasses import replace

import streamlit as st

from scrapemind.errors import UsageError
from scrapemind.reading import limits
from scrapemind.ui import runtime, uploads
from scrapemind.ui.parts.dialogs import dialog
from scrapemind.ui.tab import Tab
from scrapemind.ui.turns import Turn
from scrapemind.ui.views.markup import note, problem, tag

_RENDER = {"auto": "When the page needs it", "always": "Always", "never": "Never"}
_COOKIES = (
    "Sign in to the site in your browser, export its cookies as cookies.txt with an extension, "
    "and give that file here. Each cookie goes only to its own site, and lasts for this tab."
)

state = st.session_state


@dialog("Upload a file", "medium")
def upload(tab: Tab, turn: Turn | None = None) -> None:
    """`turn` is a task to carry out on the file, whose page could not be read."""
    files = st.file_uploader(
        "A saved page, a PDF, an Office file or text",
        accept_multiple_files=True,
        max_upload_size=limits.FILE_BYTES // limits.MB,
    )
    kept = "It is kept in your library, and goes to no remote model unless you choose one."
    st.html(note(kept, "lock"))
    if st.button("Read it" if len(files) < 2 else "Read them", type="primary", disabled=not files):
        tab.target = tab.dialog = None
        tab.turn_to(" ".join(uploads.keep(file.name, file.getvalue()) for file in files))
        if turn and tab.target:
            tab.begin(replace(turn.task, target=tab.target))
        st.rerun()


@dialog("Reading options", "medium")
def options(tab: Tab) -> None:
    render = st.radio(
        "Run the page's scripts in a browser",
        list(_RENDER),
        list(_RENDER).index(tab.render or runtime.settings().render),
        format_func=lambda choice: _RENDER[choice],
        horizontal=True,
    )
    cookies = _cookies(tab)
    if st.button("Apply", type="primary"):
        tab.render, tab.rendered, tab.cookies, tab.dialog = render, frozenset(), cookies, None
        tab.read(max_age=0)
        for turn in tab.turns[-1:]:
            if turn.task.target == tab.target and any(s.status != "ok" for s in turn.sources):
                tab.retry(turn)
        st.rerun()


def _cookies(tab: Tab) -> uploads.CookieFile | None:
    cookies = tab.cookies
    if file := st.file_uploader("Cookies, for a page behind a sign-in", max_upload_size=5):
        try:
            cookies = uploads.CookieFile(file.getvalue())
        except UsageError as error:
            st.html(problem(str(error)))
    st.html(tag("p.sm-note", _COOKIES))
    if not cookies:
        return None
    st.html(note(f"There are cookies for {', '.join(cookies.sites[:5])}.", "cookie"))
    return cookies if st.checkbox("Use these cookies", value=True) else None
