"""The latest task with its evidence, and the earlier ones of its kind below."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from scrapemind.presentation.table_files import TABLE_FORMATS
from scrapemind.presentation.verdict_files import REPORT_FORMATS
from scrapemind.presentation.verdicts import count_line
from scrapemind.text.humanize import counted
from scrapemind.ui import runtime, sample, sharing
from scrapemind.ui.live import watch
from scrapemind.ui.parts import access, dialogs, models, tracking
from scrapemind.ui.tab import Tab
from scrapemind.ui.targets import Target
from scrapemind.ui.turns import Turn
from scrapemind.ui.views import answer as view
from scrapemind.ui.views import claims, comparison
from scrapemind.ui.views.evidence import evidence
from scrapemind.ui.views.markup import Html, problem, short, tag

_BROWSER_MAY_HELP = {"needs_browser", "empty", "soft_404"}
_EARLIER = {"Ask": "Earlier questions", "Verify": "Earlier drafts", "Compare": "Earlier tables"}
_TITLE_CHARS = 200
_GROWING = 12  # The claims or rows shown while more are coming, which are redrawn all the time.


def show(tab: Tab) -> None:
    if not (turns := [turn for turn in tab.turns if turn.task.mode == tab.mode]):
        return
    with st.container(key="turn"):
        if turns[-1].task.target == (tab.target or Target()):
            _latest(tab, turns.pop())
    with st.container(key="earlier", gap=None):
        if turns:
            st.html(tag("h2.sm-label", _EARLIER[tab.mode]))
        for turn in reversed(turns):
            with st.container(key=f"past-{id(turn)}", gap=None):  # So it stays open, drawn once.
                st.html(_once(turn, _earlier, turn.task.target != tab.target))
                if turn.standing != "current" or turn.has_failed:
                    _again(
                        f"{tab.mode} again", partial(tab.return_to, turn), key=f"again-{id(turn)}"
                    )
                else:
                    tracking.offer(tab, turn)
        if running := next((turn.job for turn in turns if not turn.job.done), None):
            watch(running)
    st.button(
        "Start a new conversation" if tab.mode == "Ask" else "Clear the results",
        icon=":material/restart_alt:",
        type="tertiary",
        on_click=tab.clear,
    )


def _latest(tab: Tab, turn: Turn) -> None:
    """Each stage has the same two slots, so it replaces the last and never stands beside it."""
    draw = partial(_answer if turn.task.mode == "Ask" else _many_answers, tab, turn)
    is_done = turn.job.done
    with st.container(key="remedies", horizontal=True, gap="xsmall"):
        if is_done:
            _remedies(tab, turn)
        elif turn.task.mode != "Ask":
            st.button("Stop", icon=":material/stop:", on_click=turn.job.stop.set)
    if is_done:
        with st.container():
            draw(is_done=True)
    else:
        watch(turn.job, lambda: draw(is_done=False))


def _answer(tab: Tab, turn: Turn, *, is_done: bool) -> None:
    job, text = turn.job, turn.task.text
    left, right = st.columns(2, gap="medium")
    if not is_done:
        left.html(view.unanswered(text, models.progress_of(tab, job)))
        if job.found:
            right.html(evidence(sample.as_seen(job.found)))
    elif answer := sample.as_seen(job.result):
        left.html(view.card(answer, turn.standing))
        if chunks := view.chunks(answer, turn.standing):
            right.html(chunks)
        with left:
            tracking.offer(tab, turn)
    else:
        left.html(view.unanswered(text, problem(job.error)))


def _many_answers(tab: Tab, turn: Turn, *, is_done: bool) -> None:
    """A draft's verdicts or a table, which grows while its job runs."""
    job, is_draft = turn.job, turn.task.mode == "Verify"
    if not is_done:
        st.html(models.progress_of(tab, job))
        if found := sample.as_seen(job.found):
            latest = found[-_GROWING:]
            skipped = len(found) - len(latest)
            st.html(claims.so_far(latest, skipped) if is_draft else comparison.table(latest))
        return
    st.html(_once(turn, _whole) if job.result else problem(job.error))
    if job.result and turn.standing == "current":
        name, formats = ("verdicts", REPORT_FORMATS) if is_draft else ("table", TABLE_FORMATS)
        _downloads(sample.as_seen(job.result), name, formats)


def _once(turn: Turn, draw: Callable[..., Html], *args: object) -> Html:
    """Every click redraws the page, so a turn keeps its HTML for as long as that holds."""
    key = draw, turn.job.done, turn.standing, *args
    if key not in turn.drawn:
        turn.drawn[key] = draw(turn, *args)
    return turn.drawn[key]


def _whole(turn: Turn) -> Html:
    result: Any = sample.as_seen(turn.job.result)
    shown = claims.draft(result) if turn.task.mode == "Verify" else comparison.table(result)
    caution = view.outdated(turn.standing)
    return tag("div.sm-stale", caution, shown) if caution else shown


def _downloads(result: object, name: str, formats: Mapping[str, Any]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for suffix, (label, media_type, write) in formats.items():
            st.download_button(
                label,
                partial(write, result),
                name + suffix,
                media_type,
                on_click="ignore",
                icon=":material/download:",
            )


def _earlier(turn: Turn, is_elsewhere: bool) -> Html:
    task, result = turn.task, turn.job.result
    pages = task.target.site or ", ".join(short(one.url) for one in sample.as_seen(turn.sources))
    where = pages[:_TITLE_CHARS] if is_elsewhere else ""
    title = " ".join(task.text.split())[:_TITLE_CHARS]
    if not result:
        return view.earlier_unanswered(title, task.text, turn.job.error)
    if task.mode == "Ask":
        return view.earlier(sample.as_seen(result), turn.standing, where)
    size = count_line(result) if task.mode == "Verify" else counted(len(result), "page")
    badge = tag("span.sm-badge", size if turn.standing == "current" else "Out of date")
    return view.folded("not_found", title, where, badge, tag("div.sm-turn.whole", _whole(turn)))


def _again(label: str, action: Callable[[], None], key: str | None = None) -> None:
    st.button(label, key, icon=":material/refresh:", type="primary", on_click=action)


def _remedies(tab: Tab, turn: Turn) -> None:
    """They stand above the outcome, which may be taller than the screen."""
    answers, target, retry = turn.answers, turn.task.target, partial(tab.retry, turn)
    problems, advised = {source.problem for source in turn.sources}, turn.job.controls
    if turn.standing != "current":
        _again(f"{turn.task.mode} again", retry)
        return
    may_render = problems & _BROWSER_MAY_HELP or "render" in advised
    is_barred = sharing.is_shared() and runtime.settings().render == "never"
    if target.urls and target not in tab.rendered and may_render and not is_barred:
        st.button(
            "Render it in a browser",
            icon=":material/web:",
            type="secondary" if all(one.status == "answered" for one in answers) else "primary",
            on_click=partial(retry, render=True),
        )
    elif turn.has_failed:
        _again("Try again" if len(answers) < 2 else "Try again where it failed", retry)
    if target.urls and "cookies" in advised:
        dialogs.button(tab, "Give cookies", "cookie", access.options, kind="secondary")
    if len(target.urls) == 1 and "upload" in advised:
        label = "Upload the saved page"
        dialogs.button(tab, label, "upload_file", access.upload, turn, kind="secondary")
