"""What opens over the page. The tab remembers it, so that a job's end does not close it."""

import functools
from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

import scrapemind
from scrapemind.ui.live import watch
from scrapemind.ui.parts.notices import failures_shown, told
from scrapemind.ui.sessions import this_tab
from scrapemind.ui.tab import Tab
from scrapemind.ui.views import pages
from scrapemind.ui.views.markup import note, problem, short
from scrapemind.ui.views.progress import progress

Dialog = Callable[..., None]


def open_dialog(tab: Tab, draw: Dialog, *args: Any) -> None:
    tab.dialog = lambda tab: draw(tab, *args)


def button(
    tab: Tab,
    label: str,
    symbol: str,
    draw: Dialog,
    *args: Any,
    kind: Literal["secondary", "tertiary"] = "tertiary",
) -> None:
    icon = f":material/{symbol}:"
    st.button(label, icon=icon, type=kind, on_click=open_dialog, args=[tab, draw, *args])


def _close() -> None:
    this_tab().dialog = None


def dialog(title: str, width: Any) -> Callable[[Dialog], Dialog]:
    """Titles are Markdown to Streamlit, so they are fixed words and name no page."""

    def decorate(draw: Dialog) -> Dialog:
        @st.dialog(title, width=width, on_dismiss=_close)
        @functools.wraps(draw)
        def show(*args: Any) -> None:
            with failures_shown():
                draw(*args)

        return show

    return decorate


@dialog("What I read", "medium")
def what_i_read(tab: Tab, hashes: dict[str, str]) -> None:
    """`hashes` tell each URL's copy from those that were read with other credentials."""
    urls, site, reading = list(hashes), tab.target.site if tab.target else "", tab.reading
    url = st.selectbox("Page", urls, format_func=short) if len(urls) > 1 else urls[0]
    hashes = hashes | {page.url: page.content_hash for page in (reading and reading.result) or []}
    stored = scrapemind.stored_page(
        url, site=site, content_hash=hashes[url], settings=tab.settings()
    )
    if not stored:
        st.html(note("This page is no longer stored: it was forgotten, or is gone from its site."))
        return
    page, source = told(stored)
    st.html(pages.facts(page, source))
    with st.container(horizontal=True, vertical_alignment="center"):
        if reading and not reading.done:
            watch(reading, lambda: st.html(progress(reading.step, reading.title)))
        elif not site and st.button("Read it again", icon=":material/refresh:"):
            tab.read(max_age=0)
            st.rerun()
        st.download_button(
            "Download as text",
            lambda: page.markdown,
            "page.txt",
            on_click="ignore",
            icon=":material/download:",
        )
    with st.container():
        if reading and reading.error:
            st.html(problem(reading.error))
    st.html(pages.content(page))
