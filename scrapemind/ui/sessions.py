"""Finds a tab again after a reload, which Streamlit takes for a new session.

It takes two things to find one: the `tab` in its address, and its browser's cookie. So an address
that is passed on to someone else opens an empty page.
"""

import hashlib
import secrets
import threading
import time
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from scrapemind.ui import sharing
from scrapemind.ui.tab import Tab

_FIELDS = ("mode", "question", "draft", "questions", "gemini_key")
_KEPT_SECONDS = 3600
_KEPT_TABS = 200

state = st.session_state


class _Kept(NamedTuple):
    tab: Tab
    fields: dict[str, Any]
    at: float


_kept: dict[tuple[str, str], _Kept] = {}
_lock = threading.Lock()


def this_tab() -> Tab:
    if "tab" not in state:
        state.browser = st.context.cookies.get(sharing.COOKIE) or secrets.token_urlsafe()
        state.tab = _restored() or _new_tab()
    tab: Tab = state.tab
    return tab


def _restored() -> Tab | None:
    """A copy, since the tab may have been duplicated and not reloaded."""
    with _lock:
        _expire()
        kept = _kept.get((state.browser, token := st.query_params.get("tab", "")))
    if not kept:
        return None
    state.token = token
    state.update(kept.fields)
    return replace(kept.tab, dialog=None, to_type=kept.tab.typed)


def _new_tab() -> Tab:
    state.token = secrets.token_urlsafe(6)
    tenant = hashlib.sha256(state.browser.encode()).hexdigest()[:32]
    return Tab(tenant=tenant if sharing.is_shared() else "")


def keep(tab: Tab) -> None:
    """Call for as long as the tab is open. Its address changes once there is something to lose."""
    if (tab.target or tab.turns) and st.query_params.get("tab") != state.token:
        st.query_params.from_dict({"tab": state.token})
    fields = {name: state[name] for name in _FIELDS if name in state}
    with _lock:
        _kept.pop(key := (state.browser, state.token), None)
        _kept[key] = _Kept(tab, fields, time.monotonic())
        _expire()


def _expire() -> None:
    for key, kept in list(_kept.items()):  # The longest closed come first.
        if len(_kept) <= _KEPT_TABS and time.monotonic() - kept.at < _KEPT_SECONDS:
            return
        del _kept[key]
