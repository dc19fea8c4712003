"""Being told when an answer changes: the button under an answer, and the library's list."""

from typing import Any

import streamlit as st

import scrapemind
from scrapemind.ui import runtime, sharing
from scrapemind.ui.jobs import BackgroundJob
from scrapemind.ui.live import watch
from scrapemind.ui.parts import dialogs, library_jobs
from scrapemind.ui.parts.notices import attempt, told
from scrapemind.ui.tab import Tab
from scrapemind.ui.turns import Turn
from scrapemind.ui.views import changes
from scrapemind.ui.views.markup import note, problem, tag
from scrapemind.ui.views.progress import progress

_LISTED = 5
_WHEN = "“Check for changes” in the library reads the page again and shows what it says then."


def offer(tab: Tab, turn: Turn) -> None:
    if sharing.is_shared() or not _can_be_tracked(turn):
        return
    job = turn.tracking
    if job and not job.done:
        watch(job, lambda: st.html(progress(None, job.title)))
    elif job and job.result and {one.id for one in _tracked(tab)}.issuperset(job.result):
        st.html(note(f"Tracked. {_WHEN}", "notifications_active"))
    else:
        st.button(
            "Tell me if this changes",
            key=f"track-{id(turn)}",
            icon=":material/notifications:",
            on_click=_chosen,
            args=[tab, turn],
        )
        if job and job.error:
            st.html(problem(job.error))


def _can_be_tracked(turn: Turn) -> bool:
    answer = turn.job.result if turn.task.mode == "Ask" and turn.standing == "current" else None
    return bool(answer and answer.chunks and not answer.model_failed)


def _chosen(tab: Tab, turn: Turn) -> None:
    if turn.earlier:
        dialogs.open_dialog(tab, _follow_up, turn)
    else:
        _track(tab, turn, turn.task.text)


@dialogs.dialog("Tell me if this changes", "small")
def _follow_up(tab: Tab, turn: Turn) -> None:
    with st.form("track", border=False):
        question = st.text_input("What to ask each time", turn.task.text)
        st.html(note("It is asked without the questions before it, so write it out in full."))
        if st.form_submit_button("Track it", type="primary"):
            _track(tab, turn, question)
            tab.dialog = None
            st.rerun()


def _track(tab: Tab, turn: Turn, question: str) -> None:
    target = turn.task.target
    settings = tab.settings(target)
    places = [scrapemind.Site(target.site)] if target.site else target.urls

    def work(job: BackgroundJob[Any]) -> list[int]:
        return [
            scrapemind.track(place, question, settings=settings, progress=job.progress).id
            for place in places
        ]

    turn.tracking = BackgroundJob("Tracking", work, sharing.audience())


def _tracked(tab: Tab) -> "list[scrapemind.Tracked]":
    """Most libraries have none, and are spared the import."""
    return told(scrapemind.tracked(settings=runtime.settings())) if tab.is_tracking else []


def entries(tab: Tab) -> None:
    """Those that have changed come first, the latest on top."""
    if not (tracked := {one.id: one for one in _tracked(tab)}):
        return
    past = scrapemind.past_changes(settings=runtime.settings())
    order = list(dict.fromkeys([*(change.id for change in past), *reversed(tracked)]))
    with st.container(key="tracked", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(tag("h3.sm-label", "Tracked answers"))
            st.button("Check for changes", on_click=attempt, args=[lambda: library_jobs.check(tab)])
        is_whole = len(order) <= _LISTED or st.toggle(f"Show all {len(order)}")
        for number in order if is_whole else order[:_LISTED]:
            own = [change for change in past if change.id == number]
            _entry(tab, tracked[number], own)
        st.html(tag("h3.sm-label", "Pages and sites"))


def _entry(tab: Tab, one: "scrapemind.Tracked", past: "list[scrapemind.AnswerChange]") -> None:
    with st.container(key=f"tracked-{one.id}", gap=None):
        st.html(changes.entry(one, past[0] if past else None))
        with st.container(horizontal=True):
            if past:
                st.button(
                    "What changed",
                    key=f"changed-{one.id}",
                    type="tertiary",
                    on_click=dialogs.open_dialog,
                    args=[tab, _what_changed, one.id],
                )
            st.button(
                "Stop tracking",
                key=f"untrack-{one.id}",
                type="tertiary",
                on_click=attempt,
                args=[lambda: scrapemind.untrack(one.id, settings=runtime.settings())],
            )


@dialogs.dialog("What changed", "medium")
def _what_changed(tab: Tab, number: int) -> None:
    past = [one for one in scrapemind.past_changes(settings=runtime.settings()) if one.id == number]
    st.html(changes.history(past) if past else note("This question is no longer tracked."))
