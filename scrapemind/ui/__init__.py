"""The Streamlit app."""

from pathlib import Path

ASSETS = Path(__file__).with_name("assets")


def launch(port: int | None = None, open_browser: bool = True) -> None:
    """Serve the app on this machine until interrupted. With no port, a free one is taken."""
    from scrapemind.ui.server import serve

    serve(port, open_browser)
