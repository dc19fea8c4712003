"""Proxies on loopback: Debian's tinyproxy, and a small SOCKS5 server.

Neither looks a name up. Every host leads to the same port on 127.0.0.1, so a test can use a name
such as `shop.test` that only the proxy reaches. Both have:

- `url`, for a proxy variable, with the login if one was given as `("user", "password")`;
- `targets`, each `host:port` that was asked for;
- `ports`, which leads one port to another: `proxy.ports[443] = port`.
"""

import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import quote


def _url(scheme, login, port):
    user = ":".join(quote(part, safe="") for part in login) + "@" if login else ""
    return f"{scheme}://{user}127.0.0.1:{port}"


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


class SocksProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, login=None):
        super().__init__(("127.0.0.1", 0), _SocksHandler)
        self.login, self.targets, self.ports = login, [], {}
        self.port = self.server_address[1]
        self.url = _url("socks5", login, self.port)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


class _SocksHandler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        if not self._admits():
            return
        kind = self.rfile.read(4)[3]
        if kind == 3:
            host = self._counted().decode()
        else:
            host = ip_address(self.rfile.read(4 if kind == 1 else 16))
        port = int.from_bytes(self.rfile.read(2))
        self.server.targets.append(f"{host}:{port}")
        with socket.socket() as far:
            port = self.server.ports.get(port, port)
            refused = port < 1024 or far.connect_ex(("127.0.0.1", port))
            self.wfile.write(bytes([5, 5 if refused else 0, 0, 1]) + bytes(6))
            if not refused:
                threading.Thread(target=_pump, args=(self.request, far), daemon=True).start()
                _pump(far, self.request)

    def _counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def _admits(self):
        self.rfile.read(1)
        method = 2 if self.server.login else 0
        offered = method in self._counted()
        self.wfile.write(bytes([5, method if offered else 255]))
        if not (offered and self.server.login):
            return offered
        self.rfile.read(1)
        is_right = (self._counted().decode(), self._counted().decode()) == self.server.login
        self.wfile.write(bytes([1, not is_right]))
        return is_right


def _pump(source, sink):
    with suppress(OSError):
        while piece := source.recv(1 << 16):
            sink.sendall(piece)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


class Tinyproxy:
    """An HTTP proxy. `rules` are further lines of its configuration, such as `ConnectPort 443`.

    It takes only letters, digits, `.`, `-` and `_` in a login.
    """

    def __init__(self, login=None, rules=()):
        self.port = free_port()
        self.url = _url("http", login, self.port)
        self._rules = [*rules, *([f"BasicAuth {login[0]} {login[1]}"] if login else [])]

    def __enter__(self):
        with ExitStack() as stack:
            way_out = stack.enter_context(SocksProxy())
            self.targets, self.ports = way_out.targets, way_out.ports
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            lines = [f"Port {self.port}", "Listen 127.0.0.1", "LogLevel Critical", "Timeout 60"]
            lines += [f"Upstream socks5 127.0.0.1:{way_out.port}", *self._rules, ""]
            (folder / "conf").write_text("\n".join(lines))
            process = stack.enter_context(
                subprocess.Popen(["tinyproxy", "-d", "-c", "conf"], cwd=folder)
            )
            stack.callback(process.kill)
            while not self._is_listening():
                assert process.poll() is None, "tinyproxy did not start"
                time.sleep(0.01)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
