"""The sidebar's second part: the stored pages and sites, and what can be done with them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import scrapemind
from scrapemind import urls
from scrapemind.store import Collection, Stored
from scrapemind.text.humanize import counted
from scrapemind.ui import runtime, sharing, uploads
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.live import watch
from scrapemind.ui.parts import library_dialogs, library_jobs, tracking
from scrapemind.ui.parts.dialogs import open_dialog
from scrapemind.ui.parts.notices import attempt, failures_shown
from scrapemind.ui.tab import Tab
from scrapemind.ui.targets import Target
from scrapemind.ui.views import changes, entries
from scrapemind.ui.views.markup import join, note, problem, short, tag
from scrapemind.ui.views.progress import progress

LISTED = 8

state = st.session_state


def show(tab: Tab) -> None:
    with st.container(key="library"):
        st.html(tag("h2.sm-heading", "Library"))
        if sharing.is_shared():
            st.html(note("Others can reach this app, so its library is closed.", "lock"))
            return
        with st.container(key="library-job", gap="xsmall"):
            _job(tab)
        _crawl_form(tab)
        with failures_shown():
            tracking.entries(tab)
            _entries(tab, scrapemind.stored(settings=runtime.settings()))
            uploads.sweep()


def _crawl_form(tab: Tab) -> None:
    def crawl() -> None:
        library_jobs.crawl(tab, state.crawl_url, state.crawl_name, state.crawl_pages)
        state.crawl_open = False

    folder = st.expander("Crawl a site", key="crawl_open", icon=":material/add:", on_change="rerun")
    if not folder.open:  # Its fields would hold up the first screen.
        return
    kept: dict[str, Any] = {"persist_state": "session"}
    with folder, st.form("crawl", border=False):
        st.text_input("Start at", key="crawl_url", placeholder="https://example.com/docs/", **kept)
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            st.text_input("Name", key="crawl_name", placeholder="Optional", **kept)
            st.number_input(
                "Page limit", 1, value=None, key="crawl_pages", placeholder="5,000", **kept
            )
        st.html(tag("p.sm-note", "It stays in that folder and obeys robots.txt."))
        st.form_submit_button("Crawl", on_click=attempt, args=[crawl], width="stretch")


def _job(tab: Tab) -> None:
    """It stays in view however far the list below is scrolled."""
    if tab.library_job and library_jobs.is_outdated(tab.library_job):
        tab.library_job = None
    job = runtime.library_job
    was_busy, state.is_busy = state.get("is_busy"), bool(job and not job.done)
    if was_busy and not state.is_busy:
        state.library_problem = ""
    if refusal := state.get("library_problem"):
        st.html(problem(refusal))
    if job and state.is_busy:
        tab.library_job = job
        watch(job, lambda: _under_way(job))
        if job.title in library_jobs.STOPPABLE:
            st.button("Stop", icon=":material/stop:", on_click=job.stop.set)
    elif tab.library_job or refusal:
        if tab.library_job and not refusal:
            _outcome(tab.library_job)
        st.button("Dismiss", type="tertiary", on_click=_dismiss, args=[tab])


def _dismiss(tab: Tab) -> None:
    tab.library_job, state.library_problem = None, ""


def _under_way(job: BackgroundJob[Any]) -> None:
    st.html(progress(None, "Stopping") if job.stop.is_set() else progress(job.step, job.title))


def _outcome(job: BackgroundJob[Any]) -> None:
    match job.result:
        case None:
            st.html(problem(job.error))
        case library_jobs.Archive(name, data, warnings):
            st.html(note(f"{name} is ready.", "check"))
            for warning in warnings:
                st.html(note(warning, "warning"))
            st.download_button(
                "Download the export",
                lambda: data,
                name,
                on_click="ignore",
                type="primary",
                icon=":material/download:",
            )
        case library_jobs.Readings(summaries, reports):
            shown = join(map(entries.crawled, summaries), map(changes.checked, reports))
            st.html(shown or note("Nothing was read."))
        case forgotten:
            st.html(note(f"Forgot {short(forgotten.name)}.", "check"))
            if twins := ", ".join(map(short, forgotten.duplicates)):
                st.html(note(f"The same content is still stored under {twins}."))


def _entries(tab: Tab, stored: list[Stored]) -> None:
    if not stored:
        st.html(
            tag("p.sm-note", "Pages that you ask about, and sites that you crawl, appear here.")
        )
    words = st.text_input("Find", type="search", live=True) if len(stored) > LISTED else ""
    found = [item for item in stored if words.casefold() in f"{item.title} {item.name}".casefold()]
    found.sort(key=lambda item: item.kind != "site")
    with st.container(gap="xsmall"):
        for item in found[:LISTED]:
            _entry(tab, item)
    if len(found) > LISTED or words:
        st.html(tag("p.sm-note", f"{len(found[:LISTED])} of {counted(len(stored), 'item')} shown"))


def _entry(tab: Tab, item: Stored) -> None:
    name, is_site = item.name, item.kind == "site"
    key = Collection(item.kind, name).key
    history = library_dialogs.history_of_site if is_site else library_dialogs.page_history
    actions: dict[str, Callable[[], None]] = {
        "Refresh": lambda: library_jobs.refresh(tab, name),
        "History": lambda: open_dialog(tab, history, name),
        "Report": lambda: open_dialog(tab, library_dialogs.report, name),
        "Export": lambda: library_jobs.export(tab, name),
        "Forget": lambda: open_dialog(tab, library_dialogs.forget, name),
    }
    if not is_site:
        del actions["Report"]
    if not item.pages:
        del actions["Export"]
    typed = (Target(site=name) if is_site else Target((name,))).typed
    if not is_site and not name.startswith(urls.WEB):
        del actions["Refresh"]
    with st.container(key=f"entry-{key}", gap=None):
        st.html(entries.entry(item))
        with st.container(horizontal=True):
            st.button(
                "Ask this site" if is_site else "Ask this page",
                key=f"open-{key}",
                type="tertiary",
                disabled=not typed,
                on_click=tab.turn_to,
                args=[typed],
            )
            st.menu_button(
                "More",
                list(actions),
                key=f"more-{key}",
                type="tertiary",
                on_click=lambda: attempt(actions[state[f"more-{key}"]]),
            )
