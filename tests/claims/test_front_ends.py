"""`verify` on the command line and over MCP, and its reports."""

import asyncio
import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mcp import Client

from scrapemind import Settings
from scrapemind.mcp_server import make_server
from tests.support.server import Reply, article
from tests.support.terminal import PLANS, run, run_json

TRUE, FALSE = "The Team plan costs £40 a month.", "The Team plan costs £55 a month."


@pytest.fixture
def url(server):
    return server.add("/plans", PLANS)


def test_a_contradiction_is_printed_with_both_figures_and_the_link(url):
    result = run("verify", url, FALSE)
    assert result.exit_code == 1
    assert f"✗ Contradicted  {FALSE}" in result.stdout and f"│ {TRUE}" in result.stdout
    assert "The claim has “£55”; the source has “£40”." in result.stdout and url in result.stdout


def test_the_exit_code_follows_the_verdict(url, server):
    assert run("verify", url, TRUE).exit_code == 0
    assert run("verify", server.add("/gone", Reply("Gone", 404)), TRUE).exit_code == 4
    assert (
        run("verify", url, server.add("/old", article("Old", f"<p>{FALSE}</p>")), TRUE).exit_code
        == 3
    )
    assert run("crawl", url, "--name", "shop", "--delay", "0").exit_code == 0
    assert run("verify", "--site", "shop", "--text", "-", stdin=TRUE).exit_code == 0


def test_a_batch_has_a_line_of_one_shape_for_each_row(url):
    rows = [
        {"url": url, "claim": TRUE},
        {"url": url},
        {"site": "none", "claim": TRUE},
        {"URL": url, "Claim": FALSE},
    ]
    code, lines = run_json("verify", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    assert code == 0
    assert [line["status"] for line in lines] == ["supported", "error", "error", "contradicted"]
    assert "has no claim" in lines[1]["message"] and len({tuple(line) for line in lines}) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_draft_ends_with_its_counts_however_it_was_saved(url, encoding):
    Path("draft.txt").write_text(f"{TRUE} It costs £55 a month.\n", encoding, newline="\r\n")
    result = run("verify", url, "--text", "draft.txt")
    assert result.exit_code == 1
    assert result.stdout.endswith("2 claims: 1 supported · 1 contradicted\n")


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_report_marks_what_differs_and_keeps_text_as_text(server, name):
    markup = "<img src=x> ![a](b) *c*"
    said = f"The Team plan costs £40 a month {markup.replace('<', '&lt;')}."
    url = server.add("/", article("&lt;script&gt;", f"<p>{said}</p>"))
    Path("draft.txt").write_text(f"{FALSE} The sign says {markup}.", "utf-8")
    code, lines = run_json("verify", url, "--text", "draft.txt", "--out", name)
    assert (code, len(lines)) == (1, 2)
    written = Path(name).read_text("utf-8")
    page = BeautifulSoup(
        MarkdownIt().render(written) if name.endswith("md") else written, "html.parser"
    )
    assert [mark.text for mark in page.select("mark, b")][:2] == ["£55", "£40"]
    assert "2 claims" in page.text and markup in page.text and not page.select("img, script, em")
    assert page.select_one("blockquote a")["href"].startswith(url)


def test_an_html_report_shows_a_quoted_row_as_a_table(server):
    table = (
        "<table><tr><th>Plan<th>Price<th>Note<tr><td>Solo<td>£12 a month<td>None"
        "<tr><td>Team<td>£40 a month<td>a|b &lt;i&gt;</table>"
    )
    url = server.add("/", article("Plans", table))
    run("verify", url, "--text", "-", "--out", "report.html", stdin=FALSE)
    quote = BeautifulSoup(Path("report.html").read_text("utf-8"), "html.parser").blockquote
    assert [cell.text for cell in quote.select("th")] == ["Plan", "Price", "Note"]
    assert [cell.text for cell in quote.select("td")] == ["Team", "£40 a month", "a|b <i>"]
    assert quote.select_one("td mark").text == "£40" and quote.text.count("|") == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "Give a URL and a claim"),
        (("a.example/plans",), "Put a claim"),
        (("a.example/plans", " ?"), "A claim must have words"),
        (("a.example/plans", TRUE, "--out", "a.md"), "goes with --text"),
        (("--text", "draft.md", "--out", "a.pdf"), ".md or .html"),
        (("--text", "draft.md", "--out", "./draft.md"), "overwrite"),
        (("--text", "draft.md"), "Give the sources"),
        (("--text", "missing.md"), "no file"),
        (("--text", "draft.md", "a.example/plans", TRUE), "not both"),
        (("--text", "draft.md", "--site", "shop", TRUE), "not both"),
        (("--batch", "draft.md"), "“claim” column"),
    ],
)
def test_a_wrong_call_names_its_cause(args, cause):
    Path("draft.md").write_text(TRUE, "utf-8")
    code, [line] = run_json("verify", *args)
    assert (code, line["status"]) == (2, "error") and cause in line["message"]
    assert Path("draft.md").read_text("utf-8") == TRUE


def test_an_mcp_client_can_verify_a_claim_and_a_draft(url):
    async def call(settings, tool, **arguments):
        async with Client(make_server(settings)) as client:
            return (await client.call_tool(tool, arguments)).structured_content

    refused = asyncio.run(call(Settings(), "verify", url=url, claim=FALSE))
    assert refused["status"] == "unreadable"
    allowed = Settings(allow_private=True)
    one = asyncio.run(call(allowed, "verify", url=url, claim=FALSE))
    assert (one["status"], one["quotes"][0]["text"]) == ("contradicted", TRUE)
    assert "chunks" not in one
    draft = asyncio.run(call(allowed, "verify_text", text=f"{TRUE} {FALSE} ({url})"))
    assert [claim["status"] for claim in draft["claims"]] == ["supported", "contradicted"]
    assert draft["counts"]["contradicted"] == 1 and "£55" in draft["claims"][1]["message"]
    long = asyncio.run(call(allowed, "verify_text", url=url, text=f"{TRUE} " * 51))
    assert "over 50 claims" in long["message"]
