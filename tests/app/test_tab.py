import streamlit as st

from scrapemind.ui.tab import Tab


def test_the_mode_outlasts_a_control_that_has_lost_its_value(monkeypatch):
    monkeypatch.setattr(st, "session_state", state := {"mode": "Verify"})
    tab = Tab()
    assert tab.mode == "Verify"
    state["mode"] = None
    assert tab.mode == "Verify"
