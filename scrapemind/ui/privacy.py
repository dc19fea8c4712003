"""The sidebar's first part: which model answers, and whether page text leaves this machine."""

import streamlit as st

from scrapemind.answering.choice import choose_model, is_remote
from scrapemind.settings import Settings
from scrapemind.ui import host
from scrapemind.ui.tab import Tab
from scrapemind.ui.views.markup import Html, icon, tag

_NAMES = {
    "auto": "Automatic",
    "local": "Local",
    "local-small": "Local, small",
    "gemini": "Gemini",
}


def show(tab: Tab) -> None:
    st.html(tag("h2.sm-heading", "Model"))
    statement = st.empty()
    configured = host.settings()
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
    statement.html(where_text_goes(tab.settings(), shared=host.is_shared()))


def where_text_goes(settings: Settings, *, shared: bool) -> Html:
    model, for_private = choose_model(settings, True), choose_model(settings, False)
    name = "Gemini" if model == "gemini" else model
    facts = []
    if is_remote(model):
        facts.append(f"Your question and the text that it is answered from go to {name}.")
        if not is_remote(for_private):
            facts.append("Private pages are answered here, by the local model.")
    if settings.embedder == "gemini":
        facts.append("Whole pages go to Gemini to be indexed.")
    if model == "gemini" and not settings.gemini_key:
        facts.append("Gemini needs a key.")
    machine = "the machine that runs this app" if shared else "this machine"
    return tag(
        "div.sm-privacy.remote" if facts else "div.sm-privacy",
        icon("cloud_upload" if facts else "lock"),
        tag(
            "p",
            tag("b", f"Page text {'leaves' if facts else 'stays on'} {machine}."),
            " ".join([f"{name if is_remote(model) else 'The local model'} answers.", *facts]),
        ),
    )
