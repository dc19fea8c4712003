"""Downloads from a loopback hub that cuts, stalls and corrupts."""

import hashlib
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
import trustme
from huggingface_hub import constants

from scrapemind.errors import ModelError
from scrapemind.models.local import hub
from scrapemind.models.registry import ModelFile, ModelSpec
from scrapemind.progress import silent
from scrapemind.settings import Settings
from tests.support.proxy import SocksProxy, Tinyproxy
from tests.support.server import Reply, Server

BODY = random.Random(0).randbytes(1_000_000)
FILE = ModelFile("weights.bin", len(BODY), hashlib.sha256(BODY).hexdigest())
TINY = ModelSpec("acme/tiny", "a" * 40, (FILE,))
PATH = f"/{TINY.repo}/resolve/{TINY.revision}/{FILE.name}"
FACTS = {"X-Repo-Commit": TINY.revision, "ETag": f'"{FILE.sha256}"'}


def serves(body=BODY, *, cut_at=None, ranges=True):
    def reply(handler):
        start = int(handler.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
        return Reply(body[start:], 206 if start else 200, FACTS, cut_at=cut_at)

    return reply


def stalls(handler):
    """Sends a third of the file, and then nothing until the client hangs up."""
    handler.send_response(200)
    handler.send_header("Content-Length", len(BODY))
    handler.end_headers()
    handler.wfile.write(BODY[:300_000])
    handler.rfile.read(1)


def obtain(progress=silent):
    def copy(source, target):
        shutil.copy(source / FILE.name, target)

    return (hub.obtain(TINY, copy, Settings(), progress) / FILE.name).read_bytes()


def ranges(server):
    return [request.headers.get("Range") for request in server.requests]


@pytest.fixture(autouse=True)
def point_at(isolated, server, tmp_path, monkeypatch):
    """The hub's client reads its variables on import, so its constants are set here."""

    def point_at(base):
        template = base + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    point_at(server.base)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("HF_TOKEN", "hf_stand_in")
    monkeypatch.setenv("SCRAPEMIND_MODEL_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SCRAPEMIND_MODEL_SOURCE", raising=False)
    return point_at


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: None)
    monkeypatch.setattr("scrapemind.models.local.download.time", clock)
    return clock


def test_a_download_that_is_cut_again_and_again_goes_on_from_each_cut(server, tmp_path):
    server.add(PATH, serves(cut_at=200_000))
    assert obtain() == BODY
    assert ranges(server) == [None, *(f"bytes={n}00000-" for n in (2, 4, 6, 8))]
    assert [path.name for path in (tmp_path / "cache").glob("*/")] == [TINY.name]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_the_next_run_goes_on_from_where_one_gave_up(server, honours_ranges):
    server.add(PATH, [serves(cut_at=600_000), Reply(status=503)])
    with pytest.raises(ModelError, match=r"HTTP 503.*1 of 1 MB are kept"):
        obtain()
    server.add(PATH, serves(ranges=honours_ranges))
    assert obtain() == BODY
    assert ranges(server) == [None] + ["bytes=600000-"] * 4


def test_ctrl_c_and_a_sign_in_page_lose_nothing(server):
    def interrupt(step):
        if step.done:
            raise KeyboardInterrupt

    server.add(PATH, [serves(cut_at=5000), "<h1>Sign in</h1>", serves()])
    with pytest.raises(KeyboardInterrupt):
        obtain(interrupt)
    with pytest.raises(ModelError, match="sign-in page"):
        obtain()
    assert obtain() == BODY
    assert ranges(server)[-1] == "bytes=5000-"


def test_a_stall_is_told_and_got_past(server, monkeypatch):
    assert constants.DEFAULT_DOWNLOAD_TIMEOUT <= 20
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)
    server.add(PATH, [stalls, serves()])
    steps = []
    assert obtain(steps.append) == BODY
    assert any("sent nothing for 1 s" in step.detail for step in steps)
    assert ranges(server)[-1] == "bytes=300000-"


def test_a_corrupt_file_is_fetched_again_and_never_used(server):
    corrupt = serves(BODY[:-1] + b"?")
    server.add(PATH, [corrupt] * 3 + [serves()])
    with pytest.raises(ModelError, match="damaged twice"):
        obtain()
    assert obtain() == BODY


@pytest.mark.parametrize(
    ("copy", "requests"), [(BODY, 0), (BODY[::-1], 1)], ids=["whole", "damaged"]
)
def test_a_copy_in_the_hubs_own_cache_is_used_only_if_whole(server, tmp_path, copy, requests):
    folder = tmp_path / "hf/models--acme--tiny/snapshots" / TINY.revision
    folder.mkdir(parents=True)
    (folder / FILE.name).write_bytes(copy)
    server.add(PATH, serves())
    assert obtain() == BODY
    assert len(server.requests) == requests


def test_a_disk_without_room_is_found_before_any_request(server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_200_000))
    with pytest.raises(ModelError, match=r"needs 2 MB .* has 1 MB free"):
        obtain()
    assert not server.requests


@pytest.mark.parametrize(
    ("pace", "left"), [(1000, "about 10 min"), (50, "about 3 hours"), (2, "over a day")]
)
def test_progress_gives_the_size_and_the_time_left(server, clock, pace, left):
    steps = []

    def slowly(step):
        """The pace is in bytes a second."""
        steps.append(step)
        clock.monotonic = lambda: (step.done or 0) / pace

    clock.monotonic = lambda: 0
    server.add(PATH, serves(cut_at=400_000))
    obtain(slowly)
    assert (steps[0].detail, steps[0].total) == ("Downloading acme/tiny (1 MB, once)", len(BODY))
    details = [step.detail for step in steps if step.done == 400_000]
    assert f"Downloading acme/tiny (1 MB, once; {left} left)" in details


def test_a_second_download_waits_in_view_for_the_first(server):
    waiting, results = threading.Event(), []
    second = threading.Thread(target=lambda: results.append(obtain(lambda _: waiting.set())))

    def slowly(handler):
        second.start()
        results.append(waiting.wait(60))
        return serves()(handler)

    server.add(PATH, slowly)
    obtain()
    second.join()
    assert results == [True, BODY]


def test_a_refusal_is_told_at_once_in_the_hubs_words(server):
    server.add(PATH, Reply(status=401, headers={"X-Error-Message": "hf_stand_in has expired"}))
    with pytest.raises(ModelError, match=r"HTTP 401 \(\*\*\* has expired\). Check HF_TOKEN"):
        obtain()
    assert len(server.requests) == 1


def test_the_token_stays_with_the_hub_and_xet_is_not_used(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    with Server() as storage:
        xet = {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"{server.base}/xet"}
        away = {"Location": storage.add("/blob", serves()), "X-Linked-Size": len(BODY)}
        server.add(PATH, Reply(status=302, headers=FACTS | xet | away))
        assert obtain() == BODY
    [asked], [followed] = server.requests, storage.requests
    assert asked.headers["authorization"] == "Bearer hf_stand_in"
    assert "hf_stand_in" not in str(followed.headers)


@pytest.mark.parametrize(
    ("variable", "kind", "exempt"),
    [
        ("HTTPS_PROXY", Tinyproxy, ""),
        ("ALL_PROXY", SocksProxy, ""),
        ("HTTPS_PROXY", Tinyproxy, "127.0.0.1"),
    ],
)
def test_the_hub_is_reached_through_a_proxy_unless_it_is_exempt(
    server, point_at, tmp_path, monkeypatch, variable, kind, exempt
):
    authority = trustme.CA()
    server.secure(authority, "127.0.0.1")
    server.add(PATH, serves())
    point_at(server.base)
    with kind(("ann", "hunter2")) as proxy:
        monkeypatch.setenv(variable, proxy.url)
        monkeypatch.setenv("NO_PROXY", exempt)
        with pytest.raises(ModelError, match="SSL_CERT_FILE"):
            obtain()
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert obtain() == BODY
    assert len(proxy.targets) == (0 if exempt else 2)


def test_the_hubs_own_variables_are_honoured(server, request):
    def run(**variables):
        program = "from tests.models.test_download import obtain; obtain(print)"
        env = os.environ | {"PYTHONPATH": str(request.config.rootpath), "HF_ENDPOINT": server.base}
        command = [sys.executable, "-c", program]
        return subprocess.run(command, env=env | variables, capture_output=True, text=True)

    server.add(PATH, [stalls, serves()])
    assert "Unset HF_HUB_OFFLINE" in run(HF_HUB_OFFLINE="1").stderr
    assert not server.requests
    done = run(HF_HUB_OFFLINE="0", HF_HUB_DOWNLOAD_TIMEOUT="1")
    assert done.returncode == 0
    assert "sent nothing for 1 s" in done.stdout
