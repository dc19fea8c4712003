import socket
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
from huggingface_hub import constants

from scrapemind.doctor import environment, findings_of, models, parts
from scrapemind.doctor.libraries import libraries
from scrapemind.models import registry
from scrapemind.models.local.seal import seal
from scrapemind.settings import Settings
from tests.support.server import Reply
from tests.support.terminal import run, run_json

NEEDED = (registry.EMBEDDER, registry.RERANKER, registry.LOCAL_SMALL.weights)


def first_bytes(handler):
    """Announces a whole file of weights, and sends its start."""
    [model] = (model for model in NEEDED if model.repo in handler.path)
    start = int(handler.headers.get("Range", "bytes=0-")[6:-1])
    handler.send_response(206 if start else 200)
    handler.send_header("Content-Length", max(file.size for file in model.files) - start)
    handler.end_headers()
    handler.wfile.write(bytes(100))


@pytest.fixture(autouse=True)
def hub(isolated, server, monkeypatch):
    """No model is here yet, and the hub is on loopback."""
    server.fallback = first_bytes
    point_at(server, monkeypatch)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("hf").absolute()))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("HF_TOKEN", "hf_stand_in")
    monkeypatch.setenv("SCRAPEMIND_MODEL_CACHE", "models")
    monkeypatch.delenv("SCRAPEMIND_MODEL_SOURCE", raising=False)
    return server


def point_at(server, monkeypatch):
    template = server.base + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


def install(model):
    folder = Path("models", model.name)
    folder.mkdir(parents=True)
    (folder / "model.bin").write_text("weights")
    seal(folder)
    return folder


def said(check, **settings):
    found = findings_of(check, Settings(**settings))
    return "\n".join(f"{one.state}: {one.detail}" for one in found)


def assert_broken(check, *words, **settings):
    text = said(check, **settings)
    assert text.startswith("broken: ") and all(word in text for word in words), text


def test_a_fresh_installation_is_sound_and_names_its_downloads(hub):
    code, lines = run_json("doctor")
    found = {line["subject"]: line for line in lines}
    assert code == 0
    assert {found[part]["state"] for part in ("libraries", "store", "browser", "download")} == {
        "ok"
    }
    assert "993 MB to download" in found["reader"]["detail"]
    assert [Path(request.path).name for request in hub.requests] == ["model.safetensors"] * 3


def test_all_that_is_broken_is_named_in_one_run(settings, monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_BROWSER", "no-browser")
    monkeypatch.setenv("SCRAPEMIND_MODLE", "local")
    settings.home.mkdir()
    (settings.home / "store.sqlite3").write_text("not a database" * 100)
    result = run("doctor", "--model", "gemini")
    marked = [line.split()[:2] for line in result.output.splitlines() if line.split()[0] in "✗!"]
    assert result.exit_code == 5
    assert marked == [["!", "variables"], ["✗", "store"], ["✗", "key"], ["✗", "browser"]]


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("raise ImportError('libgomp.so.1: no such file')", "no such file. Run `pip install"),
        ("raise ImportError('DLL load failed')", "Visual C++"),
        ("import signal; signal.raise_signal(signal.SIGILL)", "this processor lacks"),
    ],
)
def test_a_library_that_fails_or_crashes_is_named(source, advice, tmp_path, monkeypatch):
    (tmp_path / "ctranslate2.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    found = libraries()
    assert found.state == "broken"
    assert found.detail.startswith("ctranslate2 cannot be loaded") and advice in found.detail


def test_another_command_that_meets_such_a_library_points_here(hub, monkeypatch):
    monkeypatch.setattr("scrapemind.read", lambda *_, **__: __import__("no_such_library"))
    assert "scrapemind doctor" in run("read", hub.base).output


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert_broken(parts.store, "SQLite 3.34.1, and ScrapeMind needs 3.35")


def test_an_sqlite_without_full_text_search_is_named(monkeypatch):
    monkeypatch.setattr("scrapemind.store.database._modules", lambda: {"fts4", "rtree"})
    assert_broken(parts.store, "lacks FTS5", "python.org")


def test_folders_that_cannot_be_written_are_named():
    Path("file").touch()
    assert_broken(parts.store, "set SCRAPEMIND_HOME", home="file/home")
    assert_broken(models.download, "set SCRAPEMIND_MODEL_CACHE", model_cache="file/models")


def test_a_disk_without_room_is_named_before_any_request(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    assert_broken(models.download, "flan-t5-base needs 1,324 MB", "50 MB free")
    assert said(parts.store).startswith("warning: ")
    assert not hub.requests


@pytest.mark.parametrize(
    ("model", "total", "free", "container", "state", "advice"),
    [
        ("local", 1e9, 1e9, "max", "broken", "Add memory, or use --model local-small"),
        ("local", 8e9, 8e9, "1000000000", "broken", "Add memory"),
        ("local", 8e9, 1e9, "max", "warning", "Close other programs"),
        ("local-small", 1e9, 1e9, "max", "ok", "core"),
    ],
)
def test_memory_is_held_against_the_model(
    model, total, free, container, state, advice, monkeypatch
):
    Path("memory.max").write_text(container)
    monkeypatch.setattr(models, "_CONTAINER_MEMORY", Path("memory.max"))
    monkeypatch.setattr(
        "psutil.virtual_memory", lambda: SimpleNamespace(total=total, available=free)
    )
    text = said(models.memory, model=model)
    assert text.startswith(state) and advice in text


def test_the_hub_is_asked_only_for_what_is_missing_or_damaged(hub):
    folders = list(map(install, NEEDED))
    assert said(models.download) == ""
    assert said(models.download, model="auto", gemini_key="key") == "", "Gemini needs no reader"
    assert not hub.requests
    (folders[1] / "model.bin").write_text("torn")
    assert f"warning: {registry.RERANKER.repo} is damaged" in said(models.files)
    assert said(models.download).startswith("ok") and said(models.download).startswith("ok")
    assert [request.headers.get("Range") for request in hub.requests] == [None, "bytes=100-"]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [(Reply(status=403), "Check HF_TOKEN"), ("<h1>Log in</h1>", "sign-in page")],
)
def test_a_hub_that_does_not_serve_is_named(hub, reply, advice):
    hub.fallback = reply
    assert_broken(models.download, advice)


def test_a_hub_with_an_unknown_certificate_is_named(hub, monkeypatch):
    hub.secure(trustme.CA(), "127.0.0.1")
    point_at(hub, monkeypatch)
    assert_broken(models.download, "SSL_CERT_FILE")


def test_without_the_hub_the_files_must_be_in_the_folder_named(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_broken(models.download, "HF_HUB_OFFLINE")
    assert_broken(models.download, "lacks model.safetensors", model_source="copies")
    for path in (Path("copies", m.repo, file.name) for m in NEEDED for file in m.files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert said(models.download, model_source="copies").startswith("ok")
    assert not hub.requests


def test_a_proxy_must_be_well_written_and_listening(hub, monkeypatch):
    assert said(environment.proxies) == ""
    monkeypatch.setenv("HTTPS_PROXY", hub.base.replace("//", "//ann:secret@"))
    assert said(environment.proxies).startswith("ok") and "secret" not in said(environment.proxies)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{deaf.getsockname()[1]}")
        assert_broken(environment.proxies, "Check HTTPS_PROXY")
    monkeypatch.setenv("HTTPS_PROXY", "ftp://127.0.0.1")
    assert_broken(environment.proxies, "Write it as")
    assert_broken(models.answers, "Write it as", model="gemini")


def test_files_of_certificates_and_cookies_must_be_readable(monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "missing.pem")
    assert_broken(environment.certificates, "Name a PEM file in REQUESTS_CA_BUNDLE")
    assert_broken(environment.credentials, "missing.txt", cookies="missing.txt")


def test_settings_that_are_ignored_are_named_without_their_values(monkeypatch):
    monkeypatch.setenv("SCRAPEMIND_MODLE", "local")
    Path(".env").write_text("SCRAPEMIND_GEMINI_KEY=secret\nOTHER=1\n")
    text = said(environment.variables)
    assert "Did you mean SCRAPEMIND_MODEL?" in text
    assert "Set SCRAPEMIND_GEMINI_KEY in the environment" in text
    assert "secret" not in text and "OTHER" not in text


def test_a_key_in_a_dotenv_file_is_found_and_not_shown():
    Path(".env").write_text("GOOGLE_API_KEY=key-from-file\n")
    text = said(models.answers, model="auto") + said(models.key, model="auto")
    assert "Private pages are answered here" in text and "key-from-file" not in text
    assert_broken(models.key, "stray character", model="auto", gemini_key="two words")


def test_another_provider_needs_its_package_and_key(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY"):
        monkeypatch.delenv(name, raising=False)
    assert_broken(models.answers, "OPENAI_API_KEY", model="openai:gpt-5-mini")
    assert_broken(models.answers, "pip install", model="groq:llama")
    assert said(models.answers, model="ollama:llama").startswith("ok")


def test_an_extra_is_missed_only_if_a_setting_needs_it(monkeypatch):
    monkeypatch.setattr(parts, "find_spec", lambda _: None)
    assert "broken" not in said(parts.extras)
    assert_broken(parts.extras, 'pip install ".[ocr]"', ocr=True)
