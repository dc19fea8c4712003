import os
import signal
from contextlib import suppress

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from scrapemind.answering.loading import are_ready, warm_up
from scrapemind.errors import ModelError
from scrapemind.settings import Settings
from tests.support.proxy import Tinyproxy
from tests.support.server import Server

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

KEPT = ("SCRAPEMIND_MODEL_CACHE", "SCRAPEMIND_MODEL_SOURCE", "SCRAPEMIND_BROWSER")


@pytest.fixture(scope="session", autouse=True)
def small_models():
    """No test's time limit, output or fallback depends on being the first to need them."""
    settings = Settings(model="local-small", embedder="local")
    with suppress(ModelError):  # Offline, only the tests that use them fail.
        if not are_ready(settings):
            warm_up(settings)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test has an empty store, the small model, no key, no proxy, and only loopback."""
    for name in list(os.environ):
        is_setting = name.startswith(("SCRAPEMIND_", "GOOGLE_", "GEMINI_")) and name not in KEPT
        if is_setting or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SCRAPEMIND_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SCRAPEMIND_MODEL", "local-small")
    monkeypatch.setenv("SCRAPEMIND_ONLY_HOSTS", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def settings(isolated):
    return Settings()


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def proxy():
    with Tinyproxy() as proxy:
        yield proxy


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
