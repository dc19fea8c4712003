import json
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from scrapemind.cli.progress import ProgressLines
from scrapemind.cli.streams import json_line, plain
from scrapemind.cli.views.answer import answer_view, answer_with_chunks
from scrapemind.cli.views.printout import Printout
from scrapemind.progress import Step
from scrapemind.results import Answer, FoundChunk, Quote, Source
from tests.support.terminal import unstyled

URL = "http://127.0.0.1/plans"
HOSTILE = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\u2066\r\x08"
ANY_TEXT = st.text(st.characters() | st.sampled_from(f"{HOSTILE}\ud800 \n"))


@pytest.fixture(autouse=True)
def colour(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.delenv("NO_COLOR", raising=False)


def result(text, status="answered", marks=(), title="Plans", age=0, **more):
    then = datetime.now(UTC) - timedelta(days=age)
    place = {"url": URL, "heading_path": [title]}
    facts = {"title": title, "fetched_at": then}
    chunk = FoundChunk(id="1", language="en", text=text, score=1, layout=[], **place, **facts)
    quote = Quote(text=text, chunk=0, start=0, marks=list(marks), **place)
    heading = Quote(text="A heading", chunk=0, start=0, context=True, **place)
    source = Source(url=URL, status="ok", problem=None, reason=None, updated="2026-03-01", **facts)
    more |= {"quotes" if status == "answered" else "related": [quote, heading]}
    return Answer(status=status, question="?", chunks=[chunk], sources=[source], **more)


def shown(answer, on_terminal=True, view=answer_view):
    out = Printout()
    out.is_terminal = on_terminal
    view(out, answer)
    return out.render()


def is_harmless(text):
    reorders = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    return not any(
        unicodedata.category(c) in ("Cc", "Cs") or unicodedata.bidirectional(c) in reorders
        for c in text.replace("\n", "").replace("\t", "")
    )


def test_an_answer_in_a_pipe():
    answer = result("It costs £40.", answer="£40", model="gemini")
    assert shown(answer, on_terminal=False) == (
        "✓ Answered\n\n  £40\n\n  Plans\n  │ It costs £40.\n"
        f"  {URL}\n\n  Read just now · page dated 2026-03-01 · gemini\n"
    )


@pytest.mark.parametrize(
    ("said", "times"), [("Plans: No, £40.", 1), ("The lowest of 2, £40:\nNo, £40.", 2)]
)
def test_a_local_answer_is_printed_only_if_it_adds_to_its_quote(said, times):
    assert shown(result("No, £40.", answer=said, model="local"), False).count("£40") == times


def test_rows_stand_under_their_header_and_a_gap_between_them_shows():
    answer = result("| Plan |\n|---|\n| Solo |\n| Duo |\n| Team |", answer="Solo and Team")
    answer.chunks[0].layout.extend([("header", 0, 14), ("row", 15, 23), ("row", 24, 31)])
    whole = answer.quotes[0]
    answer.quotes[:] = [
        replace(whole, text="| Team |", start=32),
        replace(whole, text="| Solo |", start=15),
    ]
    assert "│ | Plan |\n  │ | Solo |\n  │ …\n  │ | Team |\n" in shown(answer, False)


def test_an_undecided_result_leads_with_the_passage_and_a_refusal_with_its_words():
    undecided = shown(result("It costs £40.", "undecided", message="Unsure."), False)
    refusal = shown(result("It costs £40.", "not_found", message="Absent."), False)
    assert undecided.index("£40") < undecided.index("Unsure.")
    assert refusal.index("Absent.") < refusal.index("does say") < refusal.index("£40")


def test_an_old_copy_states_its_age():
    assert "Read 3 days ago (20" in shown(result("It costs £40.", age=3), False)


def test_key_words_are_marked_even_without_colour(monkeypatch):
    answer = result("It costs £40.", answer="Yes", marks=[(9, 12)])
    assert "\x1b[1;36m£40\x1b[0m" in shown(answer)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[1m£40\x1b[0m" in shown(answer)


def test_page_text_is_neither_markup_nor_a_command():
    text = f"[bold red]a[/] :smile: [/b] {HOSTILE}"
    answer = result(text, answer=text * 2, title=text, message=text)
    output = shown(answer, view=answer_with_chunks)
    assert "[bold red]a[/] :smile: [/b]" in output
    assert "\x1b[2J" not in output
    assert is_harmless(unstyled(output))


@given(
    st.text("ab 日本\n", min_size=1, max_size=300), st.lists(st.tuples(*[st.integers(0, 300)] * 2))
)
def test_wrapping_and_marking_lose_nothing_and_fit_the_width(text, marks):
    lines = unstyled(shown(result(text, answer="Yes", marks=map(sorted, marks)))).splitlines()
    quoted = "".join(line[3:] for line in lines if line.startswith("  │"))
    assert quoted.replace(" ", "") == "".join(text.split())
    assert max(map(cell_len, lines)) <= 40


@given(ANY_TEXT)
def test_any_text_is_made_harmless_and_survives_json(text):
    line = json_line({"text": text})
    assert is_harmless(plain(text))
    assert is_harmless(line)
    assert len(line.splitlines()) == 1
    assert json.loads(line) == json.loads(json.dumps({"text": text}))


def test_plain_progress_announces_a_download_and_then_speaks_seldom(capsys):
    now = 0
    progress = ProgressLines(lambda: now)
    progress(Step("fetch", URL))
    for second in range(8):
        now = second
        progress(Step("download", "Downloading a model", second * 10e6, 90e6))
    assert capsys.readouterr() == (
        "",
        "Downloading a model: 0 of 90 MB\nDownloading a model: 50 of 90 MB\n",
    )
