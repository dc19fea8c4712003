"""The latest question with its evidence beside it, and the earlier ones below."""

import streamlit as st

from scrapemind.results import Answer
from scrapemind.ui import sample, sharing
from scrapemind.ui.live import watch
from scrapemind.ui.parts import access, dialogs, models
from scrapemind.ui.tab import Tab
from scrapemind.ui.turns import Turn
from scrapemind.ui.views import answer as view
from scrapemind.ui.views.evidence import evidence
from scrapemind.ui.views.markup import Html, join, problem, short, tag

_BROWSER_MAY_HELP = {"needs_browser", "empty", "soft_404"}


def show(tab: Tab) -> None:
    if not (turns := list(tab.turns)):
        return
    with st.container(key="turn"):
        if turns[-1].task.target == tab.target:
            _latest(tab, turns.pop())
    with st.container(key="earlier"):
        if turns:
            lines = (_earlier(tab, turn) for turn in reversed(turns))
            st.html(join(tag("h2.sm-label", "Earlier questions"), lines))
        if running := next((turn.job for turn in turns if not turn.job.done), None):
            watch(running)
    st.button(
        "Start a new conversation",
        icon=":material/restart_alt:",
        type="tertiary",
        on_click=tab.clear,
    )


def _latest(tab: Tab, turn: Turn) -> None:
    if not turn.job.done:
        watch(turn.job, lambda: _under_way(tab, turn))
        return
    answer: Answer | None = sample.as_seen(turn.job.result)
    if answer is None:
        left = _side_by_side(view.unanswered(turn.task.text, problem(turn.job.error)), None)
    else:
        left = _side_by_side(view.card(answer, turn.standing), view.chunks(answer, turn.standing))
    with left.container(horizontal=True, gap="xsmall"):
        _next_steps(tab, turn, answer)


def _side_by_side(card: Html, chunks: Html | None) -> st.delta_generator.DeltaGenerator:
    left, right = st.columns(2, gap="medium")
    left.html(card)
    if chunks:
        right.html(chunks)
    return left


def _under_way(tab: Tab, turn: Turn) -> None:
    job = turn.job
    card = view.unanswered(turn.task.text, models.progress_of(job))
    with _side_by_side(card, evidence(sample.as_seen(job.found)) if job.found else None):
        models.lighter_choices(tab)


def _earlier(tab: Tab, turn: Turn) -> Html:
    target = turn.task.target
    pages = target.site or ", ".join(short(source.url) for source in sample.as_seen(turn.sources))
    where = "" if target == tab.target else pages
    if turn.job.result:
        return view.earlier(sample.as_seen(turn.job.result), turn.standing, where)
    return view.earlier_unanswered(turn.task.text, turn.job.error)


def _next_steps(tab: Tab, turn: Turn, answer: Answer | None) -> None:
    def again(label: str, symbol: str, *, primary: bool = True, render: bool = False) -> None:
        st.button(
            label,
            icon=f":material/{symbol}:",
            type="primary" if primary else "secondary",
            on_click=lambda: tab.retry(turn, render=render),
        )

    if turn.standing != "current":
        again("Ask again", "refresh")
        return
    problems, target = {source.problem for source in turn.sources}, turn.task.target
    if target.urls and target not in tab.rendered and problems & _BROWSER_MAY_HELP:
        again("Render it in a browser", "web", render=True)
    if answer is None or answer.status == "unreadable" or answer.model_failed:
        again("Try again", "refresh", primary=False)
    if target.urls and not sharing.is_shared():
        advice = " ".join(source.reason or "" for source in turn.sources)
        if "your cookies" in advice:
            dialogs.button(tab, "Give cookies", "cookie", access.options, kind="secondary")
        if "“Upload a file”" in advice:
            label = "Upload the saved page"
            dialogs.button(tab, label, "upload_file", access.upload, turn, kind="secondary")
