import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest
import tenacity

from scrapemind.reading import PageReader, limits
from scrapemind.reading.browser import pool, tab
from scrapemind.settings import Settings

FEE = "The fee is 12 pounds."
SHELL = "<div id=root></div><script>{}</script>"
GOOD = SHELL.format(f"root.innerHTML = '<p>{FEE}</p>'")


def started_since(before):
    return set(psutil.Process().children(recursive=True)) - before


@tenacity.retry(stop=tenacity.stop_after_delay(20), wait=tenacity.wait_fixed(0.1), reraise=True)
def assert_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            assert process.status() == psutil.STATUS_ZOMBIE


def test_a_page_that_hangs_does_not_stop_the_next(server, settings, monkeypatch):
    with PageReader(settings, [server.base]) as reader:
        with monkeypatch.context() as impatient:
            impatient.setattr(limits, "RENDER_SECONDS", 6)
            impatient.setattr(tab, "_LAST_LOOK", 0.2)
            page = reader.read(server.add("/loop", SHELL.format("for (;;);")))

        assert (page.status, "hung" in page.reason) == ("unreadable", True)
        assert reader.read(server.add("/", GOOD)).markdown == FEE


@pytest.mark.parametrize(("blow", "word"), [(signal.SIGKILL, "crashed"), (signal.SIGSTOP, "hung")])
def test_a_failed_browser_is_replaced_and_none_is_left(server, settings, monkeypatch, blow, word):
    before, seen = started_since(set()), set()

    def strike(request):
        seen.update(started_since(before))
        [driver] = set(psutil.Process().children()) - before
        driver.children()[0].send_signal(blow)

    server.add("/strike", strike)
    with PageReader(settings, [server.base]) as reader:
        with monkeypatch.context() as impatient:
            impatient.setattr(limits, "RENDER_SECONDS", 6)
            impatient.setattr(tab, "_LAST_LOOK", 0.2)
            impatient.setattr(pool, "_CLOSE_SECONDS", 0.5)
            page = reader.read(server.add("/bad", SHELL.format("fetch('/strike')")))

        assert (page.status, word in page.reason) == ("unreadable", True)
        assert reader.read(server.add("/", GOOD)).markdown == FEE
        seen |= started_since(before)
    assert_ended(seen)


def test_the_browser_dies_with_a_killed_program(server):
    rendering = threading.Event()
    server.add("/ping", lambda request: rendering.set())
    url = server.add("/", SHELL.format("fetch('/ping')"))
    code = f"from scrapemind.reading import read; read({url!r})"

    with subprocess.Popen([sys.executable, "-c", code]) as program:
        assert rendering.wait(60)
        helpers = psutil.Process(program.pid).children(recursive=True)
        program.kill()

    assert len(helpers) > 1
    assert_ended(helpers)


def test_the_probe_names_a_working_browser(settings):
    assert re.fullmatch(r".+, version [\d.]+", pool.probe(settings.browser))


def test_a_browser_that_does_not_start_is_named(server, tmp_path):
    (broken := tmp_path / "broken").write_text("#!/bin/sh\nexit 1")
    broken.chmod(0o755)

    with PageReader(Settings(browser=broken), [server.base]) as reader:
        assert f"{broken} did not start" in reader.read(server.add("/", GOOD)).reason


def test_a_browser_that_is_denied_its_sandbox_gets_advice_that_helps(server, tmp_path):
    (denied := tmp_path / "denied").write_text("#!/bin/sh\necho 'No usable sandbox!' >&2\nexit 1")
    denied.chmod(0o755)

    with PageReader(Settings(browser=denied), [server.base]) as reader:
        assert "snap install chromium" in reader.read(server.add("/", GOOD)).reason
