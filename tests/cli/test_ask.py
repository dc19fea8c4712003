import json
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.gemini import says
from tests.support.server import Reply
from tests.support.terminal import COMMAND, PLANS, PRICE, Terminal, run, run_json

SENTENCE = "The Team plan costs £40 a month."


def test_the_short_form_answers_with_a_quote_and_its_link(plans):
    result = run(plans, PRICE)
    assert result.exit_code == 0
    assert result.stdout.startswith("✓ Answered\n")
    assert f"│ {SENTENCE}" in result.stdout
    assert f"{plans}#:~:text=The%20Team%20plan" in result.stdout
    assert "\x1b" not in result.output


def test_json_quotes_are_slices_of_their_chunks(plans):
    code, [answer] = run_json("ask", plans, "-", stdin=f"{PRICE}\n")
    assert (code, answer["status"], answer["question"]) == (0, "answered", PRICE)
    assert answer["quotes"]
    assert all(q["text"] in answer["chunks"][q["chunk"]]["text"] for q in answer["quotes"])


@pytest.mark.parametrize(
    ("reply", "code", "outcome"),
    [
        (says("£40 a month.", SENTENCE), 0, "Answered"),
        (says(verdict="absent"), 1, "Not found"),
        (says("£50 a month.", SENTENCE), 3, "Undecided"),
    ],
)
def test_each_outcome_has_its_word_and_exit_code(plans, gemini, reply, code, outcome):
    gemini.replies = [reply]
    result = run("ask", plans, PRICE, "--model", "gemini")
    assert result.exit_code == code
    assert result.stdout[2:].startswith(outcome)
    assert SENTENCE in result.stdout


def test_an_unreadable_page_says_what_arrived(server):
    result = run("ask", server.add("/", Reply("Go away", 403)), PRICE)
    assert result.exit_code == 4
    assert result.stdout.count("403") == 1


def test_a_failed_ask_keeps_the_shape_of_an_answer(plans):
    _, [answer] = run_json("ask", plans, PRICE)
    _, [failure] = run_json("ask", "ftp:file", PRICE)
    _, [wrong_call] = run_json("ask", "--bogus")
    assert answer.keys() == failure.keys() == wrong_call.keys()
    assert (failure["status"], failure["question"], failure["answer"]) == ("error", PRICE, None)


def test_several_pages_are_each_named(server, plans):
    result = run("ask", plans, f"{server.base}/gone", PRICE)
    assert result.exit_code == 0
    assert f"  {plans}\n    Read just now" in result.stdout
    assert f"  {server.base}/gone\n    Tried just now" in result.stdout


def test_chunks_follow_the_answer_and_are_those_of_search(plans):
    chunks = run("search", plans, PRICE).stdout
    assert chunks.startswith("Chunk 1")
    assert run("ask", plans, PRICE, "--chunks").stdout.endswith(chunks)


def test_max_age_decides_whether_a_change_is_seen(server, plans):
    run("search", plans, PRICE)
    server.add("/plans", PLANS.replace("£40", "£45"))
    assert "£40" in run("search", plans, PRICE).stdout
    assert "£45" in run("search", plans, PRICE, "--max-age", 0).stdout


def test_as_of_never_fetches_or_answers_from_a_later_version(server, plans):
    run("search", plans, PRICE)
    today = datetime.now(UTC).astimezone().date()
    assert run("ask", plans, PRICE, "--as-of", today, "--max-age", 0).exit_code == 0
    assert run("ask", plans, PRICE, "--as-of", today - timedelta(2)).exit_code == 2
    assert server.hits("/plans") == 1


def test_no_bad_row_sinks_a_batch(server, plans):
    rows = [
        json.dumps({"url": plans, "question": PRICE}),
        "{broken",
        json.dumps({"site": "nowhere", "question": "Why?"}),
        json.dumps({"url": f"{server.base}/gone", "question": PRICE}),
        json.dumps({"url": plans, "question": PRICE}),
    ]
    code, answers = run_json("ask", "--batch", "-", stdin="\n".join(rows))
    assert code == 0
    statuses = [answer["status"] for answer in answers]
    assert statuses == ["answered", "error", "error", "unreadable", "answered"]
    assert [answer["question"] for answer in answers[1:3]] == ["", "Why?"]
    assert len({tuple(answer) for answer in answers}) == 1


def test_a_batch_prints_each_result_before_it_asks_the_next(server):
    server.add("/slow", Reply(PLANS, delay=20))
    Path("rows.csv").write_text(f"url,question\n{server.base}/gone,Why?\n{server.base}/slow,How?")
    command = [*COMMAND, "ask", "--batch", "rows.csv", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        first = json.loads(process.stdout.readline())
        is_still_asking = process.poll() is None
        process.kill()
    assert (first["question"], is_still_asking) == ("Why?", True)


def test_piped_questions_follow_one_another(plans, gemini):
    questions = f"{PRICE}\n\nHow many seats does it include?\n"
    code, answers = run_json("ask", plans, "--model", "gemini", stdin=questions)
    assert (code, len(answers)) == (0, 2)
    assert PRICE in str(gemini.calls[-1])


def test_no_question_at_all_is_a_wrong_call(plans):
    result = run("ask", plans, stdin="")
    assert result.exit_code == 2
    assert "no question" in result.stderr


def test_a_terminal_gets_a_prompt(plans):
    with Terminal(plans) as terminal:
        assert "Read Larkspur plans" in terminal.until("? ")
        terminal.type(f"{PRICE}\n")
        assert SENTENCE in terminal.until("\n? ")
        terminal.type("\x04")
        assert terminal.process.wait(20) == 0


def test_eval_fails_below_its_threshold(plans):
    rows = f"url,question,answer\n{plans},{PRICE},£40\n{plans},{PRICE},£99\n"
    Path("questions.csv").write_text(rows, "utf-8")
    code, [scores] = run_json("eval", "questions.csv", "--threshold", 0.5)
    assert (code, scores["passed"], scores["scores"]["correctness"]["rate"]) == (0, True, 0.5)
    result = run("eval", "-", "--threshold", 0.8, stdin=rows)
    assert result.exit_code == 1
    assert "Line 3 · correctness" in result.stdout
    assert "Below the threshold of 80%" in result.stdout
