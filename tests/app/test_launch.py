"""Starting the app, and who may use it."""

import socket
import subprocess
import sys
import tomllib
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from scrapemind.errors import UsageError
from scrapemind.ui import launch, runtime, server
from tests.support.app import ROOT

LOOPBACK = ["127.0.0.1", "localhost"]


def test_both_ways_of_starting_have_the_same_safe_settings():
    config = tomllib.loads(server.CONFIG.read_text(encoding="utf-8"))
    assert config == tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_importing_the_package_loads_no_streamlit():
    code = "import sys, scrapemind.ui; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_server_starts_before_the_screen_and_the_store_are_imported():
    code = "import sys, scrapemind.ui.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"scrapemind.ui.screen", "scrapemind.store"}.isdisjoint(loaded)


def test_the_form_is_drawn_without_the_heavy_libraries():
    code = """if True:
        import sys
        from streamlit.testing.v1 import AppTest
        from scrapemind.ui import runtime, tab
        runtime._HEAD_START = 1000
        page = AppTest.from_string("from scrapemind.ui import screen; screen.show()")
        for name, value in {"tab": tab.Tab(), "browser": "a", "token": "b"}.items():
            page.session_state[name] = value
        assert not page.run(timeout=200).exception, page.exception
        assert page.text_input(key="url")
        print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "PIL", "chromadb", "langchain_core"}.isdisjoint(loaded)


def test_the_icon_is_the_apps_own(app):
    with urlopen(app.url + "/favicon.png") as reply:
        assert reply.headers["Content-Type"] == "image/svg+xml"


def test_a_busy_port_is_named(server):
    port = urlsplit(server.base).port
    with pytest.raises(UsageError, match=f"Port {port} cannot be used: address already in use"):
        launch(port, open_browser=False)


def test_other_sites_cannot_frame_the_app(app):
    with urlopen(app.url) as reply:
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(("name", "status"), [("localhost", b"101"), ("other.example", b"403")])
def test_only_this_machines_names_open_a_session(app, name, status):
    request = (
        f"GET /_stcore/stream HTTP/1.1\r\nHost: {name}\r\nOrigin: http://{name}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: c2NyYXBlbWluZC10ZXN0cw==\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", urlsplit(app.url).port)) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).split()[1] == status


@pytest.mark.parametrize(
    ("address", "names", "shared"),
    [
        ("127.0.0.1", LOOPBACK, False),
        ("::1", ["localhost"], False),
        ("0.0.0.0", LOOPBACK, True),
        (None, LOOPBACK, True),
        ("127.0.0.1", ["app.example"], True),
        ("127.0.0.1", [], True),
    ],
)
def test_urls_are_foreign_once_others_can_reach_the_app(monkeypatch, address, names, shared):
    options = {"server.address": address, "server.allowedHosts": names}
    monkeypatch.setattr("streamlit.get_option", options.get)
    assert runtime.settings.__wrapped__().foreign_urls is shared
