import pytest


@pytest.fixture
def default_model(isolated, monkeypatch):
    """For a test that needs a firm "not found", which the small model seldom gives."""
    monkeypatch.setenv("SCRAPEMIND_MODEL", "local")
