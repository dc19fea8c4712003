"""Ollama drops the start of a prompt that does not fit, without a word, unless told not to."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from httpx import Request

_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "[::1]")


def options(prompt: str, schema: dict[str, Any], timeout: float) -> dict[str, Any]:
    """The arguments of `ChatOllama`. The server cuts the window down to the model's own."""
    needed = len(prompt.encode()) // 3 + 2048
    return {
        "num_ctx": max(8192, 1 << needed.bit_length()),
        "format": schema,
        "client_kwargs": {
            "timeout": timeout,
            "auth": _forbid_truncation,
            # Text for a model on this machine does not go by way of a proxy.
            "mounts": {f"all://{host}": None for host in _THIS_MACHINE},
        },
    }


def _forbid_truncation(request: "Request") -> "Request":
    """Ollama's client lacks these two fields, and `auth` is httpx's hook to replace a request."""
    body = json.loads(request.content) | {"truncate": False, "shift": False}
    del request.headers["Content-Length"]
    return type(request)(
        request.method,
        request.url,
        headers=request.headers,
        json=body,
        extensions=request.extensions,
    )
