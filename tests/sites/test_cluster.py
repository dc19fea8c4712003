import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from scrapemind.errors import ScrapeMindError
from scrapemind.models.local.encoders import LocalEmbedder
from scrapemind.sites.engine import cluster as clusters
from tests.support.server import Server
from tests.support.site import mixed_site, wait_until


@pytest.fixture
def cluster(isolated):
    """A scheduler's address, and its two worker processes."""
    from distributed import Client

    def start(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        card = Path("scheduler.json")
        start("scheduler", "--port", "0", "--scheduler-file", card)
        worker = ("worker", "--scheduler-file", card, "--no-nanny", "--nthreads", "1")
        workers = [start(*worker, "--local-directory", ".") for _ in range(2)]
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_cluster_gives_the_same_site_even_if_a_worker_is_killed(site, cluster, monkeypatch):
    address, workers = cluster
    paths = mixed_site(site, 40)
    site.crawl(name="local")
    site.crawl(name="whole", cluster=address)
    assert site.state("whole") == site.state("local")

    page = site.server.pages[paths[20]]
    site.server.add(paths[20], lambda _: workers[0].kill() or page)
    summary = site.crawl(cluster=address)
    assert workers[0].wait(10) < 0
    assert (summary.failed, site.state()) == (0, site.state("local"))

    monkeypatch.delattr(LocalEmbedder, "embed")  # Only the workers can embed now.
    site.page(paths[3], "It has changed.")
    summary = site.refresh(cluster=address, embed=True)
    assert summary.fetched == 1 and summary.embedded >= summary.pages

    workers[1].kill()
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 1)
    with pytest.raises(ScrapeMindError, match="has no workers"):
        workers[1].wait(10) and site.refresh(cluster=address)


def test_a_scheduler_that_is_not_there_is_explained(site, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.2)
    with Server() as closed:
        pass
    with pytest.raises(ScrapeMindError, match="No Dask scheduler"):
        site.crawl(cluster=closed.base.replace("http", "tcp"))


def test_without_dask_the_message_installs_from_the_clone(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ScrapeMindError, match=r"\.\[cluster\]") as refusal:
        clusters.Cluster("tcp://127.0.0.1:8786")
    assert "scrapemind[" not in str(refusal.value)
