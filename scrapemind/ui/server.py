"""The web server around the app: its safety settings, its sample page, its start and its end."""

import contextlib
import os
import secrets
import socket
import sys
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scrapemind.errors import UsageError
from scrapemind.parallel import in_thread
from scrapemind.settings import Settings
from scrapemind.ui import ASSETS, patches, runtime, sample, sharing

CONFIG = Path(__file__).with_name("config.toml")
_SCREEN = "scrapemind.ui.screen"  # It is imported while the browser opens, and not before.

# Escaping is what keeps page text inert. These stand behind it, and keep other sites from
# framing the app or learning a question from its address.
HEADERS = {
    "Content-Security-Policy": "img-src 'self' data: blob:; media-src 'none'; frame-src 'none'; "
    "object-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}

patches.apply()


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async def add_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                is_page = headers.get("Content-Type", "").startswith("text/html")
                if is_page and sharing.COOKIE not in HTTPConnection(scope).cookies:
                    cookie = f"{sharing.COOKIE}={secrets.token_urlsafe()}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        await app(scope, receive, add_headers)

    return respond


_FILES = {
    sample.PATH: lambda _: HTMLResponse(sample.PAGE.read_bytes()),
    # Given as the page's icon, it would hold up the form while Streamlit imports numpy and Pillow.
    "/favicon.png": lambda _: FileResponse(ASSETS / "icon.svg"),
}
ROUTES = [Route(base + path, _FILES[path]) for base in ("", "/{base:path}") for path in _FILES]
MIDDLEWARE = [Middleware(_with_headers)]


def page() -> None:
    import_module(_SCREEN).show()


def lifespan(*, open_browser: bool) -> Callable[[st.App], Any]:
    @contextlib.asynccontextmanager
    async def run(_: st.App) -> AsyncIterator[None]:
        address = sharing.public_address()
        sys.stderr.write(f"ScrapeMind is at {address} (Ctrl-C stops it)\n")
        if open_browser:
            in_thread(webbrowser.open, address)
        in_thread(import_module, _SCREEN)
        runtime.models()
        yield
        runtime.finish()

    return run


def serve(port: int | None, open_browser: bool) -> None:
    Settings()  # A wrong setting is better reported in the terminal than in the browser.
    options = dict(_dotted(tomllib.loads(CONFIG.read_text(encoding="utf-8"))))
    options["server.headless"] = True
    if port is not None:
        _check_free(options["server.address"], port)
        options["server.port"] = port
    app = st.App(
        page,
        lifespan=lifespan(open_browser=open_browser),
        routes=ROUTES,
        middleware=MIDDLEWARE,
    )
    with contextlib.suppress(KeyboardInterrupt):
        app.run(config=options)


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _check_free(address: str, port: int) -> None:
    advice = "Choose another with --port, or leave it out to take a free one."
    if not 0 < port <= 65535:
        raise UsageError(f"There is no port {port}: ports run from 1 to 65535. {advice}")
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise UsageError(f"Port {port} cannot be used: {cause}. {advice}") from None
