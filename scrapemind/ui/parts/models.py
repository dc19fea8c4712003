"""Which model answers, whether page text leaves this machine, and a model's first download."""

from typing import Any

import streamlit as st

from scrapemind.models.registry import (
    ANSWER_MODELS,
    AUTO,
    GEMINI,
    LOCAL,
    LOCAL_SMALL,
    choose_model,
    is_at_hand,
)
from scrapemind.presentation.privacy import what_leaves, who_answers
from scrapemind.settings import Settings
from scrapemind.ui import jobs, runtime, sharing
from scrapemind.ui.live import watch
from scrapemind.ui.tab import Tab
from scrapemind.ui.views.markup import Html, icon, problem, tag
from scrapemind.ui.views.progress import progress

_NAMES = {AUTO: "Automatic"} | {name: model.label for name, model in ANSWER_MODELS.items()}

state = st.session_state


def show(tab: Tab) -> None:
    st.html(tag("h2.sm-heading", "Model"))
    statement = st.empty()
    configured, is_shared = runtime.settings(), sharing.is_shared()
    choices = list(dict.fromkeys([*([] if is_shared else _NAMES), configured.model, GEMINI.name]))
    st.pills(  # The first screen would wait for the many scripts of a select box.
        "Answer with",
        choices,
        default=tab.model or configured.model,
        required=True,
        format_func=lambda model: _NAMES.get(model, f"`{model}`"),
        key=f"model-{tab.model_box}",
        on_change=_picked,
        args=[tab, tab.model_box],
    )
    st.text_input(
        "Gemini key",
        key="gemini_key",
        type="password",
        autocomplete="off",
        placeholder="One is set already" if configured.gemini_key and not is_shared else "Optional",
    )
    st.html(tag("p.sm-note", "A key typed here lasts for this tab, and is never stored or logged."))
    statement.html(where_text_goes(tab.settings(), shared=is_shared))


def where_text_goes(settings: Settings, *, shared: bool) -> Html:
    facts = what_leaves(settings)
    machine = "the machine that runs this app" if shared else "this machine"
    return tag(
        "div.sm-privacy.remote" if facts else "div.sm-privacy",
        icon("cloud_upload" if facts else "lock"),
        tag(
            "p",
            tag("b", f"Page text {'leaves' if facts else 'stays on'} {machine}."),
            " ".join([who_answers(settings), *facts]),
        ),
    )


def progress_of(tab: Tab, job: jobs.BackgroundJob[Any]) -> Html:
    """A job that has come as far as it can without a model shows that model's download."""
    step, download = job.step, jobs.download()
    is_waiting = download and (
        step is None
        or step.stage == "search"
        or (step.stage == "answer" and not choose_model(tab.settings(), public=True).is_remote)
    )
    return progress(download if is_waiting else step, job.title)


def first_download(tab: Tab) -> None:
    """Loading is quick and goes unmentioned. A download does not, nor does its failure."""
    job = runtime.models()
    is_told = any(not turn.job.done for turn in tab.turns)

    def draw() -> None:
        if (step := job.step) and step.stage == "download" and not is_told:
            st.html(progress(step, job.title))

    if not job.done:
        watch(job, draw)
    elif job.error and not (tab.turns or job.stop.is_set() or sharing.is_shared()):
        from scrapemind.answering.loading import are_ready

        if not are_ready(tab.settings()):
            st.html(problem(job.error))
            st.button("Try the download again", on_click=runtime.models.cache_clear)
    if has_lighter_choices():
        _lighter_choices(tab)


def has_lighter_choices() -> bool:
    """Whether the owner is waiting for the large model."""
    step, large = jobs.download(), LOCAL.weights
    return bool(step and large and step.total == large.size and not sharing.is_shared())


def _lighter_choices(tab: Tab) -> None:
    label, small = "Use the small model", LOCAL_SMALL.weights
    if small and not is_at_hand(LOCAL_SMALL, runtime.settings()):
        label += f" ({small.download_mb:,} MB)"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, icon=":material/bolt:", on_click=_use_small_model, args=[tab])
        st.html(tag("p.sm-note", "Gemini needs a key but no download. It is in the sidebar."))


def _picked(tab: Tab, box: int) -> None:
    """A redraw that was already on its way still reports what the last box held."""
    if box == tab.model_box and (model := state[f"model-{box}"]):
        _choose(tab, model)


def _use_small_model(tab: Tab) -> None:
    tab.model_box += 1
    _choose(tab, LOCAL_SMALL.name)
    runtime.models().stop.set()


def _choose(tab: Tab, model: str) -> None:
    """What waits for a download goes to this model instead."""
    tab.model = model
    for turn in tab.turns if jobs.download() else []:
        if not turn.job.done:
            tab.retry(turn)
