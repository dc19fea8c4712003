import socket

import pytest

from scrapemind.reading import PageReader, read
from scrapemind.reading.http import guard
from scrapemind.settings import Settings
from tests.support.server import Reply


class Network:
    """A pretend internet. Names resolve as a test says, and every address leads to loopback."""

    def __init__(self):
        self.names = {
            "shop.test": ["8.1.1.1"],
            "www.shop.test": ["8.1.1.1"],
            "other.test": ["8.2.2.2"],
            "intranet.test": ["10.0.0.5"],
        }
        self.looked_up = []
        self.contacted = []

    def look_up(self, host):
        self.looked_up.append(host)
        if host not in self.names:
            raise socket.gaierror
        return self.names[host]


@pytest.fixture
def network(monkeypatch):
    network, connect = Network(), socket.create_connection

    def to_loopback(address, timeout):
        network.contacted.append(address[0])
        return connect(("127.0.0.1", address[1]), timeout)

    monkeypatch.setattr(guard, "look_up", network.look_up)
    monkeypatch.setattr(socket, "create_connection", to_loopback)
    monkeypatch.delenv("SCRAPEMIND_ONLY_HOSTS")
    return network


@pytest.fixture(scope="module")
def reader():
    """One browser serves all the tests of a file."""
    with PageReader(Settings(only_hosts="127.0.0.1"), ["http://127.0.0.1/"]) as reader:
        yield reader


@pytest.fixture
def at(server, network):
    """The URL of one of `server`'s paths under a pretend host's name."""
    return lambda host, path="/": server.base.replace("127.0.0.1", host) + path


@pytest.fixture
def served(server):
    """Serve a body under a content type, and read it."""

    def serve_and_read(body, content_type, path="/file", **settings):
        url = server.add(path, Reply(body, headers={"Content-Type": content_type}))
        return read(url, settings=Settings(**settings))

    return serve_and_read
