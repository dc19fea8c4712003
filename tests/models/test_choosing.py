"""Which model answers, and where the key that decides it comes from."""

import logging
from pathlib import Path

import pytest

from scrapemind.models import registry
from scrapemind.models.local.seal import seal
from scrapemind.models.registry import LOCAL, LOCAL_SMALL
from scrapemind.settings import Settings


@pytest.mark.parametrize(
    ("configured", "on_disk", "fallback"),
    [
        ("", [], None),
        ("", [LOCAL_SMALL], LOCAL_SMALL),
        ("", [LOCAL, LOCAL_SMALL], LOCAL),
        ("local-small", [LOCAL, LOCAL_SMALL], LOCAL_SMALL),
        ("local-small", [LOCAL], None),
    ],
)
def test_the_fallback_needs_no_download_and_is_no_larger_than_configured(
    configured, on_disk, fallback, tmp_path, monkeypatch
):
    monkeypatch.setenv("SCRAPEMIND_MODEL", configured)
    for model in on_disk:
        (tmp_path / model.weights.name).mkdir()
        seal(tmp_path / model.weights.name)
    settings = Settings(model="auto", model_cache=tmp_path, model_source=None)
    assert registry.fallback_model(settings) == fallback
    assert "local-small (993 MB)" in registry.fallback_advice(settings)
    assert registry.fallback_model(settings.replace(model="gemini")) is None


def test_auto_keeps_to_the_small_model_for_private_pages_too(monkeypatch):
    monkeypatch.delenv("SCRAPEMIND_MODEL")
    small = Settings(model="local-small").replace(model="auto")
    assert registry.choose_model(small, public=False) == LOCAL_SMALL
    assert registry.choose_model(Settings(), public=False) == LOCAL


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_key_is_read_from_a_dotenv_however_it_was_saved(encoding):
    Path(".env").write_bytes("# Clé\r\nGOOGLE_API_KEY=from-file\r\n".encode(encoding))
    assert Settings().gemini_key.get_secret_value() == "from-file"


def test_another_programs_dotenv_is_passed_over_in_silence(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    Path(".env").write_bytes(bytes(range(255, 0, -1)))
    assert Settings().gemini_key is None
    assert capsys.readouterr().err == ""
