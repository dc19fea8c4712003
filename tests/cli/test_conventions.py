import json
import logging
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import scrapemind
from scrapemind.cli.commands import COMMANDS
from scrapemind.cli.logs import logging_to_stderr
from scripts.write_reference import pages
from tests.support.server import Reply, article
from tests.support.terminal import COMMAND, run, run_json

ROOT = Path(__file__).parents[2]
HEAVY = {"rich", "chromadb", "ctranslate2", "langchain_core", "playwright", "streamlit", "mcp"}


def imported_by(*args):
    command = [sys.executable, "-X", "importtime", str(ROOT / "cli.py"), *args]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_help_imports_next_to_nothing():
    imported = imported_by("--help")
    assert "click" in imported
    assert not imported & (HEAVY | {"pydantic", "numpy", "msgspec", "urllib3"})


def test_reading_loads_no_model_store_or_browser(plans):
    assert not imported_by("read", plans) & HEAVY


def test_version():
    assert run("--version").stdout == f"scrapemind {scrapemind.__version__}\n"


def test_no_arguments_list_every_command():
    result = run()
    assert result.exit_code == 0
    assert all(f"\n  {name} " in result.stdout for name in COMMANDS)


def test_a_misspelt_command_is_not_taken_for_a_url():
    result = run("raed", "page.html")
    assert result.exit_code == 2
    assert "Did you mean 'read'?" in result.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["ask"], "Give a URL"),
        (["ask", "URL", ""], "question"),
        (["ask", "URL", "what", "is", "it"], "quotation marks"),
        (["ask", "what is it?", "URL"], "URL first"),
        (["ask", "URL", "Why?", "--as-of", "01/02/2026"], "YYYY-MM-DD"),
        (["ask", "URL", "Why?", "--path", "/docs"], "go with --site"),
        (["ask", "URL", "Why?", "--model", "oracle"], "PROVIDER:NAME"),
        (["ask", "--site", "docs", "URL", "Why?"], "not both"),
        (["ask", "--site", "docs", "Why?"], "docs"),
        (["ask", "--batch", "absent.jsonl"], "does not exist"),
        (["read", "ftp:file"], "not a web address"),
        (["read", "URL", "--render", "maybe"], "'maybe' is not one of"),
        (["read", "URL", "--header", "tokenvalue"], "Name: value"),
        (["read", "URL/a", "URL/b", "--screenshot", "a.png"], "one URL"),
        (["crawl", "URL", "--max-pages", "0"], "--max-pages"),
        (["refresh", "docs"], "docs"),
        (["history", "URL"], "stored"),
        (["forget"], "either"),
        (["eval", "--threshold", "80"], "--threshold"),
        (["list", "--bogus"], "No such option"),
    ],
)
def test_a_wrong_call_gets_one_message_in_words_or_in_json(args, cause, server):
    args = [arg.replace("URL", server.base) for arg in args]
    result = run(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1

    code, [line] = run_json(*args)
    assert (code, line["status"]) == (2, "error")
    assert cause in line["message"]


def test_shared_flags_may_come_before_the_command(plans):
    assert json.loads(run("--json", "read", plans).stdout)["status"] == "ok"


def test_a_store_that_cannot_be_made_exits_5(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("SCRAPEMIND_HOME", "file/home")
    code, [line] = run_json("list")
    assert code == 5
    assert "SCRAPEMIND_HOME" in line["message"]


def test_a_fault_of_our_own_is_not_mistaken_for_not_found(monkeypatch):
    monkeypatch.setattr("scrapemind.stored", lambda settings: 1 / 0)
    result = run("list")
    assert result.exit_code == 5
    assert "ZeroDivisionError" in result.stderr
    assert "Traceback" not in result.stderr
    assert "Traceback" in run("list", "--verbose").stderr


def test_a_closed_pipe_ends_quietly(plans):
    unread, pipe = os.pipe()
    os.close(unread)
    done = subprocess.run([*COMMAND, "read", plans], stdout=pipe, stderr=subprocess.PIPE)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_ends_at_once_with_a_json_line(server):
    arrived, released = threading.Event(), threading.Event()
    url = server.add("/slow", lambda _: arrived.set() or (released.wait(60) and Reply()))
    command = [*COMMAND, "read", url, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert arrived.wait(60)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=20)
    released.set()
    assert (process.returncode, err) == (130, b"")
    assert json.loads(out)["message"].startswith("Interrupted")


def test_verbose_logs_are_json_and_hold_no_secret(server):
    url = server.add("/", article("Account", "<p>Your balance is £12.</p>"))
    Path("cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tcookie-secret\n")
    result = run(
        *("read", url.replace("://", "://ann:url-secret@"), "--verbose", "--json"),
        *("--header", "X-Token: header-secret", "--cookies", "cookies.txt"),
    )
    sent = {name.lower(): value for name, value in server.requests[0].headers.items()}
    assert (sent["x-token"], sent["cookie"]) == ("header-secret", "session=cookie-secret")
    logs = [json.loads(line) for line in result.stderr.splitlines() if line.startswith("{")]
    assert any(url in entry["message"] for entry in logs)
    assert "secret" not in result.output


def test_other_libraries_are_heard_only_when_they_warn_and_then_masked(capsys):
    theirs = logging.getLogger("some.client")
    theirs.setLevel(logging.DEBUG)
    with logging_to_stderr(True, {"key-123456"}):
        theirs.debug("Authorization: Basic YW5uOnB3")
        theirs.warning("retrying https://ann:pw@127.0.0.1/?key=%s", "key-123456")
    with logging_to_stderr(False, ()):
        theirs.warning("unasked for")
    [line] = capsys.readouterr().err.splitlines()
    assert json.loads(line)["message"] == "retrying https://127.0.0.1/?key=***"


def test_a_usage_error_does_not_repeat_a_password():
    assert "hunter2" not in run("list", "https://ann:hunter2@127.0.0.1/").output


def test_bash_completes_commands_and_options(monkeypatch):
    assert "complete -o" in run("completion", "bash").stdout
    monkeypatch.setenv("_SCRAPEMIND_COMPLETE", "bash_complete")
    for words, expected in [("cr", "crawl"), ("ask --ch", "--chunks"), ("ask -m gem", "gemini")]:
        monkeypatch.setenv("COMP_WORDS", f"scrapemind {words}")
        monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
        assert run().stdout == f"plain,{expected}\n"


@pytest.mark.parametrize("path", pages(), ids=lambda path: path.name)
def test_the_reference_is_up_to_date(path):
    assert path.read_text("utf-8") == pages()[path], "Run scripts/write_reference.py."


def test_the_app_is_not_started_on_a_busy_port(server):
    port = server.base.rpartition(":")[2]
    done = subprocess.run(
        [*COMMAND, "ui", "--port", port, "--no-browser"], capture_output=True, timeout=60
    )
    assert done.returncode == 2
    assert f"Port {port}" in done.stderr.decode()


def test_closed_streams_do_no_harm(plans):
    command = ["sh", "-c", '"$@" <&- 2>&-', "sh", *COMMAND, "read", plans]
    assert b"Larkspur" in subprocess.run(command, capture_output=True, check=True).stdout
