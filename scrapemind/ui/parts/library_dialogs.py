"""What an entry of the library opens: its history, its report, and the question before erasing."""

import streamlit as st

import scrapemind
from scrapemind import sites
from scrapemind.presentation.library import extent
from scrapemind.store.upkeep.histories import site_history
from scrapemind.text.humanize import counted
from scrapemind.ui import runtime
from scrapemind.ui.parts import library_jobs
from scrapemind.ui.parts.dialogs import dialog, open_dialog
from scrapemind.ui.parts.notices import told
from scrapemind.ui.tab import Tab
from scrapemind.ui.views import pages
from scrapemind.ui.views.markup import note, short, tag
from scrapemind.ui.views.report import charts


@dialog("History", "medium")
def page_history(tab: Tab, url: str) -> None:
    st.html(note(short(url), "article"))
    _versions(url, "")


@dialog("History", "medium")
def history_of_site(tab: Tab, name: str) -> None:
    st.html(note(name, "library_books"))
    if not (events := {one.url: one for one in site_history(name, settings=runtime.settings())}):
        st.html(note("This site has no pages yet."))
        return
    st.html(pages.events(list(events.values())))
    with st.container(key="page-choice", horizontal=True, vertical_alignment="bottom"):
        url = st.selectbox("Page", list(events), format_func=lambda url: pages.event(events[url]))
        if st.button("Forget this page", icon=":material/delete:"):
            open_dialog(tab, forget, url)
            st.rerun()
    _versions(url, name)


def _versions(url: str, site: str) -> None:
    versions = told(scrapemind.history(url, settings=runtime.settings()))
    st.html(pages.history([one for one in versions if (one.url, one.site) == (url, site)]))


@dialog("Report", "medium")
def report(tab: Tab, name: str) -> None:
    settings = runtime.settings()
    decisions = sites.decisions(name, settings=settings)
    untaken = [one for one in decisions if one.status not in ("stored", "redirect")]
    st.html(charts(told(scrapemind.report(name, settings=settings)), told(untaken)))


@dialog("Forget it?", "small")
def forget(tab: Tab, name: str) -> None:
    doomed = scrapemind.forget(name, dry_run=True, settings=runtime.settings())
    st.html(tag("p", tag("b", short(name))))
    erased = f"{extent(doomed)}, with any cached answers"
    if doomed.tracked:
        erased += f" and {counted(doomed.tracked, 'tracked question')}"
    st.html(tag("p", f"This erases {erased}. It cannot be undone."))
    if doomed.sites:
        st.html(note(f"It also leaves {', '.join(doomed.sites)}, and no refresh brings it back."))
    with st.container(horizontal=True, horizontal_alignment="right"):
        keep, erase = st.button("Keep it"), st.button("Forget it", type="primary")
    if erase:
        library_jobs.forget(tab, name)
    if keep or erase:
        tab.dialog = None
        st.rerun()
