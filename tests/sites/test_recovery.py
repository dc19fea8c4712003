import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from tests.support.server import article
from tests.support.site import mixed_site, prose, wait_until


def children_of(pid):
    return psutil.Process(pid).children(recursive=True)


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_stopped_crawl_resumes_without_fetching_anything_twice(site):
    site.pages(8)
    stop = threading.Event()
    site.server.add("/p4", lambda _: stop.set() or article("Late", prose(1)))
    first = site.crawl(delay=0.001, stop=stop)
    assert (first.stopped, first.ok) == ("interrupted", False) and first.waiting >= 3
    stored, _ = site.stored(), site.asked()
    second = site.crawl()
    assert second.resumed and first.fetched + second.fetched == 9
    assert stored.isdisjoint(site.asked())
    assert site.crawl().unchanged == 9


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_crawl_leaves_no_process_and_resumes_to_the_same_state(site, how):
    paths = mixed_site(site, 60)
    held, last = threading.Event(), site.server.pages[paths[-1]]
    site.server.add(paths[-1], lambda _: held.wait(60) and last)
    script = (
        f"import scrapemind.sites as s; s.crawl({site.base!r}, name='site', delay=0, embed=False)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: site.server.hits(paths[-1]) and len(site.stored()) > 20)
            workers = children_of(process.pid)
            process.send_signal(how)
            process.wait(20)
            wait_until(lambda: all(map(is_dead, workers)), 20)
        finally:
            held.set()
            process.kill()
    assert workers
    stored, _ = site.stored(), site.asked()
    assert site.crawl().resumed and stored.isdisjoint(site.asked())
    site.crawl(name="undisturbed")
    assert site.state() == site.state("undisturbed")


def test_a_page_that_crashes_its_worker_fails_alone(site):
    site.pages(24)
    before = set(children_of(os.getpid()))

    def crash(request):
        for worker in set(children_of(os.getpid())) - before:
            if any(c.laddr == request.client_address for c in worker.net_connections()):
                worker.kill()

    site.server.add("/p5", crash)
    assert site.crawl().fetched == 24
    assert set(site.decisions(failed=True)) == {"/p5"}
