"""The URL, the question, and what is known of the page so far."""

from collections.abc import Sequence

import streamlit as st

from scrapemind.page import Page
from scrapemind.results import Source
from scrapemind.ui import dialogs, runtime, sample
from scrapemind.ui.live import watch
from scrapemind.ui.tab import Tab, sample_target
from scrapemind.ui.targets import Target
from scrapemind.ui.views.markup import note, problem, tag
from scrapemind.ui.views.pages import summary
from scrapemind.ui.views.progress import progress

state = st.session_state


def show(tab: Tab) -> None:
    # Any site can link here, so the address only fills the form.
    state.setdefault("url", " ".join(st.query_params.get_all("url")))
    state.setdefault("question", st.query_params.get("q", ""))
    follows = any(turn.target == tab.target for turn in tab.turns)
    with st.container(key="fields", horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "URL",
            key="url",
            placeholder="A web page or PDF, or several",
            icon=":material/link:",
            on_change=_url_entered,
            args=[tab],
        )
        with (
            st.form("form", border=False),
            st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"),
        ):
            st.text_input(
                "Question",
                key="question",
                placeholder="Ask a follow-up" if follows else "What do you want to know?",
                autocomplete="off",
            )
            st.form_submit_button("Ask", key="ask", type="primary", on_click=_submit, args=[tab])
    with st.container(key="status", horizontal=True, vertical_alignment="center"):
        _status(tab)
    with st.container(key="suggestions", horizontal=True, gap="xsmall"):
        _suggestions(tab)
    with st.container(key="models"):
        _models(tab)


def turn_to(tab: Tab, typed: str) -> None:
    state.url = typed
    tab.open(typed)


def _url_entered(tab: Tab) -> None:
    tab.open(state.url)
    if not state.url.strip():
        tab.problem = ""


def _submit(tab: Tab) -> None:
    tab.open(state.url)
    if tab.target and not state.question.strip():
        tab.problem = "The question is empty. Type what you want to know."
    elif tab.target:
        tab.ask(tab.target, state.question.strip())
        state.question = ""


def _status(tab: Tab) -> None:
    reading = tab.reading
    if tab.problem:
        st.html(problem(tab.problem))
    elif reading and not reading.done:
        if not tab.turns or tab.turns[-1].job.done:
            watch(reading, lambda: st.html(progress(reading.step, reading.title)))
    elif reading and reading.error:
        if not any(turn.target == tab.target for turn in tab.turns):
            st.html(problem(reading.error))
    elif tab.target:
        _target(tab, tab.target)


def _target(tab: Tab, target: Target) -> None:
    turn = next((turn for turn in reversed(tab.turns) if turn.target == target), None)
    asked: Sequence[Page | Source] = turn.job.result.sources if turn and turn.job.result else []
    read: Sequence[Page | Source] = (tab.reading and tab.reading.result) or []
    sources = max(asked, read, key=lambda pages: sorted(p.fetched_at for p in pages)[-1:])
    if target.site:
        st.html(note(f"Questions go to the stored site {target.site}.", "library_books"))
    else:
        st.html(summary(sources, explain=not turn))
    if readable := [source.url for source in sources if source.status != "unreadable"]:
        st.button(
            "What I read",
            icon=":material/article:",
            type="tertiary",
            on_click=dialogs.open_dialog,
            args=[tab, dialogs.what_i_read, readable],
        )


def _suggestions(tab: Tab) -> None:
    if tab.target == sample_target():
        asked = {turn.question for turn in tab.turns}
        for question, symbol in sample.QUESTIONS.items():
            if question not in asked:
                icon = f":material/{symbol}:"
                st.button(question, icon=icon, on_click=tab.ask, args=[tab.target, question])
    elif not tab.turns and not state.url:
        st.html(tag("p.sm-note", "No page at hand?"), width="content")
        st.button(
            "Try the sample page",
            type="tertiary",
            on_click=turn_to,
            args=[tab, sample_target().urls[0]],
        )


def _models(tab: Tab) -> None:
    """Loading is quick and goes unmentioned. A first download does not."""
    job = runtime.models()

    def draw() -> None:
        step = job.step
        if step and step.stage == "download":
            st.html(progress(step, job.title))

    if not job.done:
        watch(job, draw)
    elif job.error and not tab.turns:
        st.html(problem(job.error))
