"""What may stand between a client and a server, on loopback: a slow line, and nginx."""

import queue
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.support.site import wait_until

NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@contextmanager
def slow_line(url, seconds):
    """The address of a relay to `url` that delays every byte, each way, and never resets."""

    def carry(source, sink):
        pending = queue.SimpleQueue()

        def deliver():
            with suppress(OSError):
                while (item := pending.get())[1]:
                    time.sleep(max(0, item[0] - time.monotonic()))
                    sink.sendall(item[1])
                sink.shutdown(socket.SHUT_WR)

        start(deliver)
        with suppress(OSError):
            while data := source.recv(1 << 16):
                pending.put((time.monotonic() + seconds, data))
        pending.put((0, b""))

    def start(work, *args):
        threading.Thread(target=work, args=args, daemon=True).start()

    def accept():
        with suppress(OSError):
            while True:
                near = listener.accept()[0]
                sockets.extend([near, far := socket.create_connection(("127.0.0.1", port))])
                start(carry, near, far)
                start(carry, far, near)

    port = urlsplit(url).port
    sockets = [listener := socket.create_server(("127.0.0.1", 0))]
    start(accept)
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        for one in sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()


@contextmanager
def nginx(folder, location):
    """The port of an nginx that serves this `location` block."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.format(port=port, location=location))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until((folder / "nginx.pid").exists, 20)
            yield port
        finally:
            process.terminate()
