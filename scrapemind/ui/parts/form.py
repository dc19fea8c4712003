"""The URL, the question, and what is known of the page so far."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import streamlit as st

from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.results import Source
from scrapemind.text.questions import cleaned
from scrapemind.ui import sample, sharing
from scrapemind.ui.live import watch
from scrapemind.ui.parts import access, dialogs, models
from scrapemind.ui.tab import Tab
from scrapemind.ui.targets import Target
from scrapemind.ui.turns import Mode, Task
from scrapemind.ui.views.markup import note, problem, tag
from scrapemind.ui.views.pages import summary

state = st.session_state


class _Box(NamedTuple):
    """Where a mode takes its text."""

    key: str
    label: str
    hint: str
    url_hint: str


_BOXES: dict[Mode, _Box] = {
    "Ask": _Box(
        "question", "Question", "What do you want to know?", "A web page or PDF, or several"
    ),
    "Verify": _Box(
        "draft",
        "Draft",
        "Paste a claim, or a whole draft",
        "Its sources, or none to use its own links",
    ),
    "Compare": _Box(
        "questions",
        "Questions",
        "Write one question on each line",
        "Several pages, with spaces between them",
    ),
}


def modes(tab: Tab) -> None:
    if not state.get("mode"):
        state.mode = tab.mode
    st.segmented_control(
        "What to do", list(_BOXES), key="mode", required=True, label_visibility="collapsed"
    )


def show(tab: Tab) -> None:
    # Any site can link here, so the address only fills the form.
    state.setdefault("url", " ".join(st.query_params.get_all("url")))
    state.setdefault("question", st.query_params.get("q", ""))
    if tab.to_type is not None:
        state.url, tab.to_type = tab.to_type, None
    with st.form("form", border=False):
        _fields(tab)
    with st.container(key="taken"):  # Unseen. It tells the script that a question was taken.
        st.html(tag("i", data_turn=str(tab.turns[-1].began) if tab.turns else ""))
    with st.container(key="tools", horizontal=True, vertical_alignment="center"):
        with st.container(key="status", horizontal=True, vertical_alignment="center"):
            _status(tab)
        if not sharing.is_shared():
            with st.container(key="access", horizontal=True, width="content"):
                _access(tab)
    with st.container(key="suggestions", horizontal=True, gap="xsmall"):
        _suggestions(tab)
    with st.container(key="models"):
        models.first_download(tab)


def _fields(tab: Tab) -> None:
    """One form, so that a question always arrives with the URL that stood beside it."""
    mode, box = tab.mode, _BOXES[tab.mode]
    align: Literal["bottom", "top"] = "bottom" if mode == "Ask" else "top"
    with st.container(key="fields", horizontal=True, vertical_alignment=align):
        st.text_input("URL", key="url", placeholder=box.url_hint, icon=":material/link:")
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            kept: dict[str, Any] = {"key": box.key, "persist_state": "session"}
            if mode == "Ask":
                follows = tab.target and tab.earlier(Task(mode, tab.target, ""))
                hint = "Ask a follow-up" if follows else box.hint
                st.text_input(box.label, placeholder=hint, autocomplete="off", **kept)
            else:
                st.text_area(box.label, placeholder=box.hint, height=130, **kept)
            st.form_submit_button(mode, key="ask", type="primary", on_click=_submit, args=[tab])
    # Unseen. The script presses one when a box is left: to start reading, or to keep its text.
    st.form_submit_button("Read", key="read", on_click=_url_entered, args=[tab])
    st.form_submit_button("Keep", key="keep")


def _url_entered(tab: Tab) -> None:
    if not state.get("ask"):
        tab.open(state.url)
        tab.problem = tab.problem if state.url.strip() else ""


def _submit(tab: Tab) -> None:
    tab.open(state.url)
    mode, target, text = tab.mode, tab.target, state.get(_BOXES[tab.mode].key, "")
    if mode == "Verify" and not state.url.strip():
        target, tab.problem = Target(), ""
    if not target or (not text and tab.turns and tab.is_repeat(tab.turns[-1].task)):
        return  # The second half of a double click finds the box emptied by the first.
    try:
        _begin(tab, _task(mode, target, text))
    except UsageError as error:
        tab.refuse(error)
    else:
        if mode == "Ask":
            state.question = ""


def _task(mode: Mode, target: Target, text: str) -> Task:
    if mode == "Ask":
        return Task(mode, target, cleaned(text))
    if mode == "Compare" and target.site:
        raise UsageError("A table compares pages. Give their URLs, with spaces between them.")
    if not text.strip():
        raise UsageError(f"“{_BOXES[mode].label}” is empty. {_BOXES[mode].hint}.")
    return Task(mode, target, text.strip())


def _begin(tab: Tab, task: Task) -> None:
    if not tab.is_repeat(task):
        tab.begin(task)


def _status(tab: Tab) -> None:
    reading = tab.reading
    if tab.problem:
        st.html(problem(tab.problem))
    elif reading and not reading.done:
        is_asked = any(not turn.job.done for turn in tab.turns)
        watch(reading, lambda: is_asked or st.html(models.progress_of(tab, reading)))
    elif reading and reading.error and not any(t.task.target == tab.target for t in tab.turns):
        st.html(problem(reading.error))
        st.button("Try again", key="read-again", type="tertiary", on_click=tab.read)
    elif tab.target:
        _target(tab, tab.target)


def _target(tab: Tab, target: Target) -> None:
    turn = next((turn for turn in reversed(tab.turns) if turn.task.target == target), None)
    asked: Sequence[Page | Source] = turn.sources if turn and turn.standing == "current" else []
    read: Sequence[Page | Source] = (tab.reading and tab.reading.result) or []
    sources = max(asked, read, key=lambda pages: (len(pages), _latest(pages)))
    if target.site:
        st.html(note(f"Questions go to the stored site {target.site}.", "library_books"))
    else:
        st.html(summary(sample.as_seen(sources), explain=not turn))
    if readable := {one.url: one.content_hash for one in sources if one.status != "unreadable"}:
        dialogs.button(tab, "What I read", "article", dialogs.what_i_read, readable)


def _latest(pages: Sequence[Page | Source]) -> float:
    return max((page.fetched_at.timestamp() for page in pages), default=0)


def _access(tab: Tab) -> None:
    dialogs.button(tab, "Upload a file", "upload_file", access.upload)
    dialogs.button(tab, "Reading options", "cookie" if tab.cookies else "tune", access.options)


def _suggestions(tab: Tab) -> None:
    if tab.mode != "Ask":
        return
    if tab.target and tab.target == sample.target():
        asked = {turn.task.text for turn in tab.turns}
        for question, symbol in sample.QUESTIONS.items():
            if question not in asked:
                task = Task("Ask", tab.target, question)
                st.button(question, icon=f":material/{symbol}:", on_click=_begin, args=[tab, task])
    elif not tab.turns and not state.url:
        st.html(tag("p.sm-note", "No page at hand?"), width="content")
        st.button(
            "Try the sample page",
            type="tertiary",
            on_click=tab.turn_to,
            args=[sample.address()],
        )
