"""The latest question with its evidence beside it, and the earlier ones below."""

import streamlit as st

from scrapemind.results import Answer
from scrapemind.ui.live import watch
from scrapemind.ui.tab import Tab, Turn
from scrapemind.ui.views import answer as view
from scrapemind.ui.views.evidence import evidence
from scrapemind.ui.views.markup import Html, join, problem, tag
from scrapemind.ui.views.progress import progress

_BROWSER_MAY_HELP = ("needs_browser", "empty", "soft_404")


def show(tab: Tab) -> None:
    if not tab.turns:
        return
    *earlier, turn = tab.turns
    with st.container(key="turn"):
        if turn.job.done:
            _outcome(tab, turn)
        else:
            watch(turn.job, lambda: _under_way(turn))
    answers = [turn.job.result for turn in reversed(earlier) if turn.job.result]
    if answers:
        st.html(join(tag("h2.sm-label", "Earlier questions"), map(view.earlier, answers)))
    st.button(
        "Start a new conversation",
        icon=":material/restart_alt:",
        type="tertiary",
        on_click=tab.turns.clear,
    )


def _side_by_side(card: Html, chunks: Html | None) -> st.delta_generator.DeltaGenerator:
    left, right = st.columns(2, gap="medium")
    left.html(card)
    if chunks:
        right.html(chunks)
    return left


def _under_way(turn: Turn) -> None:
    job = turn.job
    card = tag("section.sm-card", view.question(turn.question), progress(job.step, job.title))
    _side_by_side(card, evidence(job.found) if job.found else None)


def _outcome(tab: Tab, turn: Turn) -> None:
    answer = turn.job.result
    if answer is None:
        card = tag("section.sm-card.failed", view.question(turn.question), problem(turn.job.error))
        left = _side_by_side(card, None)
    else:
        left = _side_by_side(view.card(answer), view.chunks(answer) if answer.chunks else None)
    with left.container(horizontal=True):
        _next_steps(tab, turn, answer)


def _next_steps(tab: Tab, turn: Turn, answer: Answer | None) -> None:
    problems = [source.problem for source in answer.sources] if answer else []
    may_render = turn.target.urls and turn.target not in tab.rendered
    if may_render and any(problem in _BROWSER_MAY_HELP for problem in problems):
        st.button(
            "Render it in a browser",
            icon=":material/web:",
            type="primary",
            on_click=lambda: tab.retry(render=True),
        )
    if answer is None or answer.status == "unreadable":
        st.button("Try again", icon=":material/refresh:", on_click=tab.retry)
