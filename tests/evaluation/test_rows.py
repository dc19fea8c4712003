import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.errors import UsageError
from scrapemind.evaluation.rows import BadRow, Row, read_rows

URL, QUESTION = "https://example.org/a", "How much, in café tokens?"


@pytest.mark.parametrize(
    "text",
    [
        f'url,question,answer\n{URL},"{QUESTION}",3.10|three\n',
        f"\ufeffURL;Question ;Expected answer;Notes\r\n;;;\r\n{URL};{QUESTION};3.10 | three;x\r\n",
        f"sep=\t\nMy questions\n\nanswer\tquestion\turl\n3.10|three\t{QUESTION}\t {URL}\t\t\n\n",
        f'url, question, answer\r{URL}, "{QUESTION}", 3.10|three\rurl, question, answer\r',
        f'\n{{"url": "{URL}", "Question": "{QUESTION}", "answers": [3.10, "three"]}}\r\n\n',
        f'[\n {{\n  "urls": ["{URL}"],\n  "question": "{QUESTION}", "answer": "3.10|three"}}\n]',
        f'```json\n# Mine\n{{"url": "{URL}", "query": "{QUESTION}", "answer": "3.10|three"}},\n```',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text):
    [row] = read_rows(text.encode())
    assert (row.urls, row.question, row.answers) == ([URL], QUESTION, ["3.10", "three"])


def test_a_bad_row_keeps_its_place_and_spoils_no_other():
    lines = [
        "oops",
        '{"url": "a.org", "question": "One?"}',
        '{"url": "a.org", "question": "Two?"',
        '{"question": "Three?"}',
        '{"url": "a.org", "site": "docs", "question": "Four?"}',
        '{"url": {"a": 1}, "question": "Five?"}',
        '{"url": "a.org", "question": " "}',
        '{"site": "docs", "question": "Six\u2028?"}',
    ]
    rows = read_rows("\n".join(lines).encode())
    assert [row.line for row in rows if isinstance(row, Row)] == [2, 8]
    bad = [row for row in rows if isinstance(row, BadRow)]
    assert [row.message.split()[1] for row in bad] == ["1", "3", "4", "5", "6", "7"]


def test_a_stray_comma_or_quotation_mark_is_reported_rather_than_misread():
    text = 'url,question,answer\na.org,Cost?,1,200\na.org,"Two\nlines?",x\na.org,"Open,x\nb.org,Q,y'
    comma, good, quote = read_rows(text.encode())
    assert "Line 2 has more cells" in comma.message
    assert (good.line, good.question) == (3, "Two\nlines?")
    assert "Line 5 opens a quotation mark" in quote.message


def test_no_answer_expected_differs_from_no_expectation():
    ends = [', "answer": "Not found"', ', "answer": ""', ', "answer": null', ', "answer": 0', ""]
    text = "\n".join(f'{{"url": "a.org", "question": "Q"{end}}}' for end in ends)
    assert [row.answers for row in read_rows(text.encode())] == [[], [], [], ["0"], None]


def test_one_cell_may_name_several_pages():
    [row] = read_rows(b"url;question\nhttp://a.org/?x=1,2 https://b.org | my page.html;Q")
    assert row.urls == ["http://a.org/?x=1,2", "https://b.org", "my page.html"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "no questions"),
        (b"url,question\n", "no questions"),
        (b"a.org,How much?\n", "no header row"),
        ("url,question\na.org,Café?".encode("cp1252"), "UTF-8"),
        ("url,question\na.org,Q".encode("utf-16-le"), "UTF-8"),
        pytest.param(b" " * 20_000_001, "20 MB", id="large"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(data, cause):
    with pytest.raises(UsageError, match=cause):
        read_rows(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.csv cannot be read"):
        read_rows(tmp_path / "gone.csv")


@given(st.sampled_from(["url,question\n", '{"url": "a", "question": "b"}\n']), st.text())
def test_any_text_below_a_good_start_gives_rows_in_order(start, rest):
    lines = [row.line for row in read_rows(f"{start}a,b\n{rest}".encode())]
    assert lines == sorted(set(lines))
