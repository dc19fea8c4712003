import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import scrapemind
from scrapemind.presentation.cells import in_short
from scrapemind.presentation.table_files import as_csv, as_markdown, as_xlsx
from tests.support.gemini import says
from tests.support.server import Reply, article
from tests.support.terminal import PLANS, PRICE, run, run_json

REFUND = "Within how many days can a refund be requested?"


def test_the_local_model_fills_a_table_past_pages_that_fail(server):
    urls = [server.add(f"/{price}", PLANS.replace("£40", f"£{price}")) for price in (40, 55)]
    urls[1:1] = [f"{server.base}/missing", "no address"]
    code, rows = run_json("table", *urls, "-q", PRICE, "-q", REFUND)
    assert code == 0 and [row["url"] for row in rows] == urls
    first, missing, malformed, last = (row["cells"] for row in rows)
    assert "£40" in first[0]["value"] and "£55" in last[0]["value"]
    assert [cell["question"] for cell in last] == [PRICE, REFUND]
    assert {cell["status"] for cell in missing + malformed} == {"unreadable"}
    assert "404" in missing[0]["message"] and server.hits("/missing") == 1


def test_an_interrupted_table_resumes_and_reads_each_page_once(server, chat, settings):
    urls = [server.add(f"/{n}", PLANS.replace("£40", f"£{n}")) for n in (41, 42, 43)]
    settings, finished = settings.replace(model="gemini", max_age=0), []
    scrapemind.table(urls[:2], [PRICE, REFUND], settings=settings)
    assert (server.hits("/41"), len(chat.calls)) == (1, 4)
    rows = scrapemind.table(urls, [PRICE, REFUND], on_row=finished.append, settings=settings)
    assert rows == finished and len(rows) == 3 and len(chat.calls) == 6


def test_a_page_is_read_once_whatever_the_reading_options(server, chat, settings):
    settings = settings.replace(model="gemini", selector="h2")
    [row] = scrapemind.table(server.add("/plans", PLANS), [PRICE, REFUND], settings=settings)
    assert "£40" in row.cells[0].answer and server.hits("/plans") == 1


def test_a_count_is_its_number_even_where_a_row_has_the_same_digits(server, chat):
    rows = "<tr><td>Solo<td>3 GB<tr><td>Team<td>50 GB<tr><td>Firm<td>1 TB"
    page = article("Hosting", f"<h2>Plans</h2><table><tr><th>Plan<th>Storage{rows}</table>")
    url = server.add("/plans", page)
    _, [row] = run_json("table", url, "-q", "How many plans are there?", "--out", "plans.csv")
    assert [(cell["count"], cell["value"]) for cell in row["cells"]] == [(3, None)]
    assert list(csv.reader(io.StringIO(Path("plans.csv").read_text("utf-8"))))[1][1] == "3"


def test_a_page_that_is_down_is_not_passed_off_as_current(server, chat):
    url = server.add("/plans", PLANS)
    assert "£40" in run("table", url, "-q", PRICE).stdout
    server.add("/plans", Reply("Oops", 500))
    printed = run("table", url, "-q", PRICE, "--max-age", 0).stdout
    assert "could not read" in printed and "500" in printed and "£40" not in printed


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"answer": "No. Dogs are barred.", "yes_no": "no", "value": "barred"}, "No"),
        ({"answer": "Colours:\n- red\n- blue"}, "Colours: - red - blue"),
        ({"answer": "12 items\n" + "- one of the items\n" * 12}, "12 items (and 12 more lines)"),
        ({"answer": "Refunds are given " + "always " * 20 + "unless used."}, "see the quote"),
        ({"status": "not_found"}, "not found"),
        ({"status": "undecided"}, "not sure"),
    ],
)
def test_a_cell_says_something_short_and_true(facts, words):
    assert in_short(scrapemind.Answer(**{"status": "answered", "question": "?"} | facts)) == words


def test_page_text_stays_text_in_every_file(server, chat):
    code = '=HYPERLINK("x") | <b>*bold*</b> ![a](b)'
    line = f"The voucher code is {code} this week."
    url = server.add("/a(1)", article("Offers", f"<p>{line.replace('<', '&lt;')}</p>"))
    chat.replies = [says("", line)]
    rows = scrapemind.table(url, ["=What is the voucher code?"])
    cell = rows[0].cells[0] = replace(rows[0].cells[0], value=code)
    value, link = cell.value, cell.quotes[0].url

    header, row = csv.reader(io.StringIO(as_csv(rows).decode("utf-8-sig")))
    assert not any(text.startswith("=") for text in header + row)
    assert value in row[1] and line in row[2] and row[3] == link

    html = MarkdownIt("commonmark").enable("table").render(as_markdown(rows).decode())
    assert html.count("<td>") == html.count("<a ") == 2
    assert not any(tag in html for tag in ("<b>", "<em>", "<img"))

    with zipfile.ZipFile(io.BytesIO(as_xlsx(rows))) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
        assert value in ElementTree.fromstring(book.read("xl/sharedStrings.xml")).itertext()
        assert line in "".join(ElementTree.fromstring(book.read("xl/comments1.xml")).itertext())
        assert book.read("xl/worksheets/sheet1.xml").count(b"<hyperlink ") == 2


def test_files_go_in_and_a_file_comes_out(server, chat):
    Path("urls.csv").write_text(f"Name;URL\nLarkspur;{server.add('/plans', PLANS)}\n", "utf-8")
    result = run("table", "--urls", "urls.csv", "--questions", "-", "--out", "t.MD", stdin=PRICE)
    assert result.exit_code == 0 and "£40" in Path("t.MD").read_text("utf-8")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ([], "one question"),
        (["-q", " "], "empty"),
        (["-q", PRICE] * 101, "at most"),
        (["-q", PRICE, "--out", "t.pdf"], ".xlsx"),
        (["-q", PRICE, "--out", "nowhere/t.csv"], "missing"),
        (["-q", PRICE, "--urls", "u.csv", "--out", "u.csv"], "overwrite"),
    ],
)
def test_a_wrong_call_is_refused_before_any_page_is_read(server, more, cause):
    Path("u.csv").write_text("example.com")
    code, [failure] = run_json("table", server.add("/plans", PLANS), *more)
    assert code == 2 and cause in failure["message"] and not server.requests


@pytest.mark.parametrize(
    "text",
    [
        "Who, if anyone, pays?\nIs it free?",
        "\ufeff# Ours\r\n\r\n1. Who, if anyone, pays?\r\n- Is it free?\r\n",
        'Our survey\nQuestions\n"Who, if anyone, pays?"\n,\nIs it free?,\n',
        "No;QUESTION\n1;Who, if anyone, pays?\n;\n2;Is it free?\n",
    ],
)
def test_questions_are_read_as_people_save_them(text):
    for saved in (text.encode(), text.lstrip("\ufeff").encode("utf-16")):
        assert scrapemind.read_questions(saved) == ["Who, if anyone, pays?", "Is it free?"]


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/x,y\r\n\r\nhttps://b.example/",
        'A Ltd,"https://a.example/x,y"\nB\thttps://b.example/\tnew',
        "https://a.example/x,y, https://b.example/",
        "Firms\n\nName\tLink\nA\thttps://a.example/x,y\nB\thttps://b.example/\n",
    ],
)
def test_urls_are_read_as_people_save_them(text):
    assert scrapemind.read_urls(text.encode()) == ["https://a.example/x,y", "https://b.example/"]
