"""A loopback web server whose pages a test sets and changes, and which records each request."""

import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut_at: int | None = None


@dataclass
class Request:
    path: str
    headers: dict
    at: float


class Server:
    """`pages` maps a path to HTML, a `Reply`, or a list of them to serve in turn.

    It may also map to a function, which gets the `http.server` handler and returns one of the
    above, or None once it has written the response itself. `fallback` serves all other paths.
    """

    def __init__(self, host="127.0.0.1"):
        self.pages = {}
        self.fallback: Callable | Reply = Reply("Not found", 404)
        self.requests = []
        self._http = ThreadingHTTPServer((host, 0), _Handler)
        self._http.site = self
        self._http.handle_error = lambda *_: None  # Clients hang up on purpose.
        self.base = f"http://{host}:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def add(self, path, page):
        """Serve `page` at `path`, and return its URL."""
        self.pages[path] = page
        return self.base + path

    def secure(self, authority, *hosts):
        """Speak HTTPS from now on, with a certificate for `hosts` from a `trustme.CA`."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(*hosts).configure_cert(context)
        accept = self._http.get_request

        def accept_securely():
            sock, address = accept()
            return context.wrap_socket(sock, True, do_handshake_on_connect=False), address

        self._http.get_request = accept_securely
        self.base = self.base.replace("http:", "https:")

    def hits(self, path):
        return sum(request.path == path for request in self.requests)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
        reply = site.pages.get(self.path, site.fallback)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            reply = reply(self)
        if reply is None:
            self.close_connection = True
        else:
            self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_HEAD = do_POST = do_GET

    def _send(self, reply):
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: reply.cut_at])
        self.close_connection |= reply.cut_at is not None

    def log_message(self, *_):
        pass


def article(title, body, lang="en"):
    """A whole HTML page around `body`."""
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title></head>'
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )
