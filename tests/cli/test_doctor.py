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


def test_a_key_in_a_dotenv_file_is_found_and_not_shown(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    Path(".env").write_text("GOOGLE_API_KEY=key-from-file\n")
    output = run("doctor", "--model", "auto").output
    assert "gemini for public pages" in output
    assert "key-from-file" not in output
