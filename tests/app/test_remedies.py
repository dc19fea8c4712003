"""No message of the package's tells the app's user to do what only a terminal can."""

import ast
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapemind
from scrapemind.presentation.remedies import REMEDIES, controls_for, for_app, reworded
from scrapemind.reading.outcome import ADVICE
from scrapemind.results import Answer, Source
from scrapemind.settings import Settings
from scrapemind.sites.scope.definition import Scope

PACKAGE = Path(scrapemind.__file__).parent
NEVER_IN_THE_APP = ("cli", "evaluation", "doctor", "mcp_server.py", "remedies.py", "server.py")
KEYS = [name for name in (*Settings.model_fields, *Scope.model_fields) if "_" in name]
OUT_OF_REACH = re.compile(
    rf"(?<![\w-])--\w|`|\b[A-Z]{{2,}}_[A-Z]|scrapemind \w|pip install|\b({'|'.join(KEYS)})\b"
    r"|the command|scope file|file's path"
)


def messages():
    """Every text in the source that holds a sentence, with `x` for whatever is filled in."""
    for path in PACKAGE.rglob("*.py"):
        if set(path.relative_to(PACKAGE).parts).isdisjoint(NEVER_IN_THE_APP):
            yield from texts(ast.parse(path.read_text(encoding="utf-8")))


def texts(node):
    if isinstance(node, ast.JoinedStr | ast.Constant):
        parts = getattr(node, "values", [node])
        text = "".join(str(p.value) if isinstance(p, ast.Constant) else "x" for p in parts)
        if re.search(r"[a-z]+ [a-z]+ ", text) and not re.search(r"SELECT|CREATE|ALTER|CASE", text):
            yield text
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


@pytest.mark.parametrize("audience", ["owner", "visitor"])
def test_no_message_names_a_flag_a_variable_or_a_command(audience):
    advising = [text for text in messages() if OUT_OF_REACH.search(text)]
    assert len(advising) > 50
    assert [text for text in advising if OUT_OF_REACH.search(for_app(text, audience))] == []


def test_every_remedy_is_needed_and_names_a_control_that_exists():
    sentences = [part for text in messages() for part in re.split(r"(?<=\.) ", text)]
    app = "".join(path.read_text(encoding="utf-8") for path in (PACKAGE / "ui").rglob("*.py"))
    for cue, *advice, _ in REMEDIES:
        assert any(re.search(cue, sentence) for sentence in sentences), cue
        for control in re.findall("“(.*?)”", " ".join(advice)):
            assert f'"{control}"' in app, control


def test_advice_that_is_not_known_goes_to_the_terminal_and_its_cause_stays(caplog):
    message = "The lid is shut. Open it with --lid. Then wait."
    assert for_app(message, "owner") == (
        "The lid is shut. The terminal that runs ScrapeMind says what else can be done. Then wait."
    )
    assert message in caplog.text


@pytest.mark.parametrize(
    "message",
    [
        'What arrived is an error (HTTP 500, beginning "Run `make`. Set A_B --now"). Try later.',
        "https://a.example/A_B/--x could not be read. Taken as: What does --force do?",
        "Gemini is unavailable. Try again later. (HTTP 503: MODEL_OVERLOADED (try --later))",
    ],
)
def test_the_words_of_pages_services_and_users_stay(message):
    assert for_app(message, "visitor") == message


PIECES = ["The lid is shut.", "Use --lid.", "Set LID_OPEN=1.", "Run `scrapemind list`.", "It", "."]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join))
def test_any_mix_of_sentences_is_safe_and_needs_no_second_rewording(message):
    shown = for_app(message, "owner")
    assert not OUT_OF_REACH.search(shown)
    assert for_app(shown, "owner") == shown


def test_a_visitor_sees_none_of_the_owners_folders():
    message = "/home/ann/store.sqlite3 is damaged."
    assert for_app(message, "owner") == message
    assert "ann" not in for_app(message, "visitor")


def test_a_result_is_reworded_at_every_depth_and_only_in_its_messages():
    reason, now = "Read it with --render auto.", datetime.now(UTC)
    source = Source(url="u", status="partial", problem=None, reason=reason, fetched_at=now)
    answer = Answer(status="answered", question=reason, message=reason, sources=[source])
    shown = reworded(answer, "owner")
    assert shown.question == reason
    assert shown.message == shown.sources[0].reason
    assert "Render it in a browser" in shown.message


@pytest.mark.parametrize(
    ("message", "controls"),
    [
        (ADVICE["wall"], {"cookies", "upload"}),
        (ADVICE[None], {"upload"}),
        ("It has scripts. Read it with --render auto.", {"render"}),
        ('What arrived is an error (titled "Upload a file, or use --cookies"). Try later.', set()),
    ],
)
def test_buttons_follow_our_advice_and_never_a_pages_words(message, controls):
    answer = Answer(status="unreadable", question="", message=message)
    assert controls_for([answer], "owner") == controls
    assert controls_for([answer], "visitor") == set()
