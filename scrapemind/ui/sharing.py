"""Who can reach the app, and at which address."""

from urllib.parse import urlsplit

import streamlit as st

from scrapemind.presentation.remedies import Audience

COOKIE = "scrapemind"
"""Tells one browser from another."""
_LOOPBACK = {"127.0.0.1", "localhost", "::1", "[::1]"}
_FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def is_shared() -> bool:
    """Whether anyone but this machine's user may reach the app, directly or through a proxy."""
    names = st.get_option("server.allowedHosts") or ["*"]
    return not {st.get_option("server.address"), *names} <= _LOOPBACK


def audience() -> Audience:
    return "visitor" if is_shared() else "owner"


def is_intruder() -> bool:
    """Whether a proxy has passed someone on to an app that takes everyone for its owner."""
    headers = st.context.headers
    is_local = urlsplit(headers.get("Origin", "//localhost")).hostname in _LOOPBACK
    return not is_shared() and (not is_local or any(name in headers for name in _FORWARDING))


def own_address() -> str:
    """Where the app reaches itself."""
    name = st.get_option("server.address")
    return _address("127.0.0.1" if name in (None, "", "0.0.0.0", "::") else name)


def public_address() -> str:
    """Where a browser gets a session: only under a host name that is allowed."""
    names = [name for name in st.get_option("server.allowedHosts") if "*" not in name]
    return _address(names[0]) if names else own_address()


def _address(name: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{name.strip('[]')}]" if ":" in name else name
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}".rstrip("/")
