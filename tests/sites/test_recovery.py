import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from scrapemind import sites
from scrapemind.store.crawls import CrawlRun
from tests.support.server import Reply, article
from tests.support.site import NAME, mixed_site, prose, wait_until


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


@pytest.mark.parametrize("start", ["/docs/", "/old/", "/docs/intro"])
@pytest.mark.parametrize("fault", [None, "/robots.txt", "the seed"])
def test_a_refresh_finishes_a_crawl_that_ended_before_its_first_page(site, start, fault):
    paths = site.pages(3, "/docs/")
    site.page("/docs/intro", to=paths)
    site.server.add("/old/", Reply("", 301, {"Location": "/docs/"}))
    pages, stop = dict(site.server.pages), threading.Event()
    if fault:
        site.server.add(fault.replace("the seed", start), Reply("", 503))
    else:
        stop.set()
    assert site.crawl(start, stop=stop).pages == 0
    site.server.pages = pages
    assert site.refresh(everything=False).pages == 4


def test_a_crawl_is_unfinished_until_a_run_reaches_its_end(site):
    site.pages(2)
    stop = threading.Event()
    stop.set()
    site.crawl(stop=stop)
    assert sites.is_unfinished(NAME)
    site.refresh(everything=False)
    assert not sites.is_unfinished(NAME)
    stop.clear()
    site.server.add("/p0", lambda _: stop.set())
    assert site.refresh(stop=stop).stopped and not sites.is_unfinished(NAME)


@pytest.mark.parametrize("run", ["crawl", "refresh", "refresh all"])
def test_pages_read_while_the_clock_was_fast_are_read_again(site, monkeypatch, run):
    site.pages(2)
    with monkeypatch.context() as fast:
        now = time.time
        fast.setattr(time, "time", lambda: now() + 7200)
        site.crawl()
    site.page("/p0", "It holds news.")
    summary = site.crawl() if run == "crawl" else site.refresh(everything=run != "refresh")
    assert (summary.fetched, summary.unchanged, site.found("news")) == (1, 2, {"/p0"})
    assert site.refresh(everything=False).unchanged == 0
    assert [run.summary["fetched"] for run in site.records(CrawlRun)] == [3, 1, 0]
