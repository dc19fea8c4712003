import pytest

from tests.support.gemini import gemini

__all__ = ["gemini"]


@pytest.fixture
def chat(gemini, monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_MODEL", "gemini")
    return gemini
