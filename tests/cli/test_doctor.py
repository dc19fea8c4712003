import sqlite3
from pathlib import Path

from tests.support.terminal import run, run_json


def findings(*args):
    code, lines = run_json("doctor", *args)
    return code, {line["subject"]: line for line in lines}


def test_a_fresh_installation_is_sound_and_names_its_downloads(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_MODEL_CACHE", "models")
    code, found = findings()
    assert code == 0
    assert [found[part]["state"] for part in ("store", "browser", "key")] == ["ok", "ok", "absent"]
    assert "993 MB to download" in found["reader"]["detail"]
    assert not Path("models").exists()


def test_what_is_broken_is_named(settings, monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    settings.home.mkdir()
    (settings.home / "store.sqlite3").write_text("not a database" * 100)
    code, found = findings("--model", "gemini")
    assert code == 5
    broken = {part for part in found if found[part]["state"] == "broken"}
    assert broken == {"store", "browser", "key"}


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    store = findings()[1]["store"]
    assert store["state"] == "broken"
    assert "SQLite 3.34.1, and ScrapeMind needs 3.35" in store["detail"]


def test_an_extra_is_to_be_installed_from_the_clone(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    monkeypatch.setattr("scrapemind.doctor.find_spec", lambda _: None)
    assert 'pip install ".[ocr]"' in findings()[1]["ocr"]["detail"]


def test_a_key_in_a_dotenv_file_is_found_and_not_shown(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    Path(".env").write_text("GOOGLE_API_KEY=key-from-file\n")
    output = run("doctor", "--model", "auto").output
    assert "Private pages are answered here" in " ".join(output.split())
    assert "key-from-file" not in output
