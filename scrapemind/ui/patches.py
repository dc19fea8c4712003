"""Changes to Streamlit's internals. Each is left out where those are not as we know them."""

from contextlib import suppress
from inspect import signature
from typing import Any


def apply() -> None:
    for patch in (_look_for_no_components, _deliver_every_run):
        with suppress(ImportError, AttributeError):
            patch()


def _look_for_no_components() -> None:
    """Streamlit would read every installed package's metadata to find some, and we use none."""
    from streamlit.components.v2 import manifest_scanner

    manifest_scanner.scan_component_manifests = lambda *_, **__: []


def _deliver_every_run() -> None:
    """Streamlit drops what a run has drawn, if a fragment's tick starts another before it is sent.

    That happens while the server is busy, as when it loads the models. The page is then left half
    drawn, without the timer that would fetch the answer.
    """
    from streamlit.runtime.app_session import AppSession
    from streamlit.runtime.scriptrunner import ScriptRunnerEvent

    later = AppSession._call_soon_on_event_loop
    handle = AppSession._handle_scriptrunner_event_on_event_loop
    shutdown = ScriptRunnerEvent.SHUTDOWN  # This one would dismiss the run that has taken over.

    def on_event(session: AppSession, sender: Any, event: Any, **details: Any) -> None:
        def current() -> Any:
            return getattr(session, "_scriptrunner", sender)

        counts = sender is current() and event != shutdown
        later(session, lambda: handle(session, current() if counts else sender, event, **details))

    if signature(AppSession._on_scriptrunner_event) == signature(handle):
        AppSession._on_scriptrunner_event = on_event  # type: ignore[assignment, method-assign]
