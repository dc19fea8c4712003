"""The sidebar's first part: which model answers, and whether page text leaves this machine."""

import streamlit as st

from scrapemind.models.registry import ANSWER_MODELS, AUTO
from scrapemind.presentation.privacy import what_leaves, who_answers
from scrapemind.settings import Settings
from scrapemind.ui import runtime
from scrapemind.ui.tab import Tab
from scrapemind.ui.views.markup import Html, icon, tag

_NAMES = {AUTO: "Automatic"} | {name: model.label for name, model in ANSWER_MODELS.items()}


def show(tab: Tab) -> None:
    st.html(tag("h2.sm-heading", "Model"))
    statement = st.empty()
    configured = runtime.settings()
    st.selectbox(
        "Answer with",
        list(dict.fromkeys([configured.model, *_NAMES])),
        format_func=lambda model: _NAMES.get(model, model),
        key="model",
        filter_mode=None,
    )
    st.text_input(
        "Gemini key",
        key="gemini_key",
        type="password",
        autocomplete="off",
        placeholder="Set in the environment" if configured.gemini_key else "Optional",
    )
    st.html(tag("p.sm-note", "A key typed here lasts for this tab, and is never stored or logged."))
    statement.html(where_text_goes(tab.settings(), shared=runtime.is_shared()))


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
