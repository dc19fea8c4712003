"""What opens over the page. The tab remembers it, so that a job's end does not close it."""

import functools
from collections.abc import Callable
from typing import Any

import streamlit as st

import scrapemind
from scrapemind.errors import ScrapeMindError
from scrapemind.presentation.library import extent
from scrapemind.ui import library_jobs, runtime
from scrapemind.ui.live import watch
from scrapemind.ui.tab import Tab, this_tab
from scrapemind.ui.views import pages
from scrapemind.ui.views.markup import note, problem, short, tag
from scrapemind.ui.views.progress import progress
from scrapemind.ui.views.report import charts


def open_dialog(tab: Tab, dialog: Callable[..., None], *args: Any) -> None:
    tab.dialog = functools.partial(dialog, tab, *args)


def _close() -> None:
    this_tab().dialog = None


def _dialog(title: str, width: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Titles are Markdown to Streamlit, so they are fixed words and name no page."""

    def decorate(draw: Callable[..., None]) -> Callable[..., None]:
        @st.dialog(title, width=width, on_dismiss=_close)
        @functools.wraps(draw)
        def show(*args: Any) -> None:
            try:
                draw(*args)
            except ScrapeMindError as error:
                st.html(problem(str(error)))

        return show

    return decorate


def _choose(urls: list[str]) -> str:
    return st.selectbox("Page", urls, format_func=short) if len(urls) > 1 else urls[0]


@_dialog("What I read", "medium")
def what_i_read(tab: Tab, urls: list[str]) -> None:
    url, site = _choose(urls), tab.target.site if tab.target else ""
    if not (stored := scrapemind.stored_page(url, site=site, settings=runtime.settings())):
        st.html(note("This page is no longer stored: it was forgotten, or is gone from its site."))
        return
    page, source = stored
    st.html(pages.facts(page, source))
    with st.container(horizontal=True, vertical_alignment="center"):
        reading = tab.reading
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


@_dialog("History", "medium")
def history(tab: Tab, kind: str, name: str) -> None:
    urls = [name]
    if kind == "site":
        urls = [page.url for page in scrapemind.site_pages(name, settings=runtime.settings())]
    if not urls:
        st.html(note("This site has no pages yet."))
        return
    url = _choose(urls)
    if len(urls) == 1:
        st.html(note(short(url), "article"))
    st.html(pages.history(scrapemind.history(url, settings=runtime.settings())))


@_dialog("Report", "medium")
def report(tab: Tab, name: str) -> None:
    st.html(charts(scrapemind.report(name, settings=runtime.settings())))


@_dialog("Forget it?", "small")
def forget(tab: Tab, name: str) -> None:
    doomed = scrapemind.forget(name, dry_run=True, settings=runtime.settings())
    st.html(tag("p", tag("b", short(name))))
    erased = f"{extent(doomed)}, with any cached answers"
    st.html(tag("p", f"This erases {erased}. It cannot be undone."))
    if doomed.sites:
        st.html(note(f"It also leaves {', '.join(doomed.sites)}, and no refresh brings it back."))
    with st.container(horizontal=True, horizontal_alignment="right"):
        keep, erase = st.button("Keep it"), st.button("Forget it", type="primary")
    if erase:
        library_jobs.forget(tab, name)
    if keep or erase:
        _close()
        st.rerun()
